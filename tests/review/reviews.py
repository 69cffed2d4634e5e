"""Short runs to review, and the review as JSON."""

import json
import sys

from tests.support import ROOT, arbiter, run_match


def flawed(kind):
    """It plays as `master` does, except in one kind of decision."""
    return {"name": kind, "command": [sys.executable, str(ROOT / "benchmarks/flawed_bot.py"), kind]}


def short_run(folder, bots, games, deal=None, **settings):
    """Games of one hand, which are the same on any machine. Every board may have the same deal."""
    if deal:
        (folder / "deals.txt").write_text(f"{deal}\n" * games)
        settings["deals"] = "deals.txt"
    settings = {"players": 2, "rules": {"max_hands": 1}, "clock": {"move": "none"}, **settings}
    return run_match(folder, "--jobs", 1, bots=bots, games=games, **settings)[0]


def review(run, bot, *flags, jobs=1):
    done = arbiter("review", run, "--bot", bot, "--format", "json", "--jobs", jobs, *flags)
    return json.loads(done.stdout)


def review_with(setting, run, bot, *flags):
    """The same, with one name in `arbiter.review.reviewing` set to something else."""
    change = f"import arbiter.review.reviewing as reviewing; reviewing.{setting}"
    words = ["review", run, "--bot", bot, "--format", "json", *flags]
    return json.loads(arbiter(*words, after=change).stdout)


def quick_review(run, bot, *flags):
    """Only one position is judged again and listed. The losses are the same."""
    return review_with("_JUDGED_AGAIN = 1", run, bot, "--jobs", 1, *flags)
