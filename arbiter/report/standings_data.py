"""The standings as JSON and CSV. Keys and columns may be added, and never changed."""

import csv
import io
import json
from dataclasses import asdict
from typing import Any

from arbiter.match.model import Dropped
from arbiter.match.people import members_cell
from arbiter.report.verdict import dropped_sentence, notes_on
from arbiter.results.figures import Row
from arbiter.rules.scoring import Points
from arbiter.text import as_cell
from arbiter.views.projection import HIDDEN
from arbiter.views.standings import Standings

_COLUMNS = (
    "rank", "name", "games", "wins", "win_rate", "win_rate_low", "win_rate_high", "rating",
    "rating_low", "rating_high", "faults", "stronger_than_next", "mean_move_ms", "worst_move_ms",
)  # fmt: skip
_LATER_COLUMNS = (
    "dropped",
    "snapshot",
    "version",
    "active",
    "disqualified",
    "excluded",
    "games_played",
)
_LAST_COLUMNS = ("place", "alias", "members", "notes")


def standings_json(standings: Standings) -> str:
    match = standings.match
    labels = [bot.name for bot in match.bots]
    for name, bot in match.current_versions.items():
        labels[bot] = name
    places, aliases = {row.bot: row.rank for row in standings.rows}, match.aliases()
    data = {
        "name": match.name,
        "format": standings.format_name,
        "games": standings.games,
        "complete": standings.complete,
        "standings": [
            _summary(row) | _details(row, standings, labels) | {"place": places.get(row.bot)}
            for row in standings.rows_with_retired
        ],
        "house": list(map(_summary, standings.house)),
        "lead": _lead(standings),
        "anchor": None if standings.anchor is None else match.bots[standings.anchor].plain_name,
        **standings.format_json,
        "dropped": [
            {"name": each.name, "reason": _reason(each, standings)}
            | _people(each.name, each.alias, standings)
            for each in match.dropped
        ],
        "passed_over": [
            {"name": name} | _people(name, aliases.get(name), standings)
            for name in _passed_over(standings)
        ],
        "excluded": standings.excluded,
        "disqualified": list(map(asdict, standings.disqualified)),
        "changed": list(map(asdict, standings.changes)),
        "updates": [
            {"date": each.date, "from_game": each.from_game, "changes": each.changes}
            for each in standings.updates
        ],
        "starts": [
            {"date": e.date, "arbiter": e.arbiter, "machines": list(map(asdict, e.machines))}
            for e in standings.starts
        ],
    }
    return json.dumps(data, allow_nan=False) + "\n"


def answer_json(standings: Standings, key: str, lead_key: str, **more: object) -> str:
    """For `test` and `tune`: the format's own object under `key`, with the lead and the run."""
    own, lead = standings.judgement.json[key], _lead(standings) or {}
    assert isinstance(own, dict)
    rows = (*standings.rows, *standings.others)
    data = {
        **own,
        lead_key: lead.get("elo"),
        f"{lead_key}_ci": lead.get("elo_ci"),
        "games": standings.games,
        "faults": {row.name: row.faults for row in rows},
        "searches_cut_short": {row.name: row.tally.cut_short for row in rows},
        **more,
    }
    return json.dumps(data, allow_nan=False) + "\n"


def _lead(standings: Standings) -> dict[str, Any] | None:
    if (lead := standings.lead) is None:
        return None
    return {
        "name": lead.first.plain_name,
        "over": lead.second.plain_name,
        "elo": _rounded(lead.elo, 4),
        "elo_ci": [_rounded(end, 4) for end in lead.interval],
    }


def standings_csv(standings: Standings) -> str:
    """One row for each name, unless all versions were asked for."""
    match, column, text = standings.match, standings.judgement.column, io.StringIO()
    places, aliases = {row.bot: row.rank for row in standings.rows}, match.aliases()
    rows = []
    for row in standings.rows_with_retired:
        cells = _summary(row) | _formats_own(row, standings)
        cells |= {"snapshot": match.bots[row.bot].files.snapshot, "place": places.get(row.bot)}
        for figure in ("win_rate", "rating"):
            cells[f"{figure}_low"], cells[f"{figure}_high"] = cells[f"{figure}_ci"]
        rows.append(cells)
    others: dict[str, dict[str, Any]] = {}
    for dropped in match.dropped:
        others[dropped.name] = {"dropped": " ".join(_reason(dropped, standings).split())}
    for name in _passed_over(standings) if match.field.house else ():  # they need a grade too
        others[name] = {"dropped": match.entrant(name).notes[0]}
    reasons = {ruling.name: ruling.reason for ruling in standings.disqualified}
    for name in standings.excluded:
        others.setdefault(name, {}).update(excluded=True, disqualified=reasons.get(name))
    have_rows = {cells["name"] for cells in rows}
    for cells in rows:
        cells["dropped"] = others.get(cells["name"], {}).get("dropped")
    rows += [{"name": name, **cells} for name, cells in others.items() if name not in have_rows]
    columns = [*_COLUMNS, *_LATER_COLUMNS, *([column.key] if column else []), *_LAST_COLUMNS]
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for cells in rows:
        name = cells["name"]
        cells |= {
            "alias": aliases.get(name),
            "notes": " ".join(". ".join(notes_on(standings, name)).split()),
        }
        cells["members"] = members_cell(match.entrant(name).members)
        writer.writerow({k: as_cell(v) if isinstance(v, str) else v for k, v in cells.items()})
    return text.getvalue()


def _people(name: str, alias: str | None, standings: Standings) -> dict[str, Any]:
    entrant = standings.match.entrant(name)
    return {
        "alias": alias,
        "members": list(map(asdict, entrant.members)),
        "notes": notes_on(standings, name),
    }


def _passed_over(standings: Standings) -> list[str]:
    """Those of whom something is known, but who have no bot here."""
    match = standings.match
    present = match.aliases()
    return [name for name, each in match.entrants.items() if each.notes and name not in present]


def _reason(dropped: Dropped, standings: Standings) -> str:
    if standings.audience.is_revealed:  # released sites have this word, and must still verify
        return HIDDEN
    return dropped.reason or dropped_sentence(standings, dropped)


def _rounded(number: float, digits: int) -> float:
    return round(number, digits) + 0.0  # never -0.0


def _summary(row: Row) -> dict[str, Any]:
    estimate, tally, stronger = row.estimate, row.tally, row.stronger_than_next
    return {
        "rank": row.rank,
        "name": row.plain_name,
        "version": row.version,
        "active": row.is_active,
        "games": estimate.games,
        "games_played": row.games_played,
        "wins": _rounded(estimate.wins, 8),
        "win_rate": _rounded(estimate.win_rate, 8),
        "win_rate_ci": [_rounded(end, 8) for end in estimate.win_rate_ci],
        "rating": _rounded(estimate.rating, 4),
        "rating_ci": [_rounded(end, 4) for end in estimate.rating_ci],
        "faults": row.faults,
        "stronger_than_next": None if stronger is None else _rounded(stronger, 4),
        "mean_move_ms": _rounded(tally.micros / max(1, tally.moves) / 1000, 3),
        "worst_move_ms": tally.worst_micros / 1000,
        "searches_cut_short": tally.cut_short,
    }


def _formats_own(row: Row, standings: Standings) -> dict[str, Any]:
    column = standings.judgement.column
    if column is None:
        return {}
    # Released sites have 0 for a chance that was not worked out, and must still verify.
    chance = column.chances.get(row.bot, 0.0 if standings.audience.is_revealed else None)
    return {column.key: chance and _rounded(chance, 4)}


def _details(row: Row, standings: Standings, labels: list[str]) -> dict[str, Any]:
    """`labels` are the plain names, and for a past version the name with its number."""
    tally, bots = row.tally, standings.match.bots
    return {
        "snapshot": bots[row.bot].files.snapshot,
        **_people(row.plain_name, bots[row.bot].alias, standings),
        **_formats_own(row, standings),
        **(
            {"better_than_previous": row.gain and _rounded(row.gain.chance, 4)}
            if standings.is_league
            else {}
        ),
        "hands": tally.hands,
        "bids": {
            str(bid): {"pitched": pitched, "made": made, "set": pitched - made}
            for bid, (pitched, made) in enumerate(zip(tally.pitched, tally.made, strict=True), 1)
        },
        "point_shares": {
            point: _rounded(taken / max(1, tally.hands), 6)
            for point, taken in zip(Points._fields, tally.points, strict=True)
        },
        "head_to_head": {labels[other]: met._asdict() for other, met in row.head_to_head.items()},
    }
