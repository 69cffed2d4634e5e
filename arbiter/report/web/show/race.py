"""The standings, board by board. They go by the share of games won, which needs no fit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arbiter.report.web.show.boards import MOST_STEPS, Board, CloseGames, steps, win_shares
from arbiter.report.web.show.scenes import MOST_LINES, Line, Scene
from arbiter.views.standings import Standings

_LATE = 0.8


def race_scenes(
    standings: Standings, names: Sequence[str], boards: Sequence[Board], close: CloseGames
) -> Iterator[Scene]:
    # Bots that are level stay in the order of their names, which tells nothing of the result.
    bots = [row.bot for row in sorted(standings.ranked, key=lambda row: row.name.casefold())]
    note = "Share of games won"
    if len(bots) > MOST_LINES:
        note += f": the first {MOST_LINES} of {len(bots):,} bots"
    wins: defaultdict[int, float] = defaultdict(float)
    sides: Counter[int] = Counter()
    for played, games in [(0, []), *steps(boards, MOST_STEPS)]:
        for bot, share in win_shares(games):
            wins[bot] += share
            sides[bot] += 1
        rates = {bot: round(wins[bot] / sides[bot], 9) for bot in bots if sides[bot]}
        full_bar = max([min(1, 2 / standings.match.rules.sides), *rates.values()])
        places: dict[float, int] = {}
        lines = []
        for at, bot in enumerate(sorted(bots, key=lambda b: -rates.get(b, -1))[:MOST_LINES], 1):
            if (rate := rates.get(bot)) is None:
                lines.append(Line(names[bot], bar=0))
            else:
                place = places.setdefault(rate, at)
                lines.append(Line(names[bot], place, f"{rate:.1%}", round(rate / full_bar, 3)))
        yield Scene(
            "race",
            f"Board {played:,} of {len(boards):,}",
            lines,
            note=note,
            close=close.after(games),
            is_late=played > _LATE * len(boards),
        )
