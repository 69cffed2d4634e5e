"""Every key of a match file and of a bot.yaml. This one definition validates and describes."""

from collections.abc import Sequence
from dataclasses import replace

from arbiter.entries.bot_file import BOT_FILE
from arbiter.formats.registry import DEFAULT_FORMAT, FORMATS
from arbiter.inputs.document import Node
from arbiter.inputs.kinds import (
    Choice,
    Flag,
    Kind,
    ListOf,
    Quantity,
    Schema,
    Section,
    Text,
    Whole,
)
from arbiter.inputs.times import Moment
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import MAX_BOTS, MAX_GAMES, MAX_NAME, USUAL_MAX_ALIVE
from arbiter.rules.options import CHOICES, ON_FAULT, PLAYERS, PRESETS

_TIME_UNITS = {
    "ms": 1,
    **dict.fromkeys(("s", "sec", "second", "seconds"), 1000),
    **dict.fromkeys(("min", "minute", "minutes"), 60_000),
}
_SIZE_UNITS = {
    **{f"{prefix}b": 1000**power for power, prefix in enumerate("kmgt", 1)},
    **{prefix + end: 1024**power for power, prefix in enumerate("kmgt", 1) for end in ("ib", "")},
}


def _time(least: str) -> Quantity:
    return Quantity(_TIME_UNITS, "500ms, 1.5s or 2min", least, "10000min", may_be_none=True)


def milliseconds_in(text: str, flag: str) -> int:
    """A time on the command line, written as in a match file."""
    time = replace(_time("0s"), may_be_none=False).read(Node(text, flag), flag)
    assert time is not None
    return time


def _option(choices: Sequence[int | str]) -> Kind:
    if isinstance(choices, range):
        return Whole(choices[0], choices[-1])
    return Flag() if isinstance(choices[0], bool) else Choice([str(each) for each in choices])


_PRESET = Choice(list(PRESETS))
_RULES = Section(
    {
        "preset": (_PRESET, "The preset that the other options change. Default: auction."),
        **{name: (_option(values), f"The rule `{name}`.") for name, values in CHOICES.items()},
    },
    shorthand=_PRESET,
)
_CLOCK = Section(
    {
        "move": (_time("0s"), "Free time for each decision. Default: 1s."),
        "bank": (_time("0s"), "Time past `move` that a bot may use in a game. Default: 5s."),
        "start": (_time("1ms"), "Time from launch to `ready`. Default: 30s."),
        "build": (_time("1ms"), "Time for the build. Default: 5min."),
    }
)
_LIMITS = Section(
    {
        "memory": (
            Quantity(_SIZE_UNITS, "512MiB or 2GiB", "1MiB", "64TiB"),
            "Memory of a confined bot, with its children. Default: 1GiB.",
        ),
        "processes": (Whole(1, 100_000), "Processes and threads of a confined bot. Default: 64."),
        "cores": (Whole(1, 1024), "Cores that a bot may use. Default: 1."),
        "disk": (
            Quantity(_SIZE_UNITS, "200MiB or 2GiB", "1MiB", "64TiB"),
            "What the build of a snapshot may add to its folder. Default: 2GiB.",
        ),
        "stack": (
            Quantity(_SIZE_UNITS, "8MiB or 1GiB", "1MiB", "4GiB"),
            "Stack of a confined bot, and the least for an unconfined one. Default: 256MiB.",
        ),
    }
)

BOT = Section(
    {
        "name": (Text(MAX_NAME), "Any printable text. Default: from `dir` or the command."),
        **BOT_FILE.keys,
        "builtin": (Choice(list(BUILTINS)), "A bot that comes with the arbiter."),
        "dir": (Text(), "A folder, archive or source file. Without `command`, it is an entry."),
        "each": (Text(), "A pattern such as submissions/*: one bot for each entry."),
        "roster": (Text(), "With `each`: a CSV file of id, name and alias."),
        "teams": (Text(), "With `roster`: the heading of the column that names each team."),
        "except": (ListOf(Text(), may_be_bare=True), "With `each` or `from`: names to leave out."),
        "from": (Text(), "A run or league, whose best bots are entered as they played there."),
        "top": (Whole(1, MAX_BOTS), "With `from`: how many. Default: all."),
        "as_of": (Moment(), "With `from`: enter the versions that were active at this time."),
        "clock": (_CLOCK, "Time odds for this bot."),
        "limits": (_LIMITS, "Limits for this bot."),
        "sandbox": (Flag(), "Whether this bot is confined."),
        "snapshot": (Flag(), "Whether this bot plays from a copy of its files."),
        "fresh": (Flag(), "Whether this bot gets a new process for every game."),
    },
    shorthand=Text(),
)


_UPLOADS = Section(
    {
        "size": (
            Quantity(_SIZE_UNITS, "50MiB", "1KiB", "512MiB"),
            "Of one upload. Default: 50MiB.",
        ),
        "per_day": (Whole(1, 100_000), "Uploads of one entrant in 24 hours. Default: 20."),
        "storage": (
            Quantity(_SIZE_UNITS, "500MiB or 1GiB", "1KiB", "64TiB"),
            "All that one entrant has sent, with the unpacked copies. Default: 1GiB.",
        ),
        "practice_games": (Whole(0, MAX_GAMES), "Of one entrant in 24 hours. Default: 2,000."),
        "practice_against": (ListOf(BOT), "Bots to practise against, besides the built-ins."),
    }
)


def match_section() -> Section:
    """The keys of a match file, with those of every format in the registry."""
    own_games = "".join(
        f"; in {name} {'at most ' * each().may_stop_early}{each.default_games}"
        for name, each in FORMATS.items()
        if each.default_games != DEFAULT_FORMAT.default_games
    )
    games = f"Games that each bot is in. Default: {DEFAULT_FORMAT.default_games}{own_games}."
    keys: dict[str, tuple[Kind, str]] = {
        "name": (Text(MAX_NAME), "The title of the match. Default: the file's name."),
        "format": (Choice(list(FORMATS)), f"Who meets whom. Default: {DEFAULT_FORMAT.name}."),
        "players": (Whole(PLAYERS[0], PLAYERS[-1]), "Seats at a table. Default: 4."),
        "rules": (_RULES, "A preset, or a mapping of options. Default: auction."),
        "games": (Whole(1, MAX_GAMES), games),
        "duplicate": (Flag(), "Replay each board with the bots rotated. Default: true."),
        "seed": (Text(), "Any text; it settles every deal. Default: 128 fresh bits."),
        "sealed": (Text(), "A file from `arbiter seal`, whose secret seed settles every deal."),
        "anchor": (Text(MAX_NAME), "The bot whose rating is 0. Default: the mean is 0."),
        "deals": (Text(), "A file of fixed deals, one board a line."),
        "clock": (_CLOCK, "Time limits."),
        "on_fault": (Choice(ON_FAULT), "Default: forfeit."),
        "sandbox": (Flag(), "Confine every bot and build. Default: false."),
        "snapshot": (Flag(), "Play from copies of the bots' files. Default: if confined."),
        "python": (Text(), "The interpreter or virtual environment that {python} means."),
        "mounts": (ListOf(Text()), "More folders that confined bots may read."),
        "limits": (_LIMITS, "Limits for every bot."),
        "pause": (Flag(), "Freeze a bot out of its turn. Default: true under the sandbox."),
        "fresh": (Flag(), "Start a new process for every game. Default: false."),
        "max_alive": (
            Whole(PLAYERS[0], 10_000),
            f"The most bot processes that one job keeps alive. Default: {USUAL_MAX_ALIVE}.",
        ),
        "units": (
            Whole(1, 100_000),
            "The least units of work in a round. More use more cores, and start more processes.",
        ),
        "compress": (Flag(), "Gzip each finished transcript. Default: false."),
        **{key: about for each in FORMATS.values() for key, about in each.keys.items()},
        "roster": (Text(), "The class list of a league, and of each `each` that names none."),
        "teams": (Text(), "With `roster`: the heading of the column that names each team."),
        "deadline": (Moment(), "In a league: later entries are kept, but do not play."),
        "uploads": (_UPLOADS, "The limits of `arbiter serve`."),
        "field": (ListOf(BOT), "In a benchmark: the house bots that every bot plays against."),
        "bots": (ListOf(BOT), "List the bots, as in `bots: [greedy, random]`."),
    }
    return Section(keys, required=("bots",))


def json_schema() -> Schema:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "pitch-arbiter match file",
        **match_section().schema(),
        "patternProperties": {"^x-": {"description": "A place to define YAML anchors."}},
    }
