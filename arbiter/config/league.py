"""A league's match file. The league keeps its text, and each command reads that once."""

from dataclasses import dataclass
from pathlib import Path

from arbiter.config.entrants import SAY_SANDBOX, Entrants, check_has_time
from arbiter.config.items import Item, Settings, item_of
from arbiter.config.load import folder_of, format_of, locating, match_of, read_values
from arbiter.config.terms import settings_for, spelled_out
from arbiter.entries.bot_file import MAX_FILE_MIB
from arbiter.formats.adaptive import Adaptive
from arbiter.formats.round_robin import RoundRobin
from arbiter.inputs.document import parse_document
from arbiter.inputs.kinds import Values
from arbiter.inputs.text import read_text
from arbiter.match.model import Match
from arbiter.match.validation import check_anchor, check_values


@dataclass(frozen=True)
class LeagueTerms:
    """Where a league's entries come from, and the settings that each gets."""

    folder: Path
    """What the paths in the items are relative to."""
    usual: Settings
    items: tuple[Item, ...]

    def settings_for(self, name: str, path: str) -> Settings:
        """For an entry that no `each` has found."""
        own = next((item.settings for item in self.items if item.name == name), Settings())
        of_contest = settings_for(path, self.items, self.folder)
        return own.for_another_program().over(of_contest).over(self.usual)


class LeagueFile:
    """The text of a match file, and where it was."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self._values = values = read_values(parse_document(text, str(path)), {})
        items = tuple(spelled_out(values["bots"], path.parent))
        self.terms = LeagueTerms(path.parent, Settings.of_match(values), items)

    @classmethod
    def read(cls, path: Path) -> "LeagueFile":
        return cls(folder_of(path) / path.name, read_text(path, MAX_FILE_MIB))

    def match(self) -> Match:
        """The league's settings, with the bots that are listed one by one."""
        values, terms = self._values, self.terms
        format = _format_of(values)
        if terms.usual.sandbox is None and not any(item.is_for_many for item in terms.items):
            problem = f"a league takes more bots later; {SAY_SANDBOX}"
            raise values.nodes["bots"].error("bots", problem)
        for item in terms.items:
            name = item.name or item.each or "this bot"
            check_has_time(name, item.settings.over(terms.usual).terms, item)
        entrants = Entrants(terms.usual, terms.folder, skip_broken=False)
        entrants.add_only_listed([item_of(each, terms.folder) for each in values["bots"]])
        match = match_of(values, format, entrants, self.path)
        with locating(values):
            check_values(match)
        return match

    def check_anchor(self, match: Match, names: list[str]) -> None:
        """The anchor may be one of the entries, so this comes once their names are known."""
        with locating(self._values):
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
