"""Nobody waits for somebody else's bot."""

import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from arbiter.entries.store import Store
from arbiter.runs.league.register import MAX_VERSIONS_OF_A_NAME
from tests.entries.inboxes import PLAIN, zipped
from tests.league.clubs import RASH, labels
from tests.support import ARBITER, arbiter, export, require, require_sandbox, standings, wait_until

pytestmark = pytest.mark.slow
ONE_HAND = {"players": 4, "rules": {"max_hands": 1}}


def with_build(club, path, build):
    (club.write(path) / "bot.yaml").write_text(f"command: sh bot.sh\nbuild: {json.dumps(build)}\n")
    return club.folder / path


def until_released(club):
    """A build that lasts until the test lets it end."""
    return f"touch {club.gate}/building; until [ -e {club.gate}/go ]; do sleep 0.05; done"


def starts(club, bot):
    texts = (text for text in club.games_written() if bot not in text)
    return sum(text.count(" hello 1\n") for text in texts)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_new_version_overtakes_a_long_round_which_keeps_its_processes(club, jobs):
    club.hand_in(*(f"b{n}" for n in range(16)))
    club.found(games=100, **ONE_HAND)
    (club.gate / "game-1").touch()
    with club.playing("--games", 100, "--jobs", jobs) as process:
        wait_until((club.gate / "reached").exists)
        club.do("add", club.write("new"))
        before = club.games_without("new@1")
        (club.gate / "hello-new").touch()  # it holds every later start of the new bot
        (club.gate / "reached").unlink()
        (club.gate / "game-1").unlink()
        wait_until((club.gate / "reached").exists)
        (club.gate / "hello-new").unlink()
        assert process.wait(180) == 0, club.said()
    paths = list(club.league.glob("transcripts/*"))
    ended = {path: path.stat().st_mtime_ns for path in paths}
    own = [path for path in paths if "new@1" in path.read_text()]
    others = [path for path in paths if path not in own]
    assert before < 400 and max(map(ended.get, own)) < max(map(ended.get, others))
    assert starts(club, "new@1") == 16 * len(others)
    assert club.rows()["new@1"]["games"] > 0 and standings(club.league)["complete"]
    assert "warning" not in arbiter("verify", club.league).stderr


def test_few_games_pass_before_a_new_versions_first(club):
    club.hand_in(*(f"b{n}" for n in range(24)))
    club.found(games=100, **ONE_HAND)
    for name in ("game-1", "game-601"):  # the first of the long round, and the first after it
        (club.gate / name).touch()
    with club.playing("--forever", "--jobs", 1):
        wait_until((club.gate / "reached").exists)
        club.do("add", club.write("new"))
        (club.gate / "game-1").unlink()
        wait_until(
            lambda: any(path.name > "sitting-000384.txt" for path in club.league.glob("*/*.txt"))
        )
        assert 0 < club.games_without("new@1") <= 50


def test_games_and_entries_go_on_beside_an_endless_build(club):
    club.hand_in("alice", "bob")
    club.found()
    with club.playing("--forever", "--jobs", 1):
        with_build(club, "slow", until_released(club)).rename(club.inbox / "slow")
        wait_until((club.gate / "building").exists)
        club.write("quick", RASH).rename(club.inbox / "quick")
        wait_until(lambda: club.has_played("quick@1"))
        assert "slow" not in club.said()
        (club.gate / "go").touch()
        wait_until(lambda: club.has_played("slow@1"))


def test_of_two_overlapping_entries_the_later_plays(club):
    club.found()
    older = with_build(club, "older", until_released(club))
    command = [*ARBITER, "league", "add", club.league, older, "--name", "alice"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as adding:
        try:
            wait_until((club.gate / "building").exists)
            club.do("add", club.write("newer"), "--name", "alice")
        finally:
            (club.gate / "go").touch()
        assert "so version 1 plays on" in adding.communicate()[0]
    assert [bot["dir"] for bot in club.versions() if bot["is_active"]] == [
        str(club.folder / "newer")
    ]


@pytest.mark.parametrize("command", [("league", "play"), ("resume",)])
def test_a_stopped_round_goes_on_without_a_bot_that_no_longer_starts(club, command):
    club.hand_in("a", "b", "c", "d", "e", "bad")
    arbiter("seal", club.folder / "seal")
    match = json.dumps(
        {"sealed": "seal", "sandbox": False, "games": 20, "bots": [{"each": "inbox/*"}], **ONE_HAND}
    )
    (club.folder / "match.yaml").write_text(match)
    club.do("new", "match.yaml")
    club.kill_at("game-14", "--jobs", 1)
    before = export(club.league)
    (club.gate / "fail-bad").touch()
    assert "with bad@1 will not be played" in arbiter(*command, club.league).stderr
    games = export(club.league)
    assert all(game in games for game in before) and len(games) > len(before)
    assert [game for game in games if "bad" in game["bots"] and game not in before] == []
    results = standings(club.league, "--public")
    assert results["complete"] and results["games"] == len(games)
    assert club.rows("--public")["bad@1"]["notes"] == [
        "version 1 is left out, since it no longer starts"
    ]
    assert "exited with status 1" in club.rows()["bad@1"]["notes"][0]
    assert "bad: version 1 is left out" in arbiter("standings", club.league).stdout
    assert "warning" not in arbiter("verify", club.league).stderr

    (club.gate / "fail-bad").unlink()
    club.do("play")
    assert club.rows()["bad@1"]["notes"] == []
    check = arbiter("report", club.league, "--public", "--reveal", "--out", club.folder / "site")
    assert "the host's word" in arbiter(*check.stderr.split()[-4:]).stderr


def test_a_bot_that_stops_starting_in_mid_play_is_left_out(club):
    club.hand_in("a", "b", "c", "bad")
    club.found(games=2, rules={"max_hands": 1})
    with club.playing("--forever"):
        wait_until(lambda: club.has_played("bad@1"))
        (club.gate / "fail-bad").touch()
        wait_until(lambda: "It is not seated until it starts again" in club.said())
        before = club.games_without("bad@1")
        wait_until(lambda: club.games_without("bad@1") > before + 10)


def test_one_name_has_a_limit_of_its_own(club):
    club.hand_in("hog")
    club.found()
    register = json.loads((file := club.league / "league.json").read_text())
    (first,) = register["versions"]
    numbers = range(2, MAX_VERSIONS_OF_A_NAME + 1)
    register["versions"] += [
        first | {"name": f"hog@{n}", "version": n, "is_active": False} for n in numbers
    ]
    file.write_text(json.dumps(register))
    refusal = club.do("add", club.write("more"), "--name", "hog", status=2).stderr
    assert "the limit of 500 versions for one entrant" in refusal
    club.do("add", "more")
    club.do("play")
    arbiter("report", club.league, "--public", "--out", site := club.folder / "site")
    assert (site / "bot-250.html").read_text().count("hog@") < 100


def test_a_build_past_its_limit_on_disk_is_the_entrants_fault(club):
    club.found(limits={"disk": "2MiB"})
    for build in ("head -c 3000000 /dev/urandom > big", "while cat bot.sh >> big; do :; done"):
        said = club.do("add", with_build(club, "greedy-build", build), status=2).stderr
        assert "its build wrote more than the limit of 2 MiB (`limits.disk`)" in said
    lie = with_build(club, "liar", "echo No space left on device; exit 1")
    assert "this entry can't play" in club.do("add", lie, status=2).stderr


def test_a_build_on_a_full_disk_is_tried_again(club):
    require("unshare")
    require_sandbox()
    club.hand_in("alice")
    club.found()
    with_build(club, "inbox/bob", "head -c 2000000 /dev/urandom > big || { rm big; exit 1; }")
    (cache := club.folder / "cache").mkdir()
    look = f"{sys.executable} -P -m arbiter league play {club.league} --games 0"
    small_cache = os.environ | {"XDG_CACHE_HOME": str(cache)}
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", f"mount -t tmpfs -o size=1m tmpfs {cache} && {look}"],
        env=small_cache, capture_output=True, text=True, check=False,
    )  # fmt: skip
    assert done.returncode == 1 and "not counted against the bot" in done.stderr
    assert "bob" not in club.do("submissions").stdout
    assert "bob: entered as version 1" in club.look()


def test_an_unchanged_archive_is_not_opened_again(club):
    (club.inbox / "zed.zip").write_bytes(zipped(PLAIN))
    club.found()
    spy = "import sys; sys.addaudithook(lambda event, on: event == 'open' and print(on[0]))"
    for words in (["play", club.league, "--games", "0"], ["add", club.league, club.write("x")]):
        opened = arbiter("league", *words, after=spy).stdout
        assert "league.json" in opened and "zed.zip\n" not in opened


def test_replaced_versions_leave_the_cache_and_stray_snapshots_the_league(club):
    club.hand_in("alice", "bob")
    club.found(games=2)
    (stray := club.league / "snapshots" / ("0" * 32)).mkdir()
    with club.playing("--forever"):
        wait_until(lambda: club.has_played("alice@1"))
        old = Store.of_user().sources(club.versions()[0]["snapshot"])
        assert old.exists() and not stray.exists()
        club.do("add", club.write("better", RASH), "--name", "alice")
        wait_until(lambda: not old.exists())
        club.do("use", "alice@1")
        wait_until(old.exists)


def test_each_entrants_report_has_only_their_own_pages_and_games(club):
    club.hand_in(*"abcdef")
    club.found()
    club.do("play", "--games", 10)
    arbiter("report", club.league, "--for-each", "--out", club.folder / "each")
    site, games = club.folder / "each/c", export(club.league)
    assert [page.name for page in site.glob("bot-*.html")] == ["bot-3.html"]
    own = {game["game"] for game in games if "c" in game["bots"]}
    assert {int(path.stem) for path in site.glob("replays/*/*.js")} == own
    front = (site / "index.html").read_text()
    assert "f@1" in front and set(re.findall(r'href="(bot-\d+)', front)) == {"bot-3"}


def test_those_who_resubmit_meet_known_bots(club):
    club.hand_in(*(f"t{n}" for n in range(16)))
    club.found(**ONE_HAND)
    club.do("play", "--games", 60)
    before = standings(club.league)["games"]
    for n in range(6):
        club.write(f"inbox/t{n}", remark="again")
    assert "Every active version is placed" in club.do("play", "--games", 60).stdout
    new = Counter(sum("@2" in bot for bot in labels(game)) for game in export(club.league)[before:])
    assert new[3] > 0.8 * new.total() and not new[4]


def test_a_disqualification_in_mid_play_may_take_all_of_a_bots_games(club):
    club.hand_in("alice", "bob")
    club.found()
    club.do("play")
    with club.held_at("game-5", "--games", 300):
        club.do("add", club.write("carol"))
        arbiter("disqualify", club.league, "bob", "--reason", "It is a copy.")
    assert min(row["games"] for row in club.rows().values()) > 0
