"""A board's cards stay secret until all its games are played, in every format."""

import re
import shutil
from collections import Counter

import pytest

from tests.league.clubs import QUICK, payload
from tests.support import ROOT, arbiter, export, run_match
from tests.web.test_watch import get, watching

pytestmark = pytest.mark.slow

SAMPLES = {path.parent.name: path.parent for path in ROOT.glob("tests/samples/*/*/run.json")}


def stopped_early(format, folder):
    """A sample without its last transcript; the games that may be shown, and those that may not."""
    if format == "gauntlet":  # its sample deals each board only once
        run, _ = run_match(folder, **QUICK, format=format, bots=["greedy", "random"])
    else:
        run = shutil.copytree(SAMPLES[format], folder / "run")
    a_board = sum(game["board"] == 1 for game in export(run))
    max(run.glob("transcripts/*")).unlink()
    games = export(run)
    played = Counter(game["board"] for game in games)
    counted = {game["game"] for game in games if "cheat" not in game["bots"]}
    secret = counted & {game["game"] for game in games if played[game["board"]] < a_board}
    assert secret
    return run, counted - secret, secret


def listed(script):
    return {game[0] for game in payload(script)["games"]}


def in_report(run, *flags):
    site = run.parent / "site"
    arbiter("report", run, "--all-replays", "--out", site, *flags)
    games = listed((site / "game-list.js").read_text())
    assert {int(path.stem) for path in site.glob("replays/*/*.js")} == games
    progress = re.search(r'id="progress">\s*([\d,]+)', (site / "index.html").read_text())
    assert progress[1] == f"{len(games):,}"
    return games


@pytest.mark.parametrize("format", sorted(SAMPLES))
def test_a_public_report_leaves_out_a_board_that_lacks_a_game(format, tmp_path):
    run, shown, _ = stopped_early(format, tmp_path)
    assert in_report(run, "--public") == shown


@pytest.mark.parametrize(("format", "entrant"), [("league", "alice"), ("benchmark", "timid")])
def test_only_the_host_sees_such_a_board(format, entrant, tmp_path):
    run, shown, secret = stopped_early(format, tmp_path)
    assert in_report(run) == shown | secret
    assert in_report(run, "--for", entrant) == shown
    with watching(run, "--public") as (_, url):
        assert listed(get(url, "/game-list.js")[1]) == shown
        answers = {game: get(url, f"/replays/0/{game}.js")[0] for game in shown | secret}
    assert answers == dict.fromkeys(shown, 200) | dict.fromkeys(secret, 404)
