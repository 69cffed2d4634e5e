"""The lock, the fingerprints, and gzipped transcripts."""

import gzip
import shutil

import pytest

from tests.faults.harness import Played, play, run_words, scripted, started
from tests.support import arbiter

pytestmark = pytest.mark.slow

WAIT = "if game == 2: mark('waiting'); await_mark('go')"


def test_a_live_run_is_locked_and_warns_of_a_changed_program(tmp_path):
    words = run_words(tmp_path, scripted(tmp_path, "bot", ask=WAIT))
    with started(*words) as live:
        live.await_mark(tmp_path / "bot/waiting.tmp")
        assert "another arbiter is running" in arbiter("resume", tmp_path / "run", status=2).stderr
        assert "already holds a run" in arbiter(*words, status=2).stderr
        with (tmp_path / "bot/bot.py").open("a") as script:
            script.write("# edited\n")
        (tmp_path / "bot/go.tmp").touch()
        said = live.finish().stderr
    assert said.count("warning") == 1
    assert "the program of bot has changed during the run" in said
    assert len(Played(tmp_path / "run").games) == 2


def test_a_bot_that_shares_a_folder_with_its_match_file_and_runs(tmp_path):
    folder = tmp_path / "mine"
    scripted(tmp_path, "mine", load="import strategy; open('moves.log', 'a').write('.')")
    (folder / "strategy.py").write_text("from tables import odds\n")
    (folder / "tables").mkdir()
    (folder / "tables/odds.py").write_text("ODDS = 1\n")
    (folder / "plot.py").write_text("print(1)\n")
    match = folder / "match.yaml"
    match.write_text(
        "players: 2\ngames: 2\nbots: [{name: mine, command: '{python} bot.py'}, random]"
    )
    arbiter("run", "match.yaml", "--jobs", 1, cwd=folder)
    (run,) = folder.glob("runs/*")
    assert "nothing to play" in arbiter("resume", run).stderr

    shutil.copytree(run, folder / "runs/another")
    (folder / "plot.py").write_text("print(2)\n")
    (folder / "README.md").write_text("My bot\n")
    match.write_text(match.read_text() + "\n# a comment\n")
    assert "nothing to play" in arbiter("resume", run).stderr

    (folder / "tables/odds.py").write_text("ODDS = 2\n")
    message = arbiter("resume", run, "--games", 4, status=2).stderr
    assert f"mine: {folder}/tables/odds.py" in message
    assert "--allow-changed" in message
    assert len(Played(run).games) == 2

    arbiter("resume", run, "--games", 4, "--allow-changed", "--jobs", 1)
    assert len(Played(run).games) == 4
    assert "changed program for mine" in (run / "events.log").read_text()
    assert "nothing to play" in arbiter("resume", run).stderr


def test_a_bot_with_a_folder_is_all_its_files_and_is_rebuilt_when_changed(tmp_path):
    bot = scripted(tmp_path, "bot", build="cp weights.dat built.dat")
    weights = tmp_path / "bot/weights.dat"
    weights.write_text("1")
    run = play(tmp_path, bot).run
    (tmp_path / "bot/__pycache__").mkdir()
    (tmp_path / "bot/__pycache__/cached.py").touch()
    weights.write_text("1")
    arbiter("resume", run)

    weights.write_text("2")
    assert f"bot: {weights}" in arbiter("resume", run, status=2).stderr
    arbiter("resume", run, "--allow-changed", "--games", 4, "--jobs", 1)
    assert (tmp_path / "bot/built.dat").read_text() == "2"
    weights.unlink()
    assert f"bot: {weights}" in arbiter("resume", run, status=2).stderr


def test_compressed_runs_resume_from_every_state_that_a_kill_leaves(tmp_path):
    bots = [scripted(tmp_path, name) for name in "ab"]
    played = play(tmp_path, bots, players=4, games=4, compress=True)
    packed = sorted(played.run.glob("transcripts/*"))
    assert [path.suffix for path in packed] == [".gz"] * 4
    plain = [path.with_suffix("") for path in packed]
    texts = [gzip.decompress(path.read_bytes()) for path in packed]

    plain[0].write_bytes(texts[0])  # gzipped, but not yet removed
    plain[1].write_bytes(texts[1])  # being gzipped
    packed[1].rename(packed[1].with_name(f".{packed[1].name}.draft"))
    plain[2].write_bytes(texts[2][:-200])  # being played
    packed[2].unlink()
    packed[3].write_bytes(packed[3].read_bytes()[:-100])  # cut in a copy
    arbiter("resume", played.run)
    assert sorted(played.run.glob("transcripts/*")) == packed
    assert Played(played.run).export == played.export


def test_a_resumed_sitting_remembers_who_is_no_longer_started(tmp_path):
    played = play(tmp_path, scripted(tmp_path, "bad", ask="os._exit(1)"), games=16)
    for path, game in zip(sorted(played.run.glob("transcripts/*")), (7, 14), strict=True):
        path.write_text(path.read_text().partition(f"\n# game {game} ")[0])
    arbiter("resume", played.run)
    assert Played(played.run).export == played.export
