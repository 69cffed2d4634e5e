"""A field that a later release adds is private, even if the writers are careless."""

import json
import re

import pytest

from arbiter.runs.run import Run
from arbiter.views import run as views
from arbiter.views.audience import PUBLIC, Audience, entrant_audience
from arbiter.views.game import GameView
from arbiter.views.projection import Projection
from tests.later_release import LaterRelease
from tests.league.clubs import QUICK, Club
from tests.support import arbiter

NEW_FIELDS = {
    "arbiter/match/model.py": {
        '    """False for a version that was replaced or retired."""': '    of_who: str = ""',
        '    """What was inferred or left out when its entry was read."""': (
            '    of_files: str = ""'
        ),
        '    """Whether it gets a new process for every game."""': '    of_terms: str = ""',
        '    """The people of a class list who handed in nothing."""': '    of_match: str = ""',
    },
    "arbiter/runs/stored/run_file.py": {
        "    built_here: bool": '    of_run: str = ""\n    built_here: bool'
    },
    "arbiter/runs/stored/history.py": {"ine, ...]": 'ine, ...]\n    of_start: str = ""'},
    "arbiter/transcript/lines.py": {
        'evidence: str = ""': 'evidence: str = ""\n    of_it: str = ""'
    },
    "arbiter/transcript/reader.py": {"reason, evidence)": 'reason, evidence, "SECRET-fault")'},
}
CARELESS_WRITERS = {
    "arbiter/report/web/templates/page.html": {"</main>": "{{ standings }}{{ faults | default }}"},
    "arbiter/report/web/frames.py": {'"onlySeat":': '"all": repr((view.faults, view.who)), "o":'},
    "arbiter/report/standings_data.py": {'"starts":': '"all": repr(standings), "starts":'},
    "arbiter/report/export.py": {'"end":': '"all": repr((view.faults, view.who)), "end":'},
}


def play(club, kind):
    club.hand_in("alice", "bob")
    club.write("inbox/wild", choice="nonsense")
    arbiter("seal", club.folder / "seal")
    match = club.folder / "match.yaml"
    match.write_text(json.dumps({**QUICK, "sealed": "seal", "bots": [{"each": "inbox/*"}]}))
    if kind == "run":
        arbiter("run", match, "--out", club.league)
    else:
        club.do("new", match)
        club.do("play")


def add_secrets(folder):
    def with_secrets(bots):
        return [bot | {f"of_{p}": f"SECRET-{p}" for p in ("who", "files", "terms")} for bot in bots]

    run = json.loads((folder / "run.json").read_text()) | {"of_run": "SECRET-run"}
    run["match"] |= {"of_match": "SECRET-match", "bots": with_secrets(run["match"]["bots"])}
    run["starts"][0]["of_start"] = "SECRET-start"
    (folder / "run.json").write_text(json.dumps(run))
    if (file := folder / "league.json").exists():
        league = json.loads(file.read_text())
        file.write_text(json.dumps(league | {"versions": with_secrets(league["versions"])}))
    (folder / "index.sqlite").unlink()


def secrets_in(text):
    return set(re.findall(r"SECRET-(\w+)", text))


def all_text(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["run", "league"])
def test_a_new_field_reaches_the_host_alone(kind, tmp_path):
    play(club := Club(tmp_path), kind)
    add_secrets(run := club.league)
    later = LaterRelease(tmp_path / "later")
    for file, edits in (NEW_FIELDS | CARELESS_WRITERS).items():
        later.edit(file, edits)

    def site(name, *flags):
        later.run("report", run, "--out", tmp_path / name, *flags)
        return all_text(tmp_path / name)

    everything = {"who", "files", "terms", "match", "start", "fault"}
    assert secrets_in(site("host")) == everything
    assert secrets_in(later.run("standings", run, "--format", "json").stdout) == everything
    assert secrets_in(later.run("export", run).stdout) == {"who", "fault"}
    for text in [
        site("public", "--public"),
        site("each", "--for-each"),
        later.run("standings", run, "--public", "--format", "json").stdout,
        later.run("export", run, "--public").stdout,
        later.run("replay", run, "--seat", 0, "--html", "-").stdout,
        site("revealed", "--public", "--reveal"),
    ]:
        assert "Identity(" in text and not secrets_in(text)
    assert "SECRET-run" in (run / "run.json").read_text()


@pytest.mark.slow
def test_entrants_share_one_reading_and_each_sees_only_their_own_output(tmp_path, monkeypatch):
    play(club := Club(tmp_path), "league")
    fits, figures_of = [], views.figures_of
    monkeypatch.setattr(views, "figures_of", lambda *all: fits.append(1) or figures_of(*all))
    reading = views.Views(Run.open(club.league))
    public, *own = (reading.of(a) for a in (PUBLIC, *map(entrant_audience, ("alice", "wild"))))
    assert len(fits) == 1 and all(view.rows() is public.rows() for view in own)
    evidence = [view.standings.faults[0].first.evidence for view in (public, *own)]
    assert evidence[:2] == ["", ""] and "NONSENSE" in evidence[2]


def test_a_seats_view_holds_no_card_of_another_that_was_not_played(tmp_path):
    play(club := Club(tmp_path), "run")
    record = next(each for each in Run.open(club.league).records() if each.faults)
    other = record.faults[0].seat
    view = GameView(record, Projection(Audience(seat=1 - other)))
    assert view.seed is None and view.faults[0].detail == ""
    assert view.game.last_hand.dealt[other] == 0 != view.game.last_hand.dealt[1 - other]
    for game, _ in view.steps():
        assert game.cards(other) is None and game.cards(1 - other)
        assert game.turn != other or not game.options
