"""Reading and questioning many bots, on every worker. Equal bots are done once."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from arbiter.audit.positions import answers_of
from arbiter.audit.specimens import Specimen
from arbiter.audit.tokens import BotSource, read_source
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import with_snapshot
from arbiter.text import listed
from arbiter.venues.choice import VenueOptions, work_on
from arbiter.venues.pool import Counting, Pool, results_of
from arbiter.workshop.rerun import Script

_Result = TypeVar("_Result")


@dataclass
class Laboratory:
    """`stage` is given the title of each part of the work, and `note` what was left out."""

    pool: Pool
    around: Surroundings
    where: VenueOptions
    stage: Callable[[str], AbstractContextManager[Counting]]
    note: Callable[[str], None]

    def sources(self, bots: Sequence[Specimen]) -> dict[Specimen, BotSource]:
        tasks = {b: partial(read_source, b.folder, b.paths) for b in bots if b.folder}
        sources = self._each_once("Reading the source", tasks, lambda b: b.snapshot or b)
        if cut := [bot.name for bot, source in sources.items() if not source.is_whole]:
            self.note(f"only a part of the source is compared, since it is so large: {listed(cut)}")
        return sources

    def answers(
        self, bots: Sequence[Specimen], scripts: Sequence[Script]
    ) -> dict[Specimen, list[int]]:
        """Of those that start."""
        tasks = {bot: self._questioning(bot, scripts) for bot in bots}
        said = self._each_once("Asking the same positions", tasks, _program_of)
        for bot, own in said.items():
            if isinstance(own, str) and bot.role != "starter":
                self.note(f"the play of {bot.name} is not examined: {own.splitlines()[0]}")
        return {bot: own for bot, own in said.items() if not isinstance(own, str)}

    def _questioning(
        self, specimen: Specimen, scripts: Sequence[Script]
    ) -> Callable[[], list[int] | str]:
        bot, is_ours = specimen.bot, specimen.role in ("built-in", "starter")
        where = VenueOptions() if is_ours else self.where
        if where.scheduler and not bot.files.snapshot:
            bot = bot.with_files(with_snapshot(bot.files, self.around))
        return partial(work_on, bot, self.around, where, partial(answers_of, scripts))

    def _each_once(
        self,
        title: str,
        tasks: Mapping[Specimen, Callable[[], _Result]],
        key: Callable[[Specimen], object],
    ) -> dict[Specimen, _Result]:
        distinct = {key(bot): task for bot, task in tasks.items()}
        with self.stage(title) as counting:
            done = dict(
                zip(distinct, results_of(self.pool, list(distinct.values()), counting), strict=True)
            )
        return {bot: done[key(bot)] for bot in tasks}


def _program_of(specimen: Specimen) -> object:
    files = specimen.bot.files
    return (files.snapshot, repr(files.recipe), specimen.bot.terms) if files.snapshot else specimen
