"""What a bot says to the arbiter. Any line at all parses, and is read leniently."""

from typing import Literal, NamedTuple

_BYTE_ORDER_MARK = "\ufeff"


class Reply(NamedTuple):
    keyword: Literal["ready", "move", "info", "unknown"]
    ask_id: str = ""
    text: str = ""
    """For `move`, the option in its standard spelling, empty if missing. For `info`, the remark."""


def parse_reply(line: str) -> Reply:
    keyword, *rest = line.lstrip(_BYTE_ORDER_MARK).split(None, 1) or [""]
    text = rest[0].strip() if rest else ""
    match keyword.lower():
        case "ready":
            return Reply("ready")
        case "info":
            return Reply("info", text=text)
        case "move":
            ask_id, option, *_ = [*text.split(None, 2), "", ""]
            return Reply("move", ask_id, standard_option(option))
    return Reply("unknown")


def standard_option(word: str) -> str:
    """A bid or card as the arbiter spells it: `PASS` is `pass`, and `10s` is `TS`."""
    if not word.isascii():
        return word
    if word.lower() == "pass":
        return "pass"
    return "T" + word[2].upper() if len(word) == 3 and word.startswith("10") else word.upper()
