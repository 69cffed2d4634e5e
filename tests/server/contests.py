"""A small contest, and its real server."""

import csv
import io
import json
import os
import subprocess
from contextlib import contextmanager

import urllib3

from tests.entries.inboxes import SH
from tests.league.clubs import Club
from tests.support import ARBITER, require_sandbox, wait_until

SEED = "the-secret-seed-0f-this-league"
CLASS = """id,name,alias,team
1,Amy Ames,ant,Redwood
2,Bob Bell,,Redwood
3,Cy Cole,cat,
4,Di Dunn,dog,
"""
TERMS = {
    "sandbox": True,
    "seed": SEED,
    "clock": {"move": "30s"},
    "roster": "class.csv",
    "teams": "team",
    "bots": ["greedy"],
}
BROKEN = "echo the-last-words >&2; exit 3\n"


def bot(word="", source=SH):
    """One that writes the word to its standard error, and as `info`, at each move."""
    return (
        source.replace("ask)", f"ask) echo {word}-stderr >&2; echo info {word}-info;")
        if word
        else source
    )


class Contest(Club):
    """It is founded, and everybody on the list has a link."""

    def __init__(self, folder, **settings):
        require_sandbox()
        super().__init__(folder)
        (folder / "class.csv").write_text(CLASS)
        self.terms = TERMS | settings
        self.found(**self.terms)
        self.url, self.tokens = "http://127.0.0.1:1/", {}
        self.invite()

    def invite(self, *words):
        rows = list(
            csv.DictReader(io.StringIO(self.do("invite", *words, "--url", self.url).stdout))
        )
        self.tokens |= {
            row["name"].partition(" ")[0]: row["link"].partition("#")[2] for row in rows
        }
        return rows

    def link(self, who):
        return f"{self.url}signin.html#{self.tokens[who]}"

    @contextmanager
    def serving(self, *flags, before=()):
        command = [*before, *ARBITER, "serve", self.league, "--port", 0, "--jobs", 1, *flags]
        own_cache = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")}
        with (
            (self.folder / "log").open("a") as log,
            subprocess.Popen(
                list(map(str, command)), stdout=subprocess.PIPE, stderr=log, env=own_cache
            ) as self.server,
        ):
            try:
                self.url = self.server.stdout.readline().decode().strip()
                assert self.url, self.said()
                yield self
            finally:
                self.server.terminate()
        assert "Traceback" not in self.said()

    def ask(self, who, method, path, status=None, headers=None, **options):
        token = {"Authorization": f"Bearer {self.tokens.get(who, who)}"} if who else {}
        answer = urllib3.request(
            method,
            self.url + path,
            headers=token | (headers or {}),
            retries=False,
            timeout=120,
            **options,
        )
        assert status in (None, answer.status), answer.data
        return answer

    def get(self, who, path):
        return json.loads(self.ask(who, "GET", path, 200).data)

    def text(self, who, path):
        return self.ask(who, "GET", path, 200).data.decode()

    def send(self, who, content, name="bot.sh", status=202):
        return self.ask(who, "POST", "api/submissions", status, fields={"file": (name, content)})

    def settled(self, who, path):
        """A submission or a practice, once it waits no more."""
        waiting = ("queued", "checking", "playing")
        return wait_until(
            lambda: (now := self.get(who, path))["state"] not in waiting and now, pause=0.1
        )

    def upload(self, who, content, name="bot.sh"):
        return self.settled(who, f"api/submissions/{self.send(who, content, name).json()['id']}")

    def practise(self, who, **wish):
        asked = self.ask(who, "POST", "api/practice", 202, json=wish).json()
        return self.settled(who, f"api/practice/{asked['id']}")

    def first_game(self, who, against=""):
        def found():
            games = self.get(who, "api/games")
            return next((g for g in reversed(games) if not against or against in g["bots"]), None)

        return wait_until(found, pause=0.2)
