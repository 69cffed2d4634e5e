"""What the name of a file says: the numbers that a course site put there, a date, a repeat."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from arbiter.entries.intake.kinds import suffix_of

_CANVAS = re.compile(r"(?!\d)([^_]*(?:_[^_\d]+)*)_(\d+)_(\d+)_(.*)", re.S)
_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission(?:_([a-z]+)_?)?(.*)", re.I | re.S)
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?:({_YEAR})([-_.])(\d\d?)\2(\d\d?)|(\d\d?)([-_.])(\d\d?)\6({_YEAR}))"
    r"(?:[-_T ](\d\d(?:[-_:.]\d\d){1,2}))?(?!\d)"
)
_REPEAT = re.compile(r"(?:-| ?\()(\d{1,3})\)?$")
_LATE = re.compile(r"(?<![^\W_])LATE(?![^\W_])")

Stamp = tuple[date, str]
"""A day, and the digits of a time."""


@dataclass(frozen=True)
class FileName:
    """The name of a file or folder that somebody handed in."""

    text: str

    @cached_property
    def without_dates(self) -> str:
        return _DATE.sub(lambda found: "@" if _readings(found) else found[0], self.text)

    @cached_property
    def canvas(self) -> re.Match[str] | None:
        """Its groups are the sender's name, the id, the upload's number, and the author's name."""
        # An author's own name for the file may hold a date, but Canvas's numbers are none.
        return _CANVAS.match(self.text) if _CANVAS.match(self.without_dates) else None

    @cached_property
    def moodle(self) -> re.Match[str] | None:
        """Its groups are the sender's name, the id, the kind of upload, and the author's name."""
        return _MOODLE.match(self.text)

    @property
    def is_typed_text(self) -> bool:
        return bool(self.moodle and (self.moodle[3] or "").lower() in ("onlinetext", "comments"))

    @property
    def is_late(self) -> bool:
        site = self.canvas
        return bool(_LATE.search(site[1] if site else self.text))

    @property
    def upload(self) -> int | None:
        """Canvas counts the uploads of the whole site."""
        return int(self.canvas[3]) if self.canvas else None

    @property
    def dates(self) -> list[Stamp]:
        """Each way to read its last date: 03-04-2027 can be in March or in April."""
        return next(filter(None, map(_readings, reversed(list(_DATE.finditer(self.text))))), [])

    @property
    def repeat(self) -> tuple[str, int]:
        """Its stem without a counter such as -2 or (2), and that counter."""
        stem = _split(self.without_dates)[0]
        found = _REPEAT.search(stem)
        return (stem[: found.start()], int(found[1])) if found else (stem, 0)

    @property
    def as_written(self) -> str:
        """Without what a course site, or a rule to begin with one's id, has added."""
        site = self.moodle or self.canvas
        own = site[4] if site else re.sub(r"^[^\W_]*\d[^\W_]*[-_ ]+(?=\w)", "", self.text)
        stem, suffix = _split(own or self.text)
        return (_REPEAT.sub("", stem) or stem) + suffix


def _split(name: str) -> tuple[str, str]:
    size = len(suffix_of(name) or "".join(re.findall(r"\.\w{1,5}$", name)))
    return name[: len(name) - size], name[len(name) - size :]


def _readings(found: re.Match[str]) -> list[Stamp]:
    one, two, year = found[5], found[7], found[8]
    days = [(found[1], found[3], found[4])] if found[1] else [(year, two, one), (year, one, two)]
    readings = []
    for day in days:
        with suppress(ValueError):
            readings.append((date(*map(int, day)), re.sub(r"\D", "", found[9] or "")))
    return readings
