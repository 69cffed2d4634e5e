"""From the arbiter's messages to what the seat knows. Nothing outlives the game it belongs to."""

from arbiter.rules.options import Rules
from arbiter.sdk.knowledge import Knowledge, Moves
from protocol.messages import Message


class Listener:
    def __init__(self) -> None:
        self._begin_game(0, 0, (0, 1), 0)

    def _begin_game(self, _number: int, seat: int, sides: tuple[int, ...], seed: int) -> None:
        self._seat = seat
        self._players = len(sides)
        self._seed = seed
        self._rules = Rules(sides=max(sides) + 1)
        self._on_fault = "forfeit"
        self._faulted: frozenset[int] = frozenset()
        self._begin_hand(0, 0, (), ())

    def _begin_hand(
        self, number: int, dealer: int, scores: tuple[int, ...], cards: tuple[str, ...]
    ) -> None:
        self._hand_number = number
        self._dealer = dealer
        self._scores = scores
        self._cards = cards
        self._bids: Moves = ()
        self._pitcher: int | None = None
        self._trump: str | None = None
        self._plays: Moves = ()
        self._tricks: tuple[int, ...] = ()

    def hear(self, message: Message) -> None:
        keyword = message[0]
        if keyword == "play":
            self._plays += (message[1:],)
            if message[1] == self._seat:
                self._cards = tuple([card for card in self._cards if card != message[2]])
        elif keyword == "trick":
            self._tricks += (message[1],)
        elif keyword == "bid":
            self._bids += (message[1:],)
        elif keyword == "pitcher":
            self._pitcher = message[1]
        elif keyword == "trump":
            self._trump = message[1]
        elif keyword == "hand":
            self._begin_hand(*message[1:])
        elif keyword == "game":
            self._begin_game(*message[1:])
        elif keyword == "rules":
            settings = message[1]
            known = {name: settings[name] for name in Rules._fields if name in settings}
            self._rules = self._rules._replace(**known)
            self._on_fault = settings.get("on_fault", self._on_fault)
        elif keyword == "fault":
            self._faulted |= {message[1]}

    def knowledge(self, options: tuple[str, ...], move_ms: int, bank_ms: int) -> Knowledge:
        return Knowledge(
            self._rules,
            self._on_fault,
            self._players,
            self._seat,
            self._seed,
            self._hand_number,
            self._dealer,
            self._scores,
            self._cards,
            self._bids,
            self._pitcher,
            self._trump,
            self._plays,
            self._tricks,
            self._faulted,
            options,
            move_ms,
            bank_ms,
        )
