"""Playing a unit whose table gives its bots other environment variables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from arbiter.entries.prepare import program_of
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError, SetupError
from arbiter.match.model import Bot
from arbiter.process.program import Program
from arbiter.referee.plan import Plan, UnitResult
from arbiter.venues.worker import sit


def task_of(
    plan: Plan,
    programs: Mapping[str, Program],
    path: Path,
    bots: Sequence[Bot],
    around: Surroundings,
) -> Callable[[], UnitResult]:
    """What a worker process is to run."""
    if plan.env_reaches_builds:  # otherwise the worker need not import what builds
        return partial(_build_and_sit, plan, programs, path, bots, around)
    varied = {
        name: replace(own, env=own.env | plan.env.get(name, {})) for name, own in programs.items()
    }
    return partial(sit, plan, varied, path)


def _build_and_sit(
    plan: Plan,
    programs: Mapping[str, Program],
    path: Path,
    bots: Sequence[Bot],
    around: Surroundings,
) -> UnitResult:
    built = dict(programs)
    for bot in (each for each in bots if each.name in plan.env):
        try:
            program = program_of(bot.with_env(plan.env[bot.name]), around)
        except SetupError as failure:
            values = " ".join(map("=".join, plan.env[bot.name].items()))
            raise InputError(
                f"the bot can't play with {values}: {failure.problem.rstrip()}\n"
                "Tune again with narrower ranges, or fix the bot and resume with --allow-changed."
            ) from None
        built[bot.name] = replace(program, trial=programs[bot.name].trial)
    return sit(plan, built, path)
