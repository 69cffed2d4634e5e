"""Comparing the source of bots. Only a bot's own code counts: what is not ours, and not common."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from arbiter.audit.specimens import Specimen
from arbiter.audit.tokens import BotSource, Code

LEAST_SHARE, LEAST_TOKENS = 0.6, 50
MANY_TOKENS = 1000
"""So much shared code is reported, however much else the two have."""

_LEAST_CROWD = 4  # fewer who share some code are a ring, and not "most of the field"

Phrases = NDArray[np.uint64]


class SharedCode(NamedTuple):
    """What two bots have in common."""

    share: float
    """Of the own code of the one that has less."""
    tokens: int
    lines: tuple[dict[str, set[int]], dict[str, set[int]]]
    """For each of the two, by file."""


@dataclass
class _OwnCode:
    files: list[Code]
    is_own: list[NDArray[np.bool_]]
    """By file, and then by token."""
    phrases: Phrases

    @property
    def size(self) -> int:
        return sum(int(each.sum()) for each in self.is_own)

    def also_in(self, other: "_OwnCode") -> tuple[int, dict[str, set[int]]]:
        tokens, lines = 0, {}
        for code, is_own in zip(self.files, self.is_own, strict=True):
            shared = is_own & code.covered_by(_are_among(code.phrases, other.phrases))
            if shared.any():
                tokens, lines[code.path] = (
                    tokens + int(shared.sum()),
                    set(code.lines[shared].tolist()),
                )
        return tokens, lines


class SourceComparison:
    """`sources` has the starters too. `ours` is more code that anybody may use."""

    def __init__(self, sources: Mapping[Specimen, BotSource], ours: BotSource) -> None:
        self._sources = sources
        self._starters = [each for each in sources if each.role == "starter"]
        self._bots = [each for each in sources if each.role != "starter"]
        self._given = _phrases_of([*ours.files, *self._files_of(self._starters)])
        base = np.union1d(self._given, self._common())
        self._own = {each: _own_code(sources[each].files, base) for each in self._bots}

    def _files_of(self, bots: Iterable[Specimen]) -> list[Code]:
        return [code for each in bots for code in self._sources[each].files]

    def _common(self) -> Phrases:
        versions = defaultdict(list)
        for each in (bot for bot in self._bots if bot.role == "entrant"):
            versions[each.owner].append(each)
        each_once = [_phrases_of(self._files_of(own)) for own in versions.values()]
        phrases, owners = np.unique(_joined(each_once), return_counts=True)
        common: Phrases = phrases[(owners >= _LEAST_CROWD) & (2 * owners > len(versions))]
        return common

    def own_tokens(self, bot: Specimen) -> int:
        return self._own[bot].size

    def language(self, bot: Specimen) -> str | None:
        """That of most of its code. None if it has no source."""
        sizes = Counter[str]()
        for code in self._sources.get(bot, BotSource([])).files:
            sizes[code.language] += len(code.lines)
        return max(sizes, key=sizes.__getitem__, default=None)

    def is_mostly_given(self, bot: Specimen) -> bool:
        """Whether it is built on a starter, or on code that most of the field has."""
        return 2 * self.own_tokens(bot) < sum(len(code.lines) for code in self._own[bot].files)

    def unchanged_starter(self, bot: Specimen) -> Specimen | None:
        """The one that it still is and is started as, apart from comments, layout and strings."""
        own = {code.spelling for code in self._sources[bot].files}
        files = bot.bot.files
        alike = (
            each
            for each in self._starters
            if own == {code.spelling for code in self._sources[each].files}
            and (files.command, files.build) == (each.bot.files.command, each.bot.files.build)
        )
        return next(alike, None)

    def starters_in_use(self) -> list[Specimen]:
        """Those that some bot still has most of."""
        used = _phrases_of(self._files_of(self._bots))
        return [
            s
            for s in self._starters
            if _are_among(_phrases_of(self._files_of([s])), used).mean() > 0.7
        ]

    def alike(self) -> Iterator[tuple[Specimen, Specimen, SharedCode]]:
        for one, other in self._candidates():
            pair = self._own[one], self._own[other]
            (mine, my_lines), (theirs, their_lines) = (
                pair[0].also_in(pair[1]),
                pair[1].also_in(pair[0]),
            )
            share, tokens = max(mine / pair[0].size, theirs / pair[1].size), min(mine, theirs)
            if tokens >= MANY_TOKENS or (tokens >= LEAST_TOKENS and share >= LEAST_SHARE):
                yield one, other, SharedCode(share, tokens, (my_lines, their_lines))

    def _candidates(self) -> Iterator[tuple[Specimen, Specimen]]:
        """The pairs that share enough phrases to be worth a closer look."""
        bots = [each for each in self._bots if self._own[each].size >= LEAST_TOKENS]
        sizes = np.array([len(self._own[each].phrases) for each in bots], int)
        _, columns = np.unique(_joined([self._own[b].phrases for b in bots]), return_inverse=True)
        if not len(columns):
            return
        rows = np.repeat(np.arange(len(bots)), sizes)
        has = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)))
        shared = sparse.triu(has @ has.T, 1).tocoo()
        least = np.minimum(np.minimum(sizes[shared.row], sizes[shared.col]) / 4, MANY_TOKENS / 4)
        for one, other in zip(
            shared.row[shared.data >= least], shared.col[shared.data >= least], strict=True
        ):
            if bots[one].may_have_copied(bots[other]):
                yield bots[one], bots[other]


def _own_code(files: list[Code], base: Phrases) -> _OwnCode:
    is_base = [_are_among(code.phrases, base) for code in files]
    is_own = [~code.covered_by(given) for code, given in zip(files, is_base, strict=True)]
    phrases = [code.phrases[~given] for code, given in zip(files, is_base, strict=True)]
    return _OwnCode(files, is_own, np.unique(_joined(phrases)))


def _phrases_of(files: Sequence[Code]) -> Phrases:
    return np.unique(_joined([code.phrases for code in files]))


def _joined(parts: Sequence[Phrases]) -> Phrases:
    return np.concatenate([np.zeros(0, np.uint64), *parts])


def _are_among(phrases: Phrases, in_order: Phrases) -> NDArray[np.bool_]:
    """Quicker than `isin`, which would sort them again."""
    return np.searchsorted(in_order, phrases, "left") < np.searchsorted(in_order, phrases, "right")
