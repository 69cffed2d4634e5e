"""Getting a run ready to play: building and trying its bots, for a new run or a resumed one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from arbiter import __version__
from arbiter.entries.fingerprint import take_fingerprints
from arbiter.entries.keeping import keep_snapshots, restore_snapshots, snapshots_of
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import InputError, SetupError
from arbiter.match.model import Bot, Match
from arbiter.match.seal import spending
from arbiter.match.validation import check_length, check_match
from arbiter.runs.folder import RunFolder
from arbiter.runs.run import Run
from arbiter.runs.stored.history import Extension, Start, date_now
from arbiter.tournament.changes import record_changes
from arbiter.tournament.fit import fit_run
from arbiter.venues.venue import Venue, build_and_start


@contextmanager
def begin_run(
    match: Match,
    path: Path,
    venue: Venue,
    warn: Callable[[str], None],
    skip_broken: bool,
    failed: Sequence[SetupError] = (),
) -> Iterator[RunFolder]:
    """Create the run folder, once every bot that stays in the match has reached `ready`.

    `failed` are bots that are already known to be broken.
    """
    around, fingerprints = Surroundings.of(match, path), {}
    failures = {failure.bot: failure for failure in failed}

    def before_launches(_: bool) -> None:  # so that what a bot writes is not taken for its program
        fingerprints.update(take_fingerprints(match.bots, around))

    hopeful = [bot for bot in match.bots if bot.name not in failures]
    failures |= build_and_start(venue, hopeful, around, after_builds=before_launches)
    broken = [bot for bot in match.bots if bot.name in failures]
    if any(bot.who.is_house for bot in broken):
        raise InputError(f"{_describe(match, failures)}\nA house bot can't be skipped.")
    if not skip_broken and not all(bot.files.is_optional for bot in broken):
        can_skip = len(match.bots) > 2 and not match.format.has_one_program
        hint = "\nTo play without them, add --skip-broken." if can_skip else ""
        raise InputError(_describe(match, failures) + hint)
    if match.format.has_challenger and match.bots[0].name in failures:
        raise InputError(f"{_describe(match, failures)}\nThe challenger can't be skipped.")
    kept = tuple(bot for bot in match.bots if bot.name not in failures)
    dropped = (bot.dropped(failures[bot.name].problem) for bot in broken)
    match = match.with_bots(kept, [*match.dropped, *dropped])
    check_match(match)

    folder = RunFolder.new(match, path)
    folder.fingerprints = {bot.name: fingerprints[bot.name] for bot in kept}
    folder.built_here = venue.builds_here
    folder.add_tables(Run(folder).next_tables() or [])
    fit_run(folder, venue, warn)
    folder.starts.append(start_of_play(match.bots, match.python, venue))
    with creating(folder):
        keep_snapshots(snapshots_of(kept), path, around.store)
        yield folder


@contextmanager
def creating(folder: RunFolder) -> Iterator[None]:
    """Write a new run's folder, and use up its seal."""
    seal, seed = folder.match.sealed, folder.match.field.seed
    with ExitStack() as stack:
        with spending(Path(seal), seed, folder.path) if seal else nullcontext():
            stack.enter_context(folder.created())
        yield


def take_up_run(
    run: Run, venue: Venue, changed: Sequence[Bot], warn: Callable[[str], None]
) -> None:
    """Get a stored run's bots ready, and save it. `changed` are bots as they were before."""
    folder, match = run.folder, run.match
    around = Surroundings.of(match, folder.path)
    restore_snapshots(match.bots, folder.path, around)
    is_built = folder.built_here and venue.builds_here
    unchanged = {bot.name for bot in match.bots} - {bot.name for bot in changed}

    def after_builds(have_all_worked: bool) -> None:
        if have_all_worked and (changed or not is_built):
            folder.fingerprints = take_fingerprints(match.bots, around)
            folder.built_here = venue.builds_here
            if not changed:  # a change counts only once the new program is known to start
                folder.save()

    already_built = unchanged if is_built else ()
    if failures := build_and_start(venue, match.bots, around, already_built, after_builds):
        raise InputError(_describe(match, failures))
    keep_snapshots(snapshots_of(match.bots), folder.path, around.store)
    notes = record_changes(run, changed)
    fit_run(folder, venue, warn)
    folder.starts.append(start_of_play(match.bots, match.python, venue))
    folder.save()
    for note in notes:
        folder.note(note)


def start_of_play(bots: Sequence[Bot], python: str | None, venue: Venue) -> Start:
    return Start(date_now(), __version__, tuple(venue.machines(bots, python)))


def extend_run(folder: RunFolder, games: int) -> None:
    """Add tables so that each bot is in `games` games. `take_up_run` saves them."""
    match = folder.match
    if games < match.games:
        raise InputError(f"--games is the new total, and this run already has {match.games:,}")
    folder.change_setup(replace(match, games=games))
    check_match(folder.match)
    check_length(folder.match)
    try:
        batch = match.format.extension(folder.match.field, folder.tables)
    except InputError as error:
        raise InputError(f"--games: {error}") from None
    if games > match.games:
        folder.extensions.append(Extension(len(folder.tables), match.games))
    folder.add_tables(batch)


def _describe(match: Match, failures: dict[str, SetupError]) -> str:
    if match.format.has_one_program and match.bots[0].name in failures:
        first = failures[match.bots[0].name]
        return f"the bot can't play with its starting values: {first.problem}"
    return "\n".join(str(failures[bot.name]) for bot in match.bots if bot.name in failures)
