"""run.json: its shape, and the validation that lets all other code trust what it holds.

Released run folders must open for good. So a key that is missing means its default. Raise
FOLDER_VERSION for any change that an older arbiter would misread, and migrate in `decode_run`.
"""

import hashlib
import json
from dataclasses import dataclass, field, fields, replace
from typing import Any

import msgspec

from arbiter import __version__
from arbiter.errors import SettingError
from arbiter.formats.registry import DEFAULT_FORMAT, format_keys, stored_formats
from arbiter.match.model import MAX_GAMES, Match
from arbiter.rules.cards import cards_in
from arbiter.rules.deal import deal_of
from arbiter.rules.options import make_rules
from arbiter.runs.league.rounds import LEAGUE
from arbiter.runs.league.stored import LEAGUE_KIND
from arbiter.runs.sources import Participants, Rounds, RunKind
from arbiter.runs.stored.encoding import decoded_json, flat_bots, nested_bots, refuse_unknown_keys
from arbiter.runs.stored.history import Change, Extension, Fingerprint, Start, builtin_fingerprint
from arbiter.schedule.tables import Table
from arbiter.schedule.units import Block
from arbiter.text import is_printable

FOLDER_VERSION = 3

# The first release stored the hashes of a built-in's source. These are the hashes of those hashes.
_FIRST_SOURCES = {
    "random": "d4a905a5fd1c9e2f2b3a1aa842ba29ee5330ae68caa9db7e802ea5f25470d513",
    "greedy": "168604e552f59c92e2bf0c5e1c7d5a2a3da4f2aa846ef08c89173f8321f967a5",
    "expert": "3a908a41a8e59e0922038473f18616a1acc23ace557a04dd2527b518248de807",
}


@dataclass
class StoredRun:
    """What run.json holds, apart from the plans of its `Rounds`."""

    setup: Match
    """The match, without any bots that joined later."""
    tables: list[Table]
    """The schedule so far."""
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    built_here: bool = True
    """False if the bots were only ever built on a cluster."""
    starts: list[Start] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    extensions: list[Extension] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    """The tables that share their processes and transcripts. All others are played alone."""


class _Spelled(msgspec.Struct):
    """The fields of a match that are stored in another shape than they have in memory."""

    rules: dict[str, Any]
    bots: list[dict[str, Any]]
    format: str = DEFAULT_FORMAT.name
    players: int = Match.players
    deals: list[list[list[str]]] = []


class _WithMatch(msgspec.Struct):
    match: _Spelled


def run_kinds() -> dict[str, RunKind]:
    closed = {name: RunKind(format) for name, format in stored_formats().items()}
    return closed | {LEAGUE: LEAGUE_KIND}


def encode_run(run: StoredRun, rounds: Rounds) -> bytes:
    """JSON with a line for each block, each plan and each table."""
    values = {each.name: getattr(run, each.name) for each in fields(StoredRun)}
    match = _match_json(values.pop("setup"))
    match.update(format=rounds.name, bots=flat_bots(match["bots"]))
    values["plans"] = rounds.stored_plans()
    long_lists = {name: values.pop(name) for name in ("blocks", "plans", "tables")}
    stored = {"version": FOLDER_VERSION, "arbiter": __version__, "match": match}
    text = json.dumps(stored | msgspec.to_builtins(values), indent=1).removesuffix("\n}")
    for name, items in long_lists.items():
        lines = (msgspec.json.format(msgspec.json.encode(item), indent=0) for item in items)
        text += f',\n "{name}": [' + ",".join(f"\n  {line.decode()}" for line in lines) + "\n ]"
    return f"{text}\n}}\n".encode()


def _match_json(match: Match) -> dict[str, Any]:
    deals = [[[",".join(cards_in(held)) for held in deal] for deal in each] for each in match.deals]
    return {
        **msgspec.to_builtins(match),
        **msgspec.to_builtins(match.format),
        "rules": match.rules._asdict(),
        "deals": deals,
    }


def decode_run(content: bytes) -> tuple[StoredRun, Participants, Rounds]:
    """Raises ValueError, which names the value. `check_run` does the rest of the validation."""
    stored = decoded_json(content, FOLDER_VERSION, tables=list[Table])
    spelled, kinds = msgspec.convert(stored, _WithMatch).match, run_kinds()
    if (kind := kinds.get(spelled.format)) is None:
        raise ValueError(f"`match.format` is not one of {', '.join(kinds)}")
    try:
        match = _match_of(stored["match"], spelled, kind)
    except SettingError as error:
        raise ValueError(error) from None
    run = msgspec.convert(stored | {"setup": match}, StoredRun)
    _migrate_builtins(run)
    return run, *kind.sources(match.format, stored)


def _match_of(given: dict[str, Any], spelled: _Spelled, kind: RunKind) -> Match:
    players, own = spelled.players, [each.name for each in fields(kind.format)]
    plain = {key: given[key] for key in given.keys() - {"format", "deals", *format_keys(), *own}}
    plain["bots"] = nested_bots(spelled.bots)
    match = replace(
        msgspec.convert(plain | {"rules": make_rules(players, options=spelled.rules)}, Match),
        format=msgspec.convert({key: given[key] for key in own if key in given}, kind.format),
        deals=tuple(
            tuple(deal_of([held.split(",") for held in deal], players) for deal in board)
            for board in spelled.deals
        ),
    )
    refuse_unknown_keys(plain, _match_json(replace(match, deals=())))
    if not match.seed:
        raise ValueError("`match.seed` is missing")
    return match


def check_run(run: StoredRun, match: Match, rounds: Rounds) -> None:
    """Raises ValueError unless an arbiter could have written this for a valid match."""
    _check_tables(match, run.tables, may_cut=bool(rounds.stored_plans()))
    _check_blocks(run.blocks, run.tables)
    rounds.check(run.tables, len(match.bots))
    if not {change.name for change in run.changes} <= {bot.name for bot in match.bots}:
        raise ValueError("`changes` names a bot that is not in the run")


def _check_tables(match: Match, tables: list[Table], may_cut: bool) -> None:
    field, bots = match.field, range(len(match.bots))
    board = game = sitting = 1
    latest_round = 0
    for number, table in enumerate(tables, 1):
        if field.house and table.group and number > 1:  # it repeats the boards of the one before
            board -= tables[number - 2].boards
        if not (
            len(table.lineup) == field.sides
            and min(table.lineup) in bots
            and max(table.lineup) in bots
            and (table.lineup.count(0) == 1 or not field.has_challenger)
            and 0 < table.boards <= MAX_GAMES
            and table.rotations == field.rotations
            and (table.first_board, table.first_game, table.first_sitting) == (board, game, sitting)
            and max(1, latest_round) <= table.round <= latest_round + 1
            and table.group in bots
            and not (table.cut and not _is_possible_cut(table, may_cut))
            and all(each.bot in bots and is_printable(each.name + each.value) for each in table.env)
        ):
            raise ValueError(f"`tables` has an impossible value in table {number}")
        board, game, sitting = board + table.boards, game + table.games, sitting + table.rotations
        latest_round = table.round


def _is_possible_cut(table: Table, may_cut: bool) -> bool:
    is_within = min(table.cut) >= 0 and max(table.cut) <= table.boards
    return may_cut and is_within and len(table.cut) == table.rotations


def _check_blocks(blocks: list[Block], tables: list[Table]) -> None:
    free = set(range(len(tables)))
    for number, block in enumerate(blocks, 1):
        if not (
            free.issuperset(block)
            and block == sorted(set(block))
            and len({(tables[index].round, tables[index].tiebreak) for index in block}) == 1
        ):
            raise ValueError(f"`blocks` has an impossible value in block {number}")
        free.difference_update(block)


def _migrate_builtins(run: StoredRun) -> None:
    for bot in run.setup.bots:
        hashes = " ".join(sorted(run.fingerprints.get(bot.name, {}).values()))
        digest = hashlib.sha256(hashes.encode(errors="surrogateescape")).hexdigest()
        if (builtin := bot.files.builtin) and digest == _FIRST_SOURCES.get(builtin):
            run.fingerprints[bot.name] = builtin_fingerprint(builtin, 1)
