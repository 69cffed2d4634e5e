"""The examples of docs/sdk.md run as they stand."""

import json
import re

from tests.support import ROOT, export, run_match

BOT, SIMULATION, SELF_PLAY, UNIT_TEST, RECORDED = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs" / "sdk.md").read_text(), re.DOTALL
)


def run_examples(*examples):
    names = {"__name__": "manual"}
    for example in examples:
        exec(example, names)
    return names


def test_both_bots_play_a_game_in_process():
    assert 1 in run_examples(BOT, SELF_PLAY)["game"].places
    assert 1 in run_examples(BOT, SIMULATION, SELF_PLAY.replace(": 11", ": 2"))["game"].places


def test_the_unit_test_passes():
    run_examples(BOT, SELF_PLAY, UNIT_TEST)["test_it_takes_the_jack"]()


def test_the_bot_plays_a_match_and_a_decision_is_taken_up_again(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text(BOT)
    bots = [{"name": "mine", "command": "{python} bot.py"}, "random"]
    run, _ = run_match(tmp_path, bots=bots, players=2, games=2, clock={"move": "60s"})
    games = export(run)
    assert [game["faults"] for game in games] == [[], []]
    played = next(game for game in games if game["hands"][0]["plays"])
    (tmp_path / "games.jsonl").write_text(json.dumps(played))
    monkeypatch.chdir(tmp_path)
    view = run_examples(BOT, RECORDED)["view"]
    assert list(map(list, view.plays)) == played["hands"][0]["plays"][:3]
