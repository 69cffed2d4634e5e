"""Moments in time, as people type them. Each must say its time zone."""

import re
from dataclasses import dataclass
from datetime import datetime, timezone
from zoneinfo import ZoneInfo, available_timezones

from arbiter.errors import nearest_word
from arbiter.inputs.document import Node
from arbiter.inputs.kinds import Schema, Text

_EXAMPLE = "2027-02-05T23:59+01:00, or 2027-02-05 23:59 Europe/Berlin"
_MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)(?:[Tt]| +)(?P<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?) *"
    r"(?P<offset>[Zz]\b|[+-]\d\d(?::?\d\d)?)? *[\[(]?(?P<zone>[A-Za-z][\w/+-]*)?[\])]?",
    re.ASCII,
)


@dataclass(frozen=True)
class Moment:
    """A date and a time, with an offset or the name of a zone."""

    def read(self, node: Node, key: str) -> datetime:
        text = Text(100).read(node, key).strip().replace("\u2212", "-")
        try:
            return _moment_in(text)
        except (ValueError, OverflowError) as error:
            raise node.error(key, f"`{text}` is no clear time: {error}") from None

    def schema(self) -> Schema:
        return {"type": "string"}


def moment_in(text: str, flag: str) -> datetime:
    """A time on the command line."""
    return Moment().read(Node(text, flag), flag)


def now() -> datetime:
    return datetime.now().astimezone()


def spoken(moment: datetime) -> str:
    """For a sentence. It can be typed in again."""
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def _moment_in(text: str) -> datetime:
    if not (found := _MOMENT.fullmatch(text)):
        raise ValueError(f"give a date, a time and a zone, as in {_EXAMPLE}")
    moment = datetime.fromisoformat(
        f"{found['day']}T{found['time']}{(found['offset'] or '').upper()}"
    )
    if found["zone"]:
        return _in_zone(moment, _zone_named(found["zone"]))
    if moment.tzinfo is None:
        raise ValueError(f"it has no time zone; add one, as in {_EXAMPLE}")
    return moment


def _zone_named(name: str) -> ZoneInfo:
    # An abbreviation such as EST can mean several zones, or ignore summer time.
    zones = {each.lower(): each for each in available_timezones() if "/" in each or each == "UTC"}
    if name.lower() not in zones:
        nearest = zones.get(nearest_word(name.lower(), zones) or "", "Europe/Berlin")
        raise ValueError(f"`{name}` is not the full name of a zone, such as {nearest}")
    return ZoneInfo(zones[name.lower()])


def _in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    offsets = {moment.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1)}
    if moment.tzinfo:
        if moment.utcoffset() not in offsets:
            raise ValueError(f"{zone} has another offset at that time; give only one of the two")
        return moment
    offset = offsets.pop()
    if offsets or offset is None:
        raise ValueError(f"the clocks in {zone} change at that time; give an offset instead")
    return moment.replace(tzinfo=timezone(offset))
