"""Small leagues of shell bots, and ways to stop one at a chosen moment."""

import json
import subprocess
from contextlib import contextmanager

from tests.support import ARBITER, arbiter, arbiter_after, standings, wait_until, write_match

QUICK = {
    "players": 2,
    "games": 4,
    "rules": {"max_hands": 2},
    "clock": {"move": "none", "bank": "none", "start": "none"},
    "sandbox": False,
}
TIMID, RASH = "${options%%,*}", "${options##*,}"
"""The first option and the last. A bot that always bids the most nearly always loses."""

_BOT = """\
# {remark}
wait_at() {{
  while [ -e "{gate}/$1" ]; do : > "{gate}/reached"; sleep 0.05; done
}}
while read -r word id kind options rest; do
  case $word in
    hello) wait_at "hello-{remark}"; [ ! -e "{gate}/fail-{remark}" ] || exit 1; echo ready ;;
    game)  wait_at "game-$id" ;;
    ask)   echo "move $id {choice}" ;;
    quit)  exit ;;
  esac
done
"""

_KILLED_AT_A_RENAME = """\
import os, signal, sys

folder, left = sys.argv.pop(1), int(sys.argv.pop(1))

def count(event, args):
    global left
    if event == "os.rename" and os.path.abspath(args[1]).startswith(folder):
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
"""


class Club:
    """A match file, an inbox and a league, in one folder."""

    def __init__(self, folder):
        self.folder, self.league = folder, folder / "league"
        self.inbox, self.gate = folder / "inbox", folder / "gate"
        self.inbox.mkdir()
        self.gate.mkdir()

    def source(self, choice=TIMID, remark=""):
        return _BOT.format(choice=choice, remark=remark, gate=self.gate)

    def write(self, path, choice=TIMID, remark=None):
        """A single file if the path ends with .sh, and otherwise a folder."""
        path = self.folder / path
        file = path if path.suffix == ".sh" else path / "bot.sh"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(self.source(choice, remark or path.stem))
        if file != path:
            (path / "bot.yaml").write_text("command: sh bot.sh\n")
        return path

    def hand_in(self, *names):
        for name in names:
            self.write(f"inbox/{name}")

    def break_entry(self, path):
        (self.write(path) / "bot.sh").write_text("echo out of order >&2; exit 1\n")

    def match(self, **settings):
        return write_match(self.folder, **{**QUICK, "bots": [{"each": "inbox/*"}], **settings})

    def found(self, status=0, **settings):
        return self.do("new", self.match(**settings), status=status)

    def do(self, command, *words, status=0):
        return arbiter("league", command, self.league, *words, cwd=self.folder, status=status)

    def look(self):
        """What a look at the entries says."""
        return self.do("play", "--games", 0).stderr

    def rows(self, *flags):
        rows = standings(self.league, *flags)["standings"]
        return {f"{row['name']}@{row['version']}": row for row in rows}

    def versions(self):
        return json.loads((self.league / "league.json").read_text())["versions"]

    def active(self):
        return {bot["name"] for bot in self.versions() if bot["is_active"]}

    @contextmanager
    def playing(self, *flags):
        """`league play` in the background, with all that it says in `self.said()`."""
        command = [*ARBITER, "league", "play", str(self.league), *map(str, flags)]
        with (
            (self.folder / "log").open("w") as log,
            subprocess.Popen(command, stdout=log, stderr=log) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def games_written(self):
        """By the text of each transcript."""
        texts = (path.read_text() for path in sorted(self.league.glob("transcripts/*.txt")))
        return {text: text.count("\n# end ") for text in texts}

    def games_without(self, bot):
        return sum(games for text, games in self.games_written().items() if bot not in text)

    def has_played(self, bot):
        return any(games and bot in text for text, games in self.games_written().items())

    def said(self):
        return (self.folder / "log").read_text()

    @contextmanager
    def held_at(self, moment, *flags):
        """Plays until a bot is at `game-N` or `hello-REMARK`. It goes on when the block ends."""
        (self.gate / moment).touch()
        with self.playing(*flags) as process:
            try:
                wait_until(lambda: (self.gate / "reached").exists() or process.poll() is not None)
                assert process.poll() is None, self.said()
                yield process
            finally:
                (self.gate / moment).unlink()
            assert process.wait(180) in (0, -9), self.said()
        (self.gate / "reached").unlink()

    def kill_at(self, moment, *flags):
        with self.held_at(moment, *flags) as process:
            process.kill()
            process.wait()

    def is_killed_at_rename(self, number, command, *words):
        """Every change to a league's own files ends with a rename. They are counted from 0."""
        python = [*arbiter_after(_KILLED_AT_A_RENAME), self.league, number]
        done = subprocess.run(
            list(map(str, [*python, "league", command, self.league, *words])),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert done.returncode in (0, -9), done.stderr
        return done.returncode != 0


def labels(game):
    """The bots of an exported game, by seat, each with its version."""
    return [f"{name}@{n}" for name, n in zip(game["bots"], game["versions"], strict=True)]


def payload(text):
    """The data of one of a report's scripts."""
    return json.loads(text.partition("=")[2].strip().removesuffix(";"))
