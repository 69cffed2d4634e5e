"""league.json: who has joined a league, with every version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arbiter.errors import SettingError
from arbiter.match.model import Bot, Dropped, Match, SystemText
from arbiter.match.validation import check_anchor, check_values
from arbiter.runs.location import LEAGUE_FILE
from arbiter.runs.sources import Participants
from arbiter.runs.stored.encoding import opening
from arbiter.runs.stored.history import Fingerprint
from arbiter.runs.stored.side_files import SideFile

MAX_VERSIONS = 2000  # of all the bots of a league together


@dataclass
class Register(SideFile, Participants):
    """A league's bots. Any command may add to them, so they are not in run.json."""

    file_name = LEAGUE_FILE
    format_version = 1
    lists_of_bots = ("versions",)
    is_open = True

    versions: list[Bot] = field(default_factory=list)
    """In the order of entry. Tables name a bot by its index here, so none is ever removed."""
    broken: list[Dropped] = field(default_factory=list)
    """For each name whose last entry could not play."""
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    """Of the versions that are built in."""
    seen: dict[str, SystemText] = field(default_factory=dict)
    """By name, a hash of the last entry that an `each` found, so that it is entered only once."""
    senders: dict[str, SystemText] = field(default_factory=dict)
    """By name, whose entry that was, so that the name stays with them."""
    listed: list[str] = field(default_factory=list)
    """The names of the match file's own bots, which no entry of an `each` can take."""
    match_file: SystemText = ""
    match_text: str = ""
    """The file as it was when the league was founded."""

    def added_to(self, setup: Match) -> Match:
        return setup.with_bots(self.versions, self.broken)

    def check(self, match: Match) -> None:
        if len(match.bots) > MAX_VERSIONS:
            raise SettingError("bots", f"the league has its limit of {MAX_VERSIONS:,} versions")
        check_values(match)

    def known_fingerprints(self) -> Mapping[str, Fingerprint]:
        return self.fingerprints

    def read_again(self, folder: Path, setup: Match) -> "Register":
        register = self.read(folder)
        with opening(folder / self.file_name):
            register.check(match := register.added_to(setup))
            check_anchor(match.anchor, [*match.latest_versions(), *(b.name for b in match.bots)])
        return register

    def of_copy(
        self, bots: Sequence[Bot], dropped: Sequence[Dropped], setup: Match
    ) -> tuple[Match, Participants]:
        return setup, Register(list(bots), list(dropped))

    def latest_version(self, name: str) -> Bot | None:
        return next((bot for bot in reversed(self.versions) if bot.plain_name == name), None)

    def entrants(self) -> list[Bot | Dropped]:
        return [*self.versions, *self.broken]
