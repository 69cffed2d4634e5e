"""One game as one file, with the viewer inside it. It never holds a seed."""

import base64
import hashlib
from pathlib import Path

from markupsafe import Markup

from arbiter.errors import InputError
from arbiter.files import replacing
from arbiter.report.short_names import short_names
from arbiter.report.web.frames import game_frames
from arbiter.report.web.markup import VIEWER_SCRIPTS, asset, policy, render
from arbiter.views.game import GameView

_STYLES = ("report.css", "viewer.css")
_SCRIPTS = ("common.js", *VIEWER_SCRIPTS)
_OPENING = b"<!doctype html"


def game_page(game: GameView) -> bytes:
    style, script = ("\n".join(map(asset, names)) for names in (_STYLES, _SCRIPTS))
    frames = game_frames(game, short_names(game.bots))
    return render(
        "single.html",
        title=f"Game {game.number} · {game.match_name}",
        match_name=game.match_name,
        policy=policy(_hash_source(script), _hash_source(style)),
        style=Markup(style),
        script=Markup(script),
        frames=map(Markup, frames),
    )


def write_game_page(page: bytes, file: Path) -> None:
    _check_target(file)
    with replacing(file) as draft:
        draft.write(page)


def _check_target(file: Path) -> None:
    """Refuse to overwrite other files, so that a typo can't destroy a transcript or a bot."""
    if not file.parent.is_dir():
        raise InputError(f"{file}: there is no folder {file.parent}; make it first")
    if not file.exists():
        return
    if file.is_file():
        with file.open("rb") as old:
            if old.read(len(_OPENING)).lower() in (_OPENING, b""):
                return
    raise InputError(f"{file} exists and is not a web page; give --html another name")


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
