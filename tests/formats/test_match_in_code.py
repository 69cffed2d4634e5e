"""`play_match` takes a Match that no file describes."""

import subprocess
import sys

import pytest

from arbiter.errors import SettingError
from arbiter.match.model import Bot, Files, Identity, Match
from arbiter.rules.options import make_rules
from arbiter.tournament.play import play_match
from tests.support import builtin, export, run_match

SCRIPT = """
from pathlib import Path
from arbiter.formats.swiss import Swiss
from arbiter.match.model import Bot, Files, Identity, Match
from arbiter.rules.options import make_rules
from arbiter.tournament.play import play_match

bots = tuple(Bot(Identity(name), Files(builtin=name)) for name in ("greedy", "random"))
match = Match(bots, make_rules(2), players=2, games=2, format=Swiss(rounds=2), seed="one seed")
print(play_match(match, Path("coded")).is_complete())
"""


@pytest.mark.slow
def test_it_gives_the_games_of_the_same_match_in_a_file(tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True)
    assert (done.stdout, done.stderr) == (b"True\n", b"")
    settings = {"players": 2, "games": 2, "format": "swiss", "rounds": 2, "seed": "one seed"}
    run, _ = run_match(tmp_path, bots=["greedy", "random"], **settings)
    assert export(tmp_path / "coded") == export(run) != []


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"players": 3}, "rules"),
        ({"games": 0}, "games"),
        ({"on_fault": "shrug"}, "on_fault"),
        ({"bots": (Bot(Identity("a"), Files()),)}, "bots"),
        ({"bots": (builtin("a"),) * 2}, "bots"),
    ],
)
def test_it_is_checked_before_anything_is_written(tmp_path, changes, key):
    fields = {"bots": (builtin("a"),), "rules": make_rules(4)} | changes
    with pytest.raises(SettingError) as raised:
        play_match(Match(**fields), tmp_path / "run")
    assert raised.value.key == key
    assert not (tmp_path / "run").exists()
