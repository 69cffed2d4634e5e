"""The standings table with its verdict, and the faults summed up."""

from collections.abc import Callable

from arbiter.report.terminal.console import console, print_table
from arbiter.report.verdict import (
    cut_short_sentence,
    dropped_sentence,
    entrants_with_notes,
    lead_sentence,
    placed_sentence,
    progress,
    sides_sentence,
    verdict,
    waiting_sentence,
    why_not_seated,
    zero_of_ratings,
)
from arbiter.report.wording import (
    chance,
    change_sentence,
    match_line,
    role_of,
    signed,
    update_sentence,
)
from arbiter.results.figures import Row
from arbiter.text import counted, indented, listed, printable
from arbiter.views.standings import Standings

_LINES_AT_EACH_END = 5
_LONGEST_LINE = 400


def print_standings(standings: Standings) -> None:
    out, match = console(), standings.match
    out.print(printable(f"{match.name}: {progress(standings)}"), style="bold")
    out.print(match_line(match, standings.format_name), style="dim")
    out.print()
    counts = ("games", "sides") if standings.has_shared_games else ("games",)
    headings = ("#", "bot", *counts, "win rate", "95% range", "rating", "95% range", "> next")
    column = standings.judgement.column
    house = standings.house
    for title, rows in (("", [*standings.rows, *house]), ("Retired", standings.retired)):
        if title and rows:
            out.print(title, style="bold")
        if rows or not title:
            cells = (_cells(row, standings) for row in rows)
            own = [column.heading] if column else []
            print_table(out, (*headings, *own, "faults"), cells, names_at=1)
            out.print()
    for name in entrants_with_notes(standings):
        for note in filter(None, [*match.entrant(name).notes, why_not_seated(standings, name)]):
            out.print(indented(f"{name}: {_ends_of(note)}", 4), style="yellow")
    for dropped in match.dropped:
        sentence, cause = dropped_sentence(standings, dropped), _ends_of(dropped.reason)
        line = f"Dropped {dropped.name}: {cause or sentence}"
        if standings.is_league:
            line = f"{dropped.name}: {sentence}{cause and f' The cause: {cause}'}"
        out.print(indented(line, 4), style="yellow")
    for ruling in standings.disqualified:
        out.print(printable(f"Disqualified {ruling.name}: {ruling.reason}"), style="yellow")
    for change in standings.changes:
        out.print(printable(change_sentence(change)), style="yellow")
    for update in standings.updates:
        out.print(printable(update_sentence(update)), style="yellow")
    if standings.excluded:
        out.print(printable(f"Left out: every game of {listed(standings.excluded)}."))
    if any(row.estimate.games for row in standings.rows) and (
        match.anchor or house or standings.is_league
    ):
        out.print(printable(f"Ratings are in Elo, {zero_of_ratings(standings)}."))
    sentences = (
        waiting_sentence,
        sides_sentence,
        cut_short_sentence,
        placed_sentence,
        lead_sentence,
        verdict,
    )
    for sentence in filter(None, (each(standings) for each in sentences)):
        out.print(printable(sentence))


def _ends_of(reason: str) -> str:
    """A compiler names the cause first, and a traceback last."""
    lines = [line[:_LONGEST_LINE] for line in reason.expandtabs(4).strip().splitlines()]
    if len(lines) > 2 * _LINES_AT_EACH_END + 1:
        lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END] = ["..."]
    return "\n".join(lines)


def _cells(row: Row, standings: Standings) -> list[str]:
    estimate, role = row.estimate, role_of(standings.match, row.bot)
    column = standings.judgement.column
    least, most = estimate.win_rate_ci
    figures = [
        f"{estimate.win_rate:.1%}",
        f"{100 * least:.1f}-{most:.1%}",
        signed(estimate.rating),
        " to ".join(map(signed, estimate.rating_ci)),
        "" if row.stronger_than_next is None else chance(row.stronger_than_next),
        *(
            [chance(column.chances[row.bot]) if row.rank and row.is_active else ""]
            if column
            else []
        ),
    ]
    return [
        str(row.rank or ""),
        printable(f"{row.name} ({role})" if role else row.name),
        f"{row.games_played:,}",
        *([f"{estimate.games:,}"] if standings.has_shared_games else []),
        *(figures if estimate.games else ["-"] * len(figures)),
        f"{row.faults:,}",
    ]


def print_faults(standings: Standings, replay_command: Callable[[int], str]) -> None:
    out = console()
    if standings.faults:
        out.print("\nFaults", style="bold")
    for group in standings.faults:
        name = standings.match.bots[group.bot].name
        summary = f"{name}: {counted(group.total, f'{group.kind} fault')}. The first:"
        out.print(printable(summary), style="red")
        out.print(indented(f"  {group.first.detail}", 4), soft_wrap=True)
        out.print(printable(f"  {replay_command(group.first_game)}"), soft_wrap=True)
