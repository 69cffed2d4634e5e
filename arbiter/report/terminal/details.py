"""What an author can learn from: head to head, bids, points and move times."""

from arbiter.match.people import members_cell
from arbiter.report.terminal.console import console, print_table
from arbiter.report.wording import milliseconds, short_name
from arbiter.results.figures import Meetings, Row
from arbiter.rules.auction import highest_bid
from arbiter.rules.scoring import POINT_NAMES
from arbiter.text import printable
from arbiter.views.standings import Standings

_MOST_RIVALS = 8


def print_details(standings: Standings) -> None:
    out, rows, rules = console(), standings.rows + standings.retired, standings.match.rules

    if not rows:
        return

    def section(title: str, headings: list[str], cells: list[list[str]]) -> None:
        out.print(f"\n{title}", style="bold")
        named = ([printable(row.name), *rest] for row, rest in zip(rows, cells, strict=True))
        print_table(out, ["bot", *headings], named, names_at=0)

    print_panel(standings)
    house, match = standings.house, standings.match
    people = [
        [match.bots[row.bot].alias or "", members_cell(match.entrant(row.plain_name).members)]
        for row in rows
    ]
    if any(map(any, people)):
        section("Entrants", ["alias", "members"], [list(map(printable, each)) for each in people])
    if house or len(rows) > 1:
        rivals = (house or rows)[:_MOST_RIVALS]
        only = f" (the top {_MOST_RIVALS}; the JSON and the report have all)"
        only *= len(house or rows) > _MOST_RIVALS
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
        [*POINT_NAMES, "mean time", "worst time"],
        [[*(_share(taken, row) for taken in row.tally.points), *_times(row)] for row in rows],
    )
    snapshots = [standings.match.bots[row.bot].files.snapshot for row in rows]
    if any(snapshots):
        title = "Snapshots: the version of each bot that played; its files are in RUN/snapshots"
        section(title, ["snapshot"], [[short_name(each)] for each in snapshots])


def print_panel(standings: Standings) -> None:
    if (panel := standings.judgement.panel) and panel.lines:
        out = console()
        out.print(f"\n{printable(panel.title)}", style="bold")
        for line in panel.lines:
            out.print(printable(line))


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
