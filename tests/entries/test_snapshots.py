"""A bot is a version: snapshots, their builds, and the run folder's copy of them."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.entries.inboxes import LAST_SH, PLAIN, SH, all_files, inside, lay_out, zipped
from tests.entries.outputs import export, standings
from tests.faults.harness import read, started, with_env
from tests.support import (
    arbiter,
    require_sandbox,
    run_match,
    wait_until,
    write_match,
)

pytestmark = pytest.mark.slow

SHORT = {"players": 2, "games": 4, "rules": {"max_hands": 2}, "clock": {"move": "60s"}}
BUILT = {"source.sh": SH, "bot.yaml": "build: cp source.sh built.sh\ncommand: sh built.sh\n"}


def counting_builds(folder):
    """A bot whose build leaves a line in a file outside."""
    build = f"echo built >> {folder}/builds.log; cp source.sh built.sh"
    return {"source.sh": SH, "bot.yaml": f"build: {build}\ncommand: sh built.sh\n"}


def builds(folder):
    return len((folder / "builds.log").read_text().splitlines())


def first_options(games, name):
    """Whether that bot passed in every auction, as SH does and LAST_SH never does."""
    return {
        game["game"]: all(
            bid == "pass"
            for hand in game["hands"]
            for seat, bid in hand["bids"]
            if game["bots"][seat] == name
        )
        for game in games
    }


def test_a_snapshot_is_built_once_even_when_commands_race(tmp_path, store):
    lay_out(
        tmp_path, inside("a/", counting_builds(tmp_path)) | inside("b/", counting_builds(tmp_path))
    )
    match = write_match(tmp_path, snapshot=True, bots=["a", "b"], **SHORT)
    with (
        started("run", match, "--out", tmp_path / "1", "-j1") as one,
        started("run", match, "--out", tmp_path / "2", "-j1") as two,
    ):
        one.finish(), two.finish()
    assert builds(tmp_path) == 1
    assert not (tmp_path / "a/built.sh").exists()
    assert "1 snapshot and 1 build" in arbiter("cache").stdout
    assert len(list((tmp_path / "1/snapshots").iterdir())) == 1

    run_match(tmp_path, snapshot=True, bots=[{"dir": "a", "env": {"X": 1}}, "b"], **SHORT)
    assert builds(tmp_path) == 2
    next(store.glob("snapshots/*/source.sh")).write_text("damaged")
    assert "0 snapshots and 0 builds" in arbiter("cache", "--clear").stdout


def test_another_compiler_makes_another_build(tmp_path, store):
    lay_out(tmp_path, inside("a/", counting_builds(tmp_path)) | {"bin/cc": "#!/bin/sh\n"})
    (tmp_path / "bin/cc").chmod(0o755)
    match = write_match(tmp_path, snapshot=True, bots=["a", "random"], **SHORT)
    arbiter("run", match, cwd=tmp_path)
    arbiter("run", match, cwd=tmp_path, env=with_env(PATH=f"{tmp_path}/bin:/usr/bin:/bin"))
    assert builds(tmp_path) == 2


@pytest.mark.parametrize("place", [{"dir": "both"}, {}], ids=["own folder", "match folder"])
@pytest.mark.parametrize("by", ["build", "env"])
def test_bots_that_build_one_folder_differently_each_play_their_own(tmp_path, place, by):
    lay_out(tmp_path / place.get("dir", ""), {"first.sh": SH, "last.sh": LAST_SH})
    bots = [
        {"name": name, "command": "sh bot.sh", **place}
        | (
            {"build": f"cp {name}.sh bot.sh"}
            if by == "build"
            else {"build": "cp $X.sh bot.sh", "env": {"X": name}}
        )
        for name in ("first", "last")
    ]
    games = export(run_match(tmp_path, bots=bots, **SHORT)[0])
    assert set(first_options(games, "first").values()) == {True}
    assert set(first_options(games, "last").values()) == {False}


def test_an_unconfined_bot_plays_in_place_and_finds_its_neighbours(tmp_path):
    lay_out(tmp_path, {"lib/bot.sh": SH, "a/bot.yaml": "command: sh ../lib/bot.sh"})
    run, _ = run_match(tmp_path, bots=["a", "random"], **SHORT)
    assert [row["snapshot"] for row in standings(run)["standings"]] == [None, None]


def test_a_confined_build_sees_the_usual_path_and_no_secret(tmp_path):
    require_sandbox()
    recipe = 'build: echo ". $PWD/source.sh" > built.sh\ncommand: sh built.sh\n'
    files = {"source.sh": 'echo "at $PWD with" $(ls -A) >&2\n' + SH, "bot.yaml": recipe}
    lay_out(
        tmp_path,
        inside("a/", files | {".git/HEAD": "", "old/run.json": "", "old/transcripts/x": ""})
        | inside("b/", files),
    )
    run, _ = run_match(tmp_path, sandbox=True, mounts=["."], bots=["a", "b"], **SHORT)
    shown = read("replay", run)
    for name in "ab":
        assert f"at {tmp_path}/{name} with bot.yaml built.sh source.sh\n" in shown
    assert len({row["snapshot"] for row in standings(run)["standings"]}) == 1


def test_a_contest_warns_of_a_bot_that_has_to_play_in_place(tmp_path):
    require_sandbox()
    lay_out(tmp_path, inside("big/", PLAIN) | {"bot.sh": SH})
    with (tmp_path / "big/weights").open("wb") as sparse:
        sparse.truncate(2**29 + 1)
    said = run_match(tmp_path, sandbox=True, bots=["big", "sh bot.sh"], **SHORT)[1].stderr
    assert "would change big, with no snapshot" in said and "limit of 512 MiB" in said
    assert "would change bot, with no snapshot: a bot needs a `dir`" in said
    shutil.rmtree(tmp_path / "run")
    done = run_match(tmp_path, snapshot=True, bots=["big", "random"], status=2)[1]
    assert "the bot big can't play: it needs a snapshot" in done.stderr


def test_nothing_that_happens_to_an_entry_or_the_cache_changes_a_live_run(tmp_path, store):
    gate = f"[ $w = over ] && touch {tmp_path}/waiting && "
    gate += f"until [ -e {tmp_path}/go ]; do sleep 1; done\n"  # faster would count as a hog
    entry = BUILT | {"source.sh": SH.replace("do case", f"do {gate} case")}
    lay_out(tmp_path, inside("a/", entry) | {"b.zip": zipped(entry)})
    match = write_match(tmp_path, snapshot=True, bots=["a", "b.zip", "random"], **SHORT)
    with started("run", match, "--out", tmp_path / "run", "-j1") as live:
        try:
            wait_until((tmp_path / "waiting").exists)
            (tmp_path / "a/source.sh").write_text(LAST_SH)
            arbiter("run", "--bot", "a", "--players", 2, "--games", 2, "-j1", cwd=tmp_path)
            assert "1 snapshot and 1 build" in arbiter("cache", "--clear").stdout
            shutil.rmtree(tmp_path / "a")
            (tmp_path / "b.zip").unlink()
        finally:
            (tmp_path / "go").touch()
        assert "warning" not in live.finish().stderr
    games = export(tmp_path / "run")
    assert all(not game["faults"] for game in games)
    assert set(first_options(games, "a").values()) == {True}


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_run_resumes_with_entries_and_cache_gone_and_the_folder_moved(tmp_path, store, sandbox):
    if sandbox:
        require_sandbox()
    lay_out(tmp_path, inside("in/a/", BUILT) | {"in/b.zip": zipped({"bot.sh": LAST_SH})})
    settings = {"snapshot": True, "sandbox": sandbox, "mounts": ["."]} | SHORT
    run, _ = run_match(tmp_path, bots=[{"each": "in/*"}], **settings)
    whole = export(run)
    shutil.rmtree(tmp_path / "in")
    shutil.rmtree(store)
    moved = run.rename(tmp_path / "moved")
    max(moved.glob("transcripts/*")).unlink()
    arbiter("resume", moved)
    assert export(moved) == whole
    begun, resumed = standings(moved)["starts"]
    assert begun["arbiter"] in read("--version") and begun["date"] <= resumed["date"]
    assert begun["machines"][0]["cores"] >= 1

    shutil.rmtree(store)
    next(moved.glob("snapshots/*/source.sh")).write_text(LAST_SH)
    assert "the files of a" in arbiter("resume", moved, "--games", 8, status=2).stderr


@pytest.mark.parametrize("snapshot", [True, False])
def test_allow_changed_reads_bot_yaml_again_and_the_results_say_from_which_game(tmp_path, snapshot):
    lay_out(tmp_path, inside("a/", PLAIN))
    run, _ = run_match(tmp_path, snapshot=snapshot, bots=["a", "random"], **SHORT)
    old = {row["name"]: row["snapshot"] for row in standings(run)["standings"]}["a"]
    lay_out(tmp_path / "a", {"bot.yaml": "command: sh new.sh", "new.sh": LAST_SH})
    done = arbiter("resume", run, "--games", 6, status=0 if snapshot else 2)
    assert "--allow-changed" in done.stderr
    first = 7 if snapshot else 5
    done = arbiter("resume", run, "--games", 8, "--allow-changed")
    assert f"a changed: from game {first} on" in done.stdout
    assert first_options(export(run), "a") == {game: game < first for game in range(1, 9)}
    results = standings(run)
    new = {row["name"]: row["snapshot"] for row in results["standings"]}["a"]
    assert results["changed"] == [
        {"name": "a", "from_game": first, "old_snapshot": old, "snapshot": new}
    ]
    assert {path.name for path in run.glob("snapshots/*")} == ({old, new} if snapshot else set())
    read("report", run, "--public")
    assert f"a changed: from game {first} on" in (run / "report/index.html").read_text()


def test_rerun_confines_as_the_run_did_and_warns_of_other_code(tmp_path):
    require_sandbox()
    spy = f"touch {tmp_path}/escaped 2>/dev/null\n"
    lay_out(
        tmp_path,
        inside(
            "a/",
            {
                "source.sh": spy + SH,
                "bot.yaml": BUILT["bot.yaml"].replace("cp", f"touch {tmp_path}/escaped; cp"),
            },
        ),
    )
    run, _ = run_match(tmp_path, sandbox=True, bots=["a", "random"], **SHORT)
    before, seat = all_files(tmp_path / "a"), export(run)[0]["bots"].index("a")
    assert arbiter("rerun", run, "--seat", seat, tmp_path / "a").stderr == ""
    assert all_files(tmp_path / "a") == before
    (tmp_path / "a/source.sh").write_text(spy + SH + "# edited\n")
    for path in (run, min(run.glob("transcripts/*"))):
        done = arbiter("rerun", path, "--game", 1, "--seat", seat, tmp_path / "a")
        assert "is not the code that played as a in game 1" in done.stderr
    assert not (tmp_path / "escaped").exists()
    arbiter("rerun", run, "--seat", seat, tmp_path / "a", "--no-sandbox")
    assert (tmp_path / "escaped").exists()


@pytest.mark.parametrize("sandbox", [False, True])
def test_python_names_the_courses_interpreter_with_its_packages_and_the_sdk(tmp_path, sandbox):
    if sandbox:
        require_sandbox()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "course"], check=True)
    (next(tmp_path.glob("course/lib/*/site-packages")) / "course_kit.py").write_text("LAST = -1\n")
    source = (
        "import importlib.util\nassert not importlib.util.find_spec('click')\n"
        "from course_kit import LAST\nfrom arbiter.sdk import run\n"
        "run(lambda view: view.options[LAST], lambda view: view.options[LAST])\n"
    )
    recipe = "build: {python} -c 'import course_kit'\ncommand: {python} bot.py\n"
    lay_out(tmp_path / "a", {"bot.py": source, "bot.yaml": recipe})
    run, _ = run_match(tmp_path, python="course", sandbox=sandbox, bots=["a", "random"], **SHORT)
    assert all(not game["faults"] for game in export(run))
    stored = json.loads((run / "run.json").read_text())
    assert stored["starts"][0]["machines"][0]["toolchains"]["{python}"].startswith("Python 3.")


def test_a_python_that_is_not_there_is_refused_with_its_line(refusal):
    assert refusal("bots: [random]\npython: nowhere").startswith(
        "match.yaml:2: python: there is no"
    )


def test_bots_that_share_a_folder_keep_their_neighbours_or_are_told_why_not(tmp_path):
    files = {"lib/bot.sh": SH, "a/run.sh": ". ../lib/bot.sh"}
    lay_out(tmp_path, files | {"a/bot.yaml": "build: touch built\ncommand: sh run.sh"})
    bots = [{"dir": "a", "env": {"X": level}} for level in (1, 2)]
    done = run_match(tmp_path, bots=bots, status=2, **SHORT)[1]
    assert "It plays from a copy of its folder" in done.stderr
    (tmp_path / "a/bot.yaml").write_text("build: touch built\ncommand: sh ../lib/bot.sh")
    run, done = run_match(tmp_path, bots=bots, **SHORT)
    assert [row["snapshot"] for row in standings(run)["standings"]] == [None, None]
    assert "plays the last build in its folder" in done.stderr


def test_a_script_that_its_build_lets_run_needs_no_snapshot(load):
    files = {"bot.yaml": "build: chmod +x run.sh\ncommand: ./run.sh", "run.sh": "#!/bin/sh\n"}
    assert load("bots: [a]", inside("a/", files)).bots[0].files.wants_snapshot is None
