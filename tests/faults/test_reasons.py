"""The reason for a fault is the true one, and it is the same confined as unconfined."""

import shutil

import pytest

from tests.faults.harness import linux_only, play, refused, scripted
from tests.support import write_match
from tests.workshop.benches import checked

pytestmark = [linux_only, pytest.mark.slow]


def test_only_a_bot_that_waits_for_input_is_told_to_flush(tmp_path, sandbox):
    ways = {
        "asleep": "time.sleep(100)",
        "asleep beside a reader": "child(lambda: os.read(0, 1)); time.sleep(100)",
        "computing": "spin()",
        "always slow": "time.sleep(0.25)",
        "silent": "answer = ''",
    }
    bots = [scripted(tmp_path, name, ask=ask) for name, ask in ways.items()]
    settings = {"players": 5, "games": 1, "duplicate": False, "on_fault": "autoplay"}
    clock = {"move": "100ms", "bank": "400ms"}
    played = play(tmp_path, bots, sandbox=sandbox, clock=clock, **settings)
    told = {fault["bot"]: fault["detail"] for fault in played.faults}
    assert told.keys() == ways.keys()
    for name, detail in told.items():
        assert "it used its 100 ms and its 400 ms bank" in detail
        assert ("flush" in detail) == (name == "silent")
        assert ("earlier moves" in detail) == (name == "always slow")


def test_a_high_exit_status_is_not_taken_for_a_signal(tmp_path, sandbox):
    bot = scripted(tmp_path, "bad", ask="os._exit([255, 200, 145, 130][game - 1])")
    played = play(tmp_path, bot, games=4, sandbox=sandbox)
    played.assert_faults("crash")
    endings = ["status 255.", "status 200.", "status 145.", "status 130"]
    for fault, ending in zip(played.faults, endings, strict=True):
        assert f"exited with {ending}" in fault["detail"]


def with_program(folder, name, content, mode=0o755, command="./{}"):
    """A file beside the match file. In a folder of its own, some mistakes would be repaired."""
    (folder / name).write_bytes(content)
    (folder / name).chmod(mode)
    return {"name": name, "command": command.format(name)}


NOISY = b"#!/bin/sh\necho on stdout; seq -f 'line %g of the trace' 100 >&2; printf end; exit 127"


def test_a_bot_that_does_not_start_gets_the_real_cause(tmp_path, sandbox):
    with open(shutil.which("true"), "rb") as file:
        binary = file.read()
    programs = {
        "crlf": ([b"#!/bin/sh\r\n"], "Windows line ends"),
        "crlf-env": ([b"#!/usr/bin/env sh\r\n"], "Windows line ends"),
        "crlf-sh": ([b"if true; then\r\n:\r\nfi\r\n", 0o644, "sh {}"], "Windows line ends"),
        "plain": ([b"#!/bin/sh\n", 0o644], "chmod +x"),
        "bare": ([b"def main():\n"], "needs a first line `#!`"),
        "lacking": ([b"#!/usr/bin/no-such\n"], "needs /usr/bin/no-such, which was not found"),
        "foreign": ([binary[:18] + b"\x02\x00" + binary[20:]], "another system or processor"),
        "loader": ([binary.replace(b"/ld-", b"/ld-X", 1).replace(b".so.", b"so.", 1)], "needs /"),
        "missing": ([b"", 0o644, "./other"], "/other was not found"),
        "no-dot": ([b"", 0o755, "{}"], "write ./no-dot"),
        "noisy": ([NOISY], "never said `ready`: it exited with status 127.\nIt printed:"),
    }
    bots = [with_program(tmp_path, name, *made) for name, (made, _) in programs.items()]
    parts = refused(tmp_path, bots, sandbox=sandbox).split("the bot ")[1:]
    told = dict(part.split(" can't play: ") for part in parts)
    for name, (_, cause) in programs.items():
        assert cause in told[name]
    for printed in ("on stdout", "line 1 of the trace", "line 100 of the trace", "end"):
        assert printed in told["noisy"].partition("It printed:")[2]


def test_check_gives_the_same_causes(tmp_path, sandbox):
    match = write_match(tmp_path, sandbox=sandbox, bots=["greedy"])
    for name, content, phrases in (
        ("crlf", b"#!/bin/sh\r\n", ["Windows line ends"]),
        ("noisy", NOISY, ["status 127", "on stdout", "line 1 of", "line 100 of"]),
    ):
        with_program(tmp_path, name, content)
        found = checked(f"./{name} -v", "--match", match, status=1, cwd=tmp_path)
        for phrase in phrases:
            assert phrase in found["checks"]["handshake"]["detail"]
