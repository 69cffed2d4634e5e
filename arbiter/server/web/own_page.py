"""What the pages of an entrant and of the staff show."""

from collections import Counter
from itertools import islice
from typing import Any

from arbiter.inputs.times import now
from arbiter.report.verdict import gain_sentence, notes_on
from arbiter.report.wording import match_line
from arbiter.server.accounts import Person, listed_person
from arbiter.server.audits import AUDIT, pages_of_audit
from arbiter.server.practice import own_bots
from arbiter.server.uploads import megabytes
from arbiter.server.web.desk import Visit
from arbiter.server.web.entrant_api import practice_json
from arbiter.server.web.handouts import starter_names
from arbiter.server.web.staff import entrants_of

_SUBMISSIONS_SHOWN, _GAMES_SHOWN = 20, 8


def entrant_state(visit: Visit, entrant: str) -> object:
    """It is cheap, and changes whenever the entrant's page does."""
    desk, state = visit.desk, visit.desk.contest.now()
    standings, active = desk.results.latest().standings, state.register.active_version(entrant)
    public = active.who.public_name if active else None
    games = [(row.games_played, row.rank) for row in standings.rows if row.name == public]
    # Far back in a long queue, each step need not be drawn.
    waiting = [
        (
            each["id"],
            each["state"],
            each.get("place", 0) if each.get("place", 0) < 10 else each["place"] // 10 * 10,
        )
        for each in desk.uploads.submissions_of(entrant)[-_SUBMISSIONS_SHOWN:]
    ]
    practices = [(each["id"], each["state"]) for each in desk.practices.latest_of(entrant)]
    announced = [each["rowid"] for each in desk.database.latest("announcements", 1)]
    facts = (
        state.deadline_of(entrant),
        state.why_barred(entrant),
        state.register.not_seated.get(active.name if active else ""),
    )
    return public, games, waiting, practices, announced, facts


def entrant_values(visit: Visit, entrant: str) -> dict[str, Any]:
    desk, state = visit.desk, visit.desk.contest.now()
    limits, deadline = state.terms.uploads, state.deadline_of(entrant)
    submissions = desk.uploads.submissions_of(entrant)[::-1]
    active, uploaded = state.register.playing(entrant), desk.uploads.ids_of(entrant)
    with desk.results.latest().seen_by(entrant) as (view, _):
        standings = view.standings
        present = sorted(view.own_bots - standings.left_out)
        rows = {row.version: row for row in (standings.versions_of(present[0]) if present else ())}
        games = list(islice(view.latest_rows(view.own_bots), _GAMES_SHOWN))
        notes = notes_on(standings, standings.audience.entrant or "")
    row = rows.get(active or 0)
    return {
        "entrant": entrant,
        "alias": state.aliases.get(entrant) or visit.who.alias,
        "people": _people_by_entrant(visit, entrant).get(entrant, []),
        "is_own": visit.who.entrant == entrant,
        "barred": state.why_barred(entrant),
        "deadline": deadline and deadline.isoformat(),
        "is_past_deadline": bool(deadline and now() > deadline),
        "announcements": desk.database.latest("announcements", 5),
        "submissions": submissions[:_SUBMISSIONS_SHOWN],
        "older": max(0, len(submissions) - _SUBMISSIONS_SHOWN),
        "checks": desk.uploads.checks_of(submissions[0]["id"]) if submissions else None,
        "uploaded": uploaded,
        "uploads_left": max(0, limits.per_day - len(desk.uploads.times_today(entrant))),
        "largest": limits.size,
        "largest_text": megabytes(limits.size),
        "versions": range(len(state.register.indices_of(entrant)), 0, -1),
        "rows": rows,
        "active": active,
        "row": row,
        "gain": gain_sentence(row) if row else "",
        "notes": [note for note in notes if "last entry" not in note],
        "ranked": len(standings.ranked),
        "games": games,
        "own_bots": view.own_bots,
        "names": [bot.name for bot in standings.match.bots] if games else [],
        "practices": list(map(practice_json, desk.practices.latest_of(entrant))),
        "own_names": list(own_bots(state, entrant))[::-1],
        "opponents": list(desk.practices.opponents(entrant)),
        "practice_left": limits.practice_games
        - sum(n for _, n in desk.practices.games_today(entrant)),
        "match_line": match_line(standings.match, standings.format_name),
        "terms": state.bot_for(entrant, state.league.path).terms,
        "starters": starter_names(),
    }


def staff_state(visit: Visit) -> object:
    desk, state = visit.desk, visit.desk.contest.now()
    queue = [
        (each["id"], each["state"]) for each in (*desk.uploads.queue(), *desk.practices.queue())
    ]
    log = [each["rowid"] for each in desk.database.latest("log", 1)]
    return id(state), queue, log, dict(desk.troubles), desk.results.latest().edition


def staff_values(visit: Visit) -> dict[str, Any]:
    desk, state = visit.desk, visit.desk.contest.now()
    standings, people = desk.results.latest().standings, _people_by_entrant(visit)
    rows, queue = {row.name: row for row in standings.rows}, desk.uploads.queue()
    waiting, entrants = Counter(each["entrant"] for each in queue), []
    for name in entrants_of(visit):
        active = state.register.active_version(name)
        own = [each for each in state.submissions.get(name, ()) if each.cause != "passed over"]
        row = rows.get(active.who.public_name) if active else None
        problem = own[-1].detail if own and own[-1].state in ("rejected", "late") else ""
        problem = problem or state.register.not_seated.get(active.name if active else "", "")
        entrants.append(
            {
                "name": name,
                "people": people.get(name, []),
                "last": own[-1] if own else None,
                "waiting": waiting[name],
                "version": state.register.playing(name),
                "row": row,
                "barred": state.why_barred(name),
                "problem": problem,
                "is_failing": bool(problem or (row and row.faults)),
                "extension": state.register.deadlines.get(name),
            }
        )
    troubles = dict(desk.troubles) | {
        "the class list": state.problem,
        "the results": desk.results.problem,
    }
    return {
        "entrants": entrants,
        "links": desk.accounts.links(),
        "queue": queue,
        "practices": desk.practices.queue(),
        "troubles": {job: cause for job, cause in troubles.items() if cause},
        "standings": standings,
        "has_deadline": state.terms.deadline is not None,
        "is_open": desk.database.setting("open link") is not None,
        "audit": desk.database.setting(AUDIT),
        "has_audit": pages_of_audit(desk.database).exists(),
        "log": desk.database.latest("log", 200),
    }


def _people_by_entrant(visit: Visit, only: str | None = None) -> dict[str, list[Person]]:
    state, people = visit.desk.contest.now(), dict[str, list[Person]]()
    for person in (
        *(listed_person(k, state) for k, (_, of) in state.people.items() if only in (None, of)),
        *visit.desk.accounts.unlisted(),
    ):
        people.setdefault(person.entrant or "", []).append(person)
    return people
