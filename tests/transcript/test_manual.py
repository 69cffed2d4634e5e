"""docs/transcripts.md against the product, with seeds and a shuffle written from the page."""

import hashlib
import hmac
import math
import re
from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from arbiter.rules import deal
from arbiter.rules.cards import cards_in
from arbiter.rules.deal import Board
from arbiter.schedule.seeds import board_seed
from tests.support import ROOT
from tests.transcript.target import feed

PAGE = (ROOT / "docs/transcripts.md").read_text(encoding="utf-8")
DECK = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]
BOUND = 2**256 - 2**256 % math.factorial(52)


def keyed(key, message):
    return hmac.new(key, message.encode("ascii"), hashlib.sha256).digest()


def page_board_seed(run_seed, board):
    return keyed(run_seed.encode("utf-8"), f"board {board}")[:16]


def page_bot_seed(seed, seat):
    return int.from_bytes(keyed(seed, f"seat {seat}")[:4], "big") // 2


def page_draw(seed, hand, bound=BOUND):
    attempt = 0
    while (draw := int.from_bytes(keyed(seed, f"hand {hand} {attempt}"), "big")) >= bound:
        attempt += 1
    return draw


def page_picks(draw, cards):
    deck = list(DECK)
    for _ in range(cards):
        left = len(deck)
        draw, position = draw // left, draw % left
        yield left, position, deck.pop(position)


def page_deal(seed, hand, players, bound=BOUND):
    seats = [[] for _ in range(players)]
    for k, (*_, card) in enumerate(page_picks(page_draw(seed, hand, bound), 6 * players)):
        seats[(hand - 1 + k // 3) % players].append(card)
    return " ".join(",".join(sorted(cards, key=DECK.index)) for cards in seats)


def product_deal(seed, hand, players):
    return " ".join(",".join(cards_in(held)) for held in Board(1, seed).deal(hand, players))


def table(heading):
    rows = PAGE.split(f"| {heading} |\n")[1].split("\n\n")[0].splitlines()[1:]
    assert len(rows) >= 3
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows]


def test_the_vectors():
    for run_seed, board, seed in table("run's seed | board | board's seed"):
        assert page_board_seed(run_seed, board).hex() == board_seed(run_seed, int(board)) == seed
    seed = page_board_seed("sample", 1)
    for seat, expected in table("seat | bot seed"):
        assert page_bot_seed(seed, seat) == Board(1, seed).bot_seed(int(seat)) == int(expected)
    draw = page_draw(seed, 1)
    assert f"`{draw:#x}`" in PAGE
    picks = [list(map(str, pick)) for pick in page_picks(draw, 6)]
    assert picks == table("cards left | position | card")
    for hand, players, cards in table("hand | players | cards by seat"):
        which = (seed, int(hand), int(players))
        assert page_deal(*which) == product_deal(*which) == cards


@given(st.text(min_size=1), st.integers(1, 10**7), st.integers(1, 10_000), st.integers(2, 7))
def test_the_page_and_the_product_agree_on_any_deal(run_seed, board, hand, players):
    seed = page_board_seed(run_seed, board)
    assert board_seed(run_seed, board) == seed.hex()
    assert product_deal(seed, hand, players) == page_deal(seed, hand, players)


def test_they_agree_on_rejected_draws(monkeypatch):
    """Those are too rare to meet, so the bound is lowered on both sides."""
    assert deal._FAIR_DRAWS == BOUND
    monkeypatch.setattr(deal, "_FAIR_DRAWS", 2**253)
    seed = page_board_seed("sample", 1)
    for hand in range(1, 20):
        assert product_deal(seed, hand, 4) == page_deal(seed, hand, 4, 2**253)


def excess(counts, cells, deals, chance):
    """The mean squared z-score of binomial counts, which is 1 for a fair shuffle."""
    mean, variance = deals * chance, deals * chance * (1 - chance)
    return sum((counts[cell] - mean) ** 2 for cell in cells) / variance / len(cells)


def test_the_shuffle_is_unbiased():
    deals, places, pairs = 10_000, Counter(), Counter()
    for number in range(deals):
        board = Board(1, bytes.fromhex(board_seed("fair", 1 + number // 2)))
        for seat, held in enumerate(board.deal(1 + 7 * (number % 2), 7)):
            cards = cards_in(held)
            places.update((seat, card) for card in cards)
            pairs.update(combinations(cards, 2))
    # Each margin is four standard errors. A bias of 3% in the cells would be past the first.
    seats = [(seat, card) for seat in range(7) for card in DECK]
    assert abs(excess(places, seats, deals, 6 / 52) - 1) < 4 * math.sqrt(2 / len(seats))
    together = list(combinations(DECK, 2))
    chance = 42 / 52 * 5 / 51
    assert abs(excess(pairs, together, deals, chance) - 1) < 4 * math.sqrt(2 / len(together))


def test_the_example_is_a_transcript(tmp_path):
    example = re.search(r"```\n(pitch-transcript 1\n.*?)```", PAGE, re.S)[1]
    (record,) = feed(example.encode(), tmp_path)
    assert record.board.seed == page_board_seed("sample", 2)
    assert [fault.kind for fault in record.faults] == ["illegal"]
