"""What staff can do. Each act goes into the log, with who did it and when."""

import msgspec
from starlette.responses import Response

from arbiter.inputs.times import moment_in, spoken
from arbiter.league import decisions
from arbiter.league.sentences import sentence_of
from arbiter.report.web.site import FRONT_PAGE
from arbiter.server.audits import AUDIT, pages_of_audit
from arbiter.server.contest import RefusalError
from arbiter.server.web.desk import Routes, Visit, json_answer, not_found, refusing
from arbiter.server.web.signing_in import new_link
from arbiter.text import printable
from arbiter.tournament import rulings
from arbiter.watch.server import MEDIA_TYPES

routes = Routes()

_LONGEST_ANNOUNCEMENT = 2000


class _About(msgspec.Struct):
    entrant: str
    time: str = ""
    reason: str = ""


class _Person(msgspec.Struct):
    person: str


class _Announcement(msgspec.Struct):
    text: str


def entrants_of(visit: Visit) -> list[str]:
    """All who could hand in, or have."""
    state = visit.desk.contest.now()
    invited = (each.entrant for each in visit.desk.accounts.unlisted() if each.entrant)
    names = {*state.look.members, *invited, *state.submissions} - {*state.register.listed}
    return sorted(names, key=str.casefold)


def _entrant_in(visit: Visit, word: str) -> str:
    if word in entrants_of(visit):
        return word
    state = visit.desk.contest.now()
    with refusing():
        return decisions.entrant_in(state.league, word, state.look)


def _done(visit: Visit, act: str, said: str = "") -> Response:
    visit.desk.database.log(visit.who.name, act)
    visit.desk.results.hurry()
    return json_answer({"done": f"You {act}. {said}".strip()})


@routes.add("POST", "/api/staff/extend", "staff")
def extend(visit: Visit) -> Response:
    about, contest = visit.json(_About), visit.desk.contest
    name = _entrant_in(visit, about.entrant)
    with refusing(), contest.league_to_change() as league:
        time = moment_in(about.time, "time")
        outcome = decisions.extend(league, name, time, contest.now().look)
    said = sentence_of(outcome) if outcome else ""
    return _done(visit, f"moved the deadline of {name} to {spoken(time)}", said)


@routes.add("POST", "/api/staff/retire", "staff")
def retire(visit: Visit) -> Response:
    name = _entrant_in(visit, visit.json(_About).entrant)
    with refusing(), visit.desk.contest.league_to_change() as league:
        if not decisions.retire(league, name):
            raise RefusalError(409, f"{name} has no version that plays.")
    return _done(visit, f"retired {name}")


@routes.add("POST", "/api/staff/disqualify", "staff")
def disqualify(visit: Visit) -> Response:
    about, warnings = visit.json(_About), list[str]()
    name = _entrant_in(visit, about.entrant)
    if not about.reason.strip():
        raise RefusalError(400, "Give a reason. It is shown wherever results are.")
    with refusing():
        rulings.disqualify(visit.desk.contest.path, name, about.reason, warnings.append)
    return _done(visit, f"disqualified {name}: {about.reason}", " ".join(warnings))


@routes.add("POST", "/api/staff/link", "staff")
def renew_link(visit: Visit) -> Response:
    invitations = visit.desk.invitations
    with refusing():
        person = invitations.person_called(visit.json(_Person).person)
    if person.kind == "staff":
        raise RefusalError(403, "Only the host can make a link for staff.")
    with visit.desk.database.transaction():
        visit.desk.database.log(
            visit.who.name, f"made a new link for {person.name} of {person.entrant}"
        )
        return new_link(visit, invitations.renew(person))


@routes.add("POST", "/api/staff/announce", "staff")
def announce(visit: Visit) -> Response:
    if not 0 < len(text := visit.json(_Announcement).text.strip()) <= _LONGEST_ANNOUNCEMENT:
        raise RefusalError(400, f"An announcement has 1 to {_LONGEST_ANNOUNCEMENT:,} characters.")
    visit.desk.database.announce(visit.who.name, text := printable(text, keep="\n"))
    return _done(visit, f"announced: {text}")


@routes.add("POST", "/api/staff/close", "staff")
def close_open_link(visit: Visit) -> Response:
    if visit.desk.database.setting("open link") is None:
        raise not_found("open link")
    visit.desk.invitations.close_open_link()
    return _done(visit, "closed the open link")


@routes.add("POST", "/api/staff/audit", "staff")
def start_audit(visit: Visit) -> Response:
    if visit.desk.database.setting(AUDIT) == "waiting":
        raise RefusalError(409, "An audit is under way already.")
    visit.desk.database.set(AUDIT, "waiting")
    return _done(visit, "started an audit")


@routes.add("GET", "/audit/{path:path}", "staff")
def audit_page(visit: Visit) -> Response:
    folder = pages_of_audit(visit.desk.database)
    pages = {str(each.relative_to(folder)): each for each in folder.rglob("*.*")}
    page = pages.get(visit.part("path") or FRONT_PAGE)
    if page is None or page.suffix not in MEDIA_TYPES:
        raise not_found("page of an audit")
    return Response(page.read_bytes(), media_type=MEDIA_TYPES[page.suffix])
