"""Getting a league's versions ready, beside its games, and leaving out those that don't start."""

from collections.abc import Callable, Iterable
from time import monotonic

from arbiter.entries.keeping import keep_snapshots, restore_snapshots, snapshots_of
from arbiter.errors import ArbiterError, HostError, InputError, SetupError
from arbiter.league.admission import surroundings
from arbiter.league.recording import changing, register_of
from arbiter.match.model import Bot
from arbiter.runs.folder import RunFolder
from arbiter.runs.stored.side_files import editing
from arbiter.tournament.risks import warn_of_open_seal
from arbiter.venues.venue import BotKey, Venue, key_of

_AFTER_FAILURE_SECONDS = 600
_AFTER_HOST_TROUBLE_SECONDS = 10


class Trials:
    """Each version is built and started once. With `retries`, failures are tried again later."""

    def __init__(
        self, league: RunFolder, venue: Venue, warn: Callable[[str], None], retries: bool
    ) -> None:
        self._league, self._venue, self._warn, self._retries = league, venue, warn, retries
        self._ready: dict[BotKey, Bot] = {}
        self._trying: set[BotKey] = set()
        self._failed: dict[BotKey, float] = {}
        """Each with the time of its next trial; so is `_delayed`."""
        self._delayed: dict[BotKey, float] = {}
        self.last_change = monotonic()

    def is_ready(self, bot: Bot) -> bool:
        return key_of(bot) in self._ready

    def has_failed(self, bot: Bot) -> bool:
        return key_of(bot) in self._failed

    @property
    def ready(self) -> list[Bot]:
        return list(self._ready.values())

    @property
    def are_under_way(self) -> bool:
        return bool(self._trying)

    @property
    def is_one_due(self) -> bool:
        times = (*self._failed.values(), *self._delayed.values())
        return self._retries and min(times, default=monotonic() + 1) <= monotonic()

    def want(self, bots: Iterable[Bot]) -> None:
        """These are all that are needed now."""
        wanted = {key_of(bot): bot for bot in bots}
        for times in (self._failed, self._delayed):
            for key in [k for k, due in times.items() if k not in wanted or self._is_due(due)]:
                del times[key]
        known = {*self._ready, *self._trying, *self._failed, *self._delayed}
        if new := [bot for key, bot in wanted.items() if key not in known]:
            self._begin(new)
        for key in self._ready.keys() - wanted.keys():
            self._venue.forget(self._ready.pop(key))

    def _is_due(self, time: float) -> bool:
        return self._retries and time <= monotonic()

    def try_again(self, bot: Bot) -> None:
        """It has failed to start in a game. It stays ready until this fails too."""
        if self.is_ready(bot) and key_of(bot) not in self._trying:
            self._begin([bot])

    def _begin(self, bots: list[Bot]) -> None:
        league, around = self._league, surroundings(self._league)
        warn_of_open_seal(league.match.sealed, bots, self._warn)
        self.last_change = monotonic()
        for bot in bots:
            self._trying.add(key_of(bot))
            try:
                restore_snapshots([bot], league.path, around)
                with editing(league.path):  # the founding may have been killed
                    keep_snapshots(snapshots_of([bot]), league.path, around.store)
                self._venue.prepare(bot, around)
            except (InputError, HostError) as error:
                self.take(
                    bot, error if isinstance(error, HostError) else SetupError(bot.name, str(error))
                )

    def take(self, bot: Bot, error: ArbiterError | None) -> None:
        """The result of a trial."""
        self._trying.discard(key := key_of(bot))
        self.last_change = monotonic()
        if error is None:
            self._ready[key] = bot
            self._record(bot, None)
        elif isinstance(error, SetupError):
            self._ready.pop(key, None)
            self._failed[key] = monotonic() + _AFTER_FAILURE_SECONDS
            self._warn(f"{error}\nIt is not seated until it starts again.")
            self._record(bot, error.problem.replace("\0", "\\0"))
        elif self._retries and isinstance(error, HostError):
            self._delayed[key] = monotonic() + _AFTER_HOST_TROUBLE_SECONDS
            self._warn(f"{bot.name} must wait, and is tried again: {error}")
        else:
            raise error

    def _record(self, bot: Bot, reason: str | None) -> None:
        if register_of(self._league).not_seated.get(bot.name) != reason:
            with changing(self._league) as register:
                register.not_seated.pop(bot.name, None)
                register.not_seated |= {bot.name: reason} if reason else {}
