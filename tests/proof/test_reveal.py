"""`report --public --reveal`: when it is allowed, what it closes, and what the site holds."""

import json
import platform
import re
import shutil

import pytest

from arbiter.errors import InputError
from arbiter.proof.check import check_site
from arbiter.proof.reveal import reveal
from arbiter.results.archive import Archive
from arbiter.runs.run import Run
from arbiter.runs.stored.side_files import Rulings
from tests.proof.draws import (
    CLASS_LIST,
    COMMITMENT,
    SEED,
    everything_in,
    noisy,
    run_sealed,
    verify,
)
from tests.support import ROOT, arbiter, run_match, standings

FIVE = [noisy(name) for name in "abcde"]
FAULTS = ("crash", "start", "short", "long", "bare", "timeout", "limit")


def revealed_and_checked(run):
    """Returns the games of the proof, which are those of the run."""
    site = run.with_name("site")
    assert reveal(run, [], site, pytest.fail) == COMMITMENT
    found = check_site(site, COMMITMENT)
    assert (found.mismatches, found.warnings) == ([], [])
    assert "SECRET" not in everything_in(site)
    games = list(Archive(site / "proof", uses_index=False).records())
    assert games and list(map(play_of, games)) == list(map(play_of, Archive(run).records()))
    return games


def play_of(record):
    moves = [(hand.bids, hand.played) for hand in record.game.hands]
    faults = [(fault.seat, fault.kind, fault.reason) for fault in record.faults]
    return record.number, record.header, moves, record.micros, faults, record.game.places


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"format": "gauntlet", "duplicate": False, "compress": True},
        {"format": "swiss", "games": 2, "bots": FIVE[:4]},
        {"format": "knockout", "games": 2, "compress": True},
        {"format": "adaptive", "players": 3, "duplicate": False},
    ],
    ids=lambda settings: settings["format"],
)
def test_every_format_can_be_revealed(tmp_path, settings):
    revealed_and_checked(run_sealed(tmp_path, **{"bots": FIVE} | settings)[0])


def test_an_sprt_that_stopped_early_can_be_revealed(tmp_path):
    bots = [noisy("sound"), noisy("unsound", "short")]
    run, _ = run_sealed(tmp_path, format="sprt", bots=bots, games=2000, sprt={"elo1": 200})
    assert len(revealed_and_checked(run)) < 200 and Run.open(run).is_decided()


@pytest.mark.slow
@pytest.mark.parametrize("on_fault", ["forfeit", "autoplay"])
def test_faults_of_every_kind_are_published_without_their_evidence(tmp_path, on_fault):
    hurried = {"timeout": {"clock": {"move": "100ms", "bank": "0s"}}}
    bots = [noisy(fault, fault, **hurried.get(fault, {})) for fault in FAULTS]
    settings = {"format": "benchmark", "field": [noisy("house")], "games": 2, "on_fault": on_fault}
    run, _ = run_sealed(tmp_path, bots=bots, **settings)
    kinds = {fault.kind for game in revealed_and_checked(run) for fault in game.faults}
    assert kinds == {"crash", "start", "illegal", "timeout", "limit"}
    assert re.search("# evidence .*SECRET", everything_in(run / "transcripts"))


@pytest.mark.slow
@pytest.mark.parametrize("which", ["cup", "season"])
def test_a_site_holds_nothing_private(request, which):
    run, site = request.getfixturevalue(which)
    public = everything_in(site)
    assert all(word in public for word in (SEED, "tiger", "bear", "wolf", "entrant-"))
    people = [line.split(",")[1] for line in CLASS_LIST.splitlines()[1:]]
    private = ["SECRET", "TOKEN", "program.sh", "inbox", "class.csv", "cup.seal", "ghost"]
    private += [*" ".join(people).split(), str(run.parent), str(ROOT), platform.release()]
    assert [word for word in private if word in public] == []
    stored = json.loads((site / "proof/run.json").read_text())
    assert {each["name"] for start in stored["starts"] for each in start["machines"]} == {"hidden"}
    assert "SECRET" in everything_in(run / "transcripts")


def test_a_site_has_the_standings_of_its_run_and_lists_its_files(cup):
    def figures(data):
        return [
            (row["rank"], row["games"], row["wins"], row["rating"]) for row in data["standings"]
        ]

    published = json.loads((cup.site / "proof/standings.json").read_text())
    assert figures(published) == figures(standings(cup.run))
    assert [each["name"] for each in published["disqualified"]] == ["bear"]
    files = {str(path.relative_to(cup.site)) for path in cup.site.rglob("[!.]*") if path.is_file()}
    assert set((cup.site / "files.txt").read_text().splitlines()) == files


def test_an_unfinished_run_is_refused_and_stays_open(tmp_path):
    run, _ = run_sealed(tmp_path, bots=FIVE[:2])
    (run / "transcripts/sitting-000002.txt").unlink()
    refused = arbiter("report", run, "--public", "--reveal", status=2)
    assert "not yet played" in refused.stderr and not (run / "report").exists()
    arbiter("resume", run, "--jobs", 1)

    # Nor does a mistake in the command close it.
    assert "goes with --public" in arbiter("report", run, "--reveal", status=2).stderr
    with pytest.raises(InputError, match="no bot in this run is named"):
        reveal(run, ["nobody"], tmp_path / "site", pytest.fail)
    with pytest.raises(InputError, match="not part of an earlier report"):
        reveal(run, [], tmp_path, pytest.fail)
    assert not Rulings.read(run).revealed and not list(run.glob(".proof-*"))


def test_an_unfinished_league_is_refused(season, tmp_path):
    league = shutil.copytree(season.run, tmp_path / "league")
    max((league / "transcripts").iterdir()).unlink()
    with pytest.raises(InputError, match="not yet played"):
        reveal(league, [], tmp_path / "site", pytest.fail)


def test_a_run_without_a_seal_is_refused(tmp_path):
    run, _ = run_match(tmp_path, bots=FIVE[:2], players=2, games=2, rules={"max_hands": 1})
    with pytest.raises(InputError, match="was not played from a seal"):
        reveal(run, [], tmp_path / "site", pytest.fail)


def test_revealing_closes_a_run_and_a_league(cup, season):
    for words in [
        ["resume", cup.run, "--games", 20],
        ["league", "play", season.run],
        ["league", "add", season.run, "greedy"],
        ["league", "retire", season.run, "Zoltan Royce"],
    ]:
        assert "closed for good" in arbiter(*words, status=2).stderr


@pytest.mark.slow
def test_a_later_ruling_is_revealed_again_and_the_site_outlives_the_run(cup, tmp_path):
    run, site = shutil.copytree(cup.run, tmp_path / "run"), tmp_path / "site"
    arbiter("disqualify", run, "bear", "--undo")
    assert "add --reveal" in arbiter("report", run, "--public", "--out", site).stderr
    done = arbiter("report", run, "--public", "--reveal", "--out", site)
    assert f"--commitment {COMMITMENT}" in done.stderr
    assert Rulings.read(run).revealed == Rulings.read(cup.run).revealed
    shutil.rmtree(run)
    copy = site.rename(tmp_path / "copy")
    before = everything_in(copy)
    assert "left out" not in verify(copy).stdout
    assert everything_in(copy) == before
