"""Bots that die, won't die, or can't be started. The fixture checks that none is left."""

import pytest

from tests.faults.harness import linux_only, play, refused, scripted

pytestmark = pytest.mark.slow

NO_CLOCK = {"move": "none", "bank": "none"}


def test_each_way_of_ending_is_a_crash_that_is_noticed_with_no_clock(tmp_path):
    ask = """
        say("last words\\n", 2)
        if game == 1:
            os._exit(7)
        elif game == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        elif game == 3:
            child()  # which holds the pipes open
            os._exit(0)
        os.close(1)
        time.sleep(150)
    """
    played = play(tmp_path, scripted(tmp_path, "bad", ask=ask, clock=NO_CLOCK), games=4)
    played.assert_faults("crash", "standard error ended: last words")
    endings = ["status 7", "signal 9 (SIGKILL)", "status 0", "closed its output"]
    for fault, ending in zip(played.faults, endings, strict=True):
        assert ending in fault["detail"]


def test_a_crash_out_of_turn_is_charged_at_the_next_turn(tmp_path):
    played = play(tmp_path, scripted(tmp_path, "bad", answered="sys.exit('gone')"))
    played.assert_faults("crash", "hand 1, at trick 1", "status 1", "gone")


def test_a_bot_that_exits_after_each_game_crashes_in_the_next(tmp_path):
    played = play(tmp_path, scripted(tmp_path, "bad", over="sys.exit()"), games=8)
    assert [(f["game"], f["kind"]) for f in played.faults] == [(n, "crash") for n in (3, 4, 7, 8)]
    assert all("must stay until `quit`" in fault["detail"] for fault in played.faults)


@linux_only
@pytest.mark.parametrize("pause", [False, True])
def test_a_bot_that_will_not_go_leaves_nothing(tmp_path, pause):
    load = """
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        child()
        child(lambda: None)
        child(lambda: (os.setsid(), child(), time.sleep(150)))
        child(lambda: (os.setsid(), child()))
    """
    ask = "if game == 1: os._exit(1)"
    bot = scripted(tmp_path, "bad", load=load, ask=ask, quit="if games: time.sleep(150)")
    assert [fault["game"] for fault in play(tmp_path, bot, pause=pause).faults] == [1]


def test_after_five_faulted_games_a_bot_is_not_started_again_in_that_sitting(tmp_path):
    load = "open('starts.log', 'a').write('.')"
    played = play(tmp_path, scripted(tmp_path, "bad", load=load, ask="os._exit(1)"), games=16)
    played.assert_faults("crash")
    assert ["was not started" in f["detail"] for f in played.faults] == [False] * 10 + [True] * 6
    assert len((tmp_path / "bad/starts.log").read_text()) == 1 + 2 * 5


def test_a_clean_game_ends_the_streak(tmp_path):
    bot = scripted(tmp_path, "bad", ask="if game not in (9, 10): os._exit(1)")
    played = play(tmp_path, bot, games=16)
    assert len(played.faults) == 14
    assert not any("was not started" in fault["detail"] for fault in played.faults)


def test_a_bot_that_no_longer_starts_has_start_faults(tmp_path):
    bot = scripted(tmp_path, "bad", load="if not mark('tried'): sys.exit('no licence')")
    play(tmp_path, bot).assert_faults("start", "never said `ready`", "no licence")


def test_every_bot_that_cannot_play_is_explained_before_any_game(tmp_path):
    (tmp_path / "plain").write_text("#!/bin/sh\n")
    (tmp_path / "crlf").write_bytes(b"#!/bin/sh\r\n")
    (tmp_path / "crlf").chmod(0o755)
    bots = [
        {"name": "missing", "command": "./nowhere"},
        {"name": "misspelt", "command": "gredy"},
        {"name": "plain", "command": "./plain"},
        {"name": "crlf", "command": "./crlf"},
        scripted(tmp_path, "unbuilt", build="echo 'bot.c:3: no such type' >&2; exit 4"),
        scripted(tmp_path, "endless", build="sleep 100 & sleep 100", clock={"build": "300ms"}),
        scripted(tmp_path, "broken", load="import no_such_module"),
    ]
    parts = refused(tmp_path, bots).split("the bot ")[1:]
    told = dict(part.split(" can't play: ") for part in parts)
    assert f"{tmp_path}/nowhere was not found" in told["missing"]
    assert "did you mean `greedy`?" in told["misspelt"]
    assert f"{tmp_path}/plain is not executable" in told["plain"]
    assert "LF line ends" in told["crlf"]
    for phrase in ("status 4", "bot.c:3: no such type", str(tmp_path / "unbuilt")):
        assert phrase in told["unbuilt"]
    assert "`clock.build`" in told["endless"]
    assert "No module named 'no_such_module'" in told["broken"]


def test_blanks_accents_and_equal_file_names_run_the_right_bot(tmp_path):
    folder = tmp_path / "Zoë's league"
    bots = [scripted(folder, name, load=f"say('info I am {name}\\n')") for name in ("é a", "é b")]
    bots[1] = {"name": "é b", "command": '{python} "é b/bot.py"'}
    played = play(folder, bots)
    assert played.faults == []
    for game, text in zip(played.games, played.transcripts, strict=True):
        for seat, name in enumerate(game["bots"]):
            assert f"<{seat} - info I am {name}\n" in text
