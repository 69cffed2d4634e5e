"""`arbiter watch`, as a real server on loopback."""

import signal
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from arbiter.watch.server import listen
from tests.support import arbiter, run_match
from tests.web.runs import talker, watching


def get(url, path, **headers):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=90)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


@pytest.mark.slow
def test_it_serves_only_the_report_and_only_to_this_machine(league):
    with watching(league, "--public") as (server, url):
        assert url.startswith("http://127.0.0.1:")
        status, replay, headers = get(url, "/replays/0/1.js")
        assert status == 200 and "alice" in replay and "secret-of" not in replay
        assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
        for path in [
            "/run.json", "/transcripts/sitting-000001.txt", "/report/index.html",
            "/assets/../site.py", "/assets/%2e%2e/site.py", "/replays/0/9.js",
        ]:  # fmt: skip
            assert get(url, path)[0] == 404, path
        assert get(url, "/", Host="localhost")[0] == 200
        assert get(url, "/", Host="elsewhere.example")[0] == 400

        busy = arbiter("watch", league, "--port", urlsplit(url).port, status=2)
        assert "in use" in busy.stderr

        server.send_signal(signal.SIGINT)
        assert server.wait(90) == 130
        assert server.stderr.read().endswith("not the run.\n")


def test_a_connection_sends_at_once():
    with (
        listen(0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_pages_update_and_keep_the_readers_place(page, tmp_path):
    bots = [talker("alice", "hello"), talker("bob", "hello")]
    run, _ = run_match(tmp_path, players=2, games=4, bots=bots)
    with watching(run) as (_, url):
        page.set_viewport_size({"width": 900, "height": 400})
        page.goto(url)
        expect(page.locator("#progress")).to_have_text("4 games")
        page.focus("#row-2 a.name")
        page.evaluate("scrollTo(0, 200)")
        arbiter("resume", run, "--games", 8)
        expect(page.locator("#progress")).to_have_text("8 games")
        expect(page.locator("#row-2 a.name")).to_be_focused()
        assert page.evaluate("scrollY") == 200

        page.goto(f"{url}games.html")
        page.select_option("[name=fault]", "none")
        page.focus("#game-3 a")
        arbiter("resume", run, "--games", 12)
        expect(page.locator("#count")).to_have_text("12 of 12 games")
        expect(page.locator("[name=fault]")).to_have_value("none")
        expect(page.locator("#game-3 a")).to_be_focused()

        page.click("#game-12 a")
        page.wait_for_selector("#seat-0")
        page.fill("#slider", "5")
        page.evaluate("addEventListener('renewed', () => (document.title = 'renewed'), true)")
        arbiter("resume", run, "--games", 14)
        expect(page).to_have_title("renewed")
        expect(page.locator("#slider")).to_have_value("5")
        page.goto("about:blank")
