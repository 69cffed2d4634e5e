"""`rerun`: a bot is sent what a recorded seat was sent. Whatever it answers, the game goes on as
it was recorded, so every decision is compared in the same position.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from arbiter.entries.prepare import ready_program
from arbiter.entries.surroundings import Surroundings
from arbiter.match.model import Bot
from arbiter.process.channel import QUIT_SECONDS
from arbiter.process.cores import pin_table
from arbiter.process.program import BotError, Timing
from arbiter.report.story import seat_names, side_names
from arbiter.report.terminal.cards import cards_text
from arbiter.report.terminal.console import console
from arbiter.rules.cards import SUIT_NAMES
from arbiter.rules.game import GameState
from arbiter.rules.reasons import why_illegal
from arbiter.text import counted, listed, printable
from arbiter.transcript.record import GameRecord, Step
from arbiter.transcript.wire import SeatedGame, sent_lines
from arbiter.workshop.hosting import hosting
from arbiter.workshop.subject import Subject, started
from protocol.messages import NO_LIMIT_MS, QUIT, AskMessage, parse_message
from protocol.replies import parse_reply

_REMARKS_SHOWN = 30


class ScriptedTurn(NamedTuple):
    """One question, after the lines that a seat was sent since the last."""

    unsent: str
    kind: str
    options: tuple[str, ...]


class Script(NamedTuple):
    """All that one seat was sent in a game."""

    turns: list[ScriptedTurn]
    ending: str


class Difference(NamedTuple):
    """A decision in which the bot did not repeat the record."""

    record: GameRecord
    seat: int
    position: GameState
    recorded: Step
    answer: str | BotError
    remarks: list[str]

    @property
    def is_illegal(self) -> bool:
        return isinstance(self.answer, str) and self.answer not in self.position.options

    @property
    def repeats_fault(self) -> bool:
        """Whether it made the very illegal move that the record has here."""
        fault, answer = self.recorded.fault, self.answer
        if not (self.is_illegal and fault and fault.kind == "illegal" and isinstance(answer, str)):
            return False
        quoted = f"answered `{printable(answer[:40])}`"
        return quoted in fault.detail if answer else "answered" not in fault.detail


@dataclass
class Comparison:
    """What `rerun` found."""

    decisions: int = 0
    """In the last game."""
    differences: list[Difference] = field(default_factory=list)


def compare(bot: Bot, around: Surroundings, games: Sequence[SeatedGame]) -> Comparison:
    """Feed the games to one process of the bot, until it faults."""
    comparison = Comparison()
    with hosting():
        program = ready_program(bot, around)
        pin_table(program.cores)
        subject = started(replace(program, timing=_recorded_clock(*games[0], program.timing)))
        for record, seat in games:
            comparison.decisions = 0
            if not _feed(subject, record, seat, comparison):
                break
        if subject.channel:
            subject.send_away(QUIT, QUIT_SECONDS * 1000)
        subject.close()
    return comparison


def _recorded_clock(record: GameRecord, seat: int, usual: Timing) -> Timing:
    for sent in map(parse_message, sent_lines(record, seat)):
        if isinstance(sent, AskMessage):
            move, bank = (None if ms == NO_LIMIT_MS else ms for ms in (sent.move_ms, sent.bank_ms))
            return replace(usual, move=move, bank=bank)
    return usual


def _turns(record: GameRecord, seat: int) -> Iterator[tuple[GameState, Step]]:
    """What the seat did at each of its turns, with the position before it."""
    before = record.game
    for game, step in record.steps():
        if step.seat == seat:
            yield before, step
        before = game.copy()


def script_of(record: GameRecord, seat: int) -> Script:
    turns, unsent, positions = [], "", _turns(record, seat)
    for line in sent_lines(record, seat):
        if line.startswith("ask "):
            position, _ = next(positions)
            turns.append(ScriptedTurn(unsent, position.kind, position.options))
            unsent = ""
        else:
            unsent += line
    return Script(turns, unsent)


def _feed(subject: Subject, record: GameRecord, seat: int, comparison: Comparison) -> bool:
    """Returns whether the bot is still there."""
    subject.begin_game()
    script = script_of(record, seat)
    for turn, (position, recorded) in zip(script.turns, _turns(record, seat), strict=False):
        answer: str | BotError
        try:
            answer = subject.ask(*turn)
        except BotError as error:
            subject.fail(answer := error)
        said = subject.take_dialogue()
        comparison.decisions += 1
        if answer != recorded.move:
            remarks = list(filter(_is_remark, said))
            comparison.differences.append(
                Difference(record, seat, position, recorded, answer, remarks)
            )
        if subject.failure:
            return False
    subject.end_game(script.ending)
    return True


def _is_remark(line: str) -> bool:
    mark, text = line[0], line[2:]
    return mark == "!" or (mark == "<" and parse_reply(text).keyword in ("info", "unknown"))


def print_comparison(comparison: Comparison, bot: str, last: GameRecord, seat: int) -> None:
    out = console()
    shown = [
        each
        for each in comparison.differences
        if each.record is last or isinstance(each.answer, BotError)
    ]
    for difference in shown:
        _print_difference(out, difference)
    lines = []
    before = comparison.differences[: -len(shown) or None]
    if earlier := [each.record.number for each in before if not each.repeats_fault]:
        games = listed([str(number) for number in dict.fromkeys(earlier)])
        lines.append(
            f"It chooses differently {counted(len(earlier), 'time')} in earlier games: {games}."
        )
    whose = f"seat {seat} ({last.header.bots[seat]}) in game {last.number}"
    decisions = counted(comparison.decisions, "decision")
    if shown and isinstance(shown[-1].answer, BotError):
        lines.append(f"{bot} faults there, so the rest is not compared.")
    elif shown:
        others = sum(not each.repeats_fault for each in shown)
        if others:
            lines.append(f"{bot} chooses differently in {others} of the {decisions} of {whose}.")
        if others < len(shown):
            lines.append(f"{bot} repeats the illegal move of {whose}.")
    elif comparison.decisions:
        lines.append(f"{bot} makes the same {decisions} as {whose}.")
    else:
        lines.append(f"There is nothing to compare: {whose} was never asked.")
    out.print(printable("\n".join(lines), keep="\n"), soft_wrap=True)


def _print_difference(out: Console, difference: Difference) -> None:
    record, seat, game, recorded, answer, remarks = difference
    names, hand = seat_names(record.header.bots), game.record()
    sides = side_names(record.header.bots, game.rules.sides)

    def row(label: str, *parts: str | Text, style: str = "") -> None:
        out.print(Text.assemble(f"  {label:9}", *parts), style=style, soft_wrap=True)

    def show_remarks(lines: list[str]) -> None:
        for line in ["..."] * (len(lines) > _REMARKS_SHOWN) + lines[-_REMARKS_SHOWN:]:
            row("", line, style="dim italic")

    def moves(*words: str) -> Text:
        return Text(" ".join(words)) if game.kind == "bid" else cards_text(out, words)

    turn = "its bid" if game.kind == "bid" else f"trick {len(game.tricks) + 1}"
    out.print(f"Game {record.number}, hand {game.hand_number}, {turn}", style="bold")
    row("Score", ", ".join(map("{} {}".format, sides, game.scores)))
    row("Holds", cards_text(out, game.cards(seat)))
    row("Bids", ", ".join(f"{names[s]} {bid}" for s, bid in hand.seated_bids()) or "none yet")
    if game.trump:
        row("Trump", SUIT_NAMES[game.trump])
    if game.kind == "play":
        trick = hand.seated_plays()[len(game.tricks) * game.players :]
        played = (Text.assemble(f"{names[s]} ", moves(card)) for s, card in trick)
        row("Trick", Text(", ").join(played) or "its lead")
    row("Options", moves(*game.options))
    row(
        "Recorded",
        f"a fault ({recorded.fault.kind})" if recorded.fault else moves(recorded.move or ""),
    )
    show_remarks([remark.text for remark in recorded.remarks])
    if isinstance(answer, BotError):
        row("Now", f"a fault ({answer.kind}): it {printable(answer.reason)}", style="red")
    elif answer in game.options:
        row("Now", moves(answer))
    else:
        why = why_illegal(game, answer) if answer else "an answer is `move ID OPTION`"
        row("Now", f"`{printable(answer[:40])}`, which is illegal: {why}", style="red")
    show_remarks([line[2:].removeprefix("info ") for line in remarks])
    out.print()
