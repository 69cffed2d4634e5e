"""Which files `test` takes for each of its bots, and on which terms they play."""

from pathlib import Path

import pytest

from arbiter.entries.store import Store
from arbiter.errors import InputError
from arbiter.formats.sprt import SprtBounds
from arbiter.workshop.experiments import Setting, match_to_test
from tests.workshop.repositories import FIRST_OPTION, RECIPE, bot_in, commit, git, write

OLD, NEW = FIRST_OPTION + "# old\n", FIRST_OPTION + "# new\n"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The working folder. Its bot has changed since the last commit."""
    folder = commit(tmp_path / "my bots", bot_in("a bot", OLD) | {"notes.txt": ""})
    write(folder, bot_in("a bot", NEW))
    monkeypatch.chdir(folder)
    return folder


def loaded(new, old=None, *field, file=None, no_worse=False, warnings=None, **bounds):
    warn = ([] if warnings is None else warnings).append
    return match_to_test(new, old, field, Setting(file and Path(file), {}), bounds, no_worse, warn)


def files_of(bot):
    top = Store.of_user().sources(bot.files.snapshot)
    return {str(p.relative_to(top)): p.read_bytes().decode() for p in top.rglob("*") if p.is_file()}


def sources(match):
    return [files_of(bot)["bot.sh"] for bot in match.bots]


@pytest.mark.parametrize(
    ("where", "new", "old"),
    [
        (".", "a bot", None),
        ("a bot", ".", None),
        ("..", "my bots/a bot/", None),
        ("..", "X=1 'my bots/a bot'", None),
        ("a bot", "bot.sh", None),
        (".", "a bot", "git:HEAD:a bot"),
        ("a bot", ".", "git:HEAD:a bot/bot.sh"),
        ("..", "my bots/a bot", "Y=2 'git:HEAD:./my bots/a bot'"),
    ],
)
def test_old_is_the_last_commit_of_new(repository, monkeypatch, where, new, old):
    monkeypatch.chdir(where)
    match = loaded(new, old)
    assert sources(match) == [NEW, OLD]
    assert match.bots[1].name.endswith("@HEAD")
    assert git(repository, "rev-parse", "--short", "HEAD").strip() in match.bots[1].files.notes[0]
    assert match.bots[1].files.env == ({"Y": "2"} if "Y=" in (old or "") else {})


def test_both_may_be_commits_and_the_repository_is_left_alone(repository):
    git(repository, "tag", "v1")
    git(repository, "config", "core.splitIndex", "true")
    commit(repository, {})
    write(repository, bot_in("a bot", "staged"))
    git(repository, "add", "--all")
    before = {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()}
    assert sources(loaded("git:HEAD:a bot", "git:v1")) == [NEW, OLD]
    assert {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()} == before


def test_a_worktree_has_its_own_last_commit_even_in_a_hook(repository, tmp_path, monkeypatch):
    git(repository, "worktree", "add", "-b", "side", tree := tmp_path / "tree")
    commit(tree, bot_in("a bot", NEW) | bot_in("another"))
    monkeypatch.setenv("GIT_DIR", git(tree, "rev-parse", "--absolute-git-dir").strip())
    monkeypatch.chdir(tree)
    assert sources(loaded("git:HEAD~1:a bot")) == [OLD, NEW]


def test_a_shallow_and_sparse_clone_works_as_far_as_it_goes(repository, tmp_path, monkeypatch):
    commit(repository, bot_in("another", OLD))
    git(tmp_path, "clone", "--depth=1", "--sparse", repository.as_uri(), "clone")
    git(tmp_path / "clone", "sparse-checkout", "set", "--sparse-index", "a bot")
    monkeypatch.chdir(tmp_path / "clone")
    assert sources(loaded("a bot", "git:HEAD:another")) == [NEW, OLD]
    with pytest.raises(InputError, match=r"no commit `HEAD~1`.*shallow clone"):
        loaded("a bot", "git:HEAD~1")


def test_the_attributes_at_the_top_apply_to_a_folder_below(repository):
    commit(repository, {".gitattributes": "deep/*.txt eol=crlf\n", "deep/data.txt": "1\n"})
    commit(repository, bot_in("deep"))
    assert files_of(loaded("deep").bots[1])["data.txt"] == "1\r\n"


def test_a_bot_at_the_top_is_taken_without_what_lies_around_it(tmp_path, monkeypatch):
    monkeypatch.chdir(commit(tmp_path, bot_in(".") | {"match.yaml": "bots: [., greedy]\n"}))
    write(tmp_path, {".venv/pyvenv.cfg": "", "runs/1/run.json": "", "runs/1/transcripts/1": ""})
    match = loaded(".", file="match.yaml", warnings=(warnings := []))
    assert [set(files_of(bot)) for bot in match.bots] == [{"bot.sh", "bot.yaml"}] * 2
    assert warnings == [f"{tmp_path.name[:40]} and {match.bots[1].name} are the same program"]


@pytest.mark.parametrize(
    "files", [{"a bot/bot.yaml": RECIPE + "env: {P: .venv/bin}"}, {"a bot/bot.sh": ".venv/bin/x"}]
)
def test_a_virtual_environment_that_the_bot_names_is_kept(repository, files):
    write(repository, {"a bot/.venv/pyvenv.cfg": ""} | files)
    assert ".venv/pyvenv.cfg" in files_of(loaded("a bot").bots[0])


def test_an_executable_file_has_the_files_beside_it_in_both_versions(repository, monkeypatch):
    (repository / "a bot/bot.sh").chmod(0o755)
    commit(repository, {})
    old = loaded("a bot/bot.sh").bots[1]
    assert old.files.command == ("./a bot/bot.sh",)
    assert "notes.txt" in files_of(old)
    monkeypatch.chdir("a bot")
    new, old = loaded("./bot.sh").bots
    assert (new.files.command, new.files.snapshot) == (old.files.command, old.files.snapshot)
    assert [set(files_of(bot)) for bot in loaded("bot.sh").bots] == [{"bot.sh"}] * 2


def test_a_command_plays_in_place_if_a_snapshot_would_lack_what_it_names(repository, tmp_path):
    write(tmp_path, {"far.sh": OLD, "my bots/near.sh": OLD})
    for command in ("sh ../far.sh", f"sh {tmp_path}/far.sh", "sh 'a bot/bot.sh'"):
        bot = loaded(command, "a bot").bots[0]
        assert bot.files.snapshot is None and "it plays in place" in bot.files.notes[0]
    assert files_of(loaded("/bin/sh near.sh", "a bot").bots[0])["near.sh"] == OLD


def test_a_commit_plays_on_the_terms_of_its_folder(repository):
    contest = """
        sandbox: true
        sealed: a seal that only the host has
        format: benchmark
        field: [expert]
        games: 12
        on_fault: stop
        players: 3
        bots:
          - {each: inbox/*, clock: {move: 2s}}
          - {dir: a bot, clock: {move: 3s}, env: {DEPTH: "4"}}
    """
    write(repository, {"contest.yaml": contest})
    match = loaded("a bot", None, "greedy", file="contest.yaml")
    terms = [
        (bot.terms.clock.move, bot.files.env, bot.terms.sandbox, bot.who.is_house)
        for bot in match.bots
    ]
    assert terms == [*[(3000, {"DEPTH": "4"}, True, False)] * 2, (2000, {}, True, True)]
    assert (match.players, match.games, match.on_fault, match.sealed) == (
        3,
        20_000,
        "forfeit",
        None,
    )


def test_a_sequential_match_file_gives_its_bounds_and_games(repository):
    settings = "format: sprt\nsprt: {elo1: 10, beta: 0.1}\ngames: 500\nbots: [greedy, random]\n"
    write(repository, {"sprt.yaml": settings})
    match = loaded("a bot", file="sprt.yaml", alpha=0.01)
    assert (match.format.sprt, match.games) == (SprtBounds(0, 10, 0.01, 0.1), 500)
    match = loaded("a bot", file="sprt.yaml", no_worse=True)
    assert match.format.sprt == SprtBounds(-10, 0, 0.05, 0.1, no_worse=True)


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        (["greedy"], {}, "give OLD too"),
        (["a bot", ""], {}, "a bot is empty"),
        (["a bot", "git:"], {}, "names no commit"),
        (["a bot", "git:--help"], {}, "names no commit"),
        (["a bot", "git:v9"], {}, "no commit `v9`. Check the name, or fetch it$"),
        (["a bot", "git:HEAD:another"], {}, "has no another"),
        (["a bot", "git:HEAD:/a bot"], {}, "from the top of the repository"),
        (["a bot", "git:HEAD:notes.txt"], {}, "^git:HEAD:notes.txt can't play"),
        ([".."], {}, "is not in a git repository"),
        (["a bot"], {"elo0": 30}, "must be above elo0"),
        (["a bot"], {"elo0": float("nan")}, "outside its range"),
        (["a bot"], {"elo0": 0, "no_worse": True}, "only a --elo0 below 0"),
    ],
)
def test_bad_input_is_explained(repository, bots, options, message):
    with pytest.raises(InputError, match=message):
        loaded(*bots, **options)


def test_a_commit_without_a_bot_is_named_as_the_user_knows_it(repository, tmp_path):
    commit(repository, {"later/README.md": ""})
    write(repository, bot_in("later") | bot_in("../fresh"))
    with pytest.raises(InputError, match=r"^git:HEAD:later has no bot\.yaml"):
        loaded("later")
    git(tmp_path / "fresh", "init")
    with pytest.raises(InputError, match="has no commit yet"):
        loaded("../fresh")


def test_each_bot_keeps_the_clock_and_env_that_a_plain_match_file_gives_it(repository):
    bots = """
        clock: {move: 9s}
        bots:
          - {dir: a bot, env: {X: 7}, clock: {move: 50ms}}
          - {builtin: master, env: {PITCH_MASTER_GUESSES: 0}, clock: {move: 2s}}
          - {dir: nowhere}
    """

    def terms(*words):
        return [(b.terms.clock.move, b.files.env) for b in loaded(*words, file="m.yaml").bots]

    write(repository, {"m.yaml": bots})
    own, master = (50, {"X": "7"}), (2000, {"PITCH_MASTER_GUESSES": "0"})
    assert terms("a bot", None, "master", "greedy") == [own, own, master, (9000, {})]
    write(repository, {"m.yaml": bots.replace("nowhere", "a bot, clock: {move: 500ms}")})
    assert terms("a bot", "a bot") == [own, (500, {})]
