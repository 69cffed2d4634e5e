"""docs/match-files.md against the product."""

import re

from arbiter.config.schema import BOT, match_section
from tests.support import ROOT

MATCH = match_section()
PAGE = (ROOT / "docs/match-files.md").read_text(encoding="utf-8")
MATCH_FILE, ERROR, BOT_FILE, EACH, DEALS = re.findall(r"```\w*\n(.*?)```", PAGE, re.S)


def keys_under(heading):
    rows = PAGE.split(f"## {heading}\n")[1].split("\n#")[0]
    return {key for cell in re.findall(r"^\| (`.*?) \|", rows, re.M) for key in cell.split(", ")}


def test_every_key_is_listed():
    sections = {name: MATCH.keys[name][0].keys for name in ("clock", "limits", "sprt", "uploads")}
    inner = {f"{name}.{key}" for name, keys in sections.items() for key in keys}
    assert keys_under("Keys") == {f"`{key}`" for key in MATCH.keys.keys() - sections | inner}
    assert keys_under("Bots") == {f"`{key}`" for key in BOT.keys}


def test_the_examples(load, refusal):
    match = load(MATCH_FILE + "deals: d", {"d": DEALS})
    assert (len(match.bots), list(map(len, match.deals))) == (3, [1, 2])
    assert f"error: {refusal(MATCH_FILE.replace('games', 'gmaes'))}\n" == ERROR
    (bot,) = load(EACH, {"submissions/a/bot.yaml": BOT_FILE}).bots
    assert (bot.files.command, bot.terms.clock.move, bot.terms.sandbox) == (("./bot",), 200, True)
