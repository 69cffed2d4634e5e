"""The lines of a transcript, which the writer and the reader share.

docs/transcripts.md is the specification. Released transcripts must always stay readable. You may
add new `#` lines, which readers skip, but change nothing else.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arbiter.rules import events
from arbiter.rules.cards import cards_in
from arbiter.rules.deal import Board, Deal
from arbiter.rules.game import GameState
from arbiter.rules.options import Rules
from arbiter.text import from_bytes, printable
from protocol import messages

CUT_SHORT = "the clock cut the search short"
"""How a built-in that searches ends its remark then."""

FORMAT_VERSION = 2
"""Format 2 only adds that a file may hold several sittings. One that holds one is in format 1."""
MAGIC = "pitch-transcript"
PUBLIC = ">* "

_ESCAPE = re.compile(rb"\\(?:x([0-9a-f]{2})|\\)")
_ONLY_OUR_ESCAPES = re.compile(rb"(?:\\x[0-9a-f][0-9a-f]|[^\\]++|\\\\)*+")


class Header(NamedTuple):
    """What the first lines of a transcript say."""

    match: str
    sitting: int
    bots: tuple[str, ...]
    """By seat."""

    def process_at(self, seat: int) -> tuple[str, int]:
        """Whose process sits there: the bot, and which of its seats at the table it is."""
        return self.bots[seat], self.bots[:seat].count(self.bots[seat])


class Fault(NamedTuple):
    """A bot's failure in one game."""

    seat: int
    kind: str
    hand: int
    move: int
    """The bids and plays that had been made in that hand."""
    reason: str
    """What happened, in the arbiter's own words. It is safe to publish."""
    evidence: str = ""
    """The bot's own output or command, which its rivals should not see."""

    @property
    def detail(self) -> str:
        return f"{self.reason} {self.evidence}".rstrip()


def escape(text: str) -> str:
    return printable(text.replace("\\", "\\\\"))


def unescape(field: str) -> str:
    """The text that was escaped. It may hold anything: pass it through `printable` to show it."""
    if "\\" not in field:
        return field
    raw = field.encode(errors="surrogateescape")
    if _ONLY_OUR_ESCAPES.fullmatch(raw):  # then Python's own codec agrees, and is much faster
        return from_bytes(raw.decode("unicode_escape").encode("latin-1"))
    return from_bytes(_ESCAPE.sub(lambda found: bytes.fromhex((found[1] or b"5c").decode()), raw))


def header_lines(header: Header, version: int = 1) -> str:
    return f"{MAGIC} {version}\n# match {escape(header.match)}\n{sitting_lines(header)}"


def sitting_lines(header: Header) -> str:
    seats = (f"# seat {seat} {escape(name)}\n" for seat, name in enumerate(header.bots))
    return f"# sitting {header.sitting}\n{''.join(seats)}"


def opening_lines(number: int, board: Board) -> str:
    fixed = (
        f"# deal {hand} {' '.join(','.join(cards_in(held)) for held in deal)}\n"
        for hand, deal in enumerate(board.fixed, 1)
    )
    return f"\n# game {number} board {board.number} seed {board.seed.hex()}\n{''.join(fixed)}"


def end_line(number: int) -> str:
    return f"# end {number}\n"


def sent_mark(seat: int) -> str:
    return f">{seat} "


def received_mark(seat: int) -> str:
    return f"<{seat} "


def answer_line(seat: int, micros: int, line: bytes) -> str:
    return f"{received_mark(seat)}{micros} {escape(from_bytes(line))}\n"


def seats_cut_short(game: str) -> list[int]:
    """A seat for each remark in a game's text that ends with CUT_SHORT."""
    if CUT_SHORT not in game:
        return []
    return list(map(int, re.findall(rf"^<(\d+) - .*{CUT_SHORT}$", game, re.M)))


def remark_line(seat: int, line: bytes) -> str:
    return f"{received_mark(seat)}- {escape(from_bytes(line))}\n"


def stderr_lines(seat: int, text: bytes) -> str:
    """All at once, since a flood has many thousands."""
    escaped, mark = printable(from_bytes(text).replace("\\", "\\\\"), keep="\n"), f"!{seat} "
    return mark + escaped.replace("\n", f"\n{mark}") + "\n"


def dropped_line(seat: int, size: int) -> str:
    return f"# dropped {seat} {size} bytes of output\n"


def fault_lines(fault: Fault) -> str:
    evidence = f"# evidence {escape(fault.evidence)}\n" if fault.evidence else ""
    return f"# fault {fault.seat} {fault.kind} {escape(fault.reason)}\n{evidence}"


def game_messages(number: int, board: Board, players: int, sides: int) -> list[str]:
    """Each seat's `game` line."""
    by_seat = tuple([seat % sides for seat in range(players)])
    return [
        messages.GameMessage(number, seat, by_seat, board.bot_seed(seat)).line()
        for seat in range(players)
    ]


def rules_message(rules: Rules, on_fault: str) -> str:
    return messages.RulesMessage(rules._asdict() | {"on_fault": on_fault}).line()


def hand_messages(game: GameState, deal: Deal) -> Sequence[str]:
    """Each seat's `hand` line."""
    return messages.hand_lines(game.hand_number, game.dealer, game.scores, [*map(cards_in, deal)])


def message_of(event: events.GameEvent) -> messages.Message:
    match event:
        case events.BidMade():
            return messages.BidMessage(event.seat, event.bid)
        case events.AuctionWon():
            return messages.PitcherMessage(event.seat, event.bid)
        case events.CardPlayed():
            return messages.PlayMessage(event.seat, event.card)
        case events.TrumpSet():
            return messages.TrumpMessage(event.suit)
        case events.TrickTaken():
            return messages.TrickMessage(event.seat)
        case events.PointsAwarded():
            return messages.PointsMessage(event.points)
        case events.HandEnded():
            return messages.ScoreMessage(event.scores)
        case events.SeatFaulted():
            return messages.FaultMessage(event.seat, event.kind)
        case events.GameEnded():
            return messages.OverMessage(event.places)


class _Spellings(dict[events.GameEvent, tuple[str, str]]):
    """An event's line on the wire and in a transcript, each spelled only once."""

    def __missing__(self, event: events.GameEvent) -> tuple[str, str]:
        if len(self) > 20_000:  # the number of different scores has no limit
            self.clear()
        line = message_of(event).line()
        spellings = self[event] = (line, PUBLIC + line)
        return spellings


SPELLINGS = _Spellings()
