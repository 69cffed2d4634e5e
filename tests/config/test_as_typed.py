"""Match files as people save and type them: the same match, or a message with the cause."""

import codecs

import pytest
from hypothesis import given, settings

from tests.config.target import SAMPLES, feed, furnish
from tests.mutations import arbitrary, mutated
from tests.support import arbiter

CLEAN = """\
name: Café
format: round-robin
games: 2000
duplicate: false
on_fault: autoplay
clock: {move: 1.5s}
bots:
  - name: Zoé
    command: sh bot.sh
"""
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last LF": CLEAN.rstrip(),
    "document marks": f"---\n{CLEAN}...\n",
    "odd blank lines": CLEAN.replace("\n", "\n\t\n", 2).replace("bots", "\u00a0\nbots"),
}
TYPED = [
    ("round-robin", "Round Robin"),
    ("round-robin", "round–robin"),
    ("round-robin", "“round_robin”"),
    ("round-robin", "ｒｏｕｎｄ-robin"),
    ("format: ", "format:\u00a0"),
    ("name: Zoé", "name:\u00a0Zoé"),
    ("on_fault", "On-Fault"),
    ("1.5s", "1,5 s"),
    ("1.5s", "'1500 MS'"),
    ("1.5s", "1.5\u202fseconds"),
    *(("2000", typed) for typed in ('"2000"', "2,000", "2 000", "2_000", "2000.0", "02000")),
    *(("false", typed) for typed in ("No", "OFF", "'false'")),
]


@pytest.mark.parametrize("form", SAVED)
def test_as_saved(load, form):
    assert load(SAVED[form]) == load(CLEAN)


@pytest.mark.parametrize(("clean", "typed"), TYPED)
def test_as_typed(load, clean, typed):
    assert clean in CLEAN
    match = load(CLEAN.replace(clean, typed))
    assert match == load(CLEAN)
    assert (match.name, match.games, match.bots[0].terms.clock.move) == ("Café", 2000, 1500)


@pytest.mark.parametrize("word", ["no", "007", "1.10", "010", "on", "null", "1e3", "2024-01-02"])
def test_text_stays_as_typed(load, word):
    match = load(
        f"seed: {word}\nbots: [{{name: {word}, command: [x, {word}], env: {{X: {word}}}}}]"
    )
    bot = match.bots[0]
    assert (match.seed, bot.name, bot.files.command[1], bot.files.env["X"]) == (word,) * 4


def test_anchors_and_merge_keys(load):
    text = """
x-base: &base {command: sh bot.sh, env: &env {A: 1}, clock: {move: 2s}}
x-other: &other {command: other, build: make}
bots:
  - {<<: *base, name: a}
  - {clock: {move: 3s}, <<: [*base, *other], name: b}
  - {command: c, env: *env}
"""
    assert [
        (b.name, b.files.command[0], b.files.build, b.files.env, b.terms.clock.move)
        for b in load(text).bots
    ] == [
        ("a", "sh", None, {"A": "1"}, 2000),
        ("b", "sh", "make", {"A": "1"}, 3000),
        ("c", "c", None, {"A": "1"}, 1000),
    ]


MISTAKES = [
    ("games", "gmaes", "3: gmaes: ", "did you mean `games`"),
    ("round-robin", "round-robbin", "2: format: ", "did you mean `round-robin`"),
    ("clock:", "games: 1\nclock:", "6: games: ", "line 3 and line 6"),
    ("bot.sh", "bot.sh\n  - {name: Zoé, command: x}", "10: bots.name: ", "line 8 and line 10"),
    ("1.5s", "100", "6: clock.move: ", "needs a unit"),
    ("    command", "\tcommand", "9: ", "a tab"),
    ("    command", "\u00a0\u00a0command", "9: ", "non-breaking space"),
    ("sh bot.sh", r'"C:\bots\new"', "9: bots.command: ", "backslash"),
    ("clock:", "x: &a [*a]\nclock:", "6: ", "cycle"),
]
MORE_MISTAKES = [
    ("clock:", "Games: 1\nclock:", "6: games: ", "line 3 and line 6"),
    ("move: ", "move:", "6: clock.move:1.5s: ", "a blank after"),
    ("sh bot.sh", r'"C:\Users\me"', "9: ", "backslash"),
    ("sh bot.sh", r"C:\bots\new", "9: bots.command: ", "Windows path"),
    ("sh bot.sh", r"sh bots\alice.sh", "9: bots.command: ", "Windows path"),
    ("bot.sh", 'bot.sh\n    dir: "C:\\new"', "10: bots.dir: ", "backslash"),
    ("bot.sh", 'bot.sh\n    env: {A: "C:\\new\\temp"}', "10: bots.env.A: ", "backslash"),
    ("name: Café", "```yaml\nname: Café", "1: ", "Markdown fence"),
    ("Café", "Cup: final", "1: ", "quote text"),
    ("Café", "!!python/name:os.getcwd", "1: ", "tag"),
    ("Café", "*star", "1: ", "no anchor"),
    ("Café", "a\x1bb", "1: ", "control character"),
    ("bots:", "---\nbots:", "8: ", "second YAML document"),
]


@pytest.mark.parametrize(("clean", "typed", "place", "cause"), MISTAKES)
def test_the_command_names_file_line_and_cause(tmp_path, clean, typed, place, cause):
    (tmp_path / "m.yaml").write_text(CLEAN.replace(clean, typed), encoding="utf-8")
    done = arbiter("run", "m.yaml", cwd=tmp_path, status=2)
    assert done.stderr.startswith(f"error: m.yaml:{place}")
    assert cause in done.stderr
    assert not done.stdout and not (tmp_path / "runs").exists()


@pytest.mark.parametrize(("clean", "typed", "place", "cause"), MORE_MISTAKES)
def test_a_mistake_is_named(refusal, clean, typed, place, cause):
    message = refusal(CLEAN.replace(clean, typed))
    assert message.startswith(f"match.yaml:{place}")
    assert cause in message


def test_a_file_that_is_not_text(refusal):
    assert "save it as plain UTF-8" in refusal(CLEAN.encode("utf-16-le"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    furnish(folder := tmp_path_factory.mktemp("matches"))
    return folder


def test_the_samples_for_mutation_are_valid(folder):
    assert [len(feed(sample, folder).bots) for sample in SAMPLES[:3]] == [2, 4, 2]


@settings(max_examples=200)
@given(content=arbitrary())
def test_any_bytes_give_a_match_or_our_own_error(folder, content):
    feed(content, folder)


@pytest.mark.slow
@settings(max_examples=800)
@given(content=mutated(SAMPLES))
def test_any_edit_gives_a_match_or_our_own_error(folder, content):
    feed(content, folder)
