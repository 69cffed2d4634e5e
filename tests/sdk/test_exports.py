"""Games that the real arbiter played and exported, taken up again in process."""

import copy
import json

import pytest

from arbiter.sdk import Game
from tests.sdk.tables import FACTS
from tests.support import export, run_match

UNRECORDED = {"move_ms", "bank_ms"}
WITNESS = f"""
import json, sys
from arbiter.sdk import run

def choose(view):
    facts = {{name: getattr(view, name) for name in {sorted(set(FACTS) - UNRECORDED)}}}
    with open("views", "a") as views:
        print(json.dumps(facts, default=sorted), file=views)
    return view.random.choice(view.options) if view.random.random() > 0.04 else "XX"

run(choose, choose)
"""


@pytest.fixture(scope="module", params=["forfeit", "autoplay"])
def match(request, tmp_path_factory):
    """The exported games, and every view that a bot was shown in them."""
    folder = tmp_path_factory.mktemp("exports")
    (folder / "witness.py").write_text(WITNESS)
    run, _ = run_match(
        folder,
        "--jobs",
        1,
        players=3,
        games=3,
        rules={"preset": "cutthroat", "max_hands": 4},
        on_fault=request.param,
        clock={"move": "60s"},
        bots=[{"name": name, "command": "{python} witness.py"} for name in "abc"],
    )
    return export(run), (folder / "views").read_text().splitlines()


def test_a_game_ends_as_it_did(match):
    games, _ = match
    assert any(each["faults"] for each in games)
    for each in games:
        game = Game.from_export(each)
        assert list(game.places) == each["places"]
        assert list(game.scores) == each["hands"][-1]["scores"]


def test_stopping_at_each_move_gives_the_view_that_the_bot_had(match):
    games, seen = match
    again = []
    for each in games:
        faults = {(fault["hand"], fault["move"]) for fault in each["faults"]}
        for number, hand in enumerate(each["hands"], 1):
            moves = set(range(len(hand["bids"] + hand["plays"])))
            for move in moves | {move for at, move in faults if at == number}:
                view = Game.from_export(each, number, move).view()
                if view.seat not in view.faulted:
                    facts = {name: getattr(view, name) for name in sorted(set(FACTS) - UNRECORDED)}
                    again.append(json.dumps(facts, default=sorted))
    assert sorted(again) == sorted(seen)


def test_unknown_keys_are_skipped(match):
    each = copy.deepcopy(match[0][0])
    each["weather"] = each["rules"]["jokers"] = each["hands"][0]["mood"] = 1
    assert list(Game.from_export(each).places) == each["places"]


def test_mistakes_are_named(match):
    each = max(match[0], key=lambda game: len(game["hands"][0]["plays"]))
    changed = copy.deepcopy(each)
    changed["hands"][0]["plays"][0][1] = "XX"
    for arguments, reason in [
        ((changed,), "hand 1, move 3 of the export: 'XX' is not legal"),
        (({**each, "version": 2},), "upgrade"),
        ((json.dumps(each),), "not an exported game"),
        (({"version": 1},), "not an exported game"),
        ((each, 0), "hands 1 to"),
        ((each, 99), "hands 1 to"),
        ((each, 1, 99), "`move` is 0 to"),
        ((each, None, 2), "give `hand` too"),
    ]:
        with pytest.raises(ValueError, match=reason):
            Game.from_export(*arguments)
