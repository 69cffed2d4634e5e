"""Processes that go on from one table to the next, seen from outside with real bots."""

import json
import re
import resource
import signal
from collections import defaultdict
from contextlib import suppress
from functools import partial

import psutil
import pytest

from tests.faults.harness import (
    Played,
    await_end,
    linux_only,
    play,
    read,
    run_words,
    scripted,
    started,
    wait_until,
)
from tests.support import arbiter, require_sandbox

pytestmark = pytest.mark.slow

FIELD = {"games": 12, "rules": {"max_hands": 1}}
# It plays by how much it has been asked so far, and says which process it is.
REMEMBERS = {
    "load": "me = os.urandom(8).hex()",
    "ask": """
        say(f"info process {me}\\n")
        answer = f"move {ask} {options[(asks + games) % len(options)]}\\n"
    """,
}
FIRST_OPTION = 'while read w id _ o _; do [ "$w" != ask ] || echo "move $id ${o%%,*}"; done'


def field(folder, bots=5, **hooks):
    return [scripted(folder, f"bot{number}", **REMEMBERS | hooks) for number in range(bots)]


def games_by_process(played):
    """Each process's (game, board, seat), by the name that it gave itself."""
    games = defaultdict(set)
    for block in "".join(played.transcripts).split("\n# game ")[1:]:
        game, _, board = block.split()[:3]
        for seat, process in re.findall(r"^<(\d) - info process (\w+)", block, re.M):
            games[process].add((int(game), int(board), int(seat)))
    return {process: sorted(own) for process, own in games.items()}


def forecast(folder, label):
    outline = arbiter("run", folder / "match.yaml", "--dry-run").stdout
    return int(re.search(rf"{label} +(?:at most )?(\d+)", outline)[1])


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    return play(folder, field(folder), **FIELD)


def test_a_process_changes_tables_and_seats_and_never_meets_a_board_again(kept):
    processes = games_by_process(kept)
    assert len(processes) == forecast(kept.run.parent, "process starts") == 10
    assert len(kept.transcripts) == forecast(kept.run.parent, "units of work") == 2
    assert all(text.startswith("pitch-transcript 2\n") for text in kept.transcripts)
    for games in processes.values():
        assert len({board for _, board, _ in games}) == len(games) > 1
    assert any(len({seat for *_, seat in games}) > 1 for games in processes.values())
    assert not kept.faults


@pytest.mark.parametrize("confined", [False, True])
def test_jobs_and_the_sandbox_change_nothing_for_a_bot_that_remembers(kept, tmp_path, confined):
    if confined:
        require_sandbox()
    other = play(tmp_path, field(tmp_path), "--jobs", 2, sandbox=confined, **FIELD)
    assert other.export == kept.export


def test_rerun_feeds_a_process_its_games_at_all_its_tables(kept):
    game, _, seat = max(games_by_process(kept).values(), key=lambda g: len({s for *_, s in g}))[-1]
    words = ["--game", game, "--seat", seat]
    bot = f"python3 -S {kept.run.parent}/bot0/bot.py"
    assert "makes the same" in arbiter("rerun", kept.run, bot, *words, "--from-start").stdout
    wire = read("replay", kept.run, *words, "--wire", "--from-start")
    told = [tuple(map(int, found)) for found in re.findall(r"^game (\d+) (\d)", wire, re.M)]
    assert told in [[(g, s) for g, _, s in games] for games in games_by_process(kept).values()]
    assert len(told) > 1


def test_a_transcript_of_several_sittings_is_read_alone(kept):
    files = sorted(kept.run.glob("transcripts/*"))
    games = [json.loads(line) for file in files for line in read("export", file).splitlines()]
    assert sorted(games, key=lambda game: game["game"]) == kept.games


@pytest.mark.parametrize("cap", [2, 3])
def test_the_cap_is_kept(tmp_path, cap):
    count = """
        family = open(f"/proc/{os.getppid()}/task/{os.getppid()}/children").read().split()
        say(f"alive {len(family)}\\n", 2)
    """
    played = play(tmp_path, field(tmp_path, answered=count), max_alive=cap, **FIELD)
    alive = map(int, re.findall(r"^!\d alive (\d+)", "".join(played.transcripts), re.M))
    assert max(alive) == forecast(tmp_path, "alive at once") == cap
    assert len(games_by_process(played)) == forecast(tmp_path, "process starts") > 10


@linux_only
def test_a_process_that_is_not_at_the_table_is_frozen_with_its_children(tmp_path):
    wait = "if games == 4 and mark('../waiting'): await_mark('../go')"
    bots = field(tmp_path, load="me = 0; child()", answered=wait)
    with started(*run_words(tmp_path, bots, **FIELD)) as live:
        live.await_mark(tmp_path / "waiting.tmp")

        def states():
            found = [each for each in live.descendants() if "bot.py" in each.cmdline()]
            return [each.status() == psutil.STATUS_STOPPED for each in found]

        wait_until(lambda: states().count(False) == 2 * 2)
        assert states().count(True) >= 2
        (tmp_path / "go.tmp").touch()
        live.finish()
    assert not Played(tmp_path / "run").faults


def test_fresh_gives_a_new_process_for_every_game(tmp_path):
    bots = field(tmp_path, 3)
    bots[0]["fresh"] = False
    played = play(tmp_path, bots, fresh=True, **FIELD)
    names = {(g["game"], seat): bot for g in played.games for seat, bot in enumerate(g["bots"])}
    lengths = defaultdict(list)
    for games in games_by_process(played).values():
        lengths[names[games[0][0], games[0][2]]].append(len(games))
    assert lengths == {"bot0": [6, 6], "bot1": [1] * 12, "bot2": [1] * 12}
    assert forecast(tmp_path, "process starts") == 26


def test_a_bot_that_never_answers_is_benched_for_the_rest_of_its_unit(tmp_path):
    hung = scripted(tmp_path, "hung", ask="time.sleep(100)", clock={"move": "50ms", "bank": "0s"})
    played = play(tmp_path, [hung, *field(tmp_path, 4)], **FIELD | {"games": 24})
    assert {(fault["bot"], fault["kind"]) for fault in played.faults} == {("hung", "timeout")}
    waited = [fault for fault in played.faults if "was not started" not in fault["detail"]]
    assert (len(played.faults), len(waited)) == (24, 2 * 5)


def test_a_kill_in_the_middle_of_a_unit_loses_no_finished_game(tmp_path):
    plain = {"ask": "", "answered": "if games == 4 and mark('../waiting'): time.sleep(100)"}
    bots = field(tmp_path, **plain)
    with started(*run_words(tmp_path, bots, **FIELD)) as live:
        live.await_mark(tmp_path / "waiting.tmp")
        family = live.descendants()
        live.kill()
        await_end(family)
    (before,) = Played(tmp_path / "run").transcripts
    assert before.count("\n# sitting ") > 1
    arbiter("resume", tmp_path / "run")
    resumed = Played(tmp_path / "run")
    assert resumed.transcripts[0].startswith(before[: before.rindex("\n# end ")])
    (tmp_path / "run").rename(tmp_path / "resumed")
    assert play(tmp_path, bots, **FIELD).export == resumed.export


def with_few_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))


def test_an_old_match_file_gets_a_cap_that_the_machine_can_hold(tmp_path):
    words = run_words(tmp_path, field(tmp_path, 16), **FIELD)
    done = arbiter(*words, preexec_fn=with_few_files)
    assert "this run uses `max_alive: 6`" in done.stderr
    assert "48 open files" in done.stderr
    assert json.loads((tmp_path / "run/run.json").read_text())["match"]["max_alive"] == 6
    assert not Played(tmp_path / "run").faults


def test_the_limit_on_open_files_is_raised_far_enough_for_confined_processes(tmp_path):
    require_sandbox()
    bot = {"dir": "bot", "command": ["sh", "-c", "read x; echo ready; " + FIRST_OPTION]}
    (tmp_path / "bot").mkdir()
    bots = [bot | {"name": f"bot{number}"} for number in range(12)]
    settings = FIELD | {"games": 8, "sandbox": True, "duplicate": False, "units": 1}
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    lower = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (48, hard))
    arbiter(*run_words(tmp_path, bots, **settings), preexec_fn=lower)
    assert forecast(tmp_path, "alive at once") == 12
    assert not Played(tmp_path / "run").faults


def test_a_cap_below_the_seats_of_a_table_is_refused(tmp_path):
    done = arbiter(*run_words(tmp_path, ["random"], players=4, max_alive=3), status=2)
    assert re.search(r"match.yaml:\d+: .*`max_alive` must be at least 4", done.stderr)


def test_what_a_kept_process_writes_while_another_quits_is_kept(tmp_path):
    over = """
        say(f"after {game}\\n", 2)
        mark(f"../{game}-{seat}")
    """
    bots = field(tmp_path, over=over, quit="if games: await_mark(f'../{game}-{1 - seat}')")
    played = play(tmp_path, bots, **FIELD | {"games": 4})
    written = re.findall(r"^!\d after (\d+)", "".join(played.transcripts), re.M)
    assert sorted(map(int, written)) == sorted(2 * [game["game"] for game in played.games])


# In game 11, seat 0 takes another name and waits for a signal. A confined bot can do that too.
HOLDS_GAME_11 = {
    "load": "held = False; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])",
    "ask": """
        if (game, seat, held) == (11, 0, False):
            import ctypes
            held = not ctypes.CDLL(None).prctl(15, b"holding")
            signal.sigwait([signal.SIGUSR1])
    """,
}


@linux_only
@pytest.mark.parametrize("confined", [False, True])
def test_a_waiting_process_that_the_host_kills_is_replaced_without_a_fault(tmp_path, confined):
    if confined:
        require_sandbox()
    bots = field(tmp_path, **HOLDS_GAME_11)
    settings = FIELD | {"games": 8, "sandbox": confined, "pause": False}
    with started(*run_words(tmp_path, bots, **settings)) as live:

        def find(name, status):
            with suppress(psutil.NoSuchProcess):  # a trial launch has ended
                named = (each for each in live.descendants() if each.name().startswith(name))
                return [each for each in named if each.status() == status]

        (holder,) = wait_until(lambda: find("holding", psutil.STATUS_SLEEPING))
        waiting = wait_until(lambda: find("python", psutil.STATUS_STOPPED))
        for process in waiting:
            process.kill()
        wait_until(lambda: all(map(is_dead, waiting)))
        holder.send_signal(signal.SIGUSR1)
        live.finish()
    played = Played(tmp_path / "run")
    assert not played.faults
    assert "".join(played.transcripts).count(" hello 1\n") > 10


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
