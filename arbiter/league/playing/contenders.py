"""What the planning knows of each version that can be seated."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import median

from arbiter.formats.adaptive import CAUTION
from arbiter.match.model import Match
from arbiter.runs.counted import Scope
from arbiter.runs.league.placing import (
    CLOSE_ENOUGH_ELO,
    is_out_of_reach,
    is_rough,
    is_settled,
    newcomers,
)
from arbiter.runs.run import Run
from arbiter.runs.summary import Summary
from arbiter.schedule.tables import Table
from arbiter.stats.constants import PRIOR, Z_95
from arbiter.stats.doubt import doubts
from arbiter.stats.estimates import Estimate, Ratings
from arbiter.stats.fitting import fit

AIM_ELO = 47  # so that a round which is meant to place a newcomer seldom falls just short

_USUAL_GAMES = 250  # to be placed
_TELLING_GAMES = 50  # from these on, a version's own rating and interval are a guide
_LEAST_GAMES = 20
_RECENT_GAMES, _RECENT_GAMES_A_BOT, _MORE_THAN_OTHERS = 1200, 25, 300
_QUICK_SECONDS, _SLOW_GAMES = 0.02, 2


@dataclass(frozen=True, eq=False)
class Contender:
    """A version that can be seated."""

    bot: int
    games: int = 0
    """Those that count, and those that are scheduled."""
    need: float = _USUAL_GAMES
    """How many more it should get to be placed."""
    is_placed: bool = False
    rating: float = 0.0
    """A guess, only for choosing its opponents. At first it is that of the version before."""
    margin: float = Z_95 * PRIOR
    """As it should be once its scheduled games are played."""
    doubt: float = 0.0
    """How much another game would help to settle its place."""
    most_share: float = 1.0
    """Of the tables. It is lower for one that would crowd out the others."""
    shown_margin: float = 0.0
    """As `margin`, but from the zero of the standings, if that is among the contenders."""
    part_of_zero: float = 0.0
    """The weight of its rating in that zero."""
    worth: float = 1.0
    """Of one of its games, in games with fresh deals."""

    @property
    def is_anchor(self) -> bool:
        return self.part_of_zero == 1

    @property
    def wants_placing(self) -> bool:
        """One that is placed may still do so, since a rough zero widens every interval."""
        if self.games >= _TELLING_GAMES and is_out_of_reach(self.games, self.margin):
            return False
        return is_rough(self.games, margin_to_narrow(self.margin, self.shown_margin))


class Knowledge:
    """The results of a league at one moment. A version that came later has no games in them."""

    def __init__(self, ratings: Ratings, top: int | None, summary: Summary | None = None) -> None:
        self._ratings, self._top, self._summary = ratings, top, summary or Summary()

    @classmethod
    def of(cls, run: Run, top: int | None) -> "Knowledge":
        summary, match = run.summary(Scope(run.folder.disqualified())), run.match
        return cls(fit(summary.outcomes(len(match.bots), match.rules.sides)[0]), top, summary)

    def is_settled(self, bots: Sequence[int]) -> bool:
        are_known = all(bot < len(self._ratings.bots) for bot in bots)
        return are_known and is_settled(self._ratings, bots, self._top)

    def contenders(
        self,
        bots: Sequence[int],
        scheduled: Counter[int],
        earlier: dict[int, int],
        anchor: int | None = None,
    ) -> list[Contender]:
        """`earlier` has, for a bot, the last version before it that was given games."""
        known = [bot for bot in bots if bot < len(self._ratings.bots)]
        hints = sorted({b for b in earlier.values() if b < len(self._ratings.bots)} - {*known})
        both = self._ratings.of_only(known + hints)
        weights = [each.games for each in both.bots[: len(known)]] + [0] * len(hints)
        both = both.measured_from(weights)
        own, estimates = (
            both.of_only(list(range(len(known)))),
            dict(zip(known + hints, both.bots, strict=True)),
        )
        rough = {known[at] for at in newcomers(own)}
        doubt = doubts(own, self._top, CAUTION, CLOSE_ENOUGH_ELO) if known else []
        doubt_of = dict(zip(known, doubt, strict=True))
        zero = {bot for bot in known if estimates[bot].games}
        zero = zero if anchor is None else zero & {anchor}
        shown = dict(
            zip(known, own.measured_from([bot in zero for bot in known]).bots, strict=True)
        )

        def contender(bot: int) -> Contender:
            estimate, hint = estimates.get(bot), estimates.get(earlier.get(bot, -1))
            played = estimate.games if estimate else 0
            is_placed, games = bot in estimates and bot not in rough, scheduled[bot]
            guide = hint if hint and played < _TELLING_GAMES else estimate
            margin = estimate.margin if estimate and played else Contender.margin
            shrinking = sqrt(max(1, played) / max(1, played, games))
            return Contender(
                bot,
                games,
                0 if is_placed else max(0, _games_to_place(estimate) - max(0, games - played)),
                is_placed,
                round(guide.rating) if guide and guide.games else 0,
                round(shrinking * margin, 2),
                doubt_of.get(bot, 0),
                shown_margin=round(shrinking * shown[bot].margin, 2) if played else 0,
                part_of_zero=1 / len(zero) if bot in zero else 0,
                worth=round(estimate.fresh_games / played, 2) if estimate and played else 1,
            )

        return list(map(contender, bots))

    def seconds_a_game(self, match: Match, bots: Iterable[int]) -> dict[int, float]:
        """What each costs, for those that have played. A fault is taken to use its whole clock."""
        games = self._summary.sides_held()
        seconds = {bot: self._summary.tally_of(bot).micros / 1e6 for bot in bots if games[bot]}
        for group in (each for each in self._summary.faults if each.bot in seconds):
            clock = match.bots[group.bot].terms.clock
            lost = {"timeout": (clock.move or 0) + (clock.bank or 0), "start": clock.start or 0}
            seconds[group.bot] += group.total * lost.get(group.kind, 0) / 1000
        return {bot: total / games[bot] for bot, total in seconds.items()}


def margin_to_narrow(own: float, shown: float) -> float:
    """The one in the standings, unless most of it comes from their zero and not from the bot."""
    return shown if own < shown < sqrt(2) * own else own


def _games_to_place(estimate: Estimate | None) -> float:
    """Four times the games halve an interval."""
    if estimate is None or estimate.games < _TELLING_GAMES:
        return _USUAL_GAMES - (estimate.games if estimate else 0)
    more = estimate.games * ((round(estimate.margin, 2) / AIM_ELO) ** 2 - 1)
    return min(max(_LEAST_GAMES, more), _USUAL_GAMES)


def with_turns_taken(
    contenders: list[Contender], match: Match, tables: Sequence[Table]
) -> list[Contender]:
    """One whose earlier versions have just had many games gets at most twice a fair share."""
    recent, left = Counter[int](), max(_RECENT_GAMES, _RECENT_GAMES_A_BOT * len(contenders))
    for table in reversed(tables):
        recent.update(dict.fromkeys(table.lineup, table.games_due))
        if (left := left - table.games_due) <= 0:
            break
    by_name, replaced = Counter[str](), Counter[str]()
    for bot, games in recent.items():
        by_name[name := match.bots[bot].plain_name] += games
        replaced[name] += games * (not match.bots[bot].who.is_active)
    names = [match.bots[each.bot].plain_name for each in contenders]
    most = median(by_name[name] for name in names) + _MORE_THAN_OTHERS
    share = min(1.0, 2 * match.rules.sides / len(contenders))
    return [
        replace(each, most_share=share) if replaced[name] > most else each
        for each, name in zip(contenders, names, strict=True)
    ]


def with_time_shared(
    contenders: list[Contender], seconds: dict[int, float], sides: int
) -> list[Contender]:
    """A bot that alone takes longer than two usual games gets about a quarter of the time."""
    usual_game = sides * max(_QUICK_SECONDS, median(seconds.values()) if seconds else 0)
    return [
        replace(each, most_share=min(each.most_share, usual_game / (3 * seconds[each.bot])))
        if seconds.get(each.bot, 0) > _SLOW_GAMES * usual_game
        else each
        for each in contenders
    ]
