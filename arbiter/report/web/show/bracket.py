"""A knockout's bracket, filled board by board.

The last rounds, of up to eight bots, fit on one screen. An earlier round is shown alone, in as many
parts as it needs. A round's bots are not shown until the round before it is decided.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import ceil

from arbiter.formats.knockout import BracketContest
from arbiter.report.web.show.boards import (
    MOST_STEPS,
    Board,
    CloseGames,
    side_by_side,
    steps,
    win_shares,
)
from arbiter.report.web.show.scenes import CloseGame, Column, Line, Scene

_LINES_IN_A_COLUMN = 8
_COLUMNS = 3
_NOTE = "Games won at each table; ✓ goes on"


@dataclass
class _Table:
    """A contest, as far as the show has played it."""

    contest: BracketContest
    is_final: bool
    names: Sequence[str]
    left_out: frozenset[int]
    boards: list[Board] = field(default_factory=list)
    """Without those of a tiebreak."""
    wins: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    is_drawn: bool = False
    is_decided: bool = False

    def add(self, board: Board) -> None:
        """Each game gives one win, and a tiebreak comes after the others."""
        is_whole = self.left_out.isdisjoint(self.contest.bots)
        if is_whole and len(self.boards) * len(board) < round(sum(self.contest.wins)):
            self.boards.append(board)

    def lines(self) -> list[Line]:
        bots = self.contest.bots
        if not self.is_drawn:
            return [Line(None) for _ in bots]
        if self.contest.bye:
            return [Line(self.names[bots[0]], figure="bye", fate="on")]
        if not self.is_decided:
            return [Line(self.names[bot], figure=_figure(self.wins[bot])) for bot in bots]
        return list(map(self._outcome, bots, self.contest.wins))

    def _outcome(self, bot: int, wins: float) -> Line:
        figure, extra = _figure(wins), self.contest.tiebreak.get(bot)
        if extra is not None:
            figure += f"+{_figure(extra)}"
        if bot not in self.contest.advancing or (self.is_final and bot in self.left_out):
            return Line(self.names[bot], figure=figure, fate="out")
        return Line(self.names[bot], figure=figure, fate="champion" if self.is_final else "on")


def bracket_scenes(
    contests: Sequence[BracketContest],
    names: Sequence[str],
    left_out: frozenset[int],
    boards: Sequence[Board],
    close: CloseGames,
) -> Iterator[Scene]:
    last = contests[-1].round
    tables = [_Table(contest, contest.round == last, names, left_out) for contest in contests]
    table_of = {(table.contest.round, bot): table for table in tables for bot in table.contest.bots}
    for board in boards:
        table_of[board[0].round, board[0].lineup[0]].add(board)
    parts = list(_parts(tables))
    for title, playing, columns in parts:
        own = side_by_side(board for table in playing for board in table.boards)
        for table in playing:
            table.is_drawn = True
        for played, games in [(0, []), *steps(own, ceil(MOST_STEPS / len(parts)))]:
            for bot, share in win_shares(games):
                table_of[playing[0].contest.round, bot].wins[bot] += share
            heading = f"{title}: board {played:,} of {len(own):,}" if own else title
            yield _scene(heading, columns, _NOTE, close.after(games))
        for table in playing:
            table.is_decided = True
        yield _scene(f"{title} is decided", columns, _ruling(playing), close.after([]))


_Columns = list[tuple[str, list[_Table]]]


def _parts(tables: Sequence[_Table]) -> Iterator[tuple[str, list[_Table], _Columns]]:
    """Each part's title, the tables that play in it, and all the columns of its screen."""
    last_rounds: _Columns = []
    for number, group in groupby(tables, lambda table: table.contest.round):
        own = list(group)
        title = "The final" if own[0].is_final else f"Round {number}"
        columns = _in_columns(own)
        if len(columns) == 1:
            last_rounds.append((title, own))
            continue
        count = ceil(len(columns) / _COLUMNS)
        for part in range(count):
            shown = columns[part * _COLUMNS : (part + 1) * _COLUMNS]
            name = f"{title}, part {part + 1} of {count}" if count > 1 else title
            yield name, [table for each in shown for table in each], [("", each) for each in shown]
    for title, own in last_rounds:
        yield title, own, last_rounds


def _in_columns(tables: Sequence[_Table]) -> list[list[_Table]]:
    columns: list[list[_Table]] = [[]]
    for table in tables:
        if sum(len(each.contest.bots) for each in (*columns[-1], table)) > _LINES_IN_A_COLUMN:
            columns.append([])
        columns[-1].append(table)
    return columns


def _scene(title: str, columns: _Columns, note: str, close: CloseGame | None) -> Scene:
    drawn = [Column(name, [table.lines() for table in tables]) for name, tables in columns]
    return Scene("bracket", title, columns=drawn, note=note, close=close)


def _ruling(tables: Sequence[_Table]) -> str:
    if any(table.contest.is_by_seed for table in tables):
        return "+ is the tiebreak; if that is level, the higher seed goes on"
    if any(table.contest.tiebreak for table in tables):
        return "+ is the games won in a tiebreak"
    return _NOTE


def _figure(wins: float) -> str:
    return f"{round(wins, 1):,}".removesuffix(".0")
