"""Machines and archives that differ from ours."""

import errno
import fcntl
import io
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from arbiter.entries.contents import Allowance
from arbiter.entries.intake.unpacking import unpack
from arbiter.errors import EntryError, HostError
from arbiter.process.cores import quotas
from arbiter.report.terminal import progress
from arbiter.runs.stored.side_files import editing
from arbiter.tournament.forecast import Forecast
from tests.support import run_match
from tests.workshop.repositories import write


def unpacked(archive):
    notes = unpack(archive, archive.name, archive.parent / "files", Allowance(archive))
    return (archive.parent / "files/bot.sh").read_text(), notes


def test_a_file_that_a_tar_names_twice_keeps_its_contents(tmp_path):
    write(tmp_path, {"bot.sh": "kept"})
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "bot.sh", "bot.sh")
        link = tarfile.TarInfo("./bot.sh")
        link.type, link.linkname = tarfile.LNKTYPE, "bot.sh"
        archive.addfile(link)
        archive.add(tmp_path / "bot.sh", "bot.sh")
    assert unpacked(tmp_path / "a.tar") == ("kept", [])


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("days", [(9, 1), (1, 9)])
def test_of_one_path_twice_the_newer_is_used_with_a_note(tmp_path, days):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for day in days:
            archive.writestr(zipfile.ZipInfo("bot.sh", (2026, 3, day, 0, 0, 0)), f"day {day}")
    text, (note,) = unpacked(tmp_path / "a.zip")
    assert text == "day 9" and "bot.sh more than once" in note


@pytest.mark.parametrize("method", [8, 12, 14, 93, 99])
def test_a_damaged_zip_is_a_broken_entry_whatever_its_compression(tmp_path, method):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("bot.sh", "this is not compressed at all\n")
    content = bytearray(packed.getvalue())
    content[8] = content[content.index(b"PK\x01\x02") + 10] = method
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(EntryError, match="Pack it again"):
        unpacked(tmp_path / "a.zip")


@pytest.mark.slow
def test_a_python_without_lzma_plays(tmp_path):
    program = "import sys; sys.modules['_lzma'] = None; from arbiter.cli.main import main; main()"
    words = ["run", "--bot", "greedy", "--bot", "random", "--games", "1", "--jobs", "1"]
    done = subprocess.run(
        [sys.executable, "-c", program, *words], cwd=tmp_path, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_the_side_files_are_locked_as_nfs_needs_or_else_not_changed(tmp_path, monkeypatch):
    modes = []

    def without_locks(descriptor, how):
        modes.append(fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE)
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", without_locks)
    with pytest.raises(HostError, match="can't be locked"), editing(tmp_path):
        pass
    assert modes == [os.O_RDWR]


@pytest.mark.parametrize(
    ("membership", "files", "found"),
    [
        (
            "0::/a/b",
            {"a/b/cpu.max": "300000 100000", "a/cpu.max": "250000 100000", "cpu.max": "max 100000"},
            [3, 2],
        ),
        ("0::/", {"cpu.max": "50000 100000", "other/cpu.max": "1 1"}, [0]),
        (
            "3:cpuset:/x\n2:cpu,cpuacct:/a",
            {
                "cpu/a/cpu.cfs_quota_us": "400000",
                "cpu/a/cpu.cfs_period_us": "100000",
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
            },
            [4],
        ),
    ],
)
def test_a_quota_counts_in_our_own_control_group_and_above_it(tmp_path, membership, files, found):
    write(tmp_path, files | {"membership": membership})
    assert quotas(tmp_path / "membership", tmp_path) == found


EPOLL = """\
import ctypes, os, select, time
poll, libc = select.epoll(), ctypes.CDLL(None, use_errno=True)
if os.fork() == 0:
    libc.epoll_wait(poll.fileno(), ctypes.create_string_buffer(64), 1, -1)
    os.write(2, os.strerror(ctypes.get_errno()).encode())
    os.kill(os.getppid(), 15)
    os._exit(1)
for line in open(0):
    time.sleep(0.1)
    words = line.split()
    if words[0] == "hello": print("ready", flush=True)
    if words[0] == "ask": print("move", words[1], words[3].split(",")[0], flush=True)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has epoll")
def test_a_crash_that_pause_caused_says_so(tmp_path):
    write(tmp_path, {"bot.py": EPOLL})
    _, done = run_match(
        tmp_path, bots=["bot.py", "greedy"], players=2, games=1, pause=True, clock={"move": "none"}
    )
    assert "epoll_wait can fail with EINTR" in " ".join(done.stdout.split())


def test_off_a_terminal_progress_is_a_line_now_and_then(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", lambda: second)
    second = 0
    with progress.progress_display("cup", may_stop_early=False) as show:
        for second in range(1000):
            show(Forecast(second, 1000, 0, 0, 1000 - second), None)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "cup: 20/1,000 games 16:20 left" and len(lines) == 6
