"""The C, C++ and Rust libraries of the search starters keep the Python rules, and guess fairly."""

import random
import shutil
import subprocess
from collections import Counter
from functools import cache
from itertools import combinations
from math import sqrt
from pathlib import Path

import pytest

from arbiter.rules.cards import BIT, SUIT_MASK, cards_in
from arbiter.sdk import Game
from tests.starters.libraries import masks, position_lines, random_table, rules_script
from tests.starters.test_starters import build, write

pytestmark = pytest.mark.slow

DRIVERS = Path(__file__).with_name("drivers")
ENDINGS = {"c": "c", "cpp": "cpp", "rust": "rs"}
SAMPLES = 2000


@pytest.fixture(scope="module", params=ENDINGS)
def driver(request, tmp_path_factory):
    """A function from lines to the driver's answers, with the library built as a bot's is."""
    folder = write(request.param, tmp_path_factory.mktemp(request.param), "--search")
    ending = ENDINGS[request.param]
    shutil.copy(DRIVERS / f"driver.{ending}", folder / f"bot.{ending}")
    build(folder)

    def answers(lines):
        text = "\n".join(lines) + "\n"
        return subprocess.check_output(
            folder / "bot", input=text, text=True, timeout=120
        ).splitlines()

    return answers


def guesses(driver, views, count):
    """For each view, the guesses: what each seat holds, as masks."""
    lines = [line for view in views for line in [*position_lines(view), f"guess {count}"]]
    for view, answer in zip(views, driver(lines), strict=True):
        deals = list(zip(*[map(int, answer.split())] * view.players, strict=True))
        assert len(deals) == count
        yield view, deals


def test_the_script_covers_the_rare_cases():
    seen = rules_script().seen
    assert seen["hand"] > 5000
    rare = [
        "end: out", "end: max_hands", "end: forfeit", "thrown in", "stolen", "smudge made",
        "smudge lacks a trick", "Game shared", "two sides there", "winner is behind",
        "there without a bid", "there but forfeited",
    ]  # fmt: skip
    assert [case for case in rare if seen[case] < 3] == []


def test_keeps_the_rules_at_every_move(driver):
    lines, expected, _ = rules_script()
    for (index, wanted), answer in zip(expected, driver(lines), strict=True):
        assert answer == wanted, story(lines[: index + 1])


def story(lines):
    """The rules and the last hand, for a failure's message."""
    rules = next(line for line in reversed(lines) if line.startswith("rules"))
    start = max(index for index, line in enumerate(lines) if line.startswith("hand"))
    return "\n".join([rules, *(line for line in lines[start:] if line != "show")])


@cache
def random_views():
    dice, views = random.Random(2), []
    for seed in range(120):
        players, rules = random_table(dice)
        game = Game(rules._replace(max_hands=1), players, seed)
        while game.turn is not None:
            views.append(game.view())
            game.apply(dice.choice(game.options))
    return views


def test_every_guess_fits_the_play_so_far(driver):
    for view, deals in guesses(driver, random_views(), 1):
        for deal in deals:
            view.simulate([cards_in(held) for held in deal])  # refuses a guess that does not fit


def kinds_of_void(view):
    return {frozenset(void) for seat, void in enumerate(view.voids) if void and seat != view.seat}


def cramped_view():
    """No rival has a club and four have no diamond, so shuffling would hardly ever fit."""
    rivals = [
        "2H 3H 4H 5H 6H 7H", "8H 9H TH JH QH KH", "2S 3S 4S 5S 6S 7S", "8S 9S TS JS QS KS",
        "2D 3D 4D 5D 6D 7D", "8D 9D TD JD QD KD",
    ]  # fmt: skip
    game = Game(players=7, deals=[[hand.split() for hand in ["2C 3C 4C 5C AC AD", *rivals]]])
    moves = "1 pass pass pass pass pass pass AC 2H 8H 2S 8S 2D 8D AD 3H 9H 3S 9S 3D 9D"
    for move in moves.split():
        game.apply(move)
    return game.view()


@cache
def sdk_guesses():
    """Views in which seats with different voids compete for cards, and the SDK's guesses."""
    varied = sorted(random_views(), key=lambda view: (len(kinds_of_void(view)), len(view.cards)))
    by_size = {view.players: view for view in varied}
    views = [random_views()[0], cramped_view(), *by_size.values()]
    return {view: [masks(view.guess_cards()) for _ in range(SAMPLES)] for view in views}


def features(deals):
    """How often each seat holds each card, and each number of cards in each suit."""
    found = Counter()
    for seat, hands in enumerate(zip(*deals, strict=True)):
        for held, times in Counter(hands).items():
            lengths = [(suit, (held & mask).bit_count()) for suit, mask in SUIT_MASK.items()]
            for feature in (*cards_in(held), *lengths):
                found[seat, feature] += times
    return found


def test_guesses_are_spread_as_the_sdks_are(driver):
    for view, deals in guesses(driver, list(sdk_guesses()), SAMPLES):
        ours, theirs = features(deals), features(sdk_guesses()[view])
        for feature in ours | theirs:
            both = ours[feature] + theirs[feature]
            deviation = sqrt(both * (1 - both / (2 * SAMPLES)))
            assert abs(ours[feature] - theirs[feature]) <= 4.5 * deviation, (view, feature)


@cache
def last_trick():
    """A view at the last lead, in which both rivals have voids, and every deal that fits it."""
    views = (view for view in random_views() if (view.players, len(view.plays)) == (3, 15))
    view = next(view for view in views if len(kinds_of_void(view)) == 2)
    fitting = set()
    for pair in combinations(view.unseen, 2):
        for cards in (pair, pair[::-1]):
            hands = [(card,) for card in cards]
            hands.insert(view.seat, view.cards)
            try:
                view.simulate(hands)
            except ValueError:
                continue
            fitting.add(masks(hands))
    return view, fitting


def test_every_deal_that_fits_is_equally_likely(driver):
    view, fitting = last_trick()
    ((_, deals),) = guesses(driver, [view], 100 * len(fitting))
    times = Counter(deals)
    assert set(times) == fitting
    chi_square = sum((count - 100) ** 2 / 100 for count in times.values())
    assert chi_square < len(fitting) + 4 * sqrt(2 * len(fitting))


def test_still_guesses_when_no_deal_fits(driver):
    """A later version's rule may allow a play from which the library proves too much."""
    lines = ["game 1 0 0,1 5", "hand 1 1 0,0 9C,TC,JC,QC,KC,AC", "bid 0 1", "bid 1 pass"]
    for lead, reply in [("AC", "2D"), ("KD", "2H"), ("KH", "2S"), ("KS", "3D")]:
        lines += [f"play 0 {lead}", f"play 1 {reply}"]
    (answer,) = driver([*lines, "guess 1"])
    ours, theirs = map(int, answer.split())
    assert theirs.bit_count() == 2
    assert not theirs & (ours | BIT["2D"])
