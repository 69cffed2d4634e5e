"""Looking for collusion: a screen of the run's own games, and then fresh ones for the suspects.

The suspects play in rounds. The likeliest go first, each round doubles their games, and most are
cleared after a few boards.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np

from arbiter.audit.gifts import LEAST_GIFT, MOST_KEPT, Gift, Ledger, Pair
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Meeting
from arbiter.stats.constants import ELO_PER_STRENGTH
from arbiter.stats.fitting import fit
from arbiter.stats.outcomes import Outcomes

TOP = 10
MOST_GAMES, GAMES_FOR_A_STRONG_CASE = 20_000, 1200

_CLEARED, _STRONG = 1.5, 3.0  # suspicions
_BONUSES = (3.0, 2.0, 0.7)  # for a friend in the first ten, in the second, and so on
_FRESH_SIGMAS, _SCREENED_SIGMAS = 3.0, 4.5  # a pair that was picked from thousands needs more
_FIRST_GAMES, _MOST_OF_A_PAIR, _ENOUGH_APART = 16, 800, 40
_BOARDS_A_TABLE = 4

PlayFresh = Callable[[Sequence[Meeting]], Outcomes]
"""Plays each meeting's boards in every rotation."""


class Collusion(NamedTuple):
    """A pair that is reported."""

    pair: Pair
    gift: Gift
    """From all games."""
    fresh: Gift | None
    """From the fresh games together alone, if those confirm it."""


@dataclass
class Inquiry:
    """What was found, and what could have been missed."""

    found: list[Collusion] = field(default_factory=list)
    pairs: int = 0
    games: int = 0
    """The fresh ones."""
    in_doubt: list[Pair] = field(default_factory=list)
    """Those that were neither cleared nor reported, the most suspect first."""
    could_miss: tuple[float, float] | None = None
    """The typical and the largest gift to a bot near the top that the games leave room for."""


class Cast(NamedTuple):
    """Who is who, by index."""

    owners: dict[int, str]
    """Of those who may be accused."""
    active: Collection[int]
    able: Collection[int]
    """Those that can still play."""


def look_for_collusion(
    outcomes: Outcomes, cast: Cast, play: PlayFresh, most_games: int | None, dice: Dice
) -> Inquiry:
    """By default it plays at most as many games as there are, or a few more for a strong case."""
    if not len(outcomes.boards):
        return Inquiry()
    usual = min(MOST_GAMES, len(outcomes.boards)) if most_games is None else most_games
    utmost = max(usual, GAMES_FOR_A_STRONG_CASE) if most_games is None else most_games
    hearing = _Hearing(outcomes, cast, dice)
    while meetings := hearing.next_round(usual, utmost):
        hearing.take(play(meetings))
    return hearing.result()


class _Hearing:
    def __init__(self, outcomes: Outcomes, cast: Cast, dice: Dice) -> None:
        self._cast, self._dice, self._sides = cast, dice, outcomes.lineups.shape[1]
        strengths = np.array([bot.rating for bot in fit(outcomes).bots]) / ELO_PER_STRENGTH
        self._run, self._all, self._fresh = (Ledger(strengths) for _ in range(3))
        self._run.add(outcomes)
        self._all.add(outcomes)
        have_played = set(np.unique(outcomes.lineups).tolist())
        ranked = sorted(
            have_played & cast.owners.keys() & {*cast.active}, key=lambda b: -strengths[b]
        )
        self._top = set(ranked[:TOP])
        self._bonus = {
            bot: _BONUSES[at // TOP] for at, bot in enumerate(ranked[: TOP * len(_BONUSES)])
        }
        able = sorted(have_played.intersection(cast.able))
        self._fillers = [bot for bot in able if bot in cast.active]
        owner = cast.owners.get
        self._pairs = dict.fromkeys(
            (a, b) for a, b in self._run.pairs() if owner(a) and owner(b) not in (None, owner(a))
        )
        self._open = [pair for pair in self._pairs if self._is_suspect(pair)]
        self._suspects, self._games = dict.fromkeys(self._open), 0
        self._confirmed: set[Pair] = set()

    def _suspicion(self, pair: Pair) -> float:
        gift = self._all.gift(pair)
        if gift.helper.apart.games < _ENOUGH_APART:  # then a helper only looks weak
            together, par = gift.helper.together, 1 / self._sides
            lack = (MOST_KEPT * par * together.games - together.wins) / 2
            gains = gift.friend.together.rate > par
            return max(gift.suspicion, min(_STRONG, lack)) if gains else gift.suspicion
        has_enough_to_give = gift.helper.expected + gift.helper.doubt >= LEAST_GIFT / self._sides
        return gift.suspicion if has_enough_to_give else -np.inf

    def _priority(self, pair: Pair) -> float:
        return self._suspicion(pair) + self._bonus.get(pair[0], 0)

    def _is_suspect(self, pair: Pair) -> bool:
        if not self._priority(pair) > _CLEARED:
            return False
        fresh = self._all.gift(pair, self._fresh)
        is_refuted = fresh.helper.apart.games >= _ENOUGH_APART and fresh.suspicion < -2 * _STRONG
        return not is_refuted

    def next_round(self, usual: int, utmost: int) -> list[Meeting]:
        """It spends at most a third of what is left, unless one pair needs more."""
        meetings: list[Meeting] = []
        planned = 0
        for pair in sorted(self._open, key=self._priority, reverse=True):
            left = (utmost if self._suspicion(pair) >= _STRONG else usual) - self._games
            room = (left if not planned else left // 3 - planned) // self._sides
            if room > 0 and (own := self._meetings_of(pair, room)):
                meetings += own
                planned += sum(each.boards for each in own) * self._sides
        return meetings

    def _meetings_of(self, pair: Pair, most_boards: int) -> list[Meeting]:
        """The two together, and each without the other if too few games show that."""
        owners, done = self._cast.owners, int(self._fresh.together(*pair).games)
        others = [bot for bot in self._fillers if owners.get(bot) not in map(owners.get, pair)]
        if not (others and all(bot in self._cast.able for bot in pair)) or done >= _MOST_OF_A_PAIR:
            return []
        first = _FIRST_GAMES * (4 if self._suspicion(pair) >= 2 * _STRONG else 1)
        together = min(max(first, done), _MOST_OF_A_PAIR - done)
        wanted: dict[tuple[int, ...], float] = {pair: together}
        for own, other in (pair, pair[::-1]):
            wanted[own,] = max(
                0, max(_ENOUGH_APART, done + together) - self._all.apart(own, other).games
            )
        scale = min(1, most_boards * self._sides / sum(wanted.values()))
        meetings: list[Meeting] = []
        for seated, games in wanted.items():
            boards = (
                int(games * scale // self._sides) if scale < 1 else int(-(-games // self._sides))
            )
            boards = min(boards, most_boards - sum(each.boards for each in meetings))
            while boards > 0:
                fill = (self._dice.shuffled(others) * self._sides)[: self._sides - len(seated)]
                lineup = tuple(self._dice.shuffled([*seated, *fill]))
                meetings.append(Meeting(lineup, min(boards, _BOARDS_A_TABLE)))
                boards -= _BOARDS_A_TABLE
        return meetings

    def take(self, outcomes: Outcomes) -> None:
        self._games += len(outcomes.boards)
        self._all.add(outcomes)
        self._fresh.add(outcomes)
        self._confirmed |= {
            pair
            for pair in self._open
            if self._all.gift(pair, self._fresh).is_clear(self._sides, _FRESH_SIGMAS)
        }
        # Those who only filled the seats have new results too.
        changed = dict.fromkeys(
            [*self._open, *filter(self._pairs.__contains__, self._fresh.pairs())]
        )
        self._open = [p for p in changed if p not in self._confirmed and self._is_suspect(p)]
        self._suspects |= dict.fromkeys(self._open)

    def result(self) -> Inquiry:
        found = []
        for pair in self._suspects:
            gifts = [self._all.gift(pair), self._run.gift(pair)]
            if pair in self._confirmed:
                found.append(Collusion(pair, gifts[0], self._all.gift(pair, self._fresh)))
            elif clear := [each for each in gifts if each.is_clear(self._sides, _SCREENED_SIGMAS)]:
                found.append(Collusion(pair, clear[0], None))
        reported = {each.pair for each in found}
        near_top = (
            self._all.gift(p) for p in self._pairs if p[0] in self._top and p not in reported
        )
        room = [max(g.largest_size, (1 - MOST_KEPT) * g.helper.expected) for g in near_top]
        return Inquiry(
            sorted(found, key=lambda each: -each.gift.size),
            len(self._pairs),
            self._games,
            sorted((p for p in self._open if p not in reported), key=self._suspicion, reverse=True),
            (median(room), max(room)) if room else None,
        )
