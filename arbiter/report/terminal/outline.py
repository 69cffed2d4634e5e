"""What a match would take, for `--dry-run`."""

from dataclasses import replace

from arbiter.match.model import MAX_BOTS, Match
from arbiter.match.seal import commitment_to
from arbiter.report.wording import match_line
from arbiter.schedule.balance import balance
from arbiter.schedule.lifetimes import Lifetimes
from arbiter.schedule.units import Unit
from arbiter.stats.forecast import forecast, smallest_gap
from arbiter.text import counted, listed, printable

# Rough sizes in games between the built-in bots.
_BYTES_A_SEAT_A_HAND = 520
_GZIP_SHRINKS = 4.5


def print_outline(match: Match) -> None:
    field, format = match.field, match.format
    rounds = format.planned_rounds(field)
    tables, units = match.outline()
    processes = list(map(match.lifetimes, units))
    starts = sum(each.starts[-1] for each in processes)
    most_alive = max(each.most_alive for each in processes)
    size = balance(field.bots, tables, challenger=format.has_challenger)
    sides_held = (
        size.games if format.has_challenger else round(size.games * field.sides / field.bots)
    )
    win_rate, rating = forecast(sides_held, field.sides, match.duplicate, field.bots)
    hands = min(match.rules.max_hands, 1 + match.rules.target * (0.5 + 0.1 * field.sides))
    disk = size.games * hands * match.players * _BYTES_A_SEAT_A_HAND
    disk /= _GZIP_SHRINKS if match.compress else 1
    names = [bot.name for bot in match.bots]
    pair = "the challenger and another" if format.has_challenger else "a pair"
    facts = {
        "bots": f"{field.bots}: {listed(names)}",
        "games": f"{'at most ' * format.may_stop_early}{size.games:,} in all; each bot is in "
        f"{_span(size.games_per_bot)}",
        "rounds": f"{rounds}; later ones depend on results, so these figures are rough"
        * (rounds > 1),
        "tables": f"{size.tables:,}, played as {counted(size.sittings, 'sitting')}",
        "units of work": f"{len(units):,}; each is one job, and writes one transcript",
        "process starts": f"{starts:,}, or {starts / size.games:.2g} a game",
        "alive at once": f"at most {most_alive} in each job"
        + "; a higher `max_alive` would save starts"
        * _is_held_by_cap(match, units[0], processes[0]),
        "meetings": f"{pair} share at least {size.meetings[0]:,} and at most "
        f"{counted(size.meetings[1], 'game')}",
        "seats": f"even to within {counted(size.seat_spread, 'game')} a bot"
        if size.seat_spread
        else "each bot sits in each equally often",
        "disk": f"about {disk / 1e9:.1f} GB"
        if disk >= 1e9
        else f"about {max(1, disk / 1e6):.0f} MB",
        "95% intervals": f"about +/-{win_rate:.1%} in win rate and +/-{rating:.0f} in rating",
    }
    if field.house:
        facts |= _facts_of_grading(match, size.games)
    if match.sealed:
        facts["commitment"] = commitment_to(field.seed)
    print(printable(f"{match.name}: {match_line(match, format.name)}"))
    for label, fact in facts.items():
        if fact:
            print(printable(f"  {label:15} {fact}"))
    for dropped in match.dropped:
        print(printable(f"  {'dropped':15} {dropped.name}: {dropped.reason}"))
    print("The match is valid. No bot was built or started, and nothing was written.")


def _facts_of_grading(match: Match, games: int) -> dict[str, str]:
    graded = [bot.name for bot in match.bots if not bot.who.is_house]
    house = [bot.name for bot in match.bots if bot.who.is_house]
    each = games // len(graded)
    win_rate, rating = smallest_gap(each, match.rules.sides)
    return {
        "bots": f"{len(graded)}: {listed(graded)}; against the house: {listed(house)}",
        "games": f"{games:,} in all; each bot is in {each:,}, on the same boards",
        "meetings": "",
        "95% intervals": f"about +/-{win_rate / 2**0.5:.1%} in win rate",
        "smallest gap": f"a difference of about {win_rate:.1%} in win rate, or {rating:.0f} Elo, "
        "can be shown between two bots; a smaller one if they play alike",
    }


def _is_held_by_cap(match: Match, unit: Unit, processes: Lifetimes) -> bool:
    without_cap = replace(match, max_alive=MAX_BOTS * match.players)
    return without_cap.lifetimes(unit).starts[-1] < processes.starts[-1]


def _span(least_and_most: tuple[int, int]) -> str:
    least, most = least_and_most
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"
