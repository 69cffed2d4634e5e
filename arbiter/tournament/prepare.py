"""From a bot of the match file to a program that is built and known to reach `ready`."""

import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from arbiter.bots.build import run_to_end, strip_setuid
from arbiter.bots.nobody import can_read_all, is_open_to_others
from arbiter.bots.program import BotError, Confinement, Program, Timing
from arbiter.bots.runtimes import find_runtimes
from arbiter.bots.sandbox import bubblewrap, refusal
from arbiter.config.match import BUILTIN_MODULES, PYTHON, Bot
from arbiter.errors import InputError, suggest
from arbiter.referee.sitting import Seat, seated
from arbiter.tournament.site import Site

_BUILD_MEMORY = 2 * 2**30
_BUILD_PROCESSES = 512


def seat_of(bot: Bot, site: Site) -> Seat:
    if bot.builtin:
        # -P keeps a protocol.py or random.py of the user's from shadowing a module.
        argv: Sequence[str] = (sys.executable, "-P", "-m", BUILTIN_MODULES[bot.builtin])
    else:
        argv = [word.replace(PYTHON, sys.executable) for word in bot.command]
    confinement = _confinement(bot, site) if bot.sandbox else None
    program = Program(tuple(argv), bot.dir, bot.env, bot.limits.cores, bot.pause, confinement)
    return Seat(program, Timing(bot.clock.move, bot.clock.bank, bot.clock.start))


def build_all(bots: Sequence[Bot], site: Site) -> dict[str, str]:
    """Build bots that share a folder, each different build once. Returns the failures by name."""
    problems: dict[object, str | None] = {}
    failures = {}
    for bot in bots:
        recipe = (bot.dir, bot.build, bot.sandbox, *bot.env.items())
        if recipe not in problems:
            problems[recipe] = _build(bot, site)
        if problem := problems[recipe]:
            failures[bot.name] = problem
    return failures


def _build(bot: Bot, site: Site) -> str | None:
    if bot.build is None or bot.dir is None:
        return None
    python = shlex.quote(sys.executable)
    line = bot.build.replace(f"'{PYTHON}'", PYTHON).replace(f'"{PYTHON}"', PYTHON)
    program = seat_of(bot, site).program
    confinement = program.confinement and replace(
        program.confinement,
        memory=max(bot.limits.memory, _BUILD_MEMORY),
        processes=max(bot.limits.processes, _BUILD_PROCESSES),
        may_write=True,
        as_nobody=False,
    )
    argv = ("/bin/sh", "-c", line.replace(PYTHON, python))
    try:
        run_to_end(replace(program, argv=argv, confinement=confinement), bot.clock.build)
    except BotError as error:
        return f"its build {error.reason}\n`{bot.build}` in {bot.dir} wrote:\n{error.evidence}"
    finally:
        unchecked = strip_setuid(bot.dir) if confinement else None
    return unchecked and f"its build left files in {bot.dir} that can't be checked: {unchecked}."


def try_launch(bot: Bot, site: Site) -> Seat | str:
    """The bot's seat once it has said `ready`, or else what went wrong."""
    seat = seat_of(bot, site)
    with seated([seat], [""], []) as players:
        players[0].launch()
        players[0].begin_game()
        failure = players[0].failure
    if failure is None:
        return seat
    hint = f"\nIts command is `{shlex.join(seat.program.argv)}`, in {bot.dir}." if bot.dir else ""
    if len(bot.command) == 1 and "not found" in failure.evidence:
        guess = suggest(bot.command[0].lower(), BUILTIN_MODULES)
        hint += f" If it is a built-in bot, {guess}" if guess.endswith("?") else ""
    if bot.sandbox:
        hint += "\nIt is confined: it sees only its own folder, the runtimes and `mounts`."
    return f"it {failure.reason}\n{failure.evidence}".rstrip() + hint


def ready_seat(bot: Bot, site: Site) -> Seat:
    """Build one bot and try it, in this process."""
    outcome = build_all([bot], site).get(bot.name) or try_launch(bot, site)
    if isinstance(outcome, str):
        raise InputError(cannot_play(bot.name, outcome))
    return outcome


def cannot_play(name: str, problem: str) -> str:
    return f"the bot {name} can't play: {problem}"


def _confinement(bot: Bot, site: Site) -> Confinement:
    runtimes = find_runtimes()
    hidden = site.hidden_from(bot.dir)
    tools = [path for mount in site.mounts if os.path.isdir(path := f"{mount}/bin")]
    readable = (*runtimes.readable, *site.mounts)
    for mount in site.mounts:
        if not os.path.exists(mount):
            raise InputError(f"mounts: there is no folder {mount} on this machine")
    as_nobody = (
        _can_become_nobody()
        and all(is_open_to_others(os.path.realpath(path)) for path in readable)
        and (bot.dir is None or can_read_all(bot.dir, hidden))
    )
    search_path = os.pathsep.join((*tools, *runtimes.search_path))
    limits = bot.limits
    return Confinement(
        readable, hidden, search_path, limits.memory, limits.processes, False, as_nobody
    )


@cache
def _can_become_nobody() -> bool:
    """Try the sandbox once. Raises InputError, with the remedy, if it does not work at all."""
    bubblewrap()
    for as_nobody in (True, False) if os.geteuid() == 0 else (False,):
        trial = Confinement((), (), "/usr/bin:/bin", 2**30, 64, as_nobody=as_nobody)
        try:
            run_to_end(Program(("true",), confinement=trial), 60_000)
        except BotError as error:
            cause = error.evidence or error.reason
        else:
            return as_nobody
    raise refusal(
        f"bubblewrap failed ({cause})",
        "use bubblewrap 0.8 or later and allow user namespaces: on Ubuntu 24.04, `sudo sysctl "
        "kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, `--security-opt` with "
        "`seccomp=unconfined`, `apparmor=unconfined` and `systempaths=unconfined`",
    )
