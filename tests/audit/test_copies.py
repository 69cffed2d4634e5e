"""`arbiter audit` on real bots: what is a copy, and what is none."""

import json
import shutil

import pytest

from benchmarks.cheats import small_changes, write_original, write_starter
from tests.entries.inboxes import LAST_SH, PY, SH
from tests.league.clubs import Club
from tests.support import arbiter, require, require_sandbox, run_match, standings

pytestmark = pytest.mark.slow

TERMS = {"players": 2, "games": 8, "clock": {"move": "none"}}


def audited(run, *flags, status=1):
    done = arbiter(
        "audit", run, "--format", "json", "--games", 0, *flags, cwd=run.parent, status=status
    )
    return json.loads(done.stdout)


def pairs(found):
    return {(*sorted(each["bots"]), each["kind"]) for each in found["copies"]}


def played(folder, *more, **terms):
    bots = sorted(each.name for each in folder.iterdir() if each.name != "old")
    return run_match(folder, bots=[*bots, *more], **TERMS | terms)[0]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    require("cc", "node")
    folder = tmp_path_factory.mktemp("course")
    for seed, language in enumerate(("python", "c", "javascript")):
        write_original(folder / language, language, seed)
        write_original(folder / f"{language}-2", language, seed, is_disguised=True)
    write_original(folder / "original", "python", 9)
    write_original(folder / "translation", "c", 9)
    write_original(folder / "heir", "python", 7, is_disguised=True)
    write_original(folder / "old/winner", "python", 7)
    write_original(folder / "ann", "python", 8)
    with (folder / "ann/bot.py").open("a") as file:
        file.write("# <script>alert(1)</script>\n")
    shutil.copytree(folder / "ann", folder / "bob")
    for name, language in (("lazy", "python"), ("idle", "python"), ("slack", "c")):
        write_starter(folder / name, language)
    write_starter(folder / "wrapper", "python")  # whose source is never run
    (folder / "wrapper/bot.yaml").write_text('command: "{python} -m sample_bots.greedy"')
    run = played(folder)
    before = standings(run)
    found = audited(run, "--against", "old/winner", "--out", "evidence")
    assert standings(run) == before
    return folder, found


def test_each_kind_of_copy_is_found_and_nothing_else(course):
    assert pairs(course[1]) == {
        ("ann", "bob", "files"),
        *((language, f"{language}-2", "source") for language in ("python", "c", "javascript")),
        ("heir", "winner", "source"),
        ("original", "translation", "play"),
        ("greedy", "wrapper", "play"),
    }
    assert all(0.9 <= each["score"] <= 1 for each in course[1]["copies"])
    assert course[1]["starters"] == ["idle", "lazy", "slack"]
    assert course[1]["collusion"] == course[1]["notes"] == []


def test_the_pages_show_the_shared_lines_as_text(course, page):
    folder, found = course
    page.goto((folder / "evidence/index.html").as_uri())
    assert page.locator("#copies li").count() == len(found["copies"])
    page.locator("#copies li", has_text="python and python-2").get_by_role("link").click()
    left, right = (
        side.locator("mark").all_inner_texts() for side in page.locator(".sides > *").all()
    )
    assert any("def a_part0" in line for line in left) and any("def my_part0" in e for e in right)
    assert not any("def observe" in line for line in left + right)
    page.goto((folder / "evidence/copy-1.html").as_uri())
    assert "<script>alert(1)</script>" in page.inner_text("main")
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_small_changes_and_the_simplest_ways_of_playing_are_no_finding(tmp_path):
    for at, edits in enumerate(small_changes()):
        if at in (5, 6, 8, 9, 17, 18, 22, 23):  # the pairs that play alike
            write_starter(tmp_path / f"bot{at}", "python", edits)
    (tmp_path / "first.sh").write_text(SH)
    (tmp_path / "first-too.py").write_text(PY)
    run = played(tmp_path, {"builtin": "greedy"}, {"builtin": "greedy"})
    done = arbiter("audit", run, "--games", 0)
    assert "Among 10 entrants, the audit found no copy and no collusion." in done.stdout


def test_a_league_compares_all_versions_of_different_entrants(tmp_path):
    club = Club(tmp_path)
    club.found(bots=["greedy"])
    write_original(tmp_path / "idea", "python", 1)
    write_original(tmp_path / "again", "python", 1, is_disguised=True)
    (tmp_path / "other.sh").write_text(LAST_SH)
    entries = [("ann", "idea"), ("ann", "again"), ("ann", "other.sh"), ("bob", "again")]
    for day, (name, entry) in enumerate(entries, 1):
        club.do("add", entry, "--name", name, "--received", f"2020-01-0{day}T12:00Z")
    for entry in ("idea", "again"):
        shutil.rmtree(tmp_path / entry)
    (copy,) = audited(club.league)["copies"]
    assert (copy["bots"], copy["versions"], copy["kind"]) == (["ann", "bob"], [2, 1], "files")
    text = arbiter("audit", club.league, status=1).stdout
    assert "ann@2 was received first" in text and "not a verdict" in text


def test_bots_from_inside_and_outside_are_as_confined_as_the_run_had_them(tmp_path):
    require_sandbox()
    (tmp_path / "old").mkdir()
    for name in ("inside.sh", "old/outside.sh"):
        (tmp_path / name).write_text(f"touch {tmp_path}/escaped # {name}\n{SH}")
    (tmp_path / "old/broken.sh").write_text("exit 3")
    run = played(tmp_path, "greedy", sandbox=True, games=2)
    found = audited(run, "--against", "old/outside.sh", "--against", "old/broken.sh", status=0)
    assert not (tmp_path / "escaped").exists()
    (note,) = found["notes"]
    assert note.startswith("the play of broken is not examined")
    assert "no folder or file" in arbiter("audit", run, "--against", "nothing", status=2).stderr
    assert "not part of an earlier" in arbiter("audit", run, "--out", tmp_path, status=2).stderr
