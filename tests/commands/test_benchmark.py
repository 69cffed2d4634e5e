"""`format: benchmark`: every bot plays the same games against the house."""

import csv
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from arbiter.config.load import load_match
from arbiter.errors import InputError
from arbiter.formats.benchmark import Benchmark
from arbiter.match.model import Match
from arbiter.rules.options import make_rules
from arbiter.runs.folder import RunFolder
from arbiter.runs.run import Run
from arbiter.runs.stored.run_file import check_run, decode_run, encode_run
from arbiter.tournament.start import extend_run
from tests.support import arbiter, builtin, run_match, standings, write_match

# Its choices depend on all that its process was ever asked. It notes its seats, seeds and hands.
REMEMBERS = """\
asks=0
while read -r word id kind options rest; do
  case $word in
    hello) echo ready ;;
    game) game="$kind $options $rest" ;;
    hand) [ "$id" = 1 ] && echo "$game / $rest" >> "$NAME.$$.log" ;;
    ask)
      asks=$((asks + 1))
      [ $((asks % 3)) = 0 ] && options=${options##*,}
      echo "move $id ${options%%,*}" ;;
    quit) exit ;;
  esac
done
"""
GAMES = 18
COPIES = ("ann", "bob", "cy")


def remembers(name):
    return {"name": name, "command": "sh remembers.sh", "env": {"NAME": name}}


@pytest.fixture(scope="module")
def grading(tmp_path_factory):
    """An extended run: three copies of one bot, two of another, and one that always forfeits."""
    folder = tmp_path_factory.mktemp("grading")
    (folder / "remembers.sh").write_text(REMEMBERS)
    ann, bob, cy = map(remembers, COPIES)
    luck = [{"name": name, "builtin": "random"} for name in ("dot", "eve")]
    wrong = {"name": "wrong", "command": ["sh", "-c", REMEMBERS.replace("${options%%,*}", "X")]}
    run, _ = run_match(
        folder,
        format="benchmark",
        players=3,
        games=9,
        rules={"max_hands": 2},
        bots=[ann, luck[0], bob, wrong | {"env": {"NAME": "wrong"}}, luck[1], cy],
        field=[remembers("house-1"), remembers("house-2"), remembers("house-3")],
    )
    arbiter("resume", run, "--games", GAMES)
    return run


@pytest.fixture(scope="module")
def results(grading):
    return standings(grading)


def heard_by(run, name):
    """For each of the bot's processes, a line for each game."""
    return [path.read_text().splitlines() for path in run.parent.glob(f"{name}.*.log")]


@pytest.mark.slow
def test_copies_tie_exactly(results):
    rows = {row["name"]: row for row in results["standings"]}
    apart = {"name", "stronger_than_next", "mean_move_ms", "worst_move_ms"}
    for copies in (COPIES, ("dot", "eve")):
        first, *others = ({k: v for k, v in rows[n].items() if k not in apart} for n in copies)
        assert first["games"] == GAMES and all(other == first for other in others)
    assert rows["ann"]["bids"] != rows["dot"]["bids"]


@pytest.mark.slow
def test_all_get_the_same_cards_seats_and_seeds_and_never_meet(grading, results):
    first, *others = (sorted(heard_by(grading, name)) for name in COPIES)
    assert sum(map(len, first)) == GAMES and others == [first, first]
    for row in results["standings"]:
        assert set(row["head_to_head"]) == {"house-1", "house-2", "house-3"}


@pytest.mark.slow
def test_no_process_is_dealt_a_board_twice(grading):
    boards = {
        str(record.board.bot_seed(seat)): record.board.number
        for record in Run.open(grading).records()
        for seat in range(3)
    }
    processes = heard_by(grading, "*")
    assert max(map(len, heard_by(grading, "house-*"))) > 1
    for games in processes:
        dealt = [boards[game.partition(" / ")[0].split()[-1]] for game in games]
        assert len(set(dealt)) == len(dealt)


@pytest.mark.slow
def test_ranks_and_above_par_go_by_the_wins_and_the_house_has_neither(grading, results):
    rows = results["standings"]
    assert (len(rows), rows[-1]["name"], rows[-1]["wins"]) == (6, "wrong", 0)
    assert rows[-1]["above_par"] < 0.05
    for row in rows:
        assert row["rank"] == 1 + sum(other["wins"] > row["wins"] for other in rows)
        wins_over_par, lead = row["wins"] - GAMES / 3, row["above_par"] - 0.5
        assert (wins_over_par > 0, wins_over_par < 0) == (lead > 0, lead < 0)
    assert [row["rank"] for row in results["house"]] == [None] * 3
    assert sum(row["rating"] for row in results["house"]) == pytest.approx(0, abs=0.001)
    table = csv.DictReader(arbiter("standings", grading, "--format", "csv").stdout.splitlines())
    grades = [(row["name"], float(row["above_par"])) for row in table]
    assert grades == [(row["name"], row["above_par"]) for row in rows]


def test_a_bot_that_always_wins_is_above_par(tmp_path):
    (tmp_path / "remembers.sh").write_text(REMEMBERS)
    (tmp_path / "wrong.sh").write_text(REMEMBERS.replace("${options%%,*}", "X"))
    field = [{"name": "wrong", "command": "sh wrong.sh"}]
    broken = {"name": "broken", "command": "./none"}
    match = {"format": "benchmark", "players": 2, "games": 10, "bots": [broken, remembers("ann")]}
    _, done = run_match(tmp_path, "--skip-broken", field=field, **match)
    assert re.search(r"^1 +ann +10 +100\.0% .* >?99", done.stdout, re.MULTILINE)
    assert re.search(r"^ +wrong \(house\)", done.stdout, re.MULTILINE)
    assert "Of 1 bot: 1 clearly above par" in done.stdout


@pytest.mark.slow
def test_a_phone_shows_the_figures_that_the_ranks_go_by(grading, page):
    arbiter("report", grading)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((grading / "report/index.html").as_uri())
    headings = page.locator(".ratings thead th:visible:not(.plot)").all_inner_texts()
    assert headings == ["#", "Bot", "Rating", "Won", "Above par", "Games", "Faults"]
    assert page.locator("#row-1 > :visible:not(.plot)").count() == len(headings)
    table, note = (page.locator(f"#standings > {tag}").bounding_box() for tag in ("table", "p"))
    assert table["width"] <= note["width"] + 1


@pytest.mark.parametrize(
    ("broken", "message"),
    [({"command": "./none"}, "house bot can't be skipped"), ({"dir": "no"}, "there is no folder")],
)
def test_a_house_bot_cannot_be_skipped(tmp_path, broken, message):
    match = {
        "format": "benchmark",
        "bots": ["greedy"],
        "field": ["random", {"name": "x", **broken}],
    }
    run, done = run_match(tmp_path, "--skip-broken", status=2, **match)
    assert message in done.stderr and not (run / "run.json").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"format": "benchmark"}, "needs house bots"),
        ({"field": ["random"]}, "only goes with `format: benchmark`"),
        ({"format": "benchmark", "field": ["random"], "bots": []}, "no bot to grade"),
    ],
)
def test_a_benchmark_and_a_field_go_together(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        load_match(write_match(tmp_path, **{"bots": ["greedy", "expert"]} | keys))


def test_the_dry_run_gives_the_smallest_gap(tmp_path):
    match = write_match(tmp_path, format="benchmark", bots=["greedy"] * 3, field=["random"])
    # 1.96 * sqrt(2 * 0.25 * 0.75 / games)
    for games, gap in ((200, "8.5%"), (800, "4.2%")):
        outline = arbiter("run", match, "--games", games, "--dry-run").stdout
        assert f"a difference of about {gap} in win rate" in outline
        assert f"{3 * games:,} in all; each bot is in {games}," in outline


@st.composite
def schedules(draw):
    """The folder of a run that may have been extended."""
    graded, house = draw(st.integers(1, 4)), draw(st.integers(1, 9))
    players = draw(st.integers(2, 7))
    match = Match(
        tuple(builtin(f"b{n}", is_house=n >= graded) for n in range(graded + house)),
        make_rules(
            players, "partnership" if players in (4, 6) and draw(st.booleans()) else "auction"
        ),
        format=Benchmark(),
        players=players,
        games=draw(st.integers(1, 150)),
        duplicate=draw(st.booleans()),
        max_alive=draw(st.none() | st.integers(players, 9)),
        units=draw(st.none() | st.integers(1, 40)),
        seed=draw(st.text("abc", min_size=1, max_size=3)),
    )
    folder = RunFolder.new(match, None)
    folder.add_tables(match.format.missing_tables(match.field, []))
    for more in draw(st.lists(st.integers(1, 60), max_size=2)):
        extend_run(folder, folder.match.games + more)
    return folder


@pytest.mark.slow
@settings(max_examples=120)
@given(schedules())
def test_every_schedule_is_the_same_for_each_bot_down_to_its_processes(folder):
    match = folder.match
    graded = len(match.bots) - match.field.house
    work = [[] for _ in range(graded)]
    for unit in folder.units():
        boards = Counter(board for sitting in unit.sittings for board in sitting.boards)
        assert max(boards.values()) == 1
        (own,) = {bot for sitting in unit.sittings for bot in sitting.lineup if bot < graded}
        assert all(sitting.lineup.count(own) == 1 for sitting in unit.sittings)
        sittings = [
            replace(s, number=0, games=len(s.games), lineup=[b * (b != own) for b in s.lineup])
            for s in unit.sittings
        ]
        work[own].append((sittings, match.lifetimes(unit).endings))
    assert all(each == work[0] for each in work)
    dealt = Counter(b for sittings, _ in work[0] for sitting in sittings for b in sitting.boards)
    assert dealt == dict.fromkeys(range(1, match.field.boards + 1), match.field.rotations)
    stored, _, rounds = decode_run(encode_run(folder, folder.rounds))
    check_run(stored, stored.setup, rounds)
    assert stored.tables == folder.tables
