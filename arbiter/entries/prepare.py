"""From a bot of the match file to a program that is built and known to reach `ready`."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from arbiter.entries.building.builds import Build, built_copy
from arbiter.entries.confinement import confined
from arbiter.entries.python import sdk_folder
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import SetupError, nearest_word
from arbiter.inputs.document import PYTHON
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import Bot, Files
from arbiter.process.blame import trial_of
from arbiter.process.building.disk import DiskWatch
from arbiter.process.building.running import ensure_sandbox_works, run_to_end, strip_setuid
from arbiter.process.diagnosis import sandbox_note
from arbiter.process.program import BotError, Program, Timing
from arbiter.referee.unit import seated

_BUILD_MEMORY = 2 * 2**30
_BUILD_PROCESSES = 512


def program_of(bot: Bot, around: Surroundings) -> Program:
    """A snapshot is built here, if the store lacks that build. Raises SetupError if that fails."""
    build = (
        built_copy(bot, around, partial(_build_copy, bot, around)) if bot.files.snapshot else None
    )
    return _program(bot, around, build)


def _program(bot: Bot, around: Surroundings, build: Build | None) -> Program:
    terms = bot.terms
    files = moved(bot.files, build.folder) if build and not terms.sandbox else bot.files
    python, env = around.python or sys.executable, files.env
    if files.builtin:
        # -P keeps a protocol.py or random.py of the user's from shadowing a module.
        argv: Sequence[str] = (sys.executable, "-P", "-m", BUILTINS[files.builtin].module)
    else:
        argv = [word.replace(PYTHON, python) for word in files.command]
    if around.python and not files.builtin:
        own = env.get("PYTHONPATH", "" if terms.sandbox else os.environ.get("PYTHONPATH"))
        env = env | {"PYTHONPATH": os.pathsep.join(filter(None, [own, sdk_folder(around.store)]))}
    folder, confinement = (
        confined(files, terms.limits, around, build) if terms.sandbox else (files.dir, None)
    )
    timing = Timing(terms.clock.move, terms.clock.bank, terms.clock.start)
    cores, stack = terms.limits.cores, terms.limits.stack
    return Program(tuple(argv), folder, env, cores, terms.pause, confinement, timing, stack)


def moved(files: Files, folder: str) -> Files:
    """In a copy of the folder, even if the settings spell out the old path."""

    def there(text: str) -> str:
        return text.replace(f"{files.dir}/", f"{folder}/")

    return replace(
        files,
        dir=folder,
        command=tuple(map(there, files.command)),
        build=files.build and there(files.build),
        env={name: there(value) for name, value in files.env.items()},
    )


def build_all(bots: Sequence[Bot], around: Surroundings) -> list[SetupError]:
    """Build bots that share a folder, each different build once. Returns the failures."""
    problems: dict[object, str | None] = {}
    failures = []
    for bot in bots:
        files = bot.files
        recipe = (files.dir, files.snapshot, files.build, bot.terms.sandbox, *files.env.items())
        if recipe not in problems:
            try:
                if bot.files.snapshot:
                    program_of(bot, around)
                else:
                    _build(bot, around, None)
                problems[recipe] = None
            except SetupError as failure:
                problems[recipe] = failure.problem
        if problem := problems[recipe]:
            failures.append(SetupError(bot.name, problem))
    return failures


def _build_copy(bot: Bot, around: Surroundings, copy: str, env: Mapping[str, str]) -> str | None:
    return _build(bot.with_env(env), around, Build(copy, None))


def _build(bot: Bot, around: Surroundings, copy: Build | None) -> str | None:
    """Returns the path at which a confined build saw the bot's folder."""
    files = bot.files
    if files.build is None or files.dir is None:
        return None
    line = (copy and not bot.terms.sandbox and moved(files, copy.folder).build) or files.build
    line = line.replace(f"'{PYTHON}'", PYTHON).replace(f'"{PYTHON}"', PYTHON)
    argv = ("/bin/sh", "-c", line.replace(PYTHON, shlex.quote(around.python or sys.executable)))
    program = _program(bot, around, copy)
    confinement = program.confinement and replace(
        program.confinement,
        memory=max(bot.terms.limits.memory, _BUILD_MEMORY),
        processes=max(bot.terms.limits.processes, _BUILD_PROCESSES),
        may_write=True,
        as_nobody=False,
    )
    disk = copy and DiskWatch(copy.folder, bot.terms.limits.disk)
    try:
        run_to_end(
            replace(program, argv=argv, confinement=confinement), bot.terms.clock.build, disk
        )
    except BotError as error:
        problem = (
            f"its build {error.reason}\n`{files.build}` in {files.dir} wrote:\n{error.evidence}"
        )
        raise SetupError(bot.name, problem + _snapshot_note(bot)) from None
    finally:
        unchecked = strip_setuid(copy.folder if copy else files.dir) if confinement else None
    if unchecked:
        problem = f"its build left files in {files.dir} that can't be checked: {unchecked}."
        raise SetupError(bot.name, problem)
    return program.folder if confinement else None


def try_launch(bot: Bot, around: Surroundings) -> Program:
    """The bot's program, once it has said `ready`. Raises SetupError if it does not."""
    program = program_of(bot, around)
    with seated([program], [""], []) as players:
        players[0].launch()
        players[0].begin_game()
        if channel := players[0].channel:
            files = around.own_files(program.on_host(program.folder)) if program.folder else ()
            return replace(program, trial=trial_of(program, channel.process.pid, files))
    failure = players[0].failure
    assert failure is not None
    if failure.is_from_sandbox:
        ensure_sandbox_works(program)
    hint = (
        f"\nIts command is `{shlex.join(program.argv)}`, in {bot.files.dir}."
        if bot.files.dir
        else ""
    )
    if len(bot.files.command) == 1 and failure.is_missing:
        nearest = nearest_word(bot.files.command[0].lower(), BUILTINS)
        hint += f" If it is a built-in bot, did you mean `{nearest}`?" if nearest else ""
    if failure.is_missing and "=" in bot.files.command[0]:
        hint += " No shell runs a `command`, so set a variable with `env`, as in `env: {X: 1}`."
    if bot.terms.sandbox:
        hint += f"\n{sandbox_note(program)}"
    raise SetupError(bot.name, f"it {failure.in_full()}{hint}{_snapshot_note(bot)}")


def _snapshot_note(bot: Bot) -> str:
    """For an unconfined bot that got a snapshot without asking, since it shares its folder."""
    if bot.terms.sandbox or not bot.files.snapshot or bot.files.wants_snapshot is not None:
        return ""
    return (
        "\nIt plays from a copy of its folder, since another bot builds there in another way. If "
        "it needs files outside that folder, give it a `dir` of its own, or set `snapshot: false`."
    )


def ready_program(bot: Bot, around: Surroundings) -> Program:
    """Build one bot and try it, in this process."""
    for failure in build_all([bot], around):
        raise failure
    return try_launch(bot, around)
