"""Refereeing every stored game again, in one pass, whatever the index says."""

from dataclasses import dataclass, field

from arbiter.files import is_locked
from arbiter.results.archive import Archive
from arbiter.runs.reading import missing_games_warning
from arbiter.runs.run import Run
from arbiter.runs.wrong_rounds import WrongRound, first_wrong_round
from arbiter.transcript.source import Cut, DisagreementError, TranscriptError


@dataclass
class Verification:
    """What `verify` found."""

    games: int = 0
    """Those that passed."""
    problems: list[TranscriptError | Cut] = field(default_factory=list)
    """At most one for each transcript."""
    wrong_round: WrongRound | None = None
    warnings: list[str] = field(default_factory=list)
    was_stopped_early: bool = False

    @property
    def advice(self) -> list[str]:
        """What to do about the problems."""
        notes = (note for each in self.problems for note in getattr(each, "__notes__", ()))
        return list(dict.fromkeys(notes))

    @property
    def could_read_all(self) -> bool:
        return all(isinstance(each, DisagreementError | Cut) for each in self.problems)


def verify_games(archive: Archive) -> Verification:
    found, was_live = Verification(), is_locked(archive.path)
    if archive.run:
        _verify_run(archive.run, found)
    else:
        try:
            for _ in archive.records():
                found.games += 1
        except TranscriptError as problem:
            found.problems.append(problem)
    found.problems += [cut for cut in archive.cuts if cut.hides_games]
    found.warnings = [str(cut) for cut in archive.cuts if not cut.hides_games]
    found.warnings += archive.stray_warnings()
    if archive.run and not found.problems:
        found.wrong_round = first_wrong_round(archive.run)
        if missing := missing_games_warning(archive.run, was_live):
            found.warnings.append(missing)
        found.was_stopped_early = archive.run.is_decided()
    return found


def _verify_run(run: Run, found: Verification) -> None:
    for unit in run.folder.units():
        try:
            for _ in run.transcripts.reread(unit):
                found.games += 1
        except TranscriptError as problem:
            found.problems.append(problem)
