"""Every route, asked by every kind of reader."""

import io
import zipfile

import pytest

from arbiter.server.web.app import ROUTES
from tests.server.contests import BROKEN, CLASS, SEED, Contest, bot
from tests.support import wait_until

VISITOR, OWNER, TEAMMATE, RIVAL, STAFF = READERS = None, "Amy", "Bob", "Cy", "Kim"
ALL, OWN, ENTRANTS = (200,) * 5, (401, 200, 200, 404, 200), (401, 200, 200, 200, 403)


def for_staff(status):
    return 401, 403, 403, 403, status


# By route: the addresses that are tried, what is sent, and each reader's status.
TABLE = {
    "POST /session": [("session", None, (401, 200, 200, 200, 200))],
    "DELETE /session": [("session", None, (401, 200, 200, 200, 200))],
    "POST /api/join": [("api/join", {"name": "x"}, (401,) * 5)],
    "POST /api/teammates": [("api/teammates", {"name": "x"}, (401, 403, 403, 403, 403))],
    "POST /api/submissions": [("api/submissions", {}, (401, 400, 400, 400, 403))],
    "GET /api/submissions": [
        ("api/submissions", None, ENTRANTS),
        ("api/submissions?entrant=Redwood", None, (401, 200, 200, 200, 200)),
    ],
    "GET /api/submissions/{id}": [("api/submissions/{broken}", None, OWN)],
    "GET /api/submissions/{id}/checks": [("api/submissions/{broken}/checks", None, OWN)],
    "GET /api/submissions/{id}/file": [("api/submissions/{good}/file", None, OWN)],
    "PUT /api/active": [("api/active", {"version": 1}, ENTRANTS)],
    "GET /api/games": [("api/games?entrant=Redwood", None, (401, 200, 200, 200, 200))],
    "GET /api/games/{game:number}": [
        ("api/games/{game}", None, ENTRANTS),
        ("api/games/999999", None, (401, 404, 404, 404, 403)),
    ],
    "GET /api/games/{game:number}/file": [
        ("api/games/{game}/file", None, ENTRANTS),
        ("api/games/{other}/file?entrant=Redwood", None, OWN),
    ],
    "POST /api/practice": [("api/practice", {"against": ["./x"]}, (401, 400, 400, 400, 403))],
    "GET /api/practice/{id}": [("api/practice/{practice}", None, OWN)],
    "GET /api/standings": [("api/standings", None, ALL)],
    "GET /starters/{name}.zip": [
        ("starters/c.zip", None, ALL),
        ("starters/x.zip", None, (404,) * 5),
    ],
    "GET /contest.yaml": [("contest.yaml", None, ALL)],
    "POST /api/staff/extend": [
        ("api/staff/extend", {"entrant": "4", "time": "2099-01-01T00:00Z"}, for_staff(200))
    ],
    "POST /api/staff/retire": [("api/staff/retire", {"entrant": "4"}, for_staff(409))],
    "POST /api/staff/disqualify": [("api/staff/disqualify", {"entrant": "4"}, for_staff(400))],
    "POST /api/staff/link": [
        ("api/staff/link", {"person": "4"}, for_staff(201)),
        ("api/staff/link", {"person": "Kim"}, for_staff(403)),
    ],
    "POST /api/staff/announce": [("api/staff/announce", {"text": "<b>Hello</b>"}, for_staff(200))],
    "POST /api/staff/close": [("api/staff/close", {}, for_staff(404))],
    "POST /api/staff/audit": [("api/staff/audit", {}, for_staff(200))],
    "GET /audit/{path:path}": [
        (f"audit/{page}", None, for_staff(404)) for page in ("copy-99.html", "%2e%2e/server.sqlite")
    ],
    "GET /status": [("status", None, ALL), ("status?own=1&entrant=Redwood", None, ALL)],
    "GET /signin.html": [("signin.html", None, ALL)],
    "GET /me.html": [
        (page, None, (401, 200, 200, 200, 200)) for page in ("me.html", "me.html?entrant=Redwood")
    ],
    "GET /practice/{id}/{path:path}": [
        (f"practice/{{practice}}/{path}", None, OWN)
        for path in ("", "games.html", "replays/0/1.js")
    ],
    "GET /assets/{name}": [("assets/contest.js", None, ALL), ("assets/report.css", None, ALL)],
    "GET /{path:path}": [
        *(
            (page, None, ALL)
            for page in ("", "bot-2.html", "games.html", "game-list.js", "replays/0/{game}.js")
        ),
        *(
            (file, None, (404,) * 5)
            for file in ("run.json", "league.json", "server/server.sqlite", "%2e%2e/class.csv")
        ),
    ],
}
OWNERS_SECRETS = ("Redwood", "Amy", "Bob B", "amys", "the-last-words")


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    contest = Contest(tmp_path_factory.mktemp("access"), deadline="2098-01-01T00:00Z")
    contest.invite("--staff", "Kim")
    with contest.serving():
        good = contest.upload(OWNER, bot("amys"), "amys-file.sh")
        contest.ids = {
            "good": good["id"],
            "broken": contest.upload(OWNER, BROKEN, "amys-other.sh")["id"],
            "other": contest.first_game(OWNER, "greedy")["game"],
            "practice": contest.practise(OWNER, against=["random"], games=2)["id"],
        }
        contest.upload(RIVAL, bot("cys"))
        contest.ids["game"] = contest.first_game(OWNER, "cat")["game"]
        yield contest


def test_the_table_has_every_route():
    assert sorted(TABLE) == sorted(f"{method} {path}" for method, path, *_ in ROUTES)


@pytest.mark.slow
@pytest.mark.parametrize("route", TABLE)
def test_who_may_ask_and_what_they_never_get(contest, route):
    for address, body, statuses in TABLE[route]:
        method, path = route.split()[0], address.format(**contest.ids)
        for reader, status in zip(READERS, statuses, strict=True):
            answer = contest.ask(reader, method, path, status, json=body)
            text = answer.data.decode(errors="replace")
            secrets = [SEED, str(contest.folder), *contest.tokens.values()]
            secrets += OWNERS_SECRETS if reader in (VISITOR, RIVAL) else ()
            secrets += ("Cy Cole", "cys-") if reader in (VISITOR, OWNER, TEAMMATE) else ()
            assert [word for word in secrets if word in text] == [], (reader, path)
            assert answer.headers["X-Content-Type-Options"] == "nosniff"
            assert status < 400 or path.startswith("me.html") or answer.json()["error"]
        wrong = contest.ask("a-wrong-token", method, path, json=body).status
        assert wrong == statuses[0]


@pytest.mark.slow
def test_the_owner_does_get_their_own_output(contest):
    game = contest.ids["game"]
    for path in (f"api/games/{game}", f"api/games/{game}/file", f"replays/0/{game}.js"):
        assert {"amys-stderr", "amys-info"} <= {
            w for w in ("amys-stderr", "amys-info") if w in contest.text(TEAMMATE, path)
        }
    assert "the-last-words" in contest.text(TEAMMATE, "me.html")
    assert "the-last-words" in contest.text(STAFF, "me.html")
    sent = contest.ask(TEAMMATE, "GET", f"api/submissions/{contest.ids['good']}/file")
    assert sent.data == bot("amys").encode()
    assert sent.headers["Content-Disposition"].startswith("attachment;")
    starter = zipfile.ZipFile(io.BytesIO(contest.ask(None, "GET", "starters/c-search.zip").data))
    assert "mybot/bot.yaml" in starter.namelist()


@pytest.mark.slow
def test_a_cookie_changes_nothing_for_another_site(contest):
    cookie = contest.ask(OWNER, "POST", "session", 200).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and contest.tokens[OWNER] not in cookie
    own = {"Cookie": cookie.partition(";")[0]}
    ours = own | {"X-Requested-With": "page"}
    contest.ask(None, "GET", "api/submissions", 200, own)
    for headers, status in [
        (own, 403),
        (ours | {"Sec-Fetch-Site": "cross-site"}, 403),
        (ours, 200),
    ]:
        contest.ask(None, "PUT", "api/active", status, headers, json={"version": 1})
    contest.ask(None, "DELETE", "session", 200, ours)
    contest.ask(None, "GET", "api/submissions", 401, own)


@pytest.mark.slow
def test_access_follows_the_links_and_the_class_list(contest):
    path, class_list = f"api/submissions/{contest.ids['good']}", contest.folder / "class.csv"
    stored = (contest.league / "server/server.sqlite").read_bytes()
    assert not any(token.encode() in stored for token in contest.tokens.values())
    cookie = {
        "Cookie": contest.ask(TEAMMATE, "POST", "session").headers["Set-Cookie"].partition(";")[0]
    }
    for text, status in [
        (CLASS.replace(",,Redwood", ",,"), 404),
        (CLASS.replace("2,Bob", "9,Rob"), 401),
        ("a list that can't be read", 401),
        (CLASS, 200),
    ]:
        class_list.write_text(text)
        contest.ask(TEAMMATE, "GET", path, status)
        contest.ask(None, "GET", path, status, cookie)
    old = contest.tokens[TEAMMATE]
    assert [(row["id"], row["entrant"]) for row in contest.invite("bob bell")] == [("2", "Redwood")]
    contest.ask(old, "GET", path, 401)
    contest.ask(None, "GET", path, 401, cookie)
    contest.ask(TEAMMATE, "GET", path, 200)
    contest.do("invite", "--revoke", "2")
    contest.ask(TEAMMATE, "GET", path, 401)
    assert contest.invite() == []
    contest.invite("2")
    for name, problem in [("Bobby", "nobody here is called"), ("Redwood", "is a team")]:
        assert problem in contest.do("invite", name, status=2).stderr


@pytest.mark.slow
def test_the_log_has_each_act_of_the_staff(contest):
    contest.ask(STAFF, "POST", "api/staff/announce", 200, json={"text": "<i>Read</i> this"})
    assert "Kim</b> announced: &lt;i&gt;Read" in contest.text(STAFF, "me.html")
    assert "&lt;i&gt;Read&lt;/i&gt; this" in contest.text(RIVAL, "me.html")


@pytest.mark.slow
def test_staff_start_an_audit_and_only_they_can_read_it(tmp_path):
    contest = Contest(tmp_path)
    contest.invite("--staff", "Kim")
    with contest.serving():
        for who in (OWNER, RIVAL):
            contest.upload(who, bot("the-same"))
        contest.ask(STAFF, "POST", "api/staff/audit", 200, json={})
        wait_until(lambda: "the audit:" in contest.text(STAFF, "me.html"), pause=0.5)
        assert 'href="audit/index.html"' in contest.text(STAFF, "me.html")
        findings = contest.text(STAFF, "audit/index.html")
        assert "have exactly the same files" in findings
        assert "Redwood@1 was received first" in findings
        for reader, status in zip(READERS, for_staff(200), strict=True):
            contest.ask(reader, "GET", "audit/copy-1.html", status)
        assert "audit" not in contest.text(OWNER, "me.html") + contest.text(VISITOR, "")
