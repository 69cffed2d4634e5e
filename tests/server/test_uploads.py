"""From an upload to its games, through the API and the command."""

import hashlib
import json
import os
import shutil
import socket
import stat
import tarfile
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
import yaml

from tests.entries.inboxes import LAST_SH, PLAIN, SH, lay_out, zipped
from tests.server.contests import BROKEN, SEED, Contest, bot
from tests.support import ROOT, arbiter, export, require, standings, wait_until
from tests.test_stored_runs import holds

pytestmark = pytest.mark.slow


def with_build(build):
    return zipped(PLAIN | {"bot.yaml": f"command: sh bot.sh\nbuild: {json.dumps(build)}\n"})


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    lay_out(folder, {"boss/bot.sh": bot("boss"), "boss/bot.yaml": PLAIN["bot.yaml"]})
    limits = {
        "size": "100KiB",
        "storage": "300KiB",
        "practice_games": 30,
        "practice_against": ["boss"],
    }
    with Contest(folder, uploads=limits).serving() as contest:
        yield contest


def test_broken_and_good_uploads_and_choosing_a_version(contest):
    first = contest.upload("Amy", SH)
    assert (first["state"], first["version"], first["entrant"]) == ("accepted", 1, "Redwood")
    assert first["sha256"] == hashlib.sha256(SH.encode()).hexdigest()
    for name, content, words in [
        ("../../x.sh", BROKEN, "the-last-words"),
        ("illegal.sh", SH.replace("${o%%,*}", "nonsense"), "nonsense"),
        ("b.zip", with_build("echo the-compiler-says; false"), "the-compiler-says"),
        ("essay.pdf", "%PDF", "essay.pdf can't play"),
    ]:
        rejected = contest.upload("Bob", content, name)
        assert rejected["state"] == "rejected" and words in rejected["detail"]
        assert rejected["file"] == os.path.basename(name)
    stays = contest.upload("Amy", LAST_SH.replace("quit) exit", "quit) sleep 9"))
    assert (stays["state"], stays["version"]) == ("accepted", 2)  # that costs it no game
    contest.ask("Bob", "PUT", "api/active", 200, json={"version": 1})
    contest.ask("Bob", "PUT", "api/active", 404, json={"version": 3})
    assert contest.upload("Amy", SH)["state"] == "unchanged"
    listed = contest.do("submissions", "Redwood", "--format", "json").stdout
    assert contest.get("Amy", "api/submissions") == json.loads(listed)
    assert "Redwood@1" in contest.active()


def test_a_game_downloads_as_a_file_that_replay_and_rerun_take(contest, tmp_path):
    contest.upload("Cy", bot("cys"))
    listed = contest.first_game("Cy")
    game = contest.get("Cy", f"api/games/{listed['game']}")
    public = next(
        each for each in export(contest.league, "--public") if each["game"] == game["game"]
    )
    assert {key: game[key] for key in public if key != "hands"} == {
        k: v for k, v in public.items() if k != "hands"
    }
    lay_out(
        tmp_path,
        {"mine.sh": bot("cys"), "game.txt": contest.text("Cy", f"api/games/{game['game']}/file")},
    )
    assert "cys-info" in arbiter("replay", "game.txt", cwd=tmp_path).stdout
    arbiter("rerun", "game.txt", "mine.sh", "--seat", listed["own_seats"][0], cwd=tmp_path)
    assert contest.get("Cy", f"api/games?before={listed['game']}") == []


def test_practice(contest):
    contest.ask("Di", "POST", "api/practice", 409, json={"against": ["greedy"]})
    contest.upload("Di", bot("dis"))
    for name in ("sh -c id", "/bin/sh", "cat", "Cy Cole@1", "../boss"):
        contest.ask("Di", "POST", "api/practice", 400, json={"against": [name], "games": 2})
    done = contest.practise("Di", against=["boss", "Di Dunn@1"], games=20)
    assert done["state"] == "done" and done["verdict"]
    games = {row["name"]: row["games"] for row in done["standings"]}
    assert games == {"Di Dunn@1": 20, "boss": 10, "Di Dunn@1 (again)": 10}
    replays = "".join(
        contest.text("Di", f"practice/{done['id']}/replays/0/{n}.js") for n in range(1, 21)
    )
    assert "dis-stderr" in replays and "boss-" not in replays
    run = json.loads((contest.league / "server/practice" / done["id"] / "run.json").read_text())
    assert run["match"]["seed"] != SEED
    contest.ask("Di", "POST", "api/practice", 400, json={"against": ["greedy"], "games": 31})
    refusal = contest.ask(
        "Di", "POST", "api/practice", 429, json={"against": ["greedy"], "games": 11}
    )
    assert 86000 < int(refusal.headers["Retry-After"]) <= 86400


def test_sizes_are_limited_and_what_is_refused_is_no_submission(contest):
    (row,) = contest.invite("--new", "Big Ben")
    contest.send("Big", bytes(101 * 1024), status=413)
    with socket.create_connection(
        (urlsplit(contest.url).hostname, urlsplit(contest.url).port)
    ) as line:
        head = "POST /api/submissions HTTP/1.1\r\nHost: x\r\n"
        head += f"Authorization: Bearer {contest.tokens['Big']}\r\n"
        line.sendall(f"{head}Content-Length: 9000000000\r\n\r\n".encode())
        assert line.recv(12) == b"HTTP/1.1 413"
    endless = (
        b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n',
        *[bytes(9999)] * 20,
    )
    contest.ask(
        "Big",
        "POST",
        "api/submissions",
        413,
        {"Content-Type": "multipart/form-data; boundary=x"},
        body=iter(endless),
    )
    assert contest.get("Big", "api/submissions") == []
    packs_well = contest.upload("Big", zipped(PLAIN | {"data": bytes(400_000)}), "a.zip")
    assert packs_well["state"] == "rejected" and "your storage has" in packs_well["detail"]
    assert (
        contest.upload("Big", zipped(PLAIN | {"data": bytes(250_000)}), "a.zip")["state"]
        == "accepted"
    )
    assert "would pass the limit" in contest.send("Big", bytes(90_000), status=413).json()["error"]
    assert row["entrant"] == "Big Ben" and "Big" not in contest.text(None, "api/standings")


def test_a_bot_can_neither_read_the_league_nor_reach_the_server(contest):
    contest.invite("--new", "Spy")
    connect = f"bash -c 'exec 3<>/dev/tcp/127.0.0.1/{urlsplit(contest.url).port}'"
    probe = f"cat {contest.league}/run.json {contest.folder}/match.yaml; "
    probe += f"ls {contest.league}/server; {connect} && echo reached; false"
    for name, content in (("a.zip", with_build(probe)), ("a.sh", f"{{ {probe}; }} >&2")):
        detail = contest.upload("Spy", content, name)["detail"]
        assert "No such file" in detail and SEED not in detail
        assert "server.sqlite" not in detail and "\nreached" not in detail.replace("! ", "")


def test_submit(contest, tmp_path):
    contest.invite("--new", "Eve")
    lay_out(tmp_path, {"good/bot.sh": SH, "good/.git/big": bytes(200_000), "bad.sh": BROKEN})
    env = os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")}

    def submit(*words, status, **more):
        return arbiter("submit", *words, cwd=tmp_path, status=status, env=env | more)

    assert "give your link" in submit("good", status=2).stderr
    done = submit("good", "--to", contest.link("Eve"), status=0)
    assert "pass  handshake" in done.stdout and done.stdout.endswith("Accepted as version 1.\n")
    assert stat.S_IMODE((tmp_path / "config/pitch-arbiter/link").stat().st_mode) == 0o600
    assert "Unchanged" in submit("good", status=0).stdout
    assert "the-last-words" in submit("bad.sh", status=1).stdout
    assert (
        "has refused that" in submit("good", status=2, ARBITER_LINK=f"{contest.url}#wrong").stderr
    )


def test_the_file_to_rehearse_with_has_the_terms(contest, tmp_path):
    lay_out(tmp_path, {"contest.yaml": contest.text("Amy", "contest.yaml"), "mine.sh": SH})
    terms = yaml.safe_load((tmp_path / "contest.yaml").read_text())
    assert (terms["players"], terms["rules"]["max_hands"], terms["clock"]["move"]) == (
        2,
        2,
        "30000ms",
    )
    arbiter("check", "mine.sh", "--match", "contest.yaml", cwd=tmp_path)


def test_newcomers_join_by_the_open_link_until_it_is_full_or_closed(contest):
    contest.invite("--staff", "Kim")
    contest.invite("--open", "--cap", 2)
    for name, status in [
        ("CAT", 409),
        *((name, 409) for name in ("greedy", "03", "amy ames", "Kim", "the server")),
        ("a@1", 400),
        ("a\x1b", 400),
        ("Owls", 201),
        ("owls", 409),
    ]:
        answer = contest.ask(
            "",
            "POST",
            "api/join",
            status,
            {"Authorization": f"Bearer {contest.tokens['']}"},
            json={"name": name},
        )
        contest.tokens["Owls"] = answer.json().get("token") or contest.tokens.get("Owls")
    mate = contest.ask("Owls", "POST", "api/teammates", 201, json={"name": "Olga"}).json()["token"]
    contest.ask("Owls", "POST", "api/teammates", 409, json={"name": "Kim"})
    assert contest.upload(mate, SH)["entrant"] == "Owls"
    for name, status in [("Second", 201), ("Third", 403)]:
        contest.ask(contest.tokens[""], "POST", "api/join", status, json={"name": name})
    contest.ask("Kim", "POST", "api/staff/close", 200, json={})
    contest.ask(contest.tokens[""], "POST", "api/join", 401, json={"name": "Fourth"})


def test_the_receipt_decides_the_deadline_and_an_endless_build_delays_only_its_sender(tmp_path):
    contest = Contest(tmp_path, uploads={"per_day": 3}, clock={"move": "30s", "build": "8s"})
    contest.invite("--staff", "Kim")
    with contest.serving():
        slow = contest.send("Amy", with_build("sleep 999"), "a.zip").json()
        in_time = contest.send("Amy", SH).json()
        assert contest.upload("Cy", SH)["state"] == "accepted"
        assert contest.get("Amy", f"api/submissions/{in_time['id']}")["place"] == 1
        deadline = datetime.fromisoformat(in_time["received"]) + timedelta(milliseconds=1)
        contest.match(**contest.terms | {"deadline": deadline.isoformat()})
        contest.do("update", "match.yaml")
        assert (
            "did not end within 8 s"
            in contest.settled("Amy", f"api/submissions/{slow['id']}")["detail"]
        )
        assert contest.settled("Amy", f"api/submissions/{in_time['id']}")["state"] == "accepted"
        late = contest.upload("Amy", LAST_SH)
        assert late["state"] == "late"
        assert int(contest.send("Bob", SH, status=429).headers["Retry-After"]) > 86000
        contest.ask("Amy", "PUT", "api/active", 403, json={"version": 1})
        assert (
            contest.practise("Amy", submission=late["id"], against=["Redwood@1"], games=2)["state"]
            == "done"
        )

        later = (datetime.now(UTC) + timedelta(days=1)).isoformat()
        contest.ask(
            "Kim", "POST", "api/staff/extend", 200, json={"entrant": "Redwood", "time": later}
        )
        assert contest.get("Amy", f"api/submissions/{late['id']}")["version"] == 2
        assert all(each["sandbox"] for each in contest.versions())
        contest.ask("Kim", "POST", "api/staff/retire", 200, json={"entrant": "cat"})
        assert contest.upload("Cy", LAST_SH)["detail"] == "Cy Cole is retired"
        contest.ask(
            "Kim", "POST", "api/staff/disqualify", 200, json={"entrant": "1", "reason": "Late."}
        )
        assert "You are disqualified" in contest.text("Amy", "me.html")


def test_a_kill_loses_no_receipt_and_a_backup_serves_elsewhere(tmp_path):
    contest = Contest(tmp_path)
    with contest.serving():
        done = contest.upload("Cy", SH)
        contest.first_game("Cy")
        receipts = [
            contest.send("Amy", content, "a.zip").json()
            for content in (with_build("sleep 1"), zipped(PLAIN))
        ]
        contest.do("backup", tmp_path / "backup.tar.gz")
        contest.server.kill()
    with tarfile.open(tmp_path / "backup.tar.gz") as archive:
        archive.extractall(tmp_path / "elsewhere", filter="tar")
    for league in (contest.league, tmp_path / "elsewhere/league"):
        contest.league = league
        with contest.serving():
            versions = [
                contest.settled("Bob", f"api/submissions/{each['id']}")["version"]
                for each in receipts
            ]
            assert versions == [1, 2] and len(contest.get("Bob", "api/submissions")) == 2
            assert contest.text("Cy", f"api/submissions/{done['id']}/file") == SH
            contest.first_game("Amy")
        arbiter("verify", league)
        (tmp_path / "class.csv").unlink(missing_ok=True)


def test_the_servers_own_failure_rejects_nothing(tmp_path):
    contest = Contest(tmp_path)
    contest.invite("--staff", "Kim")
    (tmp_path / "cache").write_text("no folder")
    with contest.serving():
        id = contest.send("Amy", SH).json()["id"]
        wait_until(
            lambda: f"upload {id} failed, and is tried again" in contest.text("Kim", "me.html"),
            pause=0.2,
        )
        (tmp_path / "cache").unlink()
        assert contest.settled("Amy", f"api/submissions/{id}")["state"] == "accepted"


def test_a_full_disk_is_a_clear_refusal(tmp_path):
    require("unshare")
    contest = Contest(tmp_path)
    (uploads := contest.league / "server/uploads").mkdir()
    small = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        f'mount -t tmpfs -o size=64k tmpfs {uploads} && exec "$@"',
        "sh",
    ]
    with contest.serving(before=small):
        assert "disk is full" in contest.send("Amy", bytes(200_000), status=507).json()["error"]
        assert contest.get("Amy", "api/submissions") == []


def test_it_does_not_serve_unconfined_uploads_and_warns_of_a_weak_seed(tmp_path):
    contest = Contest(tmp_path, sandbox=False, seed="1")
    assert "would run unconfined" in arbiter("serve", contest.league, status=2).stderr
    contest.match(**contest.terms | {"sandbox": True})
    contest.do("update", "match.yaml")
    with contest.serving():
        assert "the seed is short enough to guess" in contest.said()
        assert "another arbiter" in arbiter("serve", contest.league, "--port", 0, status=2).stderr
        assert contest.get(None, "api/standings") == standings(contest.league, "--public")


def test_a_server_of_version_1_serves_again_with_its_links_and_its_queue(tmp_path):
    sample, contest = ROOT / "tests/samples/server-1", Contest(tmp_path)
    shutil.rmtree(contest.league)
    with tarfile.open(sample / "backup.tar.gz") as archive:
        archive.extractall(tmp_path, filter="tar")
    known = json.loads((sample / "answers.json").read_text())
    contest.tokens = known["tokens"]
    with contest.serving():
        assert holds(contest.get("Amy", "api/submissions"), known["submissions"])
        first, practice = known["submissions"][0]["id"], known["practice"]["id"]
        assert contest.text("Bob", f"api/submissions/{first}/file") == BROKEN
        assert holds(contest.get("Amy", f"api/practice/{practice}"), known["practice"])
        contest.ask("Amy", "GET", f"practice/{practice}/replays/0/1.js", 200)
        assert contest.settled("Cy", f"api/submissions/{known['waiting']}")["state"] == "accepted"
        assert "announced: Welcome" in contest.text("Kim", "me.html")
