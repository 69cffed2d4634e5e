"""A person plays through `play`, on a real terminal."""

import io
import os
import re
from contextlib import closing

import pexpect
import pytest

from arbiter.config.deals import read_deals
from arbiter.rules.cards import DECK
from tests.support import ARBITER, arbiter, export, standings
from tests.workshop.benches import processes_marked, quirky

pytestmark = pytest.mark.slow

PROMPT = r"Your (bid|card) \((.*?)\)\? "
EVERY_MOVE = "\n".join(["p", "2", *DECK] * 400)


def on_a_terminal(folder, *flags):
    env = {**os.environ, "TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
    env.pop("NO_COLOR", None)
    words = [*ARBITER[1:], "play", *map(str, flags)]
    child = pexpect.spawn(ARBITER[0], words, cwd=folder, env=env, encoding="utf-8", timeout=60)
    child.logfile_read = io.StringIO()
    return closing(child)


def plain(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text).translate(str.maketrans("♣♦♥♠", "CDHS"))


def exit_status(child):
    child.expect(pexpect.EOF)
    child.wait()
    return child.exitstatus


def test_a_whole_game_with_a_typo_and_an_illegal_card(tmp_path):
    typed, refused = [], 0
    flags = ("--bot", "greedy", "--players", 3, "--seat", 1, "--seed", "a game")
    with on_a_terminal(tmp_path, *flags) as child:
        child.delaybeforesend = None  # each line waits for its prompt
        child.expect("Your bid")
        child.sendline("pss")
        child.expect("Not `pss`: a bid is `pass` or a number from 1 to 4")
        while child.expect([PROMPT, "The game is in (\\S+)\\. "]) == 0:
            options = plain(child.match[2]).split()
            held = re.search("you hold (.*);", plain(child.before))
            if held and (illegal := set(held[1].split()) - set(options)):
                child.sendline(min(illegal))
                child.expect(f"Not `{min(illegal)}`: .*led.* must ")
                child.expect(PROMPT)
                refused += 1
            child.sendline(options[0].lower())
            typed.append(options[0].replace("10", "T"))
        run = tmp_path / child.match[1]
        assert exit_status(child) == 0
    assert refused
    assert re.search("\x1b\\[1;31m\\w+♥", child.logfile_read.getvalue())

    (game,) = export(run)
    assert game["bots"] == ["greedy", "human", "greedy"]
    moves = [move for hand in game["hands"] for s, move in hand["bids"] + hand["plays"] if s == 1]
    assert moves == typed
    assert run.parent == tmp_path / "runs"
    assert "Verified 1 game" in arbiter("verify", run).stdout
    assert "human" in arbiter("replay", run).stdout
    assert "human" in arbiter("games", run).stdout
    assert standings(run)["complete"]
    assert "nothing to play" in arbiter("resume", run).stderr


@pytest.mark.parametrize(("keys", "status"), [("\x03", 130), ("\x04", 0), ("quit\n", 0)])
def test_leaving_ends_the_bots_and_writes_nothing(tmp_path, keys, status):
    with on_a_terminal(tmp_path, "--bot", quirky("no-eof", "no-quit", tmp_path)) as child:
        child.expect(PROMPT)
        assert len(processes_marked(tmp_path)) == 3
        child.send(keys)
        assert exit_status(child) == status
    assert "Traceback" not in child.logfile_read.getvalue()
    assert processes_marked(tmp_path) == []
    assert list(tmp_path.iterdir()) == []


def test_no_card_or_remark_of_another_seat_is_shown_early(tmp_path):
    arbiter("new", "shell", tmp_path / "talker")
    flags = ("--bot", "talker", "--seed", "secrets", "--out", "run")
    shown = arbiter("play", *flags, cwd=tmp_path, input=EVERY_MOVE).stdout
    assert "best suit" in arbiter("replay", tmp_path / "run").stdout
    assert "best suit" not in shown
    (game,) = export(tmp_path / "run")
    for hand, told in zip(game["hands"], shown.split("\nHand ")[1:], strict=True):
        unplayed = [card for seat, card in hand["plays"] if seat != 0]
        hidden = {card for held in hand["cards"][1:] for card in held}
        told = re.sub(r"Not `.*|(?<=\)\? ).*", "", told)  # without what was typed
        seen = [card for card in re.findall(r"\b\w[CDHS]\b", told) if card in hidden]
        assert list(dict.fromkeys(seen)) == unplayed
        assert not hidden & set(re.findall(r"\b\w[CDHS]\b", told.partition("Your bid")[0]))


def test_a_partnership_with_a_rival_that_faults(tmp_path):
    field = ("--bot", "greedy", "--bot", "random", "--bot", quirky("no-id"))
    flags = ("--rules", "partnership", "--out", "run")
    shown = arbiter("play", *field, *flags, cwd=tmp_path, input=EVERY_MOVE).stdout
    assert "Fault by quirky_bot: illegal.\n" in shown
    assert "human+random wins by forfeit" in shown
    assert "Verified 1 game" in arbiter("verify", tmp_path / "run").stdout
    assert standings(tmp_path / "run")["standings"][0]["name"] == "human+random"


def test_with_no_arguments_it_seats_three_experts(tmp_path):
    done = arbiter("play", cwd=tmp_path, input="")
    assert "seat 0: human, seat 1: expert, seat 2: expert, seat 3: expert" in done.stdout
    assert "not finished" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--seat", 4), "seats 0 to 3"),
        (("--players", 2, "--bot", "greedy", "--bot", "random"), "raise --players"),
        (("--bot", "./absent"), "can't play"),
        (("--out", f"{__file__}/run"), "not a folder that you can write to"),
    ],
)
def test_a_table_that_cannot_be_is_refused(tmp_path, flags, message):
    assert message in arbiter("play", *flags, cwd=tmp_path, input="", status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suits", ["♣♦♥♠", "♧♢♡♤", ["♣\ufe0f", "♦\ufe0e", "♥\ufe0f", "♠\u200b"]])
def test_play_and_deals_files_take_the_same_suit_symbols(tmp_path, suits):
    symbols = str.maketrans(dict(zip("CDHS", suits, strict=True)))
    typed = "\n".join(["pass", "1", "2", "3", "4", *DECK] * 400).translate(symbols)
    flags = ("--bot", "greedy", "--players", 2, "--seed", "s", "--out", "run")
    arbiter("play", *flags, cwd=tmp_path, input=typed)
    hands = export(tmp_path / "run")[0]["hands"]
    assert {card[1] for hand in hands for seat, card in hand["plays"] if seat == 0} == set("CDHS")

    deal = " ".join(map(",".join, hands[0]["cards"]))
    (tmp_path / "letters").write_text(deal)
    (tmp_path / "symbols").write_text(deal.translate(symbols), encoding="utf-8")
    assert read_deals(tmp_path / "symbols", 2) == read_deals(tmp_path / "letters", 2)
