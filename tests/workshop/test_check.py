"""`check` passes correct bots, and fails each broken one in the check that names its mistake."""

import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import ROOT, arbiter, require_sandbox, write_match
from tests.workshop.benches import checked, processes_marked, quirky, with_status

WAITING_QUIRKS = {"no-flush": 1, "lost-output": 1, "late-flush": 1, "slow-start": 0}


@pytest.fixture(scope="module")
def waiting():
    """These bots make `check` wait without working, so they all do it at once."""
    with ThreadPoolExecutor(len(WAITING_QUIRKS)) as pool:
        yield {q: pool.submit(checked, quirky(q), status=s) for q, s in WAITING_QUIRKS.items()}


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["random", "greedy", ROOT / "configs/submissions/lowest"])
def test_a_correct_bot_passes(bot):
    found = checked(bot)
    assert list(found["checks"]) == [
        "build", "handshake", "whole-game", "several-games", "every-seat", "pitcher", "defender",
        "thrown-in", "untaken-point", "negative-scores", "mid-hand-end", "table-sizes", "hoyle",
        "cutthroat", "partnership", "unknown-lines", "unknown-rules", "extra-words", "quit",
        "end-of-input",
    ]  # fmt: skip
    assert with_status(found, "skip") == []
    assert found["warnings"] == []
    assert 0 < found["move_ms"]["median"] <= found["move_ms"]["worst"]


def test_expert_passes(monkeypatch):
    monkeypatch.setenv("PITCH_EXPERT_SIMULATIONS", "4")
    assert with_status(checked("expert"), "skip") == []


def test_a_case_that_the_bot_makes_impossible_is_skipped_with_the_reason():
    found = checked(quirky("bids-most"))
    assert with_status(found, "skip") == ["thrown-in"]
    assert "it bid in every hand" in found["checks"]["thrown-in"]["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quirk", "name", "detail", "advice"),
    [
        ("revokes", "whole-game", "must play one", "one of the options"),
        ("no-id", "whole-game", "fewer than two words", "the id of the `ask`"),
        ("four-players", "table-sizes", "of 2, auction rules", "not always four"),
        ("strict-lines", "unknown-lines", "`crash`", "Ignore a line"),
        ("one-game", "several-games", "exited with status 0", "stay after `over`"),
        ("strict-words", "extra-words", "never said `ready`", "ignore any past those"),
        ("strict-rules", "unknown-rules", "`crash`", "Look rules up by name"),
        ("never-pitches", "pitcher", "`crash`", "The pitcher leads"),
        ("numbered-points", "untaken-point", "`crash`", "`-` stands for nobody"),
        ("unsigned", "negative-scores", "`crash`", "minus sign"),
        ("stale-cards", "mid-hand-end", "well in a fresh process", "middle of a trick"),
        ("no-quit", "quit", "still there after 1 s", "Exit at"),
        ("no-eof", "end-of-input", "still there after 1 s", "end of input"),
    ],
)
def test_a_broken_bot_fails_for_the_right_reason(quirk, name, detail, advice, tmp_path):
    found = checked(quirky(quirk, tmp_path), status=1)
    assert with_status(found, "fail") == [name]
    check = found["checks"][name]
    assert detail in check["detail"]
    assert advice in check["cure"]
    assert any(line.startswith("> ") for line in check["lines"])
    assert processes_marked(tmp_path) == []


def test_a_hand_is_really_thrown_in():
    found = checked(quirky("needs-pitcher"), status=1)
    assert with_status(found, "fail") == ["thrown-in"]
    assert "> score 0,0,0,0" in found["checks"]["thrown-in"]["lines"]


def test_unseeded_dice_draw_a_warning():
    done = arbiter("check", quirky("unseeded"))
    assert "differ between two runs with one seed" in done.stderr
    assert " moves: median " in done.stdout


def test_a_failure_shows_the_dialogue_as_plain_text():
    script = r"read x; echo ready; printf '\033[2Jboom\n' >&2; read x; exit 3"
    shown = arbiter("check", shlex.join(["sh", "-c", script]), status=1).stdout
    assert "FAIL  whole-game" in shown
    assert "exited with status 3" in shown
    assert "! \\x1b[2Jboom" in shown
    assert "\x1b" not in shown
    assert "Likely fix: " in shown


@pytest.mark.parametrize(
    ("bot_file", "name", "detail"),
    [
        ("command: ./bot\nbuild: echo no compiler; exit 1", "build", "no compiler"),
        ("comand: ./bot", "build", "did you mean `command`"),
        ("command: ./bot", "handshake", "was not found"),
    ],
)
def test_a_bot_that_cannot_start_fails_a_named_check(tmp_path, bot_file, name, detail):
    (tmp_path / "bot.yaml").write_text(bot_file)
    found = checked(tmp_path, status=1)
    assert with_status(found, "fail") == [name]
    assert detail in found["checks"][name]["detail"]
    assert found["move_ms"] is None


def test_a_python_without_the_sdk_is_told_of_the_one_that_has_it():
    found = checked(shlex.join([sys.executable, "-IS", "-c", "import arbiter.sdk"]), status=1)
    assert "`{python} bot.py`" in found["checks"]["handshake"]["cure"]


def test_a_match_is_rehearsed_alone_without_its_bots_or_deals(tmp_path):
    field = [{"each": "absent/*"}, {"dir": "gone"}]
    match = write_match(tmp_path, format="sprt", sandbox=False, deals="secret.txt", bots=field)
    found = checked(quirky("four-players"), "--match", match)
    assert with_status(found, "skip") == ["pitcher"]
    assert "never force a bid" in found["checks"]["pitcher"]["detail"]
    assert "contest" in found["checks"]
    assert "table-sizes" not in found["checks"]


def test_a_match_gives_its_players_rules_and_clock(tmp_path):
    field = [{"each": "absent/*", "clock": {"move": "123ms"}}]
    match = write_match(tmp_path, players=6, rules="partnership", clock={"bank": "7s"}, bots=field)
    lines = checked(quirky("four-players"), "--match", match, status=1)["checks"]["whole-game"][
        "lines"
    ]
    told = "\n".join(lines)
    assert " 0,1,0,1,0,1 " in told
    assert "target=21" in told
    assert " 123 7000" in told


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "skipped"),
    [
        ({"players": 2, "rules": "cutthroat"}, ["thrown-in"]),
        ({"players": 6, "rules": "partnership"}, ["thrown-in"]),
        ({"players": 7, "on_fault": "autoplay"}, ["pitcher", "mid-hand-end"]),
        ({"players": 2, "on_fault": "stop", "rules": {"target": 1, "max_hands": 1}}, ["pitcher"]),
    ],
)
def test_a_bot_that_always_passes_meets_all_that_a_match_allows(tmp_path, settings, skipped):
    found = checked(quirky(), "--match", write_match(tmp_path, bots=["random"], **settings))
    assert with_status(found, "skip") == skipped


def test_a_confined_bot_cannot_read_the_match_file_beside_it(tmp_path):
    require_sandbox()
    (tmp_path / "bot.sh").write_bytes((ROOT / "configs/submissions/lowest/bot.sh").read_bytes())
    (tmp_path / "bot.yaml").write_text("command: sh -c 'grep -q seed match.yaml || exec sh bot.sh'")
    for sandbox, failed in ((True, []), (False, ["handshake"])):
        match = write_match(tmp_path, bots=[{"each": "absent/*", "sandbox": sandbox}])
        assert (
            with_status(checked(tmp_path, "--match", match, status=len(failed)), "fail") == failed
        )


def test_a_bad_match_file_is_bad_usage(tmp_path):
    match = write_match(tmp_path, player=3, bots=["greedy"])
    assert "did you mean `players`" in arbiter("check", "greedy", "--match", match, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quirk", "name", "detail"),
    [
        ("no-flush", "handshake", "stayed in its output buffer"),
        ("lost-output", "handshake", "It is not loading"),
        ("late-flush", "whole-game", "`timeout`"),
    ],
)
def test_a_bot_that_does_not_flush_is_told_so(waiting, quirk, name, detail):
    found = waiting[quirk].result()
    checks = found["checks"]
    assert with_status(found, "fail") == [name]
    assert detail in checks[name]["detail"]
    assert "Flush standard output" in checks[name]["cure"]
    assert checks["hoyle"]["detail"] == f"fix {name} first"


@pytest.mark.slow
def test_a_bot_that_is_slow_to_load_gets_its_time(waiting):
    assert with_status(waiting["slow-start"].result(), "skip") == []


def test_a_crash_in_a_scene_gets_advice_about_the_crash_first():
    check = checked(quirky("never-pitches"), status=1)["checks"]["pitcher"]
    assert check["cure"].startswith("Fix the error that ended it")
    assert "! gave up: never-pitches" in check["lines"]


@pytest.mark.slow
def test_a_slow_bot_is_not_told_to_flush(tmp_path):
    match = write_match(tmp_path, clock={"move": "50ms", "bank": "100ms"}, bots=["greedy"])
    slow = shlex.join(["sh", "-c", "read x; echo ready; sleep 100"])
    check = checked(slow, "--match", match, status=1)["checks"]["whole-game"]
    assert "it used its 50 ms and its 100 ms bank" in check["detail"]
    assert "flush" not in (check["detail"] + check["cure"]).lower()
