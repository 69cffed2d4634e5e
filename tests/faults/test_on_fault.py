"""What a fault does to its game and to the run."""

import re
import shlex

import pytest

from tests.faults.harness import Played, play, read, scripted
from tests.support import arbiter

TABLES = [(2, 2), (3, 3), (4, 2), (6, 3)]


def table(folder, players, sides, faulty=("bad",), act="os._exit(1)"):
    """Faulty bots act from their first card on. Of two partners, only one does."""
    ask = f"""
        if seat < {sides} and (kind == "play" or has_played):
            has_played = True
            {act}
    """
    bots = [scripted(folder, name, load="has_played = False", ask=ask) for name in faulty]
    bots += [scripted(folder, f"honest{n}") for n in range(sides - len(faulty))]
    return {"bots": bots, "players": players, "games": sides, "rules": {"sides": sides}}


@pytest.mark.slow
@pytest.mark.parametrize(("players", "sides"), TABLES)
def test_forfeit_puts_the_whole_side_last(tmp_path, players, sides):
    played = play(tmp_path, **table(tmp_path, players, sides))
    played.assert_faults("crash")
    for game in played.games:
        assert game["places"][game["bots"].index("bad")] == sides
        assert game["places"].count(sides) == 1
        assert (game["end"] == "forfeit") == (sides == 2)
        assert (len(game["hands"][0]["plays"]) == 6 * players) == (sides > 2)
    assert all(re.search(r"^>\* fault \d crash$", text, re.M) for text in played.transcripts)


def test_forfeiting_sides_share_their_place_and_the_last_side_wins_at_once(tmp_path):
    played = play(tmp_path, **table(tmp_path, 3, 3, faulty=("bad", "worse")))
    assert len(played.games) == 3
    for game in played.games:
        places = dict(zip(game["bots"], game["places"], strict=True))
        assert places == {"honest0": 1, "bad": 2, "worse": 2}
        assert (game["end"], len(game["hands"])) == ("forfeit", 1)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "sides"), TABLES[1:3])
def test_autoplay_is_the_game_of_a_bot_that_takes_the_first_option(tmp_path, players, sides):
    played = play(tmp_path, **table(tmp_path, players, sides), on_fault="autoplay")
    played.assert_faults("crash")

    twin = tmp_path / "twin"
    settings = table(twin, players, sides, act="answer = f'move {ask} {options[0]}\\n'")
    expected = play(twin, **settings, on_fault="autoplay")
    assert expected.faults == []
    assert [game | {"faults": []} for game in played.games] == expected.games


@pytest.mark.slow
@pytest.mark.parametrize(("players", "sides"), TABLES[1:3])
def test_stop_ends_the_run_with_the_faulted_game_kept(tmp_path, players, sides):
    played = play(tmp_path, **table(tmp_path, players, sides), on_fault="stop", status=1)
    played.assert_faults("crash")
    assert len(played.games) == 1
    for phrase in ("`on_fault: stop`", "by bad (crash)", "In game 1, hand 1", "arbiter resume"):
        assert phrase in played.done.stderr

    arbiter("resume", played.run, "--jobs", 1, status=1)
    first, _second = Played(played.run).games
    assert first == played.games[0]


def test_the_summary_counts_by_bot_and_kind_and_gives_commands_that_work(tmp_path):
    folder = tmp_path / "a league"
    ask = "if game in (2, 3, 5): os._exit(1)\nif game == 4: answer = 'move\\n'"
    other = scripted(folder, "other", ask="if game == 6: os._exit(1)")
    summary = play(folder, [scripted(folder, "bad", ask=ask), other], games=6).done.stdout
    found = re.findall(r"^(\w+): (\d \w+) faults?\..*\n.*\n  arbiter (.*)", summary, re.M)
    commands = {(bot, count): shlex.split(command) for bot, count, command in found}
    assert {key: words[-1] for key, words in commands.items()} == {
        ("bad", "3 crash"): "2",
        ("bad", "1 illegal"): "4",
        ("other", "1 crash"): "6",
    }
    for words in commands.values():
        assert f"In game {words[-1]}," in read(*words)
