"""A league's match file. The league keeps its text, and each command reads that once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from arbiter.config.entrants import SAY_SANDBOX, Entrants, check_has_time
from arbiter.config.items import Item, Settings, item_of, with_class_list
from arbiter.config.load import folder_of, format_of, locating, match_of, read_values
from arbiter.config.terms import settings_for, spelled_out
from arbiter.entries.bot_file import MAX_FILE_MIB
from arbiter.formats.adaptive import Adaptive
from arbiter.formats.round_robin import RoundRobin
from arbiter.inputs.document import Node, parse_document
from arbiter.inputs.kinds import Located, Values
from arbiter.inputs.text import read_text
from arbiter.match.model import Match
from arbiter.match.validation import check_anchor, check_values


@dataclass(frozen=True)
class UploadTerms:
    """What a server allows each entrant. Sizes are in bytes."""

    size: int = 50 * 2**20
    per_day: int = 20
    storage: int = 2**30
    practice_games: int = 2000
    practice_against: Sequence[Located] = ()


@dataclass(frozen=True)
class LeagueTerms:
    """Where a league's entries come from, and the settings that each gets."""

    folder: Path
    """What the paths in the items are relative to."""
    usual: Settings
    items: tuple[Item, ...]
    roster: str | None = None
    """The class list at the top of the file."""
    teams: str | None = None
    deadline: datetime | None = None
    games: int | None = None
    uploads: UploadTerms = field(default_factory=UploadTerms)

    def settings_for(self, name: str, path: str, first_decides: bool = True) -> Settings:
        """For an entry that no `each` has found; see `terms.settings_for`."""
        own = next((item.settings for item in self.items if item.name == name), Settings())
        of_contest = settings_for(path, self.items, self.folder, first_decides)
        return own.for_another_program().over(of_contest).over(self.usual)


class LeagueFile:
    """The text of a match file, and where it was."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        root = parse_document(text, str(path))
        if isinstance(root.value, dict) and "bots" not in map(str.lower, root.value):
            root = replace(root, value={**root.value, "bots": Node([], str(path), 1)})
        self.values = values = read_values(root, {})
        items = tuple(with_class_list(spelled_out(values["bots"], path.parent), values))
        given = {key: values.get(key) for key in ("roster", "teams", "deadline", "games")}
        uploads = UploadTerms(**values.get("uploads", {}))
        self.terms = LeagueTerms(
            path.parent, Settings.of_match(values), items, uploads=uploads, **given
        )

    @classmethod
    def read(cls, path: Path) -> "LeagueFile":
        return cls(folder_of(path) / path.name, read_text(path, MAX_FILE_MIB))

    def match(self, opens_seal: bool = True) -> Match:
        """The league's settings, with the bots that are listed one by one."""
        values, terms = self.values, self.terms
        format = _format_of(values)
        if terms.usual.sandbox is None and not any(item.is_for_many for item in terms.items):
            problem = f"a league takes more bots later; {SAY_SANDBOX}"
            raise values.nodes["bots"].error("bots", problem)
        for item in terms.items:
            name = item.name or item.each or "this bot"
            check_has_time(name, item.settings.over(terms.usual).terms, item)
        entrants = Entrants(terms.usual, terms.folder, skip_broken=False)
        items = (item_of(each, terms.folder) for each in values["bots"])
        entrants.add_only_listed(with_class_list(items, values))
        match = match_of(values, format, entrants, self.path, is_rehearsal=not opens_seal)
        with locating(values):
            check_values(match)
        return match

    def check_anchor(self, match: Match, names: list[str]) -> None:
        """The anchor may be one of the entries, so this comes once their names are known."""
        with locating(self.values):
            check_anchor(match.anchor, names)


def _format_of(values: Values) -> Adaptive:
    if (
        isinstance(format_of(values, Adaptive.name), Adaptive | RoundRobin)
        and "field" not in values
    ):
        return Adaptive(values.get("top"), values.get("until", "spent"))
    key = "field" if "field" in values else "format"
    problem = "a league chooses its own tables, as `format: adaptive` does; remove this key"
    raise values.nodes[key].error(key, problem)
