"""`verify` names the file and line of an edit, in a lone file and in a run folder."""

import re

import pytest

from arbiter.transcript.reader import read_games
from arbiter.transcript.source import DisagreementError, Source
from tests.support import arbiter

FIRST = "transcripts/sitting-000001.txt"

# A pattern, what takes its place, and how many lines later that must show.
EDITS = {
    "a played card": (r"^(>\* play . )..", r"\g<1>2H", 0),
    "an answer's card": (r"^(<. \d+ move 2 )..", r"\g<1>2H", 0),
    "an answer's id": (r"^(<. \d+ move )2", r"\g<1>3", 0),
    "a bid": (r"^(>\* bid 0 )4", r"\g<1>3", 0),
    "trump": (r"^(>\* trump )S", r"\1H", 0),
    "a trick": (r"^(>\* trick )0", r"\g<1>1", 0),
    "the points": (r"^(>\* points )0", r"\1-", 0),
    "a score": (r"^(>\* score )", r"\g<1>1", 0),
    "the places": (r"^>\* over .*", ">* over 1,1", 0),
    "a dealt card": (r"^(>1 hand 1 1 0,0 )3C", r"\g<1>2C", 0),
    "a fixed deal": (r"^(# deal 1 )9C", r"\g<1>8C", 8),
    "a board's seed": (r"^(# game 3 board 2 seed )\w{8}", r"\g<1>00000000", 1),
    "a board's number": (r"^# game 3 board 2", "# game 3 board 7", 0),
    "a bot's seed": (r"^(>1 game 1 1 0,1 )", r"\g<1>1", 0),
    "an ask's options": (r"^(>0 ask 1 bid pass),1", r"\1", 0),
    "an ask's kind": (r"^(>0 ask 1) bid", r"\1 play", 0),
    "an ask's seat": (r"^>0 ask 1", ">1 ask 1", 0),
    "an ask's id": (r"^>0 ask 1", ">0 ask 9", 1),
    "an escape in an id": (r"^>0 ask 1(.*\n.* move )1", ">0 ask \x1b\\1\x1b", 0),
    "a greeting": (r"^>0 hello", ">* hello", 0),
    "a rule": (r"steal=none", "steal=all", 0),
    "a CR inside a line": (r"^(>\* trick) ", "\\1\r ", 0),
    "an end mark": (r"^# end 1", "# end 2", 0),
}


def edit(path, pattern, replacement):
    """Returns the line of the edit."""
    text = path.read_text()
    found = re.search(pattern, text, re.M)
    path.write_text(text[: found.start()] + found.expand(replacement) + text[found.end() :])
    return text.count("\n", 0, found.start()) + 1


def assert_named(result, path, line):
    status, output = result
    assert output.startswith(f"{path}:{line}: ")
    assert status == 1


@pytest.mark.parametrize("kind", EDITS)
def test_a_change_is_named(command, run, kind):
    pattern, replacement, later = EDITS[kind]
    line = edit(run / FIRST, pattern, replacement) + later
    assert_named(command("verify", run / FIRST), run / FIRST, line)
    assert_named(command("verify", run), run / FIRST, line)


def test_the_real_command(run):
    assert "Verified 6 games" in arbiter("verify", run).stdout
    line = edit(run / FIRST, *EDITS["a score"][:2])
    assert arbiter("verify", run, status=1).stdout.startswith(f"{run / FIRST}:{line}: found `>* ")
    assert f"{run / FIRST}:{line}: " in arbiter("export", run, status=2).stderr


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [("^# seat 1 .*", "# seat 1 eve"), ("^# match .*", "# match x"), ("sitting 1", "sitting 2")],
)
def test_only_the_run_can_vouch_for_a_name(command, run, pattern, replacement):
    line = edit(run / FIRST, pattern, replacement)
    assert_named(command("verify", run), run / FIRST, line)
    assert command("verify", run / FIRST)[0] == 0


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [('"seed": "', '"seed": "x'), ('"target": 7', '"target": 8'), ('"9C,4D', '"8C,4D')],
)
def test_games_of_another_run_are_named_even_with_an_index(command, run, pattern, replacement):
    edit(run / "run.json", pattern, replacement)
    assert_named(command("verify", run), run / FIRST, 7)
    assert command("standings", run)[1].startswith(f"{run / FIRST}:7: ")


def test_an_illegal_answer_needs_its_fault(command, run):
    second = run / "transcripts/sitting-000002.txt"
    line = edit(second, r"^# fault .*\n", "")
    assert_named(command("verify", run), second, line - 1)


def rearranged(lines, at):
    yield lines[:at] + lines[at + 1 :]
    yield lines[: at + 1] + lines[at:]
    yield [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]


def test_any_deleted_repeated_or_swapped_line_is_named(run):
    lines = [line for line in (run / FIRST).read_text().splitlines(True) if line != "\n"]
    path = run / "edited.txt"
    for at in range(1, lines.index("# end 3\n") + 1):
        for edited in rearranged(lines, at):
            path.write_text("".join(edited))
            with pytest.raises(DisagreementError) as raised:
                list(read_games(Source(path)))
            # Without its line, a fixed deal shows as a wrong `hand`.
            slack = 8 if lines[at].startswith("# deal") else 1
            assert 0 <= raised.value.args[1] - (at + 1) <= slack, lines[at]


@pytest.mark.parametrize(
    ("order", "alone", "in_run"),
    [("02", 1, 1), ("0112", 2, 2), ("021", 1, 1), ("102", 1, 0), ("0122", 3, 3), ("12", None, 0)],
)
def test_a_deleted_repeated_or_swapped_game_is_named(command, run, order, alone, in_run):
    header, *games = (run / FIRST).read_text().rstrip().split("\n\n")
    parts = [header, *(games[int(index)] for index in order)]
    (run / FIRST).write_text("\n\n".join(parts) + "\n")
    for path, position in ((run / FIRST, alone), (run, in_run)):
        if position is None:
            assert command("verify", path)[0] == 0
        else:
            line = "\n\n".join(parts[: position + 1]).count("\n") + 3
            assert_named(command("verify", path), run / FIRST, line)


def test_a_missing_or_stray_transcript_is_warned_of(command, run):
    (run / FIRST).rename(run / "transcripts/copy.txt")
    status, output = command("verify", run)
    assert status == 0
    assert all(words in output for words in ("3 games", "not complete", "copy.txt is no part"))


def test_an_edit_does_not_hide_a_game_from_replay(command, run):
    line = edit(run / FIRST, r"^# end 1\n", "")
    assert command("replay", run, "--game", 3)[1].startswith(f"{run / FIRST}:{line + 1}: ")
    assert command("replay", run, "--game", 5)[0] == 0
