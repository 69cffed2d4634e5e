"""A round's games are lost, and end differently when they are played again."""

import json
import shutil

import pytest

from arbiter.runs.run import Run
from tests.support import arbiter, run_match, standings

pytestmark = pytest.mark.slow

# A bot forfeits every game while there is a file with its name.
BOT = """\
while read -r word id kind options rest; do
  case $word in
    hello) echo ready ;;
    ask)   [ -e "$1.tmp" ] && exit 1; echo "move $id ${options%%,*}" ;;
    quit)  exit ;;
  esac
done
"""
NAMES = ["ann", "bob", "cy", "dee", "eve", "fay"]


def forfeiting(folder, *names):
    for flag in folder.glob("*.tmp"):
        flag.unlink()
    for name in names:
        (folder / f"{name}.tmp").touch()


def played(folder, shape, bots, losers):
    (folder / "bot.sh").write_text(BOT)
    forfeiting(folder, *losers)
    bots = [{"name": name, "command": f"sh bot.sh {name}"} for name in NAMES[:bots]]
    settings = {"players": 2, "games": 2, "rules": {"max_hands": 1}, "clock": {"move": "none"}}
    return run_match(folder, "--jobs", 1, format=shape, bots=bots, **settings)[0]


def transcripts(run, wanted):
    folder = Run.open(run).folder
    sittings = [s for table in folder.tables if wanted(table) for s in table.sittings()]
    return [folder.transcript(folder.unit_of(sitting)) for sitting in sittings]


def first_round(table):
    return table.round == 1


@pytest.mark.parametrize(("shape", "bots"), [("knockout", 4), ("swiss", 6)])
def test_resume_plays_the_later_rounds_again_and_keeps_the_old_games(tmp_path, shape, bots):
    run = played(tmp_path, shape, bots, ["cy", "dee"])
    later = {path.name: path.read_bytes() for path in transcripts(run, lambda t: t.round > 1)}
    for path in transcripts(run, first_round):
        path.unlink()
    (run / "index.sqlite").unlink()
    assert "has lost games" in arbiter("standings", run).stderr

    forfeiting(tmp_path, "ann", "bob")
    said = arbiter("resume", run, "--jobs", 1).stderr
    assert "round 2 does not follow from the results before it" in said
    assert f"kept in {run / 'replaced-1'}" in said
    assert {path.name: path.read_bytes() for path in run.glob("replaced-1/*.txt")} == later
    assert arbiter("verify", run).stderr == ""

    (fresh := tmp_path / "fresh").mkdir()
    expected = played(fresh, shape, bots, ["ann", "bob"])
    assert arbiter("export", run).stdout == arbiter("export", expected).stdout


def test_later_rounds_stay_if_the_lost_games_end_as_before(tmp_path):
    run = played(tmp_path, "knockout", 4, ["cy", "dee"])
    before = arbiter("export", run).stdout
    transcripts(run, first_round)[0].unlink()
    assert "warning" not in arbiter("resume", run, "--jobs", 1).stderr
    assert not list(run.glob("replaced-*"))
    assert arbiter("export", run).stdout == before


def test_a_final_between_the_losers_fails_verify_and_is_never_shown(tmp_path):
    (other := tmp_path / "other").mkdir()
    run = played(tmp_path, "knockout", 4, ["cy", "dee"])
    for path in transcripts(played(other, "knockout", 4, ["ann", "bob"]), first_round):
        shutil.copy(path, run / "transcripts")

    problem = "round 2 does not follow from the results before it"
    assert problem in arbiter("verify", run, status=1).stdout
    shown, exported = arbiter("standings", run), arbiter("export", run)
    assert problem in shown.stderr
    assert problem in exported.stderr
    assert "round 1:" in shown.stdout
    assert "round 2:" not in shown.stdout
    assert "won the knockout" not in shown.stdout
    assert [json.loads(line)["game"] for line in exported.stdout.splitlines()] == [1, 2, 3, 4]

    forfeiting(tmp_path, "cy")
    assert "dee won the knockout" in arbiter("resume", run, "--jobs", 1).stdout
    assert standings(run)["complete"]
    arbiter("verify", run)
