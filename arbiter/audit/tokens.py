"""A bot's source as tokens, with nothing left of its comments, layout, strings and names."""

import re
import signal
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Operator, String

from arbiter.entries.building.outputs import is_in_tools_folder
from arbiter.entries.intake.kinds import LANGUAGES
from arbiter.files import start_of

PHRASE = 14
"""So many tokens in a row are compared. Shorter ones are often alike by chance."""

_LANGUAGES = LANGUAGES | {".h": "c", ".hpp": "cpp", ".hh": "cpp"}
_NOT_ITS_OWN = {"node_modules", "site-packages"}
_LARGEST_FILE, _MOST_BYTES, _MOST_SECONDS = 2**18, 2**21, 60
_WORD = re.compile(r"\w+|[^\s;\\]")  # a semicolon or a backslash is only layout
_NAME = 0


@dataclass(frozen=True)
class Code:
    """The tokens of one file."""

    path: str
    language: str
    lines: NDArray[np.int32]
    """Of each token, from 0."""
    phrases: NDArray[np.uint64]
    """A hash for each token that has enough after it."""
    spelling: int
    """A hash of all the tokens, with their names."""

    def covered_by(self, is_chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The tokens that are in a chosen phrase."""
        if not len(is_chosen):
            return np.zeros(len(self.lines), bool)
        return np.convolve(is_chosen, np.ones(PHRASE, int)) > 0


class BotSource(NamedTuple):
    """The code of one bot."""

    files: list[Code]
    is_whole: bool = True
    """False if it was too large, or too slow to read."""


def text_of(file: Path) -> str:
    text = (start_of(file, _LARGEST_FILE) or b"").decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_source(folder: Path, paths: Sequence[str]) -> BotSource:
    """In a worker process, since a lexer can take for ever on a strange file."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    own = source_paths(folder, paths)
    sizes = {path: (folder / path).stat().st_size for path in own}
    files, room = list[Code](), _MOST_BYTES
    usual = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS, 1)  # a finalizer may drop the error
    with suppress(TimeoutError):
        for path in sorted(own, key=sizes.__getitem__):
            if (room := room - min(sizes[path], _LARGEST_FILE)) >= 0:
                language = _LANGUAGES[Path(path).suffix.lower()]
                files.append(Code(path, language, *_tokens(text_of(folder / path), language)))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, usual)
    is_whole = len(files) == len(own) and max(sizes.values(), default=0) <= _LARGEST_FILE
    return BotSource(sorted(files, key=lambda each: each.path), is_whole)


def source_paths(folder: Path, paths: Sequence[str]) -> list[str]:
    return [path for path in paths if _is_source(folder, path)]


def _is_source(folder: Path, path: str) -> bool:
    file = folder / path
    if file.suffix.lower() not in _LANGUAGES or _NOT_ITS_OWN.intersection(Path(path).parts):
        return False
    # A link, in an entry, could show one of the host's files.
    return file.is_file() and not file.is_symlink() and not is_in_tools_folder(folder, path)


@lru_cache(maxsize=256)  # most files of most bots are a starter's
def _tokens(text: str, language: str) -> tuple[NDArray[np.int32], NDArray[np.uint64], int]:
    lines, codes, gaps, last_seen, spelling = [], [], [], dict[str, int](), 0
    for at, (line, word, is_name) in enumerate(_words(text, language)):
        spelling = zlib.crc32(word.encode(), spelling)
        lines.append(line)
        codes.append(_NAME if is_name else zlib.crc32(word.encode()) + PHRASE)
        gaps.append(at - last_seen.get(word, at) if is_name else 0)
        last_seen[word] = at
    # A name counts only by how far back it last stood in the phrase, which no renaming changes.
    count = max(0, len(codes) - PHRASE + 1)
    code, gap, phrases = (
        np.array(codes, np.uint64),
        np.array(gaps, np.uint64),
        np.zeros(count, np.uint64),
    )
    for at in range(PHRASE):
        own = gap[at : at + count]
        phrases = (
            phrases * np.uint64(0x9E3779B97F4A7C15) + code[at : at + count] + own * (own <= at)
        )
    return np.array(lines, np.int32), phrases, spelling


def _words(text: str, language: str) -> Iterator[tuple[int, str, bool]]:
    """Each with its line, and whether it is a name. A string is one word, whatever it holds."""
    lexer = get_lexer_by_name({"shell": "bash", "c": "cpp"}.get(language, language), stripnl=False)
    line, was_string = 0, False
    for kind, value in lexer.get_tokens(text):
        kinds = set(kind.split())
        is_string = String in kinds and kinds.isdisjoint((String.Doc, String.Char))
        if is_string and not was_string:
            yield line, '"', False
        elif not is_string and kinds.isdisjoint((Comment, String.Doc)):
            is_fixed = not kinds.isdisjoint((Keyword, Operator, String))
            for word in _WORD.findall(value):
                yield line, word, word.isidentifier() and not is_fixed
        line, was_string = line + value.count("\n"), is_string
