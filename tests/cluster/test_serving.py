from tests.entries.inboxes import PLAIN, zipped
from tests.server.contests import BROKEN, Contest


def test_a_server_builds_checks_and_plays_on_a_cluster(tmp_path, cluster):
    contest = Contest(tmp_path)
    cluster.start_scheduler()
    cluster.start_worker(threads=1)
    built = zipped(PLAIN | {"bot.yaml": "command: sh built.sh\nbuild: cp bot.sh built.sh\n"})
    with contest.serving("--scheduler", cluster.address):
        assert "the-last-words" in contest.upload("Amy", BROKEN)["detail"]
        assert contest.upload("Amy", built, "bot.zip")["state"] == "accepted"
        contest.first_game("Amy")
        assert contest.practise("Amy", against=["greedy"], games=2)["state"] == "done"
    assert not list(tmp_path.glob("cache/**/built.sh"))
