"""Each entrant's grade, and what a teacher should look at before giving it."""

from typing import NamedTuple

from arbiter.grading.scale import Scale
from arbiter.stats.estimates import Estimate
from arbiter.views.standings import Standings


class Grade(NamedTuple):
    """That of one entrant, and so of each of its members."""

    points: float = 0
    notes: tuple[str, ...] = ()
    version: int | None = None
    estimate: Estimate | None = None


def grades_of(standings: Standings, scale: Scale) -> dict[str, Grade]:
    """By name, for all of whom the run knows."""
    match, rows = standings.match, {row.plain_name: row for row in standings.rows}
    rulings = {each.name: each.reason for each in standings.disqualified}
    broken, house = {each.name for each in match.dropped}, {row.name for row in standings.house}
    grades = {}
    for name in dict.fromkeys([*match.aliases(), *match.entrants, *match.missing]):
        notes = list(match.entrant(name).notes)
        if name in rulings:
            notes.insert(0, f"disqualified: {rulings[name]}")
        elif name in broken:
            notes.insert(0, "its entry was broken, so it did not play")
        elif (row := rows.get(name)) and row.estimate.games:
            version = match.entrant(name).from_version or row.version
            points = scale.points_for(row.estimate.win_rate)
            grades[name] = Grade(points, tuple(notes), version, row.estimate)
            continue
        elif row:
            notes.insert(0, "no game of it counts")
        elif not notes:
            notes = ["no entry" if name in match.missing else "it was not entered in this run"]
        if name not in house:
            grades[name] = Grade(notes=tuple(notes))
    return grades
