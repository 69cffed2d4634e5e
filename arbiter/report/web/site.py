"""Every file of a report, made on request from one snapshot of a run.

`report` writes them to disk and `watch` serves them. No file is named after a bot.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from math import inf
from typing import NamedTuple

from arbiter.report.short_names import short_names
from arbiter.report.story import fault_label
from arbiter.report.verdict import (
    cut_short_sentence,
    dropped_sentence,
    entrants_with_notes,
    is_settled,
    lead_sentence,
    notes_on,
    own_answer,
    placed_sentence,
    progress,
    sides_sentence,
    verdict,
    waiting_sentence,
    zero_of_ratings,
)
from arbiter.report.web.frames import game_frames
from arbiter.report.web.markup import (
    PACKAGE,
    VIEWER_SCRIPTS,
    asset,
    asset_names,
    data_script,
    policy,
    render,
    script_json,
)
from arbiter.report.web.selection import Boards, Selection, by_board, select_all, select_some
from arbiter.report.web.show.script import has_show, show_data
from arbiter.report.wording import audience_notice, match_line, role_of
from arbiter.results.game_row import GameRow
from arbiter.rules.auction import highest_bid
from arbiter.views.game import GameView
from arbiter.views.run import RunView
from protocol.messages import FAULT_KINDS

FRONT_PAGE = "index.html"
SHOW_PAGE = "show.html"

_REPLAY = re.compile(r"replays/[0-9]+/([0-9]{1,12})\.js")
_MOST_FAULTS = 50  # of each kind, on a bot's page
_FARTHEST_BACK = 30_000  # games; a server would need seconds to find older ones
_NEAR_VERSIONS = 10  # on the page of a past version
_OWN_FILES = "'self' file:"


class Edition(NamedTuple):
    """One snapshot of a live site. A page compares it with the newest, to see what has changed."""

    run: str
    """Stands for the run. It is random, so it says nothing of the seed."""
    number: int
    is_contest: bool = False
    """Whether a contest's server has it, where each entrant has a page of their own."""
    revision: int = 0
    """It changes with a review or a ruling, after which an open replay is loaded again."""


_short_names = lru_cache(maxsize=1)(short_names)  # the sites of all entrants have the same names


def replay_path(game: int) -> str:
    """game.js spells the same path."""
    return f"replays/{game // 1000}/{game}.js"


class Site:
    """The files of a web report, by path."""

    def __init__(
        self,
        view: RunView,
        all_replays: bool = False,
        edition: Edition | None = None,
        is_own_part: bool = False,
        most_listed: int | None = None,
    ) -> None:
        """`edition` names this snapshot, for pages that keep themselves up to date.

        An entrant's own part has the standings, and only that entrant's pages and games. With
        `most_listed`, the list of games has only the latest.
        """
        self.standings, self.edition = view.standings, edition
        self._view, self._all_replays = view, all_replays
        self._match = self.standings.match
        self._names = [bot.name for bot in self._match.bots]
        self._short = _short_names(tuple(self._names))
        self._short_by_bot = list(self._short.values())
        self._games_of_a_board = self._match.field.rotations
        self._is_own_part, self._most_listed = is_own_part, most_listed
        # A live league keeps its numbers, or a new version would move the pages that are open.
        is_fixed = edition and self.standings.is_league
        self._places = range(len(self._names)) if is_fixed else self.standings.order
        self._made: dict[str, bytes] = {}
        present = self.standings.present
        self._have_pages = view.own_bots.intersection(present) if is_own_part else set(present)
        self._makers: dict[str, Callable[[], bytes]] = {
            **{f"assets/{name}": partial(_asset_file, name) for name in asset_names()},
            **{
                f"bot-{self._number(bot)}.html": partial(self._bot, bot)
                for bot in sorted(self._have_pages, key=self._number)
            },
            "game-list.js": self._game_list,
            "games.html": partial(
                self._page, "games.html", fault_kinds=FAULT_KINDS, by_name=self._by_name
            ),
            "replay.html": partial(self._page, "replay.html", scripts=VIEWER_SCRIPTS),
            **(self._show_makers() if has_show(self.standings) else {}),
            FRONT_PAGE: self._front,
        }

    def _number(self, bot: int) -> int:
        """What the addresses call it."""
        return self._places[bot] + 1

    def _key(self, bot: int) -> str:
        """For games.html#bot=, where a name comes first: its number, unless a bot has that name."""
        number = str(self._number(bot))
        return self._names[bot] if self._match.bots_named(number) else number

    @cached_property
    def selection(self) -> Selection:
        if self._all_replays:
            return select_all(self._boards)
        view, entrant = self._view, self.standings.audience.entrant
        reviewed = view.reviewed_games()
        return select_some(self._boards, self._match.players, entrant, view.own_bots, reviewed)

    def paths(self) -> list[str]:
        return [*map(replay_path, sorted(self.selection.games)), *self._makers]

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        """All of them, each in pieces, with the front page last."""
        for game in self._view.games(self.selection.games):
            yield replay_path(game.number), self._replay(game)
            del game  # a long game takes 100 MB, so let it go before the next is read
        for path, make in self._makers.items():
            yield path, [make()]

    def file(self, path: str) -> bytes | None:
        if path in self._makers:
            if path not in self._made:
                self._made[path] = self._makers[path]()
            return self._made[path]
        found = _REPLAY.fullmatch(path)
        if found and path == replay_path(game := int(found[1])):
            seen = self._view.game(game)
            return b"".join(self._replay(seen)) if seen else None
        return None

    def missing_page(self) -> bytes:
        """For a live site, whose reader must still see how the run stands."""
        return self._page("missing.html")

    @cached_property
    def _rows(self) -> Collection[GameRow]:
        view, most = self._view, self._most_listed
        if not (self._is_own_part or most):
            return view.rows().values()
        first = self.standings.games - _FARTHEST_BACK if most else 0
        recent = takewhile(lambda row: row.number > first, view.latest_rows(view.own_bots))
        own = list(islice(recent, most))
        others = () if self._is_own_part else islice(view.latest_rows(None), most)
        return sorted({row.number: row for row in (*own, *others)}.values())

    @cached_property
    def _boards(self) -> Boards:
        return by_board(self._rows)

    @cached_property
    def _rotations(self) -> dict[int, Sequence[GameRow]]:
        """By game."""
        return {row.number: rows for rows in self._boards.values() for row in rows}

    def _page(self, template: str, **values: object) -> bytes:
        return render(
            template,
            PACKAGE,
            standings=self.standings,
            match=self._match,
            match_line=match_line(self._match, self.standings.format_name),
            names=self._names,
            number_of=self._number,
            key_of=self._key,
            own_bots=self._view.own_bots,
            own_page=self._own_page(),
            short=self._short_by_bot,
            sides_note=sides_sentence(self.standings),
            have_pages=self._have_pages,
            has_show=SHOW_PAGE in self._makers,
            is_own_part=self._is_own_part,
            most_listed=self._most_listed
            if self.standings.games > (self._most_listed or inf)
            else None,
            notes_on=partial(notes_on, self.standings),
            role_of=partial(role_of, self._match),
            zero_of_ratings=zero_of_ratings(self.standings),
            audience=self.standings.audience,
            audience_notice=audience_notice(self.standings.audience),
            edition=self.edition,
            policy=policy(_OWN_FILES, _OWN_FILES, "'self'" if self.edition else "'none'"),
            replay_notice=None if self._all_replays else self.selection.notice,
            **values,
        )

    def _own_page(self) -> int | None:
        current = self._match.current_versions.get(self.standings.audience.entrant or "")
        return (
            self._number(current) if current is not None and current in self._have_pages else None
        )

    def _front(self) -> bytes:
        panel = self.standings.judgement.panel
        return self._page(
            "index.html",
            progress=progress(self.standings),
            verdict=verdict(self.standings),
            is_settled=is_settled(self.standings),
            asides=[waiting_sentence(self.standings), cut_short_sentence(self.standings)],
            lead=lead_sentence(self.standings),
            placed=placed_sentence(self.standings),
            noted=entrants_with_notes(self.standings),
            panel=panel,
            dropped_sentence=partial(dropped_sentence, self.standings),
        )

    def _bot(self, bot: int) -> bytes:
        rules, row = self._match.rules, self.standings.row_of(bot)
        versions = self.standings.versions_of(bot)
        if bot != self._match.current_versions[row.plain_name]:  # or the site would be quadratic
            at = bisect_left(versions, bot, key=lambda each: each.bot)
            versions = versions[max(0, at - _NEAR_VERSIONS) : at + _NEAR_VERSIONS + 1]
        return self._page(
            "bot.html",
            row=row,
            answer=own_answer(self.standings, row),
            positions=self._view.costliest_of(bot),
            versions=versions,
            rivals=sorted(row.head_to_head, key=lambda rival: self._order.get(rival, inf)),
            bids=range(rules.min_bid, highest_bid(rules) + 1),
            faults=self._view.faults_of(bot, _MOST_FAULTS),
            fault_totals={g.kind: g.total for g in self.standings.faults if g.bot == bot},
        )

    def _show_makers(self) -> dict[str, Callable[[], bytes]]:
        return {"show-data.js": self._show_data, SHOW_PAGE: partial(self._page, SHOW_PAGE)}

    def _show_data(self) -> bytes:
        """It counts every game, even if the site lists only some."""
        rows = self._view.rows()
        replays = rows if self._all_replays else self.selection.games
        boards = list(by_board(rows.values()).values())
        show = show_data(self.standings, boards, replays, self._short_by_bot)
        return b"".join(data_script([script_json(show)]))

    def _by_name(self) -> list[int]:
        return sorted(self._have_pages, key=lambda b: (self._match.bots[b].plain_name.lower(), b))

    @cached_property
    def _order(self) -> dict[int, int]:
        return {row.bot: at for at, row in enumerate(self.standings.rows)}

    def _game_list(self) -> bytes:
        lineups: dict[tuple[int, ...], int] = {}
        replays = self.selection.games
        games = [
            (
                row.number, row.board, row.round, lineups.setdefault(row.lineup, len(lineups)),
                row.places, row.scores, row.hands, int(row.number in replays),
                [(fault.seat, fault.kind) for fault in row.faults],
            )
            for row in self._rows
        ]  # fmt: skip
        bots = sorted(range(len(self._names)), key=self._number)
        listing = {
            "names": [self._names[bot] for bot in bots],
            "short": [self._short_by_bot[bot] for bot in bots],
            "faultLabels": self._fault_labels,
            "lineups": [[self._places[bot] for bot in lineup] for lineup in lineups],
            "games": games,
        }
        return b"".join(data_script([script_json(listing)]))

    @cached_property
    def _fault_labels(self) -> dict[str, str]:
        return {kind: fault_label(kind, self._match.on_fault) for kind in FAULT_KINDS}

    def _replay(self, game: GameView) -> Iterator[bytes]:
        rotations = (
            self._view.rotations(game.number) if self.edition else self._rotations[game.number]
        )
        frames = game_frames(
            game,
            self._short,
            rotations=list(map(self._rotation, rotations)),
            isBoardWhole=len(rotations) == self._games_of_a_board,
            seed=game.seed,
        )
        return data_script(frames)

    def _rotation(self, row: GameRow) -> dict[str, object]:
        sides = len(row.lineup)
        bots = [self._names[bot] for bot in row.lineup] * (self._match.players // sides)
        return {
            "game": row.number,
            "names": bots,
            "short": [self._short[bot] for bot in bots],
            "places": row.places,
            "scores": row.scores,
            "hands": row.hands,
            "faults": [(f.seat, self._fault_labels[f.kind], f.hand) for f in row.faults],
        }


def _asset_file(name: str) -> bytes:
    return asset(name).encode()
