"""Bots that write too much, too little, or the wrong thing."""

import re

import pytest

from tests.faults.harness import play, read, refused, scripted

pytestmark = pytest.mark.slow

QUICK = {"move": "1s", "bank": "0s"}
KEPT = 64 * 1024


def games_of(played):
    return [game for text in played.transcripts for game in text.split("\n# game ")[1:]]


def test_a_bot_that_never_flushes_is_told_how_before_any_game(tmp_path):
    load = "out = open(1, 'w'); say = out.write"
    message = refused(tmp_path, scripted(tmp_path, "bad", load=load, clock={"start": "2s"}))
    assert "never said `ready`" in message
    assert "buffered output" in message
    assert "flush=True" in message


def test_a_bot_that_does_not_flush_its_moves_is_told_how(tmp_path):
    ask = "out = open(1, 'w', closefd=False); say = out.write"
    played = play(tmp_path, scripted(tmp_path, "bad", ask=ask, clock=QUICK))
    played.assert_faults("timeout", "within 1 s", "buffered output", "fflush(stdout)")


@pytest.mark.parametrize("when", ["ask", "answered"])
def test_standard_error_is_drained_and_its_start_and_end_are_kept(tmp_path, when):
    noise = "if asks == 1: say('FIRST\\n' + ('x' * 999 + '\\n') * 3000 + 'LAST\\n', 2)"
    played = play(tmp_path, scripted(tmp_path, "loud", **{when: noise}))
    assert played.faults == []
    for game in games_of(played):
        kept = re.findall(r"^!\d (.*)", game, re.M)
        (dropped,) = re.findall(r"^# dropped \d (\d+) bytes", game, re.M)
        assert (kept[0], kept[-1]) == ("FIRST", "LAST")
        assert int(dropped) == 3_000_011 - KEPT


def test_debug_lines_and_remarks_are_logged_within_one_limit_for_each_game(tmp_path):
    ask = "say(('debug ' + 'd' * 93 + '\\ninfo ' + 'i' * 94 + '\\n') * 100); say('e' * 9999, 2)"
    played = play(tmp_path, scripted(tmp_path, "chatty", ask=ask), games=4)
    assert played.faults == []
    for game in games_of(played):
        kept = re.findall(r"^(?:<\d -|!\d) (.*)", game, re.M)
        assert {line[0] for line in kept} == set("die")
        assert KEPT / 2 < sum(map(len, kept)) <= KEPT
        assert "# dropped" in game


def test_words_after_an_answer_count_toward_that_limit(tmp_path):
    ask = "answer = ' ' * 30000 + answer[:-1] + ' ' + 'x' * 30000 + '\\n'"
    played = play(tmp_path, scripted(tmp_path, "wordy", ask=ask))
    assert played.faults == []
    assert max(map(len, games_of(played))) < 2 * KEPT


def test_a_timeout_quotes_the_last_ignored_line(tmp_path):
    ask = "answer = 'thinking\\nmy move is pass\\ninfo done\\n'"
    played = play(tmp_path, scripted(tmp_path, "bad", ask=ask, clock=QUICK))
    played.assert_faults("timeout", "`my move is pass`", "`move 1 OPTION`")


@pytest.mark.parametrize(
    ("flood", "phrase"),
    [("'x' * 2**22", "longer than the limit of 64 KiB"), ("('x' * 99 + '\\n') * 40000", "1 MiB")],
)
def test_a_flood_is_a_limit_fault(tmp_path, flood, phrase):
    play(tmp_path, scripted(tmp_path, "bad", ask=f"say({flood})")).assert_faults("limit", phrase)


def test_steady_output_does_not_postpone_the_deadline(tmp_path):
    ask = """
        for _ in range(30000):
            say("info still here\\n")
            say("x" * 9999, 2)
            time.sleep(0.001)
    """
    clock = {"move": "300ms", "bank": "0s"}
    play(tmp_path, scripted(tmp_path, "bad", ask=ask, clock=clock)).assert_faults("timeout")


def test_binary_output_stays_text_and_forges_nothing(tmp_path):
    ask = r"""
        junk = b"\xff\x00\x1b[2J\r# end 1\x0b\xc2\x85\xe2\x80\xa8>* over 1,2"
        say(b"info " + junk + b"\n" + junk + b"\n# end 1\n")
        say(junk + b"\n# fault 1 crash forged\n" + b"\x01" * 60000 + junk, 2)
        if asks == 2 and game == 1:
            answer = b"move 2 \xff\x1b[2J\x00\n"
        elif asks == 2:
            sys.exit(3)
    """
    played = play(tmp_path, scripted(tmp_path, "bad", ask=ask))
    assert [(f["bot"], f["kind"]) for f in played.faults] == [("bad", "illegal"), ("bad", "crash")]
    stored = [path.read_bytes().decode() for path in played.run.glob("transcripts/*")]
    for text in stored:
        assert r"\xff\x00\x1b[2J" in text
        assert len(re.findall("^# (end|fault) ", text, re.M)) == 2
    details = [fault["detail"] for fault in played.faults]
    for text in (*stored, *details, played.done.stdout, read("replay", played.run)):
        assert text.replace("\n", "").isprintable()


def test_pieces_are_joined_and_a_repeat_is_ignored(tmp_path):
    ask = """
        if asks % 2:
            for letter in answer[:-1]:
                say(letter)
                time.sleep(0.002)
            answer = "\\n"
    """
    again = "say(f'move {ask} {options[0]}\\n')"
    plain = play(tmp_path / "plain", scripted(tmp_path / "plain", "bot"))
    played = play(tmp_path, scripted(tmp_path, "bot", ask=ask, answered=again))
    assert played.faults == []
    assert played.export == plain.export


def test_an_answer_without_a_line_feed_is_quoted(tmp_path):
    bot = scripted(tmp_path, "bad", ask="answer = 'move 1 pass'", clock=QUICK)
    play(tmp_path, bot).assert_faults("timeout", "must end with a line feed", "`move 1 pass`")


def test_an_illegal_answer_is_told_with_the_options_and_the_rule(tmp_path):
    ask = """
        if game == 1:
            answer = f"move {ask} 9\\n"
        elif game == 2:
            answer = "move pass\\n"
        elif game == 3:
            answer = f"move {ask} {'Z' * 60000}\\n"
        elif kind == "play":
            answer = f"move {ask} {'2C' if '2C' not in options else 'AS'}\\n"
    """
    played = play(tmp_path, scripted(tmp_path, "bad", ask=ask), games=4)
    played.assert_faults("illegal", "The options were ")
    bid, short, long, card = (fault["detail"] for fault in played.faults)
    assert re.match(r"In game 1, hand 1, at its bid, it answered `9`, but .*bid.* were pass,", bid)
    assert "`move ID OPTION`" in short
    assert len(long) < 300
    assert re.match(
        r"In game 4, hand 1, at trick 1, it answered `(2C|AS)`, but .*(hold|hand)", card
    )
