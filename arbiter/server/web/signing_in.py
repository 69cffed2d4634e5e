"""Routes that turn a link into a sign-in, and that make links for newcomers."""

import msgspec
from starlette.responses import Response

from arbiter.server.accounts import SESSION_SECONDS
from arbiter.server.contest import RefusalError
from arbiter.server.invitations import Invitation, link_to
from arbiter.server.web.desk import Routes, Visit, json_answer

routes = Routes()


class _Named(msgspec.Struct):
    name: str


# The path is at the top, since a cookie without one holds for the folder of its address.
@routes.add("POST", "/session", "anyone")
def sign_in(visit: Visit) -> Response:
    desk, token = visit.desk, visit.token
    if token and desk.invitations.is_open_link(token):
        return json_answer({"next": "join"})
    if not (token and visit.person):
        raise RefusalError(401, "This link does not work, or no longer does. Ask for a new one.")
    if earlier := visit.request.cookies.get(desk.cookie):
        desk.accounts.end_session(earlier)
    response = json_answer({"next": "me.html"})
    is_secure = (desk.base or "").startswith("https:") or visit.request.url.scheme == "https"
    session = desk.accounts.begin_session(token)
    response.set_cookie(
        desk.cookie, session, SESSION_SECONDS, path=None, secure=is_secure, httponly=True
    )
    return response


@routes.add("DELETE", "/session", "signed in")
def sign_out(visit: Visit) -> Response:
    visit.desk.accounts.end_session(visit.request.cookies.get(visit.desk.cookie, ""))
    (response := json_answer({})).set_cookie(visit.desk.cookie, "", 0, path=None, httponly=True)
    return response


@routes.add("POST", "/api/join", "anyone")
def join(visit: Visit) -> Response:
    if not (visit.token and visit.desk.invitations.is_open_link(visit.token)):
        raise RefusalError(401, "This link is closed, or is not one to join with.")
    invitation = visit.desk.invitations.for_new_entrant(visit.json(_Named).name, "joined")
    visit.desk.database.log(invitation.name, "joined by the open link")
    return new_link(visit, invitation)


@routes.add("POST", "/api/teammates", "entrant")
def invite_teammate(visit: Visit) -> Response:
    invitation = visit.desk.invitations.for_teammate(visit.who, visit.json(_Named).name)
    visit.desk.database.log(visit.who.name, f"invited {invitation.name} to {invitation.entrant}")
    return new_link(visit, invitation)


def new_link(visit: Visit, invitation: Invitation) -> Response:
    link = link_to(visit.desk.base or str(visit.request.base_url), invitation.token)
    return json_answer({"name": invitation.name, "token": invitation.token, "link": link}, 201)
