"""Every format, by its name in a match file."""

from arbiter.formats.adaptive import Adaptive
from arbiter.formats.base import Format
from arbiter.formats.benchmark import Benchmark
from arbiter.formats.field_test import FieldTest
from arbiter.formats.field_tuning import FieldTuning
from arbiter.formats.gauntlet import Gauntlet
from arbiter.formats.knockout import Knockout
from arbiter.formats.round_robin import RoundRobin
from arbiter.formats.sprt import Sprt
from arbiter.formats.swiss import Swiss
from arbiter.formats.tuning import Tuning

FORMATS: dict[str, type[Format]] = {
    RoundRobin.name: RoundRobin,
    Gauntlet.name: Gauntlet,
    Sprt.name: Sprt,
    Swiss.name: Swiss,
    Knockout.name: Knockout,
    Adaptive.name: Adaptive,
    Benchmark.name: Benchmark,
}
DEFAULT_FORMAT: Format = RoundRobin()


def stored_formats() -> dict[str, type[Format]]:
    """Those that a run folder can have: also the ones that only a command chooses."""
    return FORMATS | {each.name: each for each in (FieldTest, Tuning, FieldTuning)}


def format_keys() -> set[str]:
    """The keys of a match file that belong to one format or another."""
    return {key for each in FORMATS.values() for key in each.keys}
