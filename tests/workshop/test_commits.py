"""`git:REF` is the whole commit, says what it lacks, and works wherever a BOT does."""

import json

import pytest

from arbiter.config.load import load_match
from arbiter.errors import InputError
from tests.league.clubs import Club
from tests.support import arbiter, standings
from tests.workshop.repositories import FIRST_OPTION, LAST_OPTION, bot_in, commit, git, write
from tests.workshop.test_test_bots import files_of, loaded


@pytest.fixture
def top(tmp_path, monkeypatch):
    monkeypatch.chdir(commit(tmp_path / "top", bot_in("mine")))
    return tmp_path / "top"


def old(word):
    return load_match(None, ["mine", word], is_rehearsal=True).bots[1]


def with_submodule(outer, path, inner):
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", inner, path)
    commit(outer, {})


def test_submodules_are_as_they_were_even_if_nested_or_removed_since(top, tmp_path):
    tables = commit(tmp_path / "tables", {"bids.txt": "1"} | bot_in("inner"))
    with_submodule(tables, "deep", commit(tmp_path / "deep", {"more.txt": "2"}))
    with_submodule(top, "mine/data", tables)
    assert "it lacks the submodule mine/data/deep" in old("git:HEAD").files.notes[1]
    git(top, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
    commit(top / "mine/data", {"bids.txt": "changed"})
    assert "bot.sh" in files_of(old("git:HEAD:mine/data/inner"))
    git(top, "rm", "--force", "mine/data")
    files = files_of(bot := old("git:HEAD"))
    assert (files["data/bids.txt"], files["data/deep/more.txt"]) == ("1", "2")
    assert len(bot.files.notes) == 1


def test_a_commit_follows_its_own_attributes(top):
    git(top, "config", "filter.large.clean", "tr a-z A-Z")
    git(top, "config", "filter.large.smudge", "tr A-Z a-z")
    commit(top, {".gitattributes": "*.bin filter=large\n", "mine/model.bin": "weights"})
    write(top, {".gitattributes": "*.sh text eol=crlf\n"})
    files = files_of(old("git:HEAD"))
    assert (files["model.bin"], files["bot.sh"]) == ("weights", FIRST_OPTION)


def test_it_names_the_ignored_files_and_the_pointers_that_it_lacks(top):
    pointer = "version https://git-lfs.github.com/spec/v1\n"
    commit(top, {".gitignore": "*.bin\n*.o\n__pycache__\n", "mine/large.npz": pointer})
    write(top, {"mine/weights.bin": "1", "mine/a.o": "", "mine/__pycache__/a": "", "other.bin": ""})
    _, large, ignored = old("git:HEAD").files.notes
    assert "contents of large.npz" in large and ignored == "it lacks what git ignores: weights.bin"


@pytest.mark.parametrize(
    "ref",
    ["HEAD@{2099-01-01 10:00}", "HEAD@{2099-01-01 10:00}:mine", ":/A change", "HEAD^{/A c:?hange}"],
)
def test_a_ref_may_hold_a_colon(top, ref):
    assert files_of(old(f"git:{ref}"))["bot.sh"] == FIRST_OPTION


def test_it_says_when_old_has_commits_to_the_bot_that_new_lacks(top):
    git(top, "branch", "idea")
    commit(top, {"notes.txt": ""})
    git(top, "tag", "elsewhere")
    commit(top, bot_in("mine", LAST_OPTION))
    git(top, "tag", "ahead")
    assert (
        "1 commit to this bot that mine@idea lacks"
        in loaded("git:idea:mine", "git:ahead").bots[1].files.notes[1]
    )
    assert len(old("git:idea").files.notes) == 1
    git(top, "checkout", "idea")
    assert "1 commit to this bot that mine lacks" in old("git:ahead").files.notes[1]
    assert len(old("git:elsewhere").files.notes) == 1


def test_a_broken_commit_can_be_skipped_under_its_own_name(top):
    commit(top, {"empty/README.md": ""})
    with pytest.raises(InputError, match="git:HEAD:empty has no bot"):
        old("git:HEAD:empty")
    (dropped,) = load_match(None, ["mine", "git:HEAD:empty", "greedy"], skip_broken=True).dropped
    assert dropped.name == "empty@HEAD" and "pitch-" not in dropped.reason


@pytest.mark.slow
def test_every_command_takes_a_commit(top, tmp_path):
    write(top, {"mine/bot.sh": "exit 3"})
    arbiter(
        "run",
        "--bot",
        "git:HEAD:mine",
        "--bot",
        "greedy",
        "--players",
        2,
        "--games",
        2,
        "--out",
        "../run",
        cwd=top,
    )
    assert {row["name"]: row["faults"] for row in standings(tmp_path / "run")["standings"]} == {
        "mine@HEAD": 0,
        "greedy": 0,
    }
    rerun = arbiter("rerun", "../../run", "git:HEAD", cwd=top / "mine")
    assert "makes the same" in rerun.stdout and not rerun.stderr
    arbiter("check", "git:HEAD:mine", cwd=top)
    assert (
        "mine@HEAD"
        in arbiter("play", "--bot", "git:HEAD:mine", cwd=top, input="", status=None).stdout
    )
    (club := Club(tmp_path)).found(bots=["greedy"])
    for said in ("entered as version 1", "no change"):
        done = club.do("add", "git:HEAD:./top/mine")
        assert f"mine: {said}" in done.stdout
    club.do("play")
    assert club.rows()["mine@1"]["games"] and "pitch-" not in json.dumps(club.versions()).replace(
        "pitch-arbiter", ""
    )
