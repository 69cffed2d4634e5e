import shutil

from tests.cluster.gated import exported
from tests.league.clubs import RASH, Club
from tests.support import arbiter, standings, wait_until


def test_a_league_on_a_cluster_exports_what_a_local_one_does(tmp_path, cluster):
    club, builds = Club(tmp_path), tmp_path / "builds"
    club.hand_in("alice", "bob")
    club.break_entry("inbox/carol")
    built = f"command: sh built.sh\nbuild: cp bot.sh built.sh && pwd >> {builds}\n"
    (club.write("better", RASH) / "bot.yaml").write_text(built)
    cluster.start_scheduler()
    cluster.start_worker(threads=2)

    def play_a_season(*where):
        assert "carol: this entry can't play" in club.do("new", club.match(), *where).stderr
        club.do("play", "--games", 110, *where)
        club.do("add", "better", "--name", "alice", *where)
        club.do("play", "--games", 10, *where)
        return exported(club.league)

    far = play_a_season("--scheduler", cluster.address)
    assert {line.startswith(str(cluster.folder)) for line in builds.read_text().split()} == {True}
    rows = {name: (row["games"], row["faults"]) for name, row in club.rows().items()}
    assert rows == {"alice@2": (10, 0), "bob@1": (120, 0)}
    assert "warning" not in arbiter("verify", club.league).stderr
    shutil.rmtree(club.league)
    assert play_a_season() == far


def test_a_new_version_overtakes_a_long_round_on_a_cluster_whose_threads_are_busy(
    tmp_path, cluster
):
    club = Club(tmp_path)
    club.hand_in(*"abcdef")
    cluster.start_scheduler()
    cluster.start_worker(threads=1)
    where = "--scheduler", cluster.address
    club.do("new", club.match(players=4), *where)
    with club.held_at("game-1", "--games", 100, *where):
        club.do("add", club.write("new"), *where)
        wait_until(lambda: '"first games"' in (club.league / "run.json").read_text())
    paths = sorted(club.league.glob("transcripts/*"), key=lambda path: path.stat().st_mtime_ns)
    assert ["new@1" in path.read_text() for path in paths][:4] == [True] * 4
    assert club.rows()["new@1"]["games"] > 0 and standings(club.league)["complete"]
    assert "warning" not in arbiter("verify", club.league).stderr
