"""Opening the venue that the user asked for."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError
from arbiter.match.model import Bot
from arbiter.venues.events import Result
from arbiter.venues.local import ThisMachine
from arbiter.venues.venue import Venue, table_cores


@dataclass(frozen=True)
class VenueOptions:
    """Where to play. The fields are the flags of the same names."""

    jobs: int | None = None
    scheduler: str | None = None
    tls_ca_file: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None


def work_on(
    bot: Bot, around: Surroundings, where: VenueOptions, work: Callable[[Bot, Surroundings], Result]
) -> Result:
    """Do some work with a bot that has a snapshot: in this process, or else on the cluster."""
    if where.scheduler is None:
        return work(bot, around)
    from arbiter.venues.dask.client import Cluster

    with open_venue([bot], 0, where, lambda warning: None) as cluster:
        assert isinstance(cluster, Cluster)
        return cluster.work_on(bot, around, work)


@contextmanager
def open_venue(
    bots: Iterable[Bot], players: int, where: VenueOptions, warn: Callable[[str], None]
) -> Iterator[Venue]:
    tls = {
        "tls_ca_file": where.tls_ca_file,
        "tls_client_cert": where.tls_cert,
        "tls_client_key": where.tls_key,
    }
    given = {name: path for name, path in tls.items() if path}
    venue: Venue
    if where.scheduler is None:
        if given:
            raise InputError("the --tls options go with --scheduler")
        venue = ThisMachine(table_cores(bots), players, where.jobs, warn)
    else:
        try:
            from arbiter.venues.dask.client import Cluster
        except ModuleNotFoundError as error:
            raise InputError(
                f"--scheduler needs Dask ({error.name} is missing): install pitch-arbiter with "
                "its extra `cluster`, as in `pip install '.[cluster]'`"
            ) from None
        venue = Cluster(table_cores(bots), where.scheduler, where.jobs, warn, given)
    with closing(venue):
        yield venue
