"""What a report's files hold, for whom, and what writing them may remove."""

import json
import re

import pytest

from arbiter.report.web import selection
from arbiter.report.web.output import write_report
from arbiter.report.web.site import Site
from arbiter.runs.run import Run
from arbiter.views.audience import Audience
from arbiter.views.run import Views
from tests.support import arbiter, run_match
from tests.web.runs import FAULTED_GAME, SEED, all_text, payload, replayed_games, talker


def secrets_of(league):
    board_seed = Run.open(league).record(1).board.seed.hex()
    return [SEED, board_seed, "talker.sh", "DIES_IN", str(league.parent), "secret-program"]


def test_a_public_report_over_a_private_one_keeps_no_secret(league, tmp_path):
    secrets = [*secrets_of(league), "secret-of-alice", "secret-of-bob", "last words"]
    done = arbiter("report", league, "--out", tmp_path)
    assert "private" in done.stderr and "--public" in done.stderr
    assert done.stdout == f"{tmp_path}/index.html\n"
    assert [secret for secret in secrets if secret not in all_text(tmp_path)] == []

    arbiter("report", league, "--out", tmp_path, "--public")
    text = all_text(tmp_path)
    assert [secret for secret in secrets if secret in text] == []
    assert "exited with status 3" in text and ">broken<" in text


def test_a_report_for_one_entrant_holds_only_its_output(league, tmp_path):
    arbiter("report", league, "--out", tmp_path, "--for", "alice")
    text = all_text(tmp_path)
    assert "thinks secret-of-alice" in text and "last words secret-of-alice" in text
    assert [secret for secret in [*secrets_of(league), "secret-of-bob"] if secret in text] == []


def test_excluding_a_bot_leaves_none_of_its_files(league, tmp_path):
    arbiter("report", league, "--out", tmp_path)
    arbiter("report", league, "--out", tmp_path, "--exclude", "bob")
    assert not (tmp_path / "bot-3.html").exists() and not replayed_games(tmp_path)
    assert payload(tmp_path / "game-list.js")["games"] == []
    assert re.search(r">bob</b> <span[^>]*>excluded", (tmp_path / "index.html").read_text())


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--for", "alise"], "did you mean `alice`"), (["--for", "bob", "--exclude", "bob"], "other")],
)
def test_a_bad_entrant_is_refused(league, tmp_path, flags, message):
    assert message in arbiter("report", league, "--out", tmp_path, *flags, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("over_a_report", [False, True])
def test_a_folder_with_other_files_is_refused_and_kept(league, tmp_path, over_a_report):
    if over_a_report:
        write_report(Site(Views(Run.open(league)).of(Audience())), tmp_path)
    mine = "replays/notes.txt" if over_a_report else "index.html"
    (tmp_path / mine).write_text("mine")
    before = all_text(tmp_path)
    assert mine in arbiter("report", league, "--out", tmp_path, "--public", status=2).stderr
    assert all_text(tmp_path) == before


@pytest.mark.slow
def test_a_large_run_replays_whole_boards_with_every_fault(tmp_path, monkeypatch):
    bots = [talker("alice", "hello", dies_in=7), talker("bob", "hello")]
    run, _ = run_match(tmp_path, players=2, games=40, bots=bots, compress=True)
    monkeypatch.setattr(selection, "MOVES_BY_DEFAULT", 1)

    def replays(audience, **options):
        write_report(Site(Views(Run.open(run)).of(audience), **options), tmp_path / "site")
        return replayed_games(tmp_path / "site")

    assert replays(Audience(), all_replays=True) == set(range(1, 41))
    assert replays(Audience(True, "bob")) == set(range(1, 41))
    assert replays(Audience()) == {1, 2, 7, 8}
    assert len(payload(tmp_path / "site" / "game-list.js")["games"]) == 40
    assert "4 of 40 games have a replay" in (tmp_path / "site" / "games.html").read_text()


def test_one_seats_file_holds_nothing_that_it_did_not_see(league, games, tmp_path):
    game, file = games[FAULTED_GAME - 1], tmp_path / "game.html"
    seat = game["bots"].index("bob")
    arbiter("replay", league, "--game", FAULTED_GAME, "--seat", seat, "--html", file)
    text = file.read_text()
    assert "thinks secret-of-bob" in text
    assert [each for each in [*secrets_of(league), "secret-of-alice"] if each in text] == []

    steps = iter(json.loads(re.search(r'application/json">(.*?)</script>', text)[1])["steps"])
    moves = (step for step in steps if "fault" not in step)
    for hand in game["hands"]:
        seen = set(hand["cards"][seat])
        for _, move in [(None, None), *hand["bids"], *hand["plays"]]:
            seen.add(move)
            assert set(re.findall(r"\b[2-9TJQKA][CDHS]\b", json.dumps(next(moves)))) <= seen


def test_one_game_is_never_written_over_another_kind_of_file(league, tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    done = arbiter("replay", league, "--html", tmp_path / "bot.py", status=2)
    assert "not a web page" in done.stderr
    assert (tmp_path / "bot.py").read_text() == "mine"
