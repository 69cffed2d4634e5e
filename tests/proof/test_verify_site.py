"""`verify SITE --commitment`: it passes an honest site, and names the place of any change."""

import json
import re
import shutil

import pytest

from arbiter.errors import InputError
from arbiter.proof.check import check_site
from tests.proof.draws import COMMITMENT, SEED, noisy, run_sealed, verify
from tests.support import ROOT, arbiter

TRANSCRIPT = "proof/transcripts/sitting-000001.txt"
SAMPLES = ROOT / "tests/samples/site-1"


def change(path, pattern, replacement):
    """Changes the first match, and returns the number of its line."""
    text = path.read_text()
    changed = re.sub(pattern, replacement, text, count=1, flags=re.MULTILINE)
    assert changed != text
    path.write_text(changed)
    return 1 + text.count("\n", 0, re.search(pattern, text, re.MULTILINE).start())


def change_json(path, edit):
    edit(data := json.loads(path.read_text()))
    path.write_text(json.dumps(data))


def failure_of(site):
    *mismatches, last = verify(site, status=1).stdout.splitlines()
    assert last == "The site fails the check."
    return mismatches[0]


def mismatches_of(site):
    return "\n".join(check_site(site, COMMITMENT).mismatches)


@pytest.mark.slow
def test_an_honest_site_passes_and_says_who_is_left_out(site, season):
    done = verify(site)
    assert done.stdout.startswith("Verified 12 games") and done.stderr == ""
    assert "standings and pages follow" in done.stdout
    assert "has left out every game of bear." in done.stdout
    found = check_site(season.site, COMMITMENT)
    assert (found.mismatches, found.warnings, found.left_out) == ([], [], ["tiger@1"])


def test_a_site_passes_as_people_copy_and_name_it(site):
    for path in filter(lambda path: path.is_file(), site.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (site / ".report-files").unlink()
    typed = f" {COMMITMENT[:32].upper()}\n{COMMITMENT[32:]} "
    for path in (site, site / "index.html", site / "proof"):
        found = check_site(path, typed)
        assert (found.games, found.mismatches, found.warnings) == (12, [], [])


def test_mistakes_in_the_command_are_no_verdict_on_the_site(cup):
    assert "add --commitment" in arbiter("verify", cup.site, status=2).stderr
    assert "is not a revealed site" in verify(cup.run, status=2).stderr
    with pytest.raises(InputError, match="64 hex digits"):
        check_site(cup.site, SEED)


def test_another_seed_or_commitment_fails(site):
    assert "is not the one of this commitment" in verify(site, "0" * 64, status=1).stdout
    change(site / "proof/run.json", SEED, SEED[::-1])
    assert failure_of(site).startswith(f"{site}/proof/run.json: the seed")


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "problem"),
    [
        (TRANSCRIPT, r"^(>0 hand .*)\b(\w\w),(\w\w)\b", r"\1\3,\2", "the deal"),
        (TRANSCRIPT, r"^(<\d \d+ move \d+) [2-9TJQKA][CDHS]$", r"\1 pass", "is not legal"),
        (TRANSCRIPT, r"^>\* score -?\d+", ">* score 99", "the rules give"),
        ("index.html", r"50\.0%", "90.0%", "not what the games give"),
        ("replays/0/*.js", r'"seed":"', '"seed":"0', "not what the games give"),
    ],
    ids=["deal", "illegal move", "score", "front page", "replay"],
)
def test_a_changed_line_fails(site, file, pattern, replacement, problem):
    line = change(path := min(site.glob(file)), pattern, replacement)
    failure = failure_of(site)
    assert failure.startswith(f"{path}:{line}: ") and problem in failure


def test_a_changed_figure_in_the_standings_fails(site):
    change_json(path := site / "proof/standings.json", lambda d: d["standings"][1].update(wins=9.0))
    assert failure_of(site).startswith(f"{path}: `standings[1].wins` is 9.0, but the games give")


def test_a_missing_game_fails(site):
    text = (path := site / TRANSCRIPT).read_text()
    path.write_text(text[: text.rindex("\n# game ")])
    assert failure_of(site).startswith(f"{path}")
    path.unlink()
    assert mismatches_of(site) == f"{path}: scheduled games are missing"


@pytest.mark.parametrize("which", ["cup", "season"])
def test_swapped_tables_fail(request, tmp_path, which):
    def swap(run):
        first = run["tables"][0]
        other = next(each for each in run["tables"] if each["lineup"] != first["lineup"])
        first["lineup"], other["lineup"] = other["lineup"], first["lineup"]

    site = shutil.copytree(request.getfixturevalue(which).site, tmp_path / "site")
    change_json(path := site / "proof/run.json", swap)
    assert failure_of(site).startswith(f"{path}: table 1 of the schedule")


def test_a_knockout_without_its_final_or_with_other_finalists_fails(tmp_path):
    run, _ = run_sealed(tmp_path, format="knockout", games=2, bots=[*map(noisy, "abcd")])
    arbiter("report", run, "--public", "--reveal", "--out", site := tmp_path / "site")
    stored = json.loads((path := site / "proof/run.json").read_text())
    first = [table for table in stored["tables"] if table.get("round", 1) == 1]
    final = stored["tables"][len(first)]
    for transcript in sorted(site.glob("proof/transcripts/*"))[final["first_sitting"] - 1 :]:
        transcript.unlink()
    path.write_text(json.dumps(stored | {"tables": first}))
    assert mismatches_of(site) == f"{path}: the last rounds are missing"
    final["lineup"] = sorted({0, 1, 2, 3} - set(final["lineup"]))
    path.write_text(json.dumps(stored))
    assert mismatches_of(site) == f"{path}: round 2 does not follow from the results before it"


@pytest.mark.parametrize(
    ("file", "edit", "place"),
    [
        ("run.json", lambda run: run["tables"].pop(), "run.json"),
        ("run.json", lambda run: run["match"]["bots"].reverse(), "transcripts/sitting-"),
        ("run.json", lambda run: run["match"]["rules"].update(target=3), "transcripts/sitting-"),
        ("run.json", lambda run: run.update(tables=7), "run.json"),
        ("rulings.json", lambda data: data.update(disqualified=[]), "standings.json"),
        ("rulings.json", lambda data: data["disqualified"][0].update(name="x"), "rulings.json"),
        ("site.json", lambda data: data.update(excluded=["tiger"]), "standings.json"),
        ("site.json", lambda data: data.update(excluded=["x"]), "site.json"),
        ("standings.json", lambda data: data["standings"].pop(), "standings.json"),
        ("standings.json", lambda data: data.pop("disqualified"), "standings.json"),
    ],
)
def test_other_changes_to_the_proof_fail(site, file, edit, place):
    change_json(site / "proof" / file, edit)
    assert mismatches_of(site).startswith(f"{site}/proof/{place}")


@pytest.mark.parametrize("file", ["proof/site.json", "proof/standings.json", "games.html"])
def test_a_missing_file_fails(site, file):
    (site / file).unlink()
    assert mismatches_of(site).startswith(f"{site / file}: ")


def test_files_that_were_added_are_named_as_unchecked(site):
    (site / ".git").mkdir()
    for name in (".git/HEAD", "replays/0/999.js", "winners.html"):
        (site / name).touch()
    found = check_site(site, COMMITMENT)
    assert found.mismatches == [] and len(found.warnings) == 1
    assert found.warnings[0].endswith("not checked: replays/0/999.js and winners.html")


def test_the_pages_of_another_version_are_not_vouched_for_but_its_data_is_checked(site):
    change_json(site / "proof/site.json", lambda making: making.update(build="another"))
    change(site / "index.html", r"50\.0%", "90.0%")
    done = verify(site)
    assert "the pages are not checked" in done.stderr and "pages follow" not in done.stdout
    assert re.search(r"tiger +4 +50\.0%", done.stdout)
    change_json(site / "proof/standings.json", lambda data: data.update(games=1))
    assert "`games` is 1" in mismatches_of(site)


def test_a_site_of_a_newer_format_is_no_mismatch(site):
    change_json(site / "proof/site.json", lambda making: making.update(version=2))
    with pytest.raises(InputError, match="upgrade"):
        check_site(site, COMMITMENT)


@pytest.mark.parametrize("name", ["benchmark", "league"])
def test_released_sites_still_verify(name):
    """These are frozen, without their pages. Never write them again."""
    found = check_site(SAMPLES / name, (SAMPLES / name / "commitment.txt").read_text())
    assert found.mismatches == [] and found.games > 0
