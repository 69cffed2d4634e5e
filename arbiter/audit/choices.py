"""Comparing what bots chose in the same positions. Only unusual choices are evidence."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arbiter.audit.positions import NO_ANSWER
from arbiter.audit.specimens import Specimen
from arbiter.rules.cards import RANKS

SAME = 0.95
LEAST_POSITIONS = 25

_WORTH_A_LOOK = 0.9

Answers = NDArray[np.int8]


class SharedChoices(NamedTuple):
    """How two bots compare where the field is split."""

    share: float
    positions: int
    of_field: float
    """How often the other bots made the first one's choice there."""


class ChoiceComparison:
    """Of all who answered, with the built-ins and the starters."""

    def __init__(
        self,
        answers: Mapping[Specimen, Sequence[int]],
        choices: Sequence[tuple[str, Sequence[str]]],
    ) -> None:
        self._bots = list(answers)
        self._rows = {bot: at for at, bot in enumerate(answers)}
        self._answers = np.array(list(answers.values()), np.int8).reshape(
            len(answers), len(choices)
        )
        self._agreement = agreement(self._answers, self._answers)
        self._is_starter = np.array([bot.role == "starter" for bot in answers], bool)
        by_chance = [own for bot, own in answers.items() if bot.bot.files.builtin == "random"]
        simple = np.array([*_simplest(choices), *by_chance], np.int8)
        self._is_simple = np.asarray((agreement(self._answers, simple) >= SAME).any(axis=1))
        # A way of playing has one vote, however many bots have it.
        self._votes = 1 / np.maximum(1, (self._agreement >= SAME).sum(axis=1))

    def plays_as_starter(self, bot: Specimen) -> bool:
        at = self._rows.get(bot)
        return at is not None and bool((self._agreement[at, self._is_starter] == 1).any())

    def plays_simply(self, bot: Specimen) -> bool:
        return bot in self._rows and bool(self._is_simple[self._rows[bot]])

    def between(self, one: Specimen, other: Specimen) -> float | None:
        """The share of all positions in which they agree."""
        if one not in self._rows or other not in self._rows:
            return None
        return float(self._agreement[self._rows[one], self._rows[other]]) or None

    def alike(self) -> Iterator[tuple[Specimen, Specimen, SharedChoices]]:
        may_count = ~(self._is_starter | self._is_simple)
        are_close = np.triu(self._agreement >= _WORTH_A_LOOK, 1) & np.outer(may_count, may_count)
        for one, other in np.argwhere(are_close).tolist():
            if self._bots[one].may_have_copied(self._bots[other]):
                shared = self._where_split(one, other)
                if shared and shared.share >= SAME:
                    yield self._bots[one], self._bots[other], shared

    def _where_split(self, one: int, other: int) -> SharedChoices | None:
        """There, one of them makes a choice that no starter makes, and at most half of the rest."""
        pair, starters = self._answers[[one, other]], self._answers[self._is_starter]
        is_usual = (pair[:, None] == starters).any(axis=1)
        if (~is_usual).any(axis=0).sum() < LEAST_POSITIONS:
            return None
        is_rest = (self._agreement[[one, other]] < SAME).all(axis=0)
        rest, votes = self._answers[is_rest], self._votes[is_rest]
        backing = (votes @ (pair[:, None] == rest)) / np.maximum(1e-9, votes @ (rest != NO_ANSWER))
        is_split = (~is_usual & (backing <= 0.5)).any(axis=0) & (pair != NO_ANSWER).all(axis=0)
        if is_split.sum() < LEAST_POSITIONS:
            return None
        share = float((pair[0] == pair[1])[is_split].mean())
        return SharedChoices(share, int(is_split.sum()), float(backing[0, is_split].mean()))


def agreement(some: Answers, others: Answers) -> NDArray[np.float32]:
    """For each two, the share of their common positions with one answer; 0 if those are too few."""

    def both(mine: NDArray[np.bool_], theirs: NDArray[np.bool_]) -> NDArray[np.float32]:
        return mine.astype(np.float32) @ theirs.astype(np.float32).T

    common = both(some != NO_ANSWER, others != NO_ANSWER)
    options = range(int(some.max(initial=0)) + 1)
    same = sum((both(some == each, others == each) for each in options), np.zeros_like(common))
    return np.where(common >= LEAST_POSITIONS, same / np.maximum(1, common), 0).astype(np.float32)


def _simplest(choices: Sequence[tuple[str, Sequence[str]]]) -> Iterator[list[int]]:
    """Anybody may think of always taking the first, the last, the lowest or the highest."""

    def picks(kind: str, options: Sequence[str]) -> list[int]:
        if kind == "bid":
            return [0, len(options) - 1]
        ranks = [RANKS.index(card[0]) for card in options]
        return [0, len(options) - 1, ranks.index(min(ranks)), ranks.index(max(ranks))]

    every = [(kind, picks(kind, options)) for kind, options in choices]
    for bid, card in product(range(2), range(4)):
        yield [own[bid if kind == "bid" else card] for kind, own in every]
