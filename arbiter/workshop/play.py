"""`play`: one game between a person and bots, kept as a run folder of that one game.

Nothing is written before the game is over, since the folder holds the seed and so every card.
"""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from arbiter.entries.fingerprint import take_fingerprints
from arbiter.entries.keeping import keep_snapshots, snapshots_of
from arbiter.entries.prepare import ready_program
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import require_snapshots
from arbiter.errors import InputError
from arbiter.match.model import Bot, Files, Identity, Match
from arbiter.process.channel import Channel, patrol_table
from arbiter.referee.referee import Player, Referee
from arbiter.referee.seat_log import SeatLog
from arbiter.referee.unit import seated
from arbiter.report.terminal.replay import Teller
from arbiter.rules.game import GameState
from arbiter.runs.folder import RunFolder
from arbiter.schedule.tables import Table
from arbiter.text import counted
from arbiter.transcript.writer import Writer
from arbiter.workshop.hosting import hosting
from arbiter.workshop.person import HELP, PersonAtTable

_NOT_A_PROGRAM = ("sh", "-c", "echo only arbiter play can seat this side again >&2; exit 1")


def seating(match: Match, seat: int) -> list[Bot]:
    """Who sits where: the person, and the bots over and over in the other seats."""
    others = match.players - 1
    if not 0 <= seat <= others:
        raise InputError(f"--seat: a table of {match.players} has the seats 0 to {others}")
    if len(match.bots) > others:
        raise InputError(
            f"{counted(len(match.bots), 'bot')} and you don't fit a table of {match.players}; "
            "raise --players, or leave a bot out"
        )
    bots = list(islice(cycle(match.bots), others))
    name = "human (you)" if any(bot.name == "human" for bot in bots) else "human"
    bots.insert(seat, _no_program(name, match))
    return bots


def play_game(match: Match, seat: int, path: Path) -> None:
    """Raises LeftTableError if the person does not finish the game."""
    _check_writable(path)
    around = Surroundings.of(match)
    match = replace(match, bots=require_snapshots(match.bots, around))
    bots = seating(match, seat)
    folder = _run_of_one_game(match, bots, path)
    (sitting,), board = folder.sittings(), folder.board(1)
    log: list[str] = []
    channels: list[Channel] = []
    with hosting():
        ready = {bot.name: ready_program(bot, around) for bot in match.bots}
        folder.fingerprints = take_fingerprints(folder.match.bots, around)
        with seated([ready.get(bot.name) for bot in bots], log, channels) as by_seat:
            header = folder.header(sitting)
            teller = Teller([bot.name for bot in bots], header.bots, match.rules)
            teller.introduce(f"You are {bots[seat].name}, at seat {seat}")
            teller.say(HELP)
            game = GameState(match.rules, match.players)
            person = PersonAtTable(game, match.on_fault, board, teller, SeatLog(seat, log))
            players: list[Player] = [by_seat.get(s, person) for s in range(match.players)]
            referee = Referee(
                match.rules, match.on_fault, players, log, lambda: patrol_table(channels)
            )
            referee.play(1, board)
            with (
                folder.created(),
                closing(Writer(folder.transcript(folder.unit_of(sitting)), [header])) as writer,
            ):
                keep_snapshots(snapshots_of(folder.match.bots), path, around.store)
                writer.append(header, "".join(log))
                writer.sync()


def _check_writable(path: Path) -> None:
    """Check the folder before the game, since finding a problem at the end would lose the game."""
    nearest = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise InputError(f"--out: {nearest} is not a folder that you can write to; choose another")


def _run_of_one_game(match: Match, bots: Sequence[Bot], path: Path) -> RunFolder:
    sides = match.rules.sides
    holders = [_holder(bots[side::sides], match) for side in range(sides)]
    field = {holder.name: holder for holder in holders}
    lineup = tuple(list(field).index(holder.name) for holder in holders)
    table = Table(lineup, 1, 1, first_board=1, first_game=1, first_sitting=1)
    played = replace(match, name="play", bots=tuple(field.values()), games=1, duplicate=False)
    return replace(RunFolder.new(played, path), tables=[table])


def _holder(partners: Sequence[Bot], match: Match) -> Bot:
    """A run has one bot for each side, so different partners get one name, like `human+greedy`."""
    names = dict.fromkeys(bot.name for bot in partners)
    return partners[0] if len(names) == 1 else _no_program("+".join(names), match)


def _no_program(name: str, match: Match) -> Bot:
    return Bot(Identity(name), Files(_NOT_A_PROGRAM, dir=match.folder))
