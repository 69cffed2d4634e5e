"""`league backup`: an archive of a league that is consistent, even while it plays and serves.

Transcripts only grow, and snapshots and uploads never change. So the transcripts are taken first,
then all the records at one moment, and then the files that those name.
"""

import io
import os
import sqlite3
import tarfile
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from arbiter.errors import InputError
from arbiter.files import replacing
from arbiter.league.recording import register_of, snapshots_in
from arbiter.runs.folder import RunFolder
from arbiter.runs.league.register import Register
from arbiter.runs.location import LEAGUE_FILE, RULINGS_FILE, RUN_FILE, SNAPSHOTS, TRANSCRIPTS
from arbiter.runs.stored.side_files import editing
from arbiter.server.database import FILE, FOLDER, Database
from arbiter.server.practice import PRACTICE
from arbiter.server.uploads import UPLOADS
from arbiter.transcript.writer import stored_at


def back_up(league: Path, target: Path) -> None:
    register_of(RunFolder.open(league := league.resolve()))
    if not target.name.lower().endswith((".tar.gz", ".tgz")):
        raise InputError(f"{target}: the name of a backup must end with .tar.gz")
    if target.resolve().is_relative_to(league):
        raise InputError(f"{target} is inside the league; choose a place outside it")
    with replacing(target) as file, tempfile.TemporaryDirectory() as scratch:
        os.fchmod(file.fileno(), 0o600)  # it holds the seed
        with tarfile.open(fileobj=file, mode="w:gz", compresslevel=3) as archive:
            _add_transcripts(archive, league)
            for name in _copy_records(league, Path(scratch)):
                archive.add(Path(scratch, name), f"{league.name}/{name}")
            for name in _named_in(Path(scratch)):
                with suppress(FileNotFoundError):  # an old practice may go at any time
                    archive.add(league / name, f"{league.name}/{name}")


def _add_transcripts(archive: tarfile.TarFile, league: Path) -> None:
    for folder in (league, league / TRANSCRIPTS):
        archive.add(folder, str(folder.relative_to(league.parent)), recursive=False)
    # Listed twice, since one listing can miss a file that is being gzipped.
    names = {n.removesuffix(".gz") for _ in range(2) for n in os.listdir(league / TRANSCRIPTS)}
    for name in sorted(each for each in names if not each.startswith(".")):
        while path := stored_at(league / TRANSCRIPTS / name):
            with suppress(FileNotFoundError):
                entry = archive.gettarinfo(path, f"{league.name}/{TRANSCRIPTS}/{path.name}")
                entry.size = len(content := path.read_bytes())
                archive.addfile(entry, io.BytesIO(content))
                break


def _copy_records(league: Path, scratch: Path) -> list[str]:
    names = [LEAGUE_FILE, RUN_FILE, RULINGS_FILE, "events.log"]
    with editing(league):
        for name in (names := [each for each in names if (league / each).exists()]):
            (scratch / name).write_bytes((league / name).read_bytes())
        if (league / FOLDER / FILE).exists():
            (scratch / FOLDER).mkdir(0o700)
            with closing(sqlite3.connect(scratch / FOLDER / FILE)) as copy:
                Database(league).connection.backup(copy)
            names.append(FOLDER)
    return names


def _named_in(records: Path) -> list[str]:
    names = [f"{SNAPSHOTS}/{name}" for name in sorted(snapshots_in(Register.read(records)))]
    if (records / FOLDER).exists():
        run = Database(records).run
        names += [f"{FOLDER}/{UPLOADS}/{id}" for (id,) in run("SELECT id FROM uploads")]
        done = run("SELECT id FROM practices WHERE state = 'done'")
        names += [f"{FOLDER}/{PRACTICE}/{id}" for (id,) in done]
    return names
