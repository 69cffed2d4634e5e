"""What the workshop's tests share."""

import json
import shlex
import sys
from pathlib import Path

import psutil

from tests.support import arbiter

QUIRKY_BOT = Path(__file__).with_name("quirky_bot.py")


def quirky(*quirks):
    return shlex.join([sys.executable, "-S", str(QUIRKY_BOT), *map(str, quirks)])


def checked(bot, *flags, status=0, **options):
    """The JSON of `check`, with its checks by name."""
    found = json.loads(
        arbiter("check", bot, "--format", "json", *flags, status=status, **options).stdout
    )
    assert found["passed"] == (status == 0)
    return found | {"checks": {check["name"]: check for check in found["checks"]}}


def with_status(found, status):
    return [name for name, check in found["checks"].items() if check["status"] == status]


def processes_marked(mark):
    every = psutil.process_iter(["cmdline"])
    return [each for each in every if str(mark) in (each.info["cmdline"] or ())]
