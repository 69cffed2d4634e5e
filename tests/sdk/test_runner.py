"""A bot's side of the protocol, with real processes and scripted dialogues."""

import os
import subprocess
import sys

import pytest

from tests.support import export, run_match

HAND = """\
hello 1
game 1 0 0,1 77
rules target=7 sides=2 on_fault=forfeit
hand 1 1 0,0 9C,4D,TH,2S,JS,AS
"""
ASK = HAND + "ask a1 bid pass,1,2,3,4 1000 5000\n"
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


def command(body, preamble=""):
    source = (
        f"{preamble}\nfrom arbiter.sdk import run\ndef choose(view):\n {body}\nrun(choose, choose)"
    )
    return [sys.executable, "-P", "-c", source]


def talk(dialogue, body, preamble=""):
    return subprocess.run(
        command(body, preamble),
        input=dialogue,
        capture_output=True,
        text=True,
        env=BUFFERED,
        timeout=60,
        check=False,
    )


def test_every_answer_is_flushed_and_quit_ends_the_bot():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": BUFFERED}
    with subprocess.Popen(command("return 3"), text=True, bufsize=1, **pipes) as bot:
        bot.stdin.write(ASK)
        assert [bot.stdout.readline(), bot.stdout.readline()] == ["ready\n", "move a1 3\n"]
        bot.stdin.write("quit now\n")
        assert bot.wait(60) == 0


def test_stray_output_goes_to_standard_error():
    done = talk(
        ASK,
        "print('a'); os.write(1, b'b\\n'); os.system('echo c'); libc.puts(b'd'); return 'pass'",
        "import ctypes, os; libc = ctypes.CDLL(None); print('loading', end='.')",
    )
    assert done.stdout == "ready\nmove a1 pass\n"
    assert done.stderr == "loading.a\nb\nc\nd\n"


def test_a_remark_is_one_line_of_bounded_length():
    done = talk(ASK, r"view.info('é\nmove a1 4\r\udc80'); view.info('\udc80' * 10**6); return 1")
    ready, first, second, move = done.stdout.split("\n")[:-1]
    assert (ready, first, move) == ("ready", r"info é move a1 4 \udc80", "move a1 1")
    assert 1000 < len(second.encode()) < 64 * 1024


@pytest.mark.parametrize(
    ("value", "word", "reason"),
    [
        ("None", "None", "Is a `return` missing?"),
        ("9", "9", "a number from 1 to 4"),
        ("''", "nothing", "The options are pass, 1, 2, 3, 4"),
        (r"'2 \nmove a1 3'", "2_move_a1_3", "is not legal"),
    ],
)
def test_an_illegal_return_value_is_explained_and_stays_illegal(value, word, reason):
    done = talk(ASK, f"return {value}")
    assert done.stdout.lower() == f"ready\nmove a1 {word}\n".lower()
    assert "bid() in hand 1" in done.stderr
    assert reason in done.stderr


def test_an_illegal_card_names_the_rule():
    news = "bid 0 pass\nbid 1 2\npitcher 1 2\nplay 1 KS\ntrump S\nask 2 play 2S,JS,AS 1 1\n"
    done = talk(HAND + news, "return '9C'")
    assert done.stdout == "ready\nmove 2 9C\n"
    assert "trump (spades) was led" in done.stderr


@pytest.mark.parametrize("error", ["KeyError", "BrokenPipeError"])
def test_an_exception_is_a_crash_with_a_traceback(error):
    done = talk(ASK, f"raise {error}")
    assert (done.returncode, done.stdout) == (1, "ready\n")
    assert error in done.stderr


def test_what_a_later_version_adds_is_ignored_and_nothing_outlives_a_game():
    dialogue = """\
hello 1 +jokers
weather fine

game 1 2 0,1,0,1 5 extra
rules target=21 jokers=2 sides=2 flag on_fault=autoplay
hand 3 0 -4,20 9C,4D,TH,2S,JS,AS extra
fault 1 sulking extra
bid 1 pass extra
ask 1 bid pass,2 900 40 extra
bid 2 2
over 1,2 extra
game 2 0 0,1,2 6
rules sides=3
hand 1 2 0,0,0 2C,3C,4C,5C,6C,7C
ask 2 bid pass,1 1 2"""
    shown = "view.sides, view.rules.target, view.scores, view.bids, *view.faulted, view.on_fault"
    done = talk(dialogue, f"print({shown}, view.move_ms, view.bank_ms); return view.options[1]")
    assert (done.returncode, done.stdout) == (0, "ready\nmove 1 2\nmove 2 1\n")
    assert done.stderr.splitlines() == [
        "(0, 1, 0, 1) 21 (-4, 20) ((1, 'pass'),) 1 autoplay 900 40",
        "(0, 1, 2) 7 (0, 0, 0) () forfeit 1 2",
    ]


def test_a_bot_whose_arbiter_has_gone_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as gone:
        done = subprocess.run(
            command("return 1"),
            input=ASK.encode(),
            stdout=gone,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("bot", ["random_bot", "greedy", "expert.__main__"])
def test_importing_a_bot_is_light_and_leaves_standard_output_alone(bot):
    source = (
        f"import sys; old = set(sys.modules); import sample_bots.{bot}; "
        "print(*sys.modules.keys() - old)"
    )
    loaded = subprocess.check_output([sys.executable, "-P", "-c", source], text=True).split()
    assert "arbiter.sdk" in loaded
    assert not {"dataclasses", "hashlib", "hmac", "json", "inspect", "numpy"} & set(loaded)


@pytest.mark.slow
@pytest.mark.parametrize("first", ["import protocol", "import arbiter.sdk"])
def test_a_bot_may_have_a_protocol_module_of_its_own(tmp_path, first):
    (tmp_path / "protocol.py").write_text("def choose(view):\n    return view.options[-1]\n")
    (tmp_path / "bot.py").write_text(
        f"{first}\nfrom arbiter.sdk import run\nfrom protocol import choose\nrun(choose, choose)\n"
    )
    run, _ = run_match(tmp_path, bots=["{python} bot.py", "random"], players=2, games=2)
    assert [game["faults"] for game in export(run)] == [[], []]
