"""Knockout: the better half of each table goes on, until one bot is left.

Here a bot's seed means its place in the list of bots, and 0 is the strongest. Before each round,
the bots that are left are spread over the tables by seed. The bracket is never stored: it is
computed from the tables and their wins.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from arbiter.formats.base import Format, Judgement, Panel, Results, Situation
from arbiter.schedule.batch import batch_dice, drawn_batch
from arbiter.schedule.rings import one_table, period
from arbiter.schedule.tables import Field, Meeting, Table
from arbiter.text import listed


@dataclass(frozen=True)
class BracketContest:
    """One table of the bracket, or one bot's bye."""

    round: int
    bots: tuple[int, ...]  # in seed order
    wins: tuple[float, ...]  # of each, not counting a tiebreak
    advancing: tuple[int, ...]  # in seed order; () until settled
    bye: bool
    tiebreak: dict[int, float]  # the wins in it, of those tied for the last place that goes on
    is_by_seed: bool = False  # whether the tiebreak was level too

    def tiebreak_story(self, names: Sequence[str]) -> str:
        if not self.advancing:
            level = listed([names[bot] for bot in self.tiebreak], 7)
            return f"{level} are level, so a tiebreak decides."
        scores = ", ".join(f"{names[bot]} {_wins_text(won)}" for bot, won in self.tiebreak.items())
        by_seed = " That was level too, so the higher seed goes on."
        return f"Tiebreak: {scores}.{by_seed * self.is_by_seed}"


@dataclass(frozen=True)
class Knockout(Format):
    """Rounds in which the better half goes on. Bots are ranked by how far they came."""

    name = "knockout"
    has_rounds = True

    def planned_rounds(self, field: Field) -> int:
        return len(_sizes(field))

    def planned_boards(self, field: Field) -> int:
        return sum(_boards(field, size) for sizes in _sizes(field) for size in sizes)

    def next_tables(self, field: Field, played: Sequence[Table], results: Results) -> list[Table]:
        done = played[-1].round if played else 0
        latest = [contest for contest in bracket(field, played, results) if contest.round == done]
        dice = batch_dice(field, played, "knockout")
        meetings: list[Meeting] = []
        for group, contest in enumerate(c for c in latest if not c.bye):
            if not contest.advancing:
                tables = [table for table in played if (table.round, table.group) == (done, group)]
                tied = _tied(_wins(contest.bots, tables, results))
                boards = range(_tiebreak_boards(field, len(tied)))
                meetings += one_table(dice.shuffled(tied), field.sides, boards, group)
        # Only its own games decide a contest, so its seats are balanced without earlier rounds.
        if meetings:
            return drawn_batch(
                field, played, meetings, round=done, tiebreak=True, stands_alone=True
            )
        left = [bot for c in latest for bot in c.advancing] if played else range(field.bots)
        for group, bots in enumerate(_draw(sorted(left), field.sides)[1]):
            boards = range(_boards(field, len(bots)))
            meetings += one_table(dice.shuffled(bots), field.sides, boards, group)
        return drawn_batch(field, played, meetings, round=done + 1, stands_alone=True)

    def judge(self, situation: Situation) -> Judgement:
        contests = bracket(situation.field, situation.tables, situation.results)
        by_bot = {bot: rank for rank, bot in ranks(situation.field, contests)}
        verdict = "The knockout is not finished."
        if situation.is_complete:
            verdict = f"{_outcome(by_bot, situation)} Ranks go by the round reached, not by rating."
        names = [
            n + " (left out)" * (b in situation.excluded) for b, n in enumerate(situation.names)
        ]
        title, lines = "Bracket: wins at each table; * goes on", _lines(contests, names)
        placed = frozenset(bot for c in contests if any(c.wins) for bot in c.bots)
        panel = Panel(title, lines, "bracket.html", contests, True)
        return Judgement(by_bot, verdict, panel, placed=placed, is_settled=situation.is_complete)


def _outcome(ranks: dict[int, int], situation: Situation) -> str:
    champion = min(ranks, key=ranks.__getitem__)
    name = situation.names[champion]
    if champion not in situation.excluded:
        return f"{name} won the knockout."
    outcome = f"The knockout has no champion: {name} took the final, but is left out."
    rest = {bot: rank for bot, rank in ranks.items() if bot not in situation.excluded}
    best = min(rest.values(), default=None)
    furthest = [situation.names[bot] for bot in rest if rest[bot] == best]
    return f"{outcome} {listed(furthest)} went furthest of the rest." if rest else outcome


def _wins_text(wins: float) -> str:
    return f"{round(wins, 1):g}"


def _lines(contests: Sequence[BracketContest], names: Sequence[str]) -> list[str]:
    lines = []
    for number in sorted({contest.round for contest in contests}):
        in_round = [contest for contest in contests if contest.round == number]
        if byes := [names[contest.bots[0]] for contest in in_round if contest.bye]:
            lines.append(f"round {number}: a bye for {listed(byes)}")
        for contest in (contest for contest in in_round if not contest.bye):
            scores = (
                f"{names[bot]} {_wins_text(wins)}{'*' * (bot in contest.advancing)}"
                for bot, wins in zip(contest.bots, contest.wins, strict=True)
            )
            tiebreak = f". {contest.tiebreak_story(names)}" if contest.tiebreak else ""
            lines.append(f"round {number}: {', '.join(scores)}{tiebreak}")
    return lines


def bracket(field: Field, played: Sequence[Table], results: Results) -> list[BracketContest]:
    """The rounds scheduled so far: in each the byes, then the contests in the order of `group`."""
    tables: defaultdict[tuple[int, int], list[Table]] = defaultdict(list)
    for table in played:
        tables[table.round, table.group].append(table)
    contests: list[BracketContest] = []
    left = list(range(field.bots))
    for number in range(1, 1 + max((table.round for table in played), default=0)):
        byes, groups = _draw(left, field.sides)
        latest = [BracketContest(number, (bot,), (0.0,), (bot,), True, {}) for bot in byes] + [
            _contest(number, bots, tables[number, group], results)
            for group, bots in enumerate(groups)
        ]
        contests += latest
        if not all(contest.advancing for contest in latest):
            break
        left = sorted(bot for contest in latest for bot in contest.advancing)
    return contests


def ranks(field: Field, contests: Sequence[BracketContest]) -> list[tuple[int, int]]:
    """(rank, bot), best first: by round reached, then wins in it. Equals share a rank."""
    reached = dict.fromkeys(range(field.bots), (1, 0.0))
    for contest in contests:
        for bot, wins in zip(contest.bots, contest.wins, strict=True):
            reached[bot] = (
                (contest.round + 1, 0) if bot in contest.advancing else (contest.round, wins)
            )
    first: dict[tuple[int, float], int] = {}
    order = sorted(reached, key=reached.__getitem__, reverse=True)
    return [(first.setdefault(reached[bot], place), bot) for place, bot in enumerate(order, 1)]


def _draw(left: Sequence[int], sides: int) -> tuple[Sequence[int], list[tuple[int, ...]]]:
    """The byes and the tables.

    The seeds are dealt to the tables forwards and then backwards, so that the top ones meet last.
    """
    if len(left) <= sides:
        return [], [tuple(left)] if len(left) > 1 else []
    number, byes = divmod(len(left), sides)
    rows = [left[at : at + number] for at in range(byes, len(left), number)]
    snake = [row[::-1] if index % 2 else row for index, row in enumerate(rows)]
    return left[:byes], list(zip(*snake, strict=True))


def _sizes(field: Field) -> list[list[int]]:
    """The bots at each table of each round, which no result can change."""
    sizes = []
    left = field.bots
    while left > 1:
        byes, groups = _draw(range(left), field.sides)
        sizes.append([len(group) for group in groups])
        left = len(byes) + sum(size // 2 for size in sizes[-1])
    return sizes


def _boards(field: Field, bots: int) -> int:
    """A contest's boards. Raw wins are compared, so all bots must hold equally many sides."""
    return field.boards + -field.boards % period(bots, field.sides)


def _tiebreak_boards(field: Field, bots: int) -> int:
    lap = period(bots, field.sides)
    return max(lap, field.boards - field.boards % lap)


def _contest(
    number: int,
    bots: tuple[int, ...],
    tables: Sequence[Table],
    results: Results,
) -> BracketContest:
    regular = [table for table in tables if not table.tiebreak]
    extra = [table for table in tables if table.tiebreak]
    wins = _wins(bots, regular, results)
    level = _tied(wins) if all(map(results.is_finished, regular)) else []
    extra_wins = _wins(bots, extra, results)
    advancing, is_by_seed = [], False
    if all(map(results.is_finished, tables)) and (extra or not level):
        merits = {bot: (-wins[bot], -extra_wins[bot]) for bot in bots}
        order, places = sorted(bots, key=lambda bot: (merits[bot], bot)), len(bots) // 2
        advancing = sorted(order[:places])
        is_by_seed = merits[order[places - 1]] == merits[order[places]]
    tiebreak = {bot: float(extra_wins[bot]) for bot in level}
    totals = tuple(map(float, wins.values()))
    return BracketContest(number, bots, totals, tuple(advancing), False, tiebreak, is_by_seed)


def _wins(bots: Sequence[int], tables: Sequence[Table], results: Results) -> dict[int, Fraction]:
    by_table = [results.wins(table) for table in tables]
    return {bot: Fraction(sum(wins.get(bot, 0) for wins in by_table)) for bot in bots}


def _tied(wins: dict[int, Fraction]) -> list[int]:
    """The bots that tie for the last place that goes on, if any do."""
    best_first = sorted(wins.values(), reverse=True)
    last_in, first_out = best_first[len(wins) // 2 - 1], best_first[len(wins) // 2]
    return [bot for bot, won in wins.items() if won == last_in == first_out]
