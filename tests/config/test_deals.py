import pytest

from arbiter.rules.cards import cards_in
from tests.support import export, run_match

MATCH = "players: 2\ndeals: deals.txt\nbots: [greedy, random]"
FIRST = "9C,4D,TH,2S,JS,AS 3C,KD,5H,7S,8S,QS"
SECOND = "2C,3C,4C,5C,6C,7C 2D,3D,4D,5D,6D,TD"
CLEAN = f"{FIRST} / {SECOND}\n{SECOND}\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "# café\n\n" + CLEAN.replace("\n", " # a note\n\n"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.lower().replace("t", "10"),
        CLEAN.replace(",", ", ").replace(" / ", "/"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.translate(str.maketrans("CDHS", "♣♦♥♠")),
        CLEAN.replace("9C,4D", "4D,9C"),
        CLEAN.replace(FIRST, '"' + FIRST.replace(" ", '"\t"') + '"'),
    ],
    ids=range(11),
)
def test_deals_as_typed(load, tmp_path, content):
    match = load(MATCH, {"deals.txt": content})
    boards = [[" ".join(",".join(cards_in(h)) for h in deal) for deal in b] for b in match.deals]
    assert boards == [[FIRST, SECOND], [SECOND]]
    assert str(tmp_path / "deals.txt") in match.sources


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (FIRST.replace("9C", "1C"), "hand 1: '1C' is not a card"),
        (FIRST.replace("3C", "9C"), "hand 1: 9C is dealt twice"),
        (FIRST.replace("3C,", ""), "hand 1: seat 1 has 5 cards"),
        (f"{FIRST} / {SECOND[:17]}", "hand 2: it has cards for 1 seats"),
    ],
)
def test_a_bad_deal_names_its_line(refusal, line, problem):
    message = refusal(MATCH, {"deals.txt": f"# boards\n{FIRST}\n\n{line}\n"})
    assert message.startswith(f"deals.txt:4: deals: {problem}")


def test_a_file_without_deals(refusal):
    assert "holds no deal" in refusal(MATCH, {"deals.txt": "# later\n"})


def test_a_line_fixes_its_board_and_the_seed_deals_the_rest(tmp_path):
    (tmp_path / "deals.txt").write_text(CLEAN)
    rules = {"max_hands": 2, "target": 100}
    settings = {"players": 2, "games": 6, "rules": rules, "deals": "deals.txt"}
    run, _ = run_match(tmp_path, "--jobs", 1, bots=["random"], **settings)
    games = export(run)
    assert [game["board"] for game in games] == [1, 1, 2, 2, 3, 3]
    dealt = [[" ".join(map(",".join, hand["cards"])) for hand in game["hands"]] for game in games]
    assert dealt[::2] == dealt[1::2]
    assert [*dealt[0], dealt[2][0]] == [FIRST, SECOND, SECOND]
    assert len({FIRST, SECOND, dealt[2][1], *dealt[4]}) == 5
