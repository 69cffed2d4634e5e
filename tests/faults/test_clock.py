"""What the clock charges, and what it does not."""

import json
import re

import psutil
import pytest

from tests.faults.harness import (
    Played,
    linux_only,
    play,
    read,
    refused,
    run_words,
    scripted,
    started,
    wait_until,
)

pytestmark = pytest.mark.slow


def test_a_late_answer_is_a_timeout_and_is_never_used(tmp_path):
    ask = "if game == 1: time.sleep(20); answer = f'move {ask} nonsense\\n'"
    bot = scripted(tmp_path, "bad", ask=ask, clock={"move": "1s", "bank": "500ms"})
    played = play(tmp_path, bot, games=4)
    assert [(f["game"], f["kind"]) for f in played.faults] == [(1, "timeout")]
    assert "within 1.5 s" in played.faults[0]["detail"]
    assert "nonsense" not in "".join(played.transcripts)


def test_the_bank_pays_for_a_slow_move_and_is_refilled_each_game(tmp_path):
    ask = "say(f'info bank {rest[4]}\\n')\nif asks == 1: time.sleep(0.4)"
    bot = scripted(tmp_path, "slow", ask=ask, clock={"move": "10ms", "bank": "60s"})
    played = play(tmp_path, bot, games=4)
    assert played.faults == []
    for text in played.transcripts:
        games = text.split("\n# game ")[1:]
        first, second = (list(map(int, re.findall(r"info bank (\d+)", game))) for game in games)
        assert first[0] == second[0] == 60_000 > first[1]


@linux_only
def test_an_endless_loop_is_named(tmp_path):
    bot = scripted(tmp_path, "bad", ask="spin()", clock={"move": "200ms", "bank": "0s"})
    play(tmp_path, bot).assert_faults("timeout", "still computing")


@linux_only
def test_a_bot_that_stops_reading_never_blocks_the_write(tmp_path):
    # It shrinks its pipe, and passes whenever that has grown, until the pipe is full.
    load = """
        import fcntl, termios
        sys.stdin.readline()
        fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 4096)
        say("ready\\n")
        seen = bytes(4)
        while not mark("tried"):
            if (unread := fcntl.ioctl(0, termios.FIONREAD, bytes(4))) != seen:
                seen, asks = unread, asks + 1
                say(f"move {asks} pass\\n")
            time.sleep(0.001)
    """
    deaf = scripted(tmp_path, "bad", load=load, clock={"move": "1s", "bank": "0s"})
    passer = scripted(tmp_path, "passer", ask="answer = f'move {ask} pass\\n'")
    played = play(tmp_path, [deaf, passer], rules={"max_hands": 100})
    played.assert_faults("timeout", "does not read its input")
    assert all(fault["hand"] > 20 for fault in played.faults)


def test_loading_is_not_charged_to_moves(tmp_path):
    load = "if not mark('tried') and mark('loaded'): time.sleep(10)"
    bot = scripted(tmp_path, "slow", load=load, clock={"move": "3s", "bank": "1s"})
    played = play(tmp_path, bot)
    assert played.faults == []
    assert (tmp_path / "slow/loaded.tmp").exists()
    for line in read("export", played.run, "--times").splitlines():
        assert max(json.loads(line)["hands"][0]["bid_ms"]) < 3000  # or the bank was drawn on


def test_a_bot_that_loads_too_long_is_pointed_to_the_start_clock(tmp_path):
    bot = scripted(tmp_path, "bad", load="time.sleep(100)", clock={"start": "300ms"})
    message = refused(tmp_path, bot)
    assert "within 300 ms" in message
    assert "`clock.start`" in message


@linux_only
def test_a_hog_is_named_and_its_rival_is_not_charged_for_it(tmp_path):
    burn = """
        def burn():
            while time.process_time() < 0.4:
                pass
            mark(str(number))
            time.sleep(100)
        if game == 1 and asks == 1:
            for number in range(6):
                child(burn)
    """
    think = """
        if game == 1 and asks == 2:
            until = time.process_time() + 0.5
            while time.process_time() < until:
                pass
    """
    hog = scripted(tmp_path, "hog", answered=burn)
    victim = scripted(tmp_path, "victim", ask=think, clock={"move": "1s", "bank": "0s"})
    wait = "if game == 1 and asks == 6:\n    for n in range(6): await_mark(f'../hog/{n}')"
    patient = scripted(tmp_path, "patient", ask=wait)
    played = play(tmp_path, [hog, victim, patient], players=3, games=3)
    assert played.faults == []
    (warning,) = re.findall("warning: .*", played.done.stderr)
    assert warning.startswith("warning: hog uses the processor out of its turn")
    assert "`pause: true`" in warning


def test_pause_freezes_a_hog_and_its_children_while_its_rival_thinks(tmp_path):
    hog = scripted(tmp_path, "hog", ask="if asks == 1: child(spin)")
    rival = scripted(tmp_path, "rival", ask="if asks == 3: mark('thinking'); await_mark('go')")
    with started(*run_words(tmp_path, [hog, rival], pause=True)) as live:
        live.await_mark(tmp_path / "rival/thinking.tmp")
        hogs = [each for each in live.descendants() if each.cwd() == str(tmp_path / "hog")]
        assert len(hogs) == 2
        wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in hogs))
        (tmp_path / "rival/go.tmp").touch()
        assert "warning" not in live.finish().stderr
    assert Played(tmp_path / "run").faults == []
