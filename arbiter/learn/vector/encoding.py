"""What `encode` gives for the seat to move, for many games at once."""

import numpy as np

from arbiter.learn.encoding import LAYOUT, SIZE, Observation, of_table
from arbiter.learn.vector.games import PASS, Array, ManyGames
from arbiter.rules.auction import BIDS
from arbiter.rules.cards import DECK, HAND_SIZE, RANKS, SUITS
from arbiter.rules.options import PLAYERS

_SEATS = PLAYERS[-1]


class _Rows:
    """An observation for each game. A place may have more axes before that of the game."""

    def __init__(self, games: ManyGames, count: int) -> None:
        table = np.frombuffer(of_table(games.rules, games.players, "forfeit"), np.int8)
        self.bits = np.tile(table, (count, 1))
        self._starts = SIZE * np.arange(count)

    def mark(self, part: str, place: Array, where: Array | None = None, bit: int = 1) -> None:
        places = self._starts + LAYOUT[part].start + place
        self.bits.reshape(-1)[places if where is None else places[where]] = bit


def encode_many(games: ManyGames, group: Array) -> Observation:
    """A row for each game of the group."""
    rows, players, turn = _Rows(games, len(group)), games.players, games.turn[group]
    me, bid = games.seat[group], games.bid[group]
    moves, movers = games.moves[:, group], (games.movers[:, group] - me) % players
    is_made = np.arange(len(moves))[:, np.newaxis] < turn

    rows.mark("hand", games.held(group))
    kind = np.where(turn > players, 2 + (turn % players > 0), turn == players)
    rows.mark("kind", kind)
    rows.mark("bids", len(BIDS) * movers[:players] + moves[:players] - PASS, is_made[:players])
    rows.mark("bid", bid)
    rows.mark("bidder", (games.bidder[group] - me) % players, bid > 0)
    rows.mark("dealer", (movers[0] - 1) % players)
    _mark_race(rows, games, group)
    if is_made[players].any():
        by_trick = (
            each[players:].reshape(HAND_SIZE, players, -1) for each in (moves, movers, is_made)
        )
        _mark_plays(rows, games, (games.winning[group] - me) % players, *by_trick)
    return {
        "observation": rows.bits,
        "action_mask": games.legal.T[group].astype(np.int8, order="C"),
    }


def _mark_race(rows: _Rows, games: ManyGames, group: Array) -> None:
    rules, last_hands = games.rules, LAYOUT["last_hands"]
    needs = rows.bits[:, LAYOUT["needs"]].reshape(len(group), _SEATS, -1)
    sides = (games.seat[group, np.newaxis] + np.arange(rules.sides)) % rules.sides
    lacking = rules.target - games.scores[sides, group[:, np.newaxis]]
    needs[:, : rules.sides] = np.arange(needs.shape[2]) < lacking[..., np.newaxis]
    hands_left = rules.max_hands - games.hand_number[group]
    rows.mark("last_hands", hands_left, hands_left < last_hands.stop - last_hands.start)


def _mark_plays(
    rows: _Rows, games: ManyGames, winning: Array, cards: Array, seats: Array, is_played: Array
) -> None:
    """The last three are by trick, position in the trick and game."""
    rules, suits, tricks = games.rules, cards // len(RANKS), np.arange(HAND_SIZE)[:, np.newaxis]
    trump, led = suits[0, 0], suits[:, :1]
    rows.mark("hand", cards, is_played, bit=0)
    rows.mark("trump", trump, is_played[0, 0])
    rows.mark("played_by", len(DECK) * seats + cards, is_played)
    rows.mark("played_in", len(DECK) * tricks[..., np.newaxis] + cards, is_played)
    # The taker leads the next trick. After the last one, the hand is over.
    rows.mark("takers", _SEATS * tricks[:-1] + seats[1:, 0], is_played[:-1, -1])

    is_open = is_played & ~is_played[:, -1:]
    is_winning = is_open & (seats == winning)
    rows.mark("trick", cards, is_open)
    rows.mark("led", led, is_open[:, :1])
    rows.mark("winning_card", cards, is_winning)
    rows.mark("winning_seat", seats, is_winning)

    is_off_suit = is_played & (suits != led)
    is_discard = is_off_suit & (suits != trump)
    rows.mark("voids", len(SUITS) * seats + led, is_discard if rules.trump_in else is_off_suit)
    if rules.must_trump:
        rows.mark("voids", len(SUITS) * seats + trump, is_discard)
