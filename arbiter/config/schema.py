"""Every key of a match file and of a bot.yaml. This one definition validates and describes."""

from collections.abc import Sequence

from arbiter.config.kinds import (
    Choice,
    Command,
    Environment,
    Flag,
    Kind,
    ListOf,
    Number,
    Quantity,
    Schema,
    Section,
    ShellLine,
    Text,
    Whole,
)
from arbiter.config.match import BUILTIN_MODULES, FORMATS
from arbiter.rules.options import CHOICES, ON_FAULT, PLAYERS, PRESETS

MAX_FILE_MIB = 1
MAX_BOTS = 1000
MAX_GAMES = 10_000_000
MAX_NAME = 200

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
    }
)
_SPRT = Section(
    {
        "elo0": (Number(-2000, 2000), "The Elo gain that counts as none. Default: 0."),
        "elo1": (Number(-2000, 2000), "The Elo gain that should be found. Default: 20."),
        "alpha": (Number(0, 0.5), "The chance of a false `stronger`. Default: 0.05."),
        "beta": (Number(0, 0.5), "The chance of a false `not_stronger`. Default: 0.05."),
    }
)

BOT_FILE = Section(
    {
        "command": (Command(), "What starts the bot, run without a shell: `{python} bot.py`."),
        "build": (ShellLine(), "A shell line, run once in the bot's folder before any game."),
        "env": (Environment(), "Environment variables for the bot and its build."),
    },
    required=("command",),
)
BOT = Section(
    {
        "name": (Text(MAX_NAME), "Any printable text. Default: from `dir` or the command."),
        **BOT_FILE.keys,
        "builtin": (Choice(list(BUILTIN_MODULES)), "A bot that comes with the arbiter."),
        "dir": (Text(), "Where the bot runs. Without `command`, its bot.yaml is read."),
        "each": (Text(), "A pattern such as submissions/*: one bot a folder, from its bot.yaml."),
        "clock": (_CLOCK, "Time odds for this bot."),
        "limits": (_LIMITS, "Limits for this bot."),
        "sandbox": (Flag(), "Whether this bot is confined."),
    },
    shorthand=Text(),
)
GAMES = Whole(1, MAX_GAMES)
MATCH = Section(
    {
        "name": (Text(MAX_NAME), "The title of the match. Default: the file's name."),
        "format": (Choice(FORMATS), "Who meets whom. Default: round-robin."),
        "players": (Whole(PLAYERS[0], PLAYERS[-1]), "Seats at a table. Default: 4."),
        "rules": (_RULES, "A preset, or a mapping of options. Default: auction."),
        "games": (GAMES, "Games that each bot is in. Default: 100; in sprt at most 20000."),
        "duplicate": (Flag(), "Replay each board with the bots rotated. Default: true."),
        "seed": (Text(), "Any text; it settles every deal. Default: 128 fresh bits."),
        "deals": (Text(), "A file of fixed deals, one board a line."),
        "clock": (_CLOCK, "Time limits."),
        "on_fault": (Choice(ON_FAULT), "Default: forfeit."),
        "sandbox": (Flag(), "Confine every bot and build. Default: false."),
        "mounts": (ListOf(Text()), "More folders that confined bots may read."),
        "limits": (_LIMITS, "Limits for every bot."),
        "pause": (Flag(), "Freeze a bot out of its turn. Default: true under the sandbox."),
        "compress": (Flag(), "Gzip each finished transcript. Default: false."),
        "rounds": (Whole(1, 1000), "Rounds of a Swiss. Default: from the number of bots."),
        "sprt": (_SPRT, "The bounds and error rates of a sequential test."),
        "bots": (ListOf(BOT), "List the bots, as in `bots: [greedy, random]`."),
    },
    required=("bots",),
)


def json_schema() -> Schema:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "pitch-arbiter match file",
        **MATCH.schema(),
        "patternProperties": {"^x-": {"description": "A place to define YAML anchors."}},
    }
