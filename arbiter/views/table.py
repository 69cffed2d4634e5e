"""The state of a game, as seen with all cards open or from one seat."""

from arbiter.rules.cards import Cards, mask_of
from arbiter.rules.game import GameState, Hand


class SeenGame:
    """It follows a game that changes in place, and gives no card that the seat could not see."""

    def __init__(self, game: GameState, seat: int | None = None) -> None:
        self._game, self._seat = game, seat
        self.rules, self.players = game.rules, game.players

    def cards(self, seat: int) -> Cards | None:
        """None if they are face down."""
        return self._game.cards(seat) if self._seat in (None, seat) else None

    def cards_left(self, seat: int) -> int:
        return self._game.held[seat].bit_count()

    @property
    def options(self) -> tuple[str, ...]:
        return self._game.options if self._seat in (None, self._game.turn) else ()

    @property
    def gathered(self) -> list[int]:
        """By seat, the mask of the cards that it played to the finished tricks."""
        gathered = sum(self._game.taken)
        return [dealt & gathered for dealt in self._game.dealt]

    @property
    def hands(self) -> tuple[Hand, ...]:
        return self._game.hands if self._seat is None else tuple(map(self._seen, self._game.hands))

    @property
    def last_hand(self) -> Hand:
        return self._seen(self._game.hands[-1])

    def _seen(self, hand: Hand) -> Hand:
        if self._seat is None:
            return hand
        played = mask_of(hand.played)
        dealt = (own if seat == self._seat else own & played for seat, own in enumerate(hand.dealt))
        return hand._replace(dealt=tuple(dealt))

    @property
    def hand_number(self) -> int:
        return self._game.hand_number

    @property
    def dealer(self) -> int:
        return self._game.dealer

    @property
    def turn(self) -> int | None:
        return self._game.turn

    @property
    def kind(self) -> str:
        return self._game.kind

    @property
    def trump(self) -> str | None:
        return self._game.trump

    @property
    def winning(self) -> int:
        return self._game.winning

    @property
    def tricks(self) -> tuple[int, ...]:
        return self._game.tricks

    @property
    def taken(self) -> list[int]:
        return self._game.taken

    @property
    def tally(self) -> list[int]:
        return self._game.tally

    @property
    def scores(self) -> tuple[int, ...]:
        return self._game.scores

    @property
    def faulted(self) -> frozenset[int]:
        return self._game.faulted

    @property
    def forfeited(self) -> frozenset[int]:
        return self._game.forfeited

    @property
    def places(self) -> tuple[int, ...] | None:
        return self._game.places

    @property
    def end(self) -> str | None:
        return self._game.end
