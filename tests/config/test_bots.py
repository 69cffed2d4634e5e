"""The `bots` list, bot.yaml, `each`, and names."""

import pytest

from arbiter.match.model import Bot, Clock, Files, Identity, Limits, Terms
from tests.support import builtin

ENTRANTS = {
    "in/b/bot.yaml": "command: ./b\nbuild: make -s\nenv: {A: 1, B: 2}",
    "in/a/bot.yaml": "command: [{python}, a.py]",
    "in/notes.txt": "",
}
EACH = "sandbox: false\nbots:\n  - each: in/*\n"


def test_every_key_of_a_bot(load, tmp_path):
    text = """
clock: {move: 2s, bank: 3s}
limits: {cores: 2}
bots:
  - name: alice
    command: {python} bot.py 'two words' $HOME
    dir: alice
    build: make && echo done
    env: {DEPTH: 3, EMPTY: ""}
    clock: {move: 5s}
    limits: {processes: 4}
    sandbox: true
  - {name: house, builtin: expert}
"""
    alice, house = load(text, {"alice/x": ""}).bots
    assert alice == Bot(
        Identity("alice"),
        Files(
            command=("{python}", "bot.py", "two words", "$HOME"),
            dir=str(tmp_path / "alice"),
            build="make && echo done",
            env={"DEPTH": "3", "EMPTY": ""},
        ),
        Terms(Clock(5000, 3000), Limits(2**30, 4, 2), sandbox=True, pause=True),
    )
    assert house == builtin("house", "expert", clock=Clock(2000, 3000), limits=Limits(cores=2))


def test_a_bare_string_is_a_built_in_a_folder_or_a_command(load, tmp_path):
    files = {**ENTRANTS, "greedy/bot.yaml": "command: x", "my bot": ""}
    bots = load("bots: [greedy, ./greedy, in/b, sh x.sh, my bot]", files).bots
    assert [(bot.files.builtin, bot.files.command, bot.files.dir) for bot in bots] == [
        ("greedy", (), None),
        (None, ("x",), f"{tmp_path}/greedy"),
        (None, ("./b",), f"{tmp_path}/in/b"),
        (None, ("sh", "x.sh"), str(tmp_path)),
        (None, (f"{tmp_path}/my bot",), str(tmp_path)),
    ]


def test_each_takes_the_folders_in_order_and_the_match_file_has_the_last_word(load):
    a, b = load(EACH + "    env: {B: 3}\n    clock: {move: 9s}", ENTRANTS).bots
    assert (a.name, a.files.command, a.files.env) == ("a", ("{python}", "a.py"), {"B": "3"})
    assert (b.name, b.files.build, b.files.env, b.terms.clock.move) == (
        "b",
        "make -s",
        {"A": "1", "B": "3"},
        9000,
    )


@pytest.mark.parametrize(
    "key", ["snapshot", "clock", "limits", "sandbox", "mounts", "pause", "dir"]
)
def test_an_entrant_cannot_set_its_own_terms(refusal, key):
    message = refusal(EACH, {"in/a/bot.yaml": f"command: x\n{key}: y"})
    assert message.startswith(f"in/a/bot.yaml:2: {key}: only the match file")


def test_a_broken_entrant_stops_the_match_or_is_dropped_with_the_reason(load, refusal):
    files = {**ENTRANTS, "in/c/bot.yaml": "comand: x", "in/d/x": "", "in/e/bot.yaml": "build: x"}
    assert refusal(EACH, files).startswith("in/c/bot.yaml:1: comand: unknown key")
    match = load(EACH, skip_broken=True)
    assert [bot.name for bot in match.bots] == ["a", "b"]
    reasons = {dropped.name: dropped.reason for dropped in match.dropped}
    assert "did you mean `command`" in reasons.pop("c")
    assert "has no bot.yaml" in reasons.pop("d")
    assert "command: is missing" in reasons.pop("e")
    assert not reasons


def test_a_bot_file_that_links_out_of_its_folder_is_not_read(refusal, tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    (tmp_path / "in/a/bot.yaml").symlink_to(tmp_path / "private")
    assert "has no bot.yaml" in refusal(EACH, {"private": "hidden: words"})


@pytest.mark.parametrize(
    ("bots", "names"),
    [
        ("greedy, greedy, greedy", "greedy greedy-2 greedy-3"),
        ("greedy, {name: greedy, builtin: random}", "greedy-2 greedy"),
        ("greedy, greedy, {name: greedy-2, command: x}", "greedy greedy-3 greedy-2"),
        ("python3 -u a/bot.py, env X=1 node b/bot.js, ./fast", "bot bot-2 fast"),
        ("java -cp . Main, sh", "Main sh"),
        ("{dir: in/a, command: ./x}, in/b/", "a b"),
        ("{name: '=1+<b>', command: x}, {name: 龍🂡, command: x}", "=1+<b> 龍🂡"),
    ],
)
def test_names(load, bots, names):
    assert [bot.name for bot in load(f"bots: [{bots}]", ENTRANTS).bots] == names.split()


def test_a_folders_name_makes_a_printable_name(load):
    assert load(EACH, {"in/a\nb\u202e/bot.yaml": "command: x"}).bots[0].name == "a?b?"


@pytest.mark.parametrize(
    ("bot", "key", "cause"),
    [
        ("{name: a}", "bots", "needs `command`"),
        ('{name: "a\\e[2J", command: x}', "bots.name", "control character"),
        ("{builtin: gredy}", "bots.builtin", "did you mean `greedy`"),
        ("{builtin: greedy, dir: .}", "bots.dir", "can't go with `builtin`"),
        ("{each: in/*, name: a}", "bots.name", "can't go with `each`"),
        ("each: in/*", "bots.each", "`sandbox: true`"),
        ("{each: out/*, sandbox: no}", "bots.each", "no folder matches"),
        ("{sandbox: no, each: '" + "*/" * 2000 + "'}", "bots.each", "no folder matches"),
        ("{dir: absent, command: x}", "bots.dir", "no folder"),
        ("command: sh 'x", "bots.command", "closing quotation"),
        ("command: []", "bots.command", "names no program"),
        ("command: “sh x”", "bots.command", "curly quote"),
        ("{command: x, env: {A=1}}", "bots.env", "NAME: value"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_bot(refusal, bot, key, cause):
    message = refusal(f"bots:\n  - {bot}", ENTRANTS)
    assert message.startswith(f"match.yaml:2: {key}: ")
    assert cause in message


@pytest.mark.parametrize("text", ["", "bots:", "bots: greedy", "format: swiss\nbots: [greedy]"])
def test_too_few_bots(refusal, text):
    assert refusal(text).startswith(f"match.yaml:{text.count(chr(10)) + 1}: bots: ")
