"""The list of games, a plain line each, so that it can be piped and searched."""

from collections.abc import Iterable, Iterator

from arbiter.match.model import Match
from arbiter.report.story import fault_label
from arbiter.report.wording import milliseconds
from arbiter.results.game_row import GameRow
from arbiter.text import counted, printable

_ENDINGS = {"out": "", "max_hands": ", the most allowed", "forfeit": ", by forfeit"}


def game_lines(match: Match, rows: Iterable[GameRow]) -> Iterator[tuple[GameRow, str]]:
    names = [printable(bot.name) for bot in match.bots]
    for row in rows:
        holders = [names[bot] for bot in row.lineup]
        scores = ", ".join(map("{} {}".format, holders, row.scores))
        winners = (name for name, place in zip(holders, row.places, strict=True) if place == 1)
        faults = (
            f"; fault: {holders[fault.seat % len(holders)]} (seat {fault.seat}) "
            + fault_label(fault.kind, match.on_fault)
            for fault in row.faults
        )
        result = (
            f"won by {' and '.join(winners)} in {counted(row.hands, 'hand')}{_ENDINGS[row.end]}"
        )
        if slow := row.slowest:
            whose = f"{holders[slow.seat % len(holders)]} (seat {slow.seat})"
            result += f"; slowest: {whose} {milliseconds(slow.micros)} in hand {slow.hand}"
        yield row, f"game {row.number:<5} board {row.board:<5} {scores}; {result}{''.join(faults)}"
