"""A league, as its run.json spells it."""

from collections.abc import Mapping
from typing import Any

import msgspec

from arbiter.formats.adaptive import Adaptive
from arbiter.runs.league.register import Register
from arbiter.runs.league.rounds import PlannedRounds, RoundPlan
from arbiter.runs.sources import Participants, Rounds, RunKind


class _Plans(msgspec.Struct):
    plans: list[RoundPlan] = []


def _sources(format: Any, stored: Mapping[str, Any]) -> tuple[Participants, Rounds]:
    return Register(), PlannedRounds(format, msgspec.convert(stored, _Plans).plans)


LEAGUE_KIND = RunKind(Adaptive, _sources)
