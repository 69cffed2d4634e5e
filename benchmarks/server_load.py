"""A contest server while its league plays: verdicts, a crowd, kills, and a large league.

    python -m benchmarks.server_load [verdict] [crowd] [kills] [--season FOLDER]

It starts servers of its own on the loopback, and stops them. `--season` names a folder that
`league_speed --keep` has made, and times the pages of a copy of that league.
"""

import argparse
import csv
import io
import json
import os
import random
import shutil
import subprocess
import tempfile
import threading
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import Any

import psutil
import urllib3

from arbiter.workshop.starters import starter_files
from benchmarks.speed import ARBITER

CROWD, CROWD_SECONDS, KILLS = 200, 60, 50
HTTP = urllib3.PoolManager(maxsize=2 * CROWD, retries=False, timeout=120)


def entry(language: str, mark: object) -> bytes:
    """A starter as a zip. The mark makes it a new version."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, content in starter_files(language, search=False).items():
            archive.writestr(str(path), content)
        archive.writestr("mybot/mark.txt", str(mark))
    return packed.getvalue()


def do(*words: object) -> str:
    return subprocess.run(
        [ARBITER, *map(str, words)], check=True, capture_output=True
    ).stdout.decode()


class Server:
    def __init__(self, league: Path, *whom: str) -> None:
        self.league, self.url = league, ""
        links = do("league", "invite", league, *whom, "--url", "http://127.0.0.1/")
        self.tokens = [row["link"].partition("#")[2] for row in csv.DictReader(io.StringIO(links))]

    @classmethod
    def of_class(cls, scratch: Path, people: int) -> "Server":
        folder = Path(tempfile.mkdtemp(dir=scratch))
        rows = [f"{at},Student {at}" for at in range(people)]
        (folder / "class.csv").write_text("\n".join(["id,name", *rows]))
        uploads = {"per_day": 1000}
        terms = {
            "sandbox": True,
            "roster": "class.csv",
            "bots": ["greedy", "random"],
            "uploads": uploads,
        }
        (folder / "league.yaml").write_text(json.dumps(terms))
        do("league", "new", folder / "L", folder / "league.yaml")
        return cls(folder / "L")

    @contextmanager
    def serving(self) -> Iterator[subprocess.Popen[bytes]]:
        command = [ARBITER, "serve", self.league, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout is not None
                self.url = server.stdout.readline().decode().strip()
                yield server
            finally:
                server.terminate()

    def ask(self, who: int | None, path: str, **fields: Any) -> urllib3.BaseHTTPResponse:
        headers = {} if who is None else {"Authorization": f"Bearer {self.tokens[who]}"}
        method = "POST" if fields else "GET"
        answer = HTTP.request(method, self.url + path, headers=headers, fields=fields or None)
        if answer.status >= 300:
            raise OSError(f"{path}: {answer.status} {answer.data[:200]!r}")
        return answer

    def upload(self, who: int, content: bytes) -> str:
        return str(self.ask(who, "api/submissions", file=("bot.zip", content)).json()["id"])

    def states(self, who: int) -> list[str]:
        return [each["state"] for each in self.ask(who, "api/submissions").json()]

    def is_waiting(self, who: int) -> bool:
        return not {"queued", "checking"}.isdisjoint(self.states(who))


def seconds_until(is_done: Callable[[], object], most: float = 1200) -> float:
    began = time.perf_counter()
    while not is_done():
        if time.perf_counter() > began + most:
            raise SystemExit(f"gave up after {most} s")
        time.sleep(0.2)
    return time.perf_counter() - began


def summary(times: list[float]) -> str:
    most = quantiles(times, n=20)[-1]
    return f"95% of {len(times):,} within {most:.2f} s, the slowest {max(times):.2f} s"


def timed(times: list[float], act: Callable[[], Any]) -> Any:
    began, result = time.perf_counter(), act()
    times.append(time.perf_counter() - began)
    return result


def verdict(scratch: Path) -> Iterator[tuple[str, str]]:
    server = Server.of_class(scratch, 3)
    with server.serving():
        server.upload(2, entry("shell", "so that the league is busy"))
        seconds_until(lambda: server.ask(2, "api/games").json())
        for who, language in enumerate(("python", "c")):
            server.upload(who, entry(language, who))
            checked = seconds_until(lambda who=who: not server.is_waiting(who))
            assert server.states(who) == ["accepted"]
            played = seconds_until(lambda who=who: server.ask(who, "api/games").json())
            yield (
                f"the {language} starter",
                f"verdict after {checked:.1f} s, a rated game {played:.1f} s later",
            )


def own_megabytes(server: psutil.Process) -> float:
    """Of the server and its workers. Shared pages count once, and the sandboxes not at all."""
    total, processes = 0, [server]
    for process in processes:
        with suppress(psutil.Error):
            if process.name() != "bwrap":
                total += process.memory_full_info().pss
                processes += process.children()
    return total / 1e6


def crowd(scratch: Path) -> Iterator[tuple[str, str]]:
    server, over = Server.of_class(scratch, CROWD), threading.Event()
    receipts, pages, memory = list[float](), list[float](), list[float]()

    def keep_page_open(who: int) -> None:
        """As live.js does."""
        shown, pause = None, 10 * who / CROWD
        while not over.wait(pause):
            status = timed(pages, lambda: server.ask(who, "status?own")).json()
            if status["number"] != shown:
                timed(pages, lambda: server.ask(who, "me.html"))
            shown, pause = status["number"], status["pause_ms"] / 1000

    def hand_in(who: int) -> None:
        content = entry("python" if who % 2 else "c", who)
        time.sleep(10 + random.uniform(0, CROWD_SECONDS))
        timed(receipts, lambda: server.upload(who, content))

    with server.serving() as process, ThreadPoolExecutor(2 * CROWD) as pool:
        tasks = [
            pool.submit(task, who) for task in (hand_in, keep_page_open) for who in range(CROWD)
        ]
        for _ in range(CROWD_SECONDS // 2 + 15):
            memory.append(own_megabytes(psutil.Process(process.pid)))
            time.sleep(2)
        over.set()
        failed = [repr(task.exception()) for task in tasks if task.exception()]
        states = Counter(state for who in range(CROWD) for state in server.states(who))
    yield f"{CROWD} uploads in a minute: receipts", summary(receipts)
    yield f"{CROWD} open pages meanwhile", summary(pages)
    yield "failed requests; memory at most", f"{failed or 'none'}; {max(memory):.0f} MB"
    yield "the uploads 20 s after the last", str(dict(states))


def kills(scratch: Path) -> Iterator[tuple[str, str]]:
    server, receipts, people = Server.of_class(scratch, 2), set[str](), range(2)

    def hand_in(who: int, kill: int) -> None:
        content = entry("python", (who, kill))
        time.sleep(random.uniform(0, 0.03))
        with suppress(urllib3.exceptions.HTTPError):
            receipts.add(server.upload(who, content))

    for kill in range(KILLS):
        with server.serving() as process, ThreadPoolExecutor() as pool:
            time.sleep(random.uniform(0, 3) if kill % 2 else 0)  # so that checks are met too
            task = pool.submit(hand_in, kill % 4 // 2, kill)
            time.sleep(random.uniform(0, 0.15))
            process.kill()
            task.result()
    with server.serving():
        seconds_until(lambda: not any(map(server.is_waiting, people)))
    listed = json.loads(do("league", "submissions", server.league, "--format", "json"))
    sent = [each for each in listed if each["entrant"].startswith("Student")]
    lost = len(receipts - {each["id"] for each in sent if each["state"] == "accepted"})
    versions = json.loads((server.league / "league.json").read_text())["versions"]
    own = [each["snapshot"] for each in versions if each["name"].startswith("Student")]
    doubled = len(own) - len(set(own))
    yield (
        f"{KILLS} kills",
        f"{len(receipts)} receipts, {lost} lost; {len(own)} versions, {doubled} doubled",
    )


def large(scratch: Path, season: Path) -> Iterator[tuple[str, str]]:
    league = shutil.copytree(season / "league", scratch / "large")
    terms = json.loads((season / "league.yaml").read_text())
    (scratch / "large.yaml").write_text(json.dumps(terms | {"sandbox": True, "bots": ["greedy"]}))
    do("league", "update", league, scratch / "large.yaml")
    server, times = Server(league, "bot01"), dict[str, list[float]]()
    with server.serving() as process:
        games = server.ask(None, "api/standings").json()["games"]
        game = server.ask(0, "api/games").json()[0]["game"]
        paths = ["", "me.html", "bot-2.html", "game-list.js", "api/standings", "api/games"]
        for _ in range(30):
            for path in (*paths, f"replays/{game // 1000}/{game}.js"):
                timed(times.setdefault(path, []), partial(server.ask, 0, path))
            time.sleep(2)
        memory = own_megabytes(psutil.Process(process.pid))
    for path, each in times.items():
        yield f"/{path} with {games:,} games", summary(each)
    yield "its memory", f"{memory:.0f} MB"


def main() -> None:
    parts = {"verdict": verdict, "crowd": crowd, "kills": kills}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--season", type=Path)
    options = parser.parse_args()
    chosen = [parts[name] for name in options.parts or (() if options.season else parts)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        for part in chosen + [partial(large, season=options.season)] * bool(options.season):
            for measure, result in part(Path(scratch)):
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
