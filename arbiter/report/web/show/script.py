"""The whole show: the boards, the places from the last to the first, and how sure the result is."""

from collections.abc import Container, Iterator, Sequence
from typing import cast

import msgspec

from arbiter.formats.knockout import BracketContest, Knockout
from arbiter.report.verdict import verdict
from arbiter.report.web.show.boards import Board, CloseGames, side_by_side
from arbiter.report.web.show.bracket import bracket_scenes
from arbiter.report.web.show.race import race_scenes
from arbiter.report.web.show.scenes import MOST_LINES, Line, Scene
from arbiter.report.wording import chance, signed
from arbiter.results.figures import Row
from arbiter.views.standings import Standings

_PODIUM = 3


def has_show(standings: Standings) -> bool:
    return standings.is_over and bool(standings.ranked)


def show_data(
    standings: Standings, boards: Sequence[Board], replays: Container[int], short: Sequence[str]
) -> object:
    """For show.js. `replays` are the games that it may open, and `short` has the bots' names."""
    close, panel = CloseGames(replays), standings.judgement.panel
    names = [name + " (left out)" * (bot in standings.left_out) for bot, name in enumerate(short)]
    if panel and isinstance(standings.match.format, Knockout):
        contests = cast(Sequence[BracketContest], panel.data)
        play = bracket_scenes(contests, names, standings.left_out, boards, close)
    else:
        play = race_scenes(standings, names, side_by_side(boards), close)
    lines = [_placed(standings, row, names[row.bot]) for row in standings.ranked]
    scenes = [*play, *_places(standings, lines), Scene("end", "How sure is it?", lines[:_PODIUM])]
    return msgspec.to_builtins({"scenes": scenes, "ending": _ending(standings, names)})


def _places(standings: Standings, lines: list[Line]) -> Iterator[Scene]:
    """The lower places come a screen at a time, and those of the first screen one by one."""
    note = "The places go by rating" if standings.judgement.ranks is None else ""
    first = lines[:MOST_LINES]
    yield Scene("places", "The places", [Line(None) for _ in first], note=note)
    for start in reversed(range(MOST_LINES, len(lines), MOST_LINES)):
        yield Scene("places", "The places", lines[start : start + MOST_LINES], note=note)
    for hidden in reversed(range(len(first))):
        if not hidden or first[hidden - 1].place != first[hidden].place:  # equals come together
            yield Scene("places", "The places", [Line(None)] * hidden + first[hidden:], note=note)


def _placed(standings: Standings, row: Row, name: str) -> Line:
    """It has a rating only if the places go by that."""
    figures = [f"{row.estimate.win_rate:.1%} won"] if row.estimate.games else []
    if standings.judgement.ranks is None:
        figures.append(f"{signed(row.estimate.rating)} Elo")
    return Line(name, row.rank, " · ".join(figures), fate="champion" if row.rank == 1 else "")


def _ending(standings: Standings, names: Sequence[str]) -> dict[str, str]:
    """How sure the result is. A format's own verdict may not say, so the chance is given too."""
    first, *others = standings.ranked
    ending = {"verdict": verdict(standings), "chance": "", "question": ""}
    if others and first.stronger_than_next is not None:
        ending["chance"] = chance(first.stronger_than_next)
        ending["question"] = (
            f"is the chance that {names[first.bot]} is really stronger than {names[others[0].bot]}."
        )
    return ending
