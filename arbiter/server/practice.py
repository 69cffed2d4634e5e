"""Practice: an unrated gauntlet of one entrant's bot, on a seed of its own."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arbiter.config.entrants import Entrants
from arbiter.config.items import item_of
from arbiter.entries.keeping import restore_snapshots
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import suggest
from arbiter.files import remove_tree
from arbiter.formats.base import Gauge
from arbiter.formats.gauntlet import Gauntlet
from arbiter.match.builtins import BUILTINS
from arbiter.match.model import Bot, Identity, Match
from arbiter.report.standings_data import standings_json
from arbiter.report.verdict import lead_sentence, verdict
from arbiter.runs.league.submissions import new_id
from arbiter.runs.location import RUN_FILE, SNAPSHOTS
from arbiter.server.contest import Contest, ContestState, RefusalError
from arbiter.server.uploads import DAY_SECONDS
from arbiter.tournament.forecast import Forecast
from arbiter.tournament.observer import Observer, Progress
from arbiter.tournament.play import play_match, resume_match
from arbiter.venues.choice import VenueOptions
from arbiter.views.audience import PUBLIC
from arbiter.views.run import Views
from arbiter.workshop.subject import with_finite_clock

PRACTICE = "practice"
KEPT_OF_AN_ENTRANT = 10
_MOST_WAITING, _MOST_OPPONENTS = 3, 8
_TURN_SECONDS = 20


class PracticeResult(NamedTuple):
    """How a practice ended."""

    verdict: str
    standings: str
    """As JSON."""


def own_bots(state: ContestState, entrant: str) -> dict[str, Bot]:
    """By name: each version as in alice@2, and each late entry as in alice@late-ID."""
    bots = {bot.name: bot for bot in state.register.versions_of(entrant)}
    for each in state.submissions.get(entrant, ()):
        if each.kept:
            bot = state.bot_for(entrant, Path(each.kept.entry_path or ""))
            bots[f"{entrant}@late-{each.id}"] = bot.with_files(each.kept)
    return bots


def house_bots(state: ContestState) -> dict[str, Bot]:
    """The built-ins, and those under `uploads.practice_against`, by their public names."""
    terms, register = state.terms, state.register
    bots = {name: terms.usual.bot(Identity(name), builtin=name) for name in BUILTINS}
    others = Entrants(terms.usual, terms.folder, skip_broken=False)
    for item in terms.uploads.practice_against:
        if isinstance(item.value, str) and (bot := register.current_version(item.value)):
            bots[bot.alias or bot.plain_name] = bot
        else:
            others.add_all([item_of(item, terms.folder)])
    return bots | {bot.alias or bot.name: bot for bot in others.finish()[0]}


class Practices:
    """Those of one contest. One is `queued`, `playing`, `done` or `failed`."""

    def __init__(self, contest: Contest) -> None:
        self._contest, self._database = contest, contest.database
        self.folder = contest.database.folder / PRACTICE
        self._house: tuple[ContestState, dict[str, Bot]] | None = None

    def opponents(self, entrant: str) -> dict[str, Bot]:
        state = self._contest.now()
        if not (house := self._house) or house[0] is not state:
            house = self._house = state, house_bots(state)
        return house[1] | own_bots(state, entrant)

    def games_today(self, entrant: str) -> list[tuple[float, int]]:
        query = (
            "SELECT time, games FROM practices WHERE entrant = ? AND time > ? AND state != 'failed'"
        )
        return sorted(map(tuple, self._database.run(query, entrant, time.time() - DAY_SECONDS)))

    def ask(self, entrant: str, bot: str | None, against: Sequence[str], games: int) -> str:
        """`bot` is one of `own_bots`; by default the active version. Returns the practice's id."""
        state, known = self._contest.now(), self.opponents(entrant)
        own, active = list(own_bots(state, entrant)), state.register.active_version(entrant)
        if not own:
            raise RefusalError(409, "Upload a bot first.")
        if (bot := bot or (active.name if active else own[-1])) not in own:
            raise RefusalError(400, f"You have no bot `{bot}`; {suggest(bot, own)}")
        alias = f"{state.aliases.get(entrant) or entrant}@"
        against = [
            f"{entrant}@{n.removeprefix(alias)}" if n.startswith(alias) else n for n in against
        ]
        for name in (each for each in against if each not in known):
            raise RefusalError(400, f"`{name[:100]}` is no opponent; {suggest(name, known)}")
        if not 0 < len(against) <= _MOST_OPPONENTS:
            raise RefusalError(400, f"`against` must name 1 to {_MOST_OPPONENTS} opponents.")
        id = new_id()
        with self._database.transaction():
            self._check_limits(entrant, games, state.terms.uploads.practice_games)
            row = id, entrant, time.time(), bot, json.dumps(list(dict.fromkeys(against))), games
            columns = "id, entrant, time, bot, against, games"
            self._database.run(f"INSERT INTO practices ({columns}) VALUES (?, ?, ?, ?, ?, ?)", *row)
        return id

    def _check_limits(self, entrant: str, games: int, most: int) -> None:
        if games > most:
            raise RefusalError(400, f"Ask for at most {most:,} games, the limit for 24 hours.")
        today = self.games_today(entrant)
        if (excess := (used := sum(each for _, each in today)) + games - most) > 0:
            freed = (
                t for at, (t, _) in enumerate(today) if sum(n for _, n in today[: at + 1]) >= excess
            )
            problem = (
                f"The limit is {most:,} practice games in 24 hours, and you have had {used:,}."
            )
            raise RefusalError(429, problem, next(freed, time.time()) + DAY_SECONDS - time.time())
        if sum(each["entrant"] == entrant for each in self.queue()) >= _MOST_WAITING:
            raise RefusalError(429, f"You have {_MOST_WAITING} practices waiting already.", 30)

    def get(self, id: str) -> sqlite3.Row | None:
        return next(iter(self._database.run("SELECT * FROM practices WHERE id = ?", id)), None)

    def latest_of(self, entrant: str) -> list[sqlite3.Row]:
        query = "SELECT * FROM practices WHERE entrant = ? ORDER BY time DESC LIMIT ?"
        return self._database.run(query, entrant, KEPT_OF_AN_ENTRANT)

    def queue(self) -> list[sqlite3.Row]:
        return self._database.run(
            "SELECT * FROM practices WHERE state IN ('queued', 'playing') ORDER BY time"
        )

    def set_state(
        self, id: str, state: str, verdict: str | None = None, standings: str | None = None
    ) -> None:
        query = "UPDATE practices SET state = ?, verdict = ?, standings = ? WHERE id = ?"
        self._database.run(query, state, verdict, standings, id)

    def remove_old_replays(self, entrant: str) -> None:
        query = "SELECT id FROM practices WHERE entrant = ? ORDER BY time DESC LIMIT 10 OFFSET ?"
        for (id,) in self._database.run(query, entrant, KEPT_OF_AN_ENTRANT):
            remove_tree(self.folder / id)

    def match_of(self, practice: sqlite3.Row) -> Match:
        """Raises KeyError if one of its bots is there no more."""
        league, known = self._contest.now().league.match, self.opponents(practice["entrant"])
        own, others = practice["bot"], json.loads(practice["against"])
        bots = [replace(known[own], who=Identity(own))]
        bots += [replace(known[n], who=Identity(f"{n} (again)" if n == own else n)) for n in others]
        return Match(
            tuple(map(with_finite_clock, bots)), league.rules, f"Practice of {own}", league.folder,
            Gauntlet(), league.players, practice["games"], league.duplicate,
            on_fault="forfeit" if league.on_fault == "stop" else league.on_fault,
            mounts=league.mounts, compress=True, python=league.python,
            sources=(*league.sources, str(self._contest.path)),
        )  # fmt: skip


def play_a_turn(
    match: Match, league: Path, folder: Path, where: VenueOptions
) -> PracticeResult | None:
    """In a worker process. None means that it has games left, and others should have their turn."""
    observer = (
        _OneTurn() if where.scheduler is None else Observer()
    )  # a cluster keeps only whole units
    where = replace(where, jobs=1) if where.scheduler is None else where
    try:
        if (folder / RUN_FILE).exists():
            run = resume_match(folder, where=where, observer=observer)
        else:
            remove_tree(folder)
            kept = [
                b for b in match.bots if (league / SNAPSHOTS / (b.files.snapshot or "-")).exists()
            ]
            restore_snapshots(kept, league, Surroundings.of(match))
            run = play_match(match, folder, where=where, observer=observer)
    except _TurnIsOverError:
        return None
    finally:
        for bot in match.bots:
            Store.of_user().release(bot.files.snapshot or "-")
    remove_tree(folder / SNAPSHOTS)  # the league has them, and nothing is left to resume
    standings = Views(run).of(PUBLIC).standings
    sentences = filter(None, [lead_sentence(standings), verdict(standings)])
    return PracticeResult(" ".join(sentences), standings_json(standings))


class _TurnIsOverError(Exception):
    pass


class _OneTurn(Observer):
    @contextmanager
    def playing(self, name: str, may_stop_early: bool) -> Iterator[Progress]:
        end, first = time.monotonic() + _TURN_SECONDS, list[int]()

        def progress(forecast: Forecast, gauge: Gauge | None) -> None:
            first[:] = first or [forecast.games]
            if time.monotonic() > end and first[0] < forecast.games < forecast.total_games:
                raise _TurnIsOverError

        yield progress
