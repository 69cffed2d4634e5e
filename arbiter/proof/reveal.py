"""Publishing the seed of a sealed run or league, which closes it for good."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arbiter.errors import InputError
from arbiter.files import writing
from arbiter.match.seal import commitment_to
from arbiter.proof.contents import (
    FILE_LIST,
    PROOF,
    STANDINGS_FILE,
    Making,
    revealed_site,
    standings_file,
    this_build,
)
from arbiter.proof.copy import write_copy
from arbiter.report.web.output import write_report
from arbiter.results.aliases import use_todays_aliases
from arbiter.results.listing import real_name
from arbiter.runs.folder import RunFolder, taken_over
from arbiter.runs.run import Run
from arbiter.runs.stored.history import date_now
from arbiter.runs.stored.side_files import Rulings, editing
from arbiter.runs.wrong_rounds import first_wrong_round
from arbiter.text import command_line
from arbiter.views.copy import RunCopy


def reveal(path: Path, exclude: Sequence[str], out: Path, warn: Callable[[str], None]) -> str:
    """Write the site, and return the commitment. A run that is closed can be revealed again."""
    with taken_over(path) as folder:
        _check_ready(run := Run(folder))
        use_todays_aliases(folder, warn, is_proof=True)
        exclude = [real_name(run.match, name) for name in exclude]
        folder.rulings.revealed = folder.rulings.revealed or date_now()
        with writing(path), tempfile.TemporaryDirectory(prefix=".proof-", dir=path) as scratch:
            write_copy(copy := RunCopy(run, Path(scratch)))
            making = Making(this_build(), list(map(copy.name, exclude)))
            write_report(_SiteWithProof(folder, copy.folder.path, making), out)
    return commitment_to(run.match.field.seed)


def _check_ready(run: Run) -> None:
    path = run.folder.path
    if not run.match.sealed:
        raise InputError(
            f"{path} was not played from a seal, so its seed would prove nothing. Use --public "
            "alone, and `arbiter seal` before the next run"
        )
    if first_wrong_round(run) or not run.is_complete():
        raise InputError(
            f"{path} has games that are not yet played, and the seed would give their cards away. "
            f"Finish them with `{command_line('resume', path)}`"
        )
    if not run.folder.tables:
        raise InputError(f"{path} has no games yet, and revealing its seed would close it for good")


class _SiteWithProof:
    def __init__(self, original: RunFolder, copy: Path, making: Making) -> None:
        self._original, self._copy = original, copy
        self._site = revealed_site(Run.open(copy, uses_index=False), making)
        making.write(copy)
        (copy / STANDINGS_FILE).write_bytes(standings_file(self._site))
        files = sorted(path for path in copy.rglob("*") if path.is_file())
        self._proof = {f"{PROOF}/{path.relative_to(copy)}": path for path in files}

    def paths(self) -> list[str]:
        return [FILE_LIST, *self._proof, *self._site.paths()]

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        self._close()  # only now, when the site's folder is known to be usable
        yield FILE_LIST, (f"{path}\n".encode() for path in self.paths())
        yield from ((name, [path.read_bytes()]) for name, path in self._proof.items())
        yield from self._site.files()

    def _close(self) -> None:
        path = self._original.path
        with editing(path):
            if not (rulings := Rulings.read(path)).revealed:
                replace(rulings, revealed=self._original.rulings.revealed).write(path)
                self._original.note("the seed was revealed, which closed this for good")
