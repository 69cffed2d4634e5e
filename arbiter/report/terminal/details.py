"""What an author can learn from: head to head, bids, points and move times."""

from arbiter.report.terminal.console import console, print_table
from arbiter.report.wording import listed, milliseconds
from arbiter.rules.auction import highest_bid
from arbiter.text import printable
from arbiter.tournament.standings import Meetings, Row, Standings

_MOST_RIVALS = 8


def print_details(standings: Standings) -> None:
    out, rows, rules = console(), standings.rows, standings.match.rules

    def section(title: str, headings: list[str], cells: list[list[str]]) -> None:
        out.print(f"\n{title}", style="bold")
        named = ([printable(row.name), *rest] for row, rest in zip(rows, cells, strict=True))
        print_table(out, ["bot", *headings], named, names_at=0)

    if standings.bracket:
        out.print("\nBracket: wins at each table; * goes on", style="bold")
        for line in _bracket_lines(standings):
            out.print(printable(line))
    if len(rows) > 1:
        rivals = rows[:_MOST_RIVALS]
        only = f" (the top {_MOST_RIVALS}; the JSON and the report have all)" * (rivals != rows)
        section(
            f"Head to head: how often it was placed ahead of each rival{only}",
            [printable(rival.name) for rival in rivals],
            [[_ahead(row.head_to_head.get(rival.bot)) for rival in rivals] for row in rows],
        )
    bids = range(rules.min_bid, highest_bid(rules) + 1)
    section(
        "Bids: the share of hands that it pitched, and how many it made / was set at each bid",
        ["pitches", *(f"bid {bid}" for bid in bids)],
        [[_share(sum(row.tally.pitched), row), *(_made(row, bid) for bid in bids)] for row in rows],
    )
    section(
        "Points: the share of hands in which it took each; and its move time",
        ["High", "Low", "Jack", "Game", "mean time", "worst time"],
        [[*(_share(taken, row) for taken in row.tally.points), *_times(row)] for row in rows],
    )


def _bracket_lines(standings: Standings) -> list[str]:
    names = [bot.name for bot in standings.match.bots]
    lines = []
    for number in sorted({contest.round for contest in standings.bracket}):
        contests = [contest for contest in standings.bracket if contest.round == number]
        if byes := [names[contest.bots[0]] for contest in contests if contest.bye]:
            lines.append(f"round {number}: a bye for {listed(byes)}")
        for contest in (contest for contest in contests if not contest.bye):
            scores = (
                f"{names[bot]} {round(wins, 1):g}{'*' * (bot in contest.advancing)}"
                for bot, wins in zip(contest.bots, contest.wins, strict=True)
            )
            lines.append(f"round {number}: {', '.join(scores)}{' (tiebreak)' * contest.tiebreak}")
    return lines


def _ahead(met: Meetings | None) -> str:
    return f"{met.score:.0%}" if met else "-"


def _share(hands: int, row: Row) -> str:
    return f"{hands / row.tally.hands:.0%}" if row.tally.hands else "-"


def _made(row: Row, bid: int) -> str:
    pitched, made = row.tally.pitched[bid - 1], row.tally.made[bid - 1]
    return f"{made:,} / {pitched - made:,}" if pitched else "-"


def _times(row: Row) -> list[str]:
    tally = row.tally
    if not tally.moves:
        return ["-", "-"]
    return [milliseconds(tally.micros / tally.moves), milliseconds(tally.worst_micros)]
