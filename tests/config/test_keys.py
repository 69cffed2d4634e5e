"""Every key, its default, and the flags that override it."""

from operator import attrgetter

import pytest

from arbiter.config.load import load_match
from arbiter.formats.round_robin import RoundRobin
from arbiter.formats.sprt import SprtBounds
from arbiter.match.model import Clock, Limits, Match
from arbiter.rules.options import Rules
from tests.support import builtin

BOTS = "bots: [greedy, random]\n"


def test_the_defaults(load, tmp_path):
    clock, limits = Clock(1000, 5000, 30_000, 300_000), Limits(2**30, 64, 1)
    assert load("bots: [greedy]") == Match(
        name="match",
        bots=(builtin("greedy", "greedy", clock=clock, limits=limits, sandbox=False, pause=False),),
        rules=Rules(7, 4, 1, "none", "redeal", False, True, True, "taker", "points", 100),
        folder=str(tmp_path),
        format=RoundRobin(),
        players=4,
        games=100,
        duplicate=True,
        seed=None,
        deals=(),
        on_fault="forfeit",
        mounts=(),
        compress=False,
        sources=(str(tmp_path / "match.yaml"),),
    )


@pytest.mark.parametrize(
    ("text", "attribute", "value"),
    [
        ("name: Friday league", "name", "Friday league"),
        *((f"format: {f}", "format.name", f) for f in ("gauntlet", "sprt", "swiss", "knockout")),
        ("players: 7", "rules.sides", 7),
        ("rules: hoyle", "rules.low", "holder"),
        ("rules: cutthroat", "rules.target", 11),
        ("rules: partnership", "rules.sides", 2),
        ("rules: {target: 11}", "rules", Rules(target=11, sides=4)),
        ("rules: {preset: hoyle, target: 11}", "rules.steal", "below_four"),
        (
            "rules: {target: 9, sides: 2, min_bid: 3, steal: four, all_pass: stuck, smudge: true,"
            " trump_in: false, must_trump: false, low: holder, win_by: bid, max_hands: 5}",
            "rules",
            Rules(9, 2, 3, "four", "stuck", True, False, False, "holder", "bid", 5),
        ),
        ("games: 7", "games", 7),
        ("format: sprt", "games", 20_000),
        ("format: sprt\ngames: 50", "games", 50),
        ("duplicate: false", "duplicate", False),
        ("seed: 42", "seed", "42"),
        ("deals: none", "deals", ()),
        ("on_fault: autoplay", "on_fault", "autoplay"),
        ("on_fault: stop", "on_fault", "stop"),
        ("compress: true", "compress", True),
        ("format: swiss\nrounds: 5", "format.rounds", 5),
        ("format: swiss", "format.rounds", None),
        ("format: sprt", "format.sprt", SprtBounds(0, 20, 0.05, 0.05)),
        (
            "format: sprt\nsprt: {elo0: -5, beta: 1e-1}",
            "format.sprt",
            SprtBounds(-5, 20, 0.05, 0.1),
        ),
        (
            "format: sprt\nsprt: {elo1: 2.5, alpha: .01}",
            "format.sprt",
            SprtBounds(0, 2.5, 0.01, 0.05),
        ),
    ],
)
def test_a_key_of_the_match(load, text, attribute, value):
    assert attrgetter(attribute)(load(BOTS + text)) == value


@pytest.mark.parametrize(
    ("text", "attribute", "value"),
    [
        ("clock: {move: 250ms, bank: 0, start: 2min}", "clock", Clock(250, 0, 120_000, 300_000)),
        ("clock: {move: none, build: 1.5s}", "clock", Clock(None, 5000, 30_000, 1500)),
        ("limits: {memory: 512MiB, processes: 8, cores: 2}", "limits", Limits(2**29, 8, 2)),
        ("limits: {memory: 2 GB}", "limits.memory", 2 * 10**9),
        ("sandbox: true", "sandbox", True),
        ("sandbox: true", "pause", True),
        ("sandbox: true\npause: false", "pause", False),
        ("pause: true", "pause", True),
    ],
)
def test_a_key_that_every_bot_inherits(load, text, attribute, value):
    assert [attrgetter(attribute)(bot.terms) for bot in load(BOTS + text).bots] == [value, value]


def test_paths_are_relative_to_the_match_file(load, tmp_path):
    match = load("mounts: [tools]\nbots: [{dir: a, command: x}]", {"tools/x": "", "a/x": ""})
    assert match.mounts == (str(tmp_path / "tools"),)
    assert match.bots[0].files.dir == str(tmp_path / "a")


def test_a_files_name_makes_a_printable_name(tmp_path):
    path = tmp_path / "cup\x1b.v2.yaml"
    path.write_text(BOTS)
    assert load_match(path).name == "cup?.v2"


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("players: 8", "2: players", "2 to 7"),
        ("games: 0", "2: games", "from 1"),
        ("games: 2.5", "2: games", "whole number"),
        ("games: 1.000", "2: games", "whole number"),
        ("games: " + "0" * 99 + "12", "2: games", "whole number"),
        ("games: [1]", "2: games", "found a list"),
        ("seed:", "2: seed", "no value"),
        ("duplicate: maybe", "2: duplicate", "true or false"),
        ("rules:\n  target: 1001", "3: rules.target", "1 to 1,000"),
        ("rules:\n  target: 5\n  sides: 3", "4: rules", "3 equal sides"),
        ("players: 3\nrules: partnership", "3: rules", "2 equal sides"),
        ("rounds: 3", "2: rounds", "format: swiss"),
        ("sprt: {elo1: 5}", "2: sprt", "format: sprt"),
        ("format: sprt\nsprt: {elo0: 20}", "3: sprt", "must be above"),
        ("format: sprt\nsprt: {alpha: 0.5}", "3: sprt.alpha", "below 0.5"),
        ("clock: 1s", "2: clock", "move, bank"),
        ("clock: {move: 1h}", "2: clock.move", "500ms"),
        ("clock: {move: '1,000 s'}", "2: clock.move", "ambiguous"),
        ("clock: {start: 0s}", "2: clock.start", "outside"),
        ("clock: {move: 0, bank: 0}", "1: clock", "no time at all"),
        ("limits: {memory: 512}", "2: limits.memory", "needs a unit"),
        ("mounts: [absent]", "2: mounts", "no folder"),
        ("deals: absent.txt", "2: deals", "no file"),
    ],
)
def test_a_bad_value_names_its_line_and_key(refusal, text, start, cause):
    message = refusal(BOTS + text)
    assert message.startswith(f"match.yaml:{start}: ")
    assert cause in message


def test_flags_override_the_file(load):
    flags = {"games": "8", "players": "2", "rules": "hoyle", "seed": "007"}
    text = BOTS + "Games: 3\nplayers: 5\nrules: {target: 11}\nseed: a\ncompress: true"
    match = load(text, flags=flags, bots=["expert"])
    assert (match.games, match.players, match.seed, match.compress) == (8, 2, "007", True)
    assert (match.rules.low, match.rules.target) == ("holder", 7)
    assert [bot.files.builtin for bot in match.bots] == ["expert"]
    assert load(text, flags=dict.fromkeys(flags)).games == 3


def test_flags_stand_in_for_the_file_and_are_relative_to_the_working_folder(
    load, tmp_path, monkeypatch
):
    load(BOTS, {"here/mine/bot.yaml": "command: ./go"})
    monkeypatch.chdir(tmp_path / "here")
    for path in (None, tmp_path / "match.yaml"):
        match = load_match(path, ["mine", "sh x.sh"], {"games": "3"})
        assert [bot.files.dir for bot in match.bots] == [
            f"{tmp_path}/here/mine",
            f"{tmp_path}/here",
        ]
        assert (match.name, match.games) == ("match", 3)


@pytest.mark.parametrize("key", ["games", "players", "rules", "seed"])
def test_a_bad_flag_is_named(refusal, key):
    assert refusal(BOTS, flags={key: "\x1b"}).startswith(f"--{key}: ")
