"""What a path in a match file or on the command line means, and what an archive may hold."""

import gzip
import os
import tarfile
import zipfile

import pytest

from arbiter.entries.store import Store
from tests.entries.inboxes import PLAIN, PY, inside, lay_out, tarred, zipped

EACH = "sandbox: false\nbots:\n  - each: in/*\n"


def test_a_bare_file_is_an_entry_unless_it_runs_as_a_command(load, tmp_path):
    lay_out(
        tmp_path,
        {"a.ZIP": zipped(PLAIN), "b.py": PY, "c.py": "#!/bin/sh\n", "d.tar.gz": tarred(PLAIN)},
    )
    (tmp_path / "c.py").chmod(0o755)
    bots = load("bots: [a.ZIP, ./b.py, ./c.py, {dir: d.tar.gz}]").bots
    assert [(bot.name, bot.files.command, bool(bot.files.snapshot)) for bot in bots] == [
        ("a", ("sh", "bot.sh"), True),
        ("b", ("{python}", "bot.py"), True),
        ("c", ("./c.py",), False),
        ("d", ("sh", "bot.sh"), True),
    ]


def test_the_same_files_are_one_snapshot_however_they_are_packed(load):
    files = {"a.zip": zipped(inside("x\\", PLAIN) | {".DS_Store": ""}), "b.tgz": tarred(PLAIN)}
    files["c.zip"] = zipped(PLAIN | {"weights": "1"})
    a, b, c = load(EACH, inside("in/", files)).bots
    assert a.files.snapshot == b.files.snapshot != c.files.snapshot


def test_a_pattern_takes_its_suffix_in_any_case(load):
    files = inside("in/", {"a.zip": zipped(PLAIN), "B.ZIP": zipped(PLAIN), "c.py": PY})
    assert [bot.name for bot in load(EACH.replace("*", "*.zip"), files).bots] == ["B", "a"]
    assert [bot.name for bot in load(EACH).bots] == ["B", "a", "c"]


def test_without_folders_a_broken_archive_stops_the_match(refusal):
    files = inside("in/", {"a.zip": zipped(PLAIN), "b.zip": "PK half"})
    assert refusal(EACH, files).startswith("match.yaml:3: bots: in/b.zip is damaged")


def test_no_link_leads_out_of_an_archive(load, tmp_path):
    (tmp_path / "outside").mkdir()
    links = {
        "abs": str(tmp_path / "outside"),
        "up": "../..",
        "here": ".",
        "chain": "here/..",
        "ok": "bot.sh",
    }
    files = PLAIN | {"abs/planted": "x", "up/planted": "x"}
    (bot,) = load(EACH, {"in/a.tgz": tarred(files, links)}).bots
    kept = Store.of_user().sources(bot.files.snapshot)
    assert {path.name for path in kept.iterdir() if path.is_symlink()} == {"here", "ok"}
    assert bot.files.notes == ("links that lead outside the entry are left out: abs, chain and up",)
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize("name", ["/etc/x", "C:\\x", "a\\..\\..\\x"])
def test_no_path_leads_out_of_an_archive(refusal, name):
    assert "leads outside the entry" in refusal(EACH, {"in/a.zip": zipped(PLAIN | {name: ""})})


def test_an_archive_past_the_size_limit_is_refused_by_its_headers_alone(refusal, tmp_path):
    """Neither holds the data that it announces, so unpacking would give another message."""
    member = tarfile.TarInfo("weights")
    member.size = 2**29 + 1
    assert "limit of 512 MiB" in refusal(EACH, {"in/a.tgz": gzip.compress(member.tobuf())})
    os.remove(tmp_path / "in/a.tgz")
    with zipfile.ZipFile(tmp_path / "in/a.zip", "w") as archive:
        archive.writestr("weights", "")
        archive.infolist()[0].file_size = 2**29 + 1
    assert "limit of 512 MiB" in refusal(EACH)


def test_archives_inside_each_other_have_a_limit(refusal):
    packed = zipped(PLAIN)
    for _ in range(3):
        packed = zipped({"a.zip": packed})
    assert "limit of 3 archives" in refusal(EACH, {"in/a.zip": packed})


def test_a_mistake_in_a_packed_bot_file_names_its_place(refusal):
    message = refusal(EACH, {"in/a.zip": zipped({"v2/Bot.yml": "\ncomand: x"})})
    assert message.startswith("in/a.zip/v2/Bot.yml:2: comand: unknown key")


def test_bots_from_the_command_line_get_the_terms_of_the_entrants(
    load, refusal, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    text = "bots:\n  - {each: in/*, sandbox: true, clock: {move: 7s}, env: {A: 1}}\n"
    files = inside("in/a/", PLAIN) | inside("other/", PLAIN)
    bots = load(text, files, bots=["in/a", "other"]).bots
    assert [(b.terms.sandbox, b.terms.pause, b.terms.clock.move, b.files.env) for b in bots] == [
        (True, True, 7000, {"A": "1"})
    ] * 2
    text += "  - {each: house/*, sandbox: false}\n"
    assert load(text, bots=["in/a"]).bots[0].terms.sandbox
    assert "not clear which hold for `other`" in refusal(text, bots=["in/a", "other"])


def test_a_file_with_no_each_sets_no_terms_for_bots_from_the_command_line(
    load, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    text = "sandbox: true\nbots: [{dir: a, sandbox: false, env: {A: 1}}]"
    (bot,) = load(text, inside("a/", PLAIN), bots=["a"]).bots
    assert (bot.terms.sandbox, bot.files.env) == (True, {})
    assert load("bots:", bots=["a"]).bots[0].name == "a"


def test_a_tar_file_that_was_renamed_as_a_repeat_is_an_entry(load):
    files = {"in/a.tar-1.gz": tarred(PLAIN), "in/b.TAR (2).gz": tarred(PLAIN), "in/c.csv.gz": ""}
    assert [bot.name for bot in load(EACH, files).bots] == ["a", "b"]


def test_a_run_folder_is_no_entry(load):
    run = {"run.json": "", "transcripts/1": ""} | inside("snapshots/0a/", PLAIN)
    match = load(EACH, inside("in/run/", run) | {"in/a.py": PY})
    assert [bot.name for bot in match.bots] == ["a"]
    assert match.notes[0].endswith("in/run is passed over: it is a run folder")


def test_a_path_too_long_for_the_store_is_refused(refusal):
    files = PLAIN | {"/".join(["x" * 200] * 19): ""}
    assert "limit of 1,000 bytes in a path" in refusal(EACH, {"in/a.zip": zipped(files)})


def test_a_long_chain_of_links_stops_no_other_entry(load):
    links = {f"{n}": f"{n + 1}" for n in range(1100)}
    files = {"in/a.tgz": tarred({}, links), "in/b.py": PY, "in/c.py": PY}
    match = load(EACH, files, skip_broken=True)
    assert [each.name for each in (*match.bots, *match.dropped)] == ["b", "c", "a"]
