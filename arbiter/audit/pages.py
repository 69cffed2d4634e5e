"""An audit's private pages: the findings, source side by side, and replays."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from arbiter.audit import wording
from arbiter.audit.auditing import Audit
from arbiter.audit.collusion import Collusion
from arbiter.audit.copies import Copy
from arbiter.audit.specimens import Specimen
from arbiter.audit.tokens import source_paths, text_of
from arbiter.files import writing
from arbiter.report.web.markup import asset, policy, render
from arbiter.report.web.output import write_report
from arbiter.report.web.single import game_page
from arbiter.report.web.site import FRONT_PAGE
from arbiter.results.game_row import GameRow
from arbiter.results.listing import chosen_games
from arbiter.views.audience import HOST
from arbiter.views.game import GameView
from arbiter.views.projection import Projection

_PACKAGE = "arbiter.audit"
_REPLAYS, _MOST_LINES, _MOST_COPY_PAGES = 5, 5000, 500


class _Listing(NamedTuple):
    path: str
    lines: list[str]
    shared: set[int]


class _Loss(NamedTuple):
    game: int
    friends_score: int
    helpers_score: int


def write_pages(audit: Audit, folder: Path) -> None:
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        if not folder.exists():
            folder.mkdir(0o700)
    write_report(_AuditSite(audit), folder)


class _AuditSite:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._losses = [_worst_losses(audit, each) for each in audit.collusion.found]
        games = sorted({loss.game for own in self._losses for loss in own})
        copies = enumerate(audit.copies.found[:_MOST_COPY_PAGES], 1)
        self._makers: dict[str, Callable[[], bytes]] = {
            "assets/report.css": lambda: asset("report.css").encode(),
            "assets/audit.css": (files(_PACKAGE) / "assets/audit.css").read_bytes,
            "audit.json": lambda: wording.audit_json(audit).encode(),
            **{f"game-{game}.html": partial(self._replay, game) for game in games},
            **{f"copy-{number}.html": partial(self._copy, copy) for number, copy in copies},
            FRONT_PAGE: partial(
                self._page, "findings.html", losses=self._losses, copy_pages=_MOST_COPY_PAGES
            ),
        }

    def paths(self) -> list[str]:
        return list(self._makers)

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        return ((path, [make()]) for path, make in self._makers.items())

    def _page(self, template: str, **values: object) -> bytes:
        sources = policy("'none'", "'self' file:")
        match = self._audit.run.match
        return render(
            template,
            _PACKAGE,
            audit=self._audit,
            match=match,
            wording=wording,
            policy=sources,
            **values,
        )

    def _copy(self, copy: Copy) -> bytes:
        marks = copy.code.lines if copy.code else ({}, {})
        sides = [(bot, _listings(bot, own)) for bot, own in zip(copy.bots, marks, strict=True)]
        return self._page("copy.html", copy=copy, sides=sides)

    def _replay(self, game: int) -> bytes:
        return game_page(GameView(self._audit.run.record(game), Projection(HOST)))


def _listings(bot: Specimen, shared: dict[str, set[int]]) -> list[_Listing]:
    """The files with shared code, the most first; or else all its source."""
    found, room = [], _MOST_LINES
    if bot.folder:
        for path in sorted(shared, key=lambda p: -len(shared[p])) or source_paths(
            bot.folder, bot.paths
        ):
            if room > 0:
                lines = text_of(bot.folder / path).removesuffix("\n").split("\n")[:room]
                found.append(_Listing(path, lines, shared.get(path, set())))
                room -= len(lines)
    return found


def _worst_losses(audit: Audit, found: Collusion) -> list[_Loss]:
    """The run's games that the friend won with the largest lead over the helper."""

    def loss(row: GameRow) -> _Loss:
        return _Loss(row.number, *(row.scores[row.lineup.index(bot)] for bot in found.pair))

    rows = chosen_games(audit.run, [frozenset([bot]) for bot in found.pair], False, False)
    won = (loss(row) for row in rows if row.places[row.lineup.index(found.pair[0])] == 1)
    return sorted(won, key=lambda each: each.helpers_score - each.friends_score)[:_REPLAYS]
