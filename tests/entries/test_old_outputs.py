"""An edit must reach the program that plays, whatever an earlier build has left beside it."""

import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from arbiter.config.load import load_match
from arbiter.entries.prepare import program_of
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import with_snapshot
from arbiter.workshop.experiments import Setting, match_to_test
from tests.support import require
from tests.workshop.repositories import commit, write

SCRIPT = "read -r line; echo info WORD; echo ready; cat >/dev/null\n"
C = r"""#include <stdio.h>
int main() { puts("info WORD\nready"); fflush(stdout); while (getchar() != EOF); }
"""
RUST = 'fn main(){println!("info WORD\\nready");std::io::read_to_string(std::io::stdin()).ok();}'
CARGO = '[package]\nname="bot"\nversion="0.1.0"\nedition="2021"\n[[bin]]\nname="bot"\npath="a.rs"\n'
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(bot C)\nadd_executable(bot a.c)\n"
NINJA = "rule copy\n  command = cp $in $out\nbuild z.sh: copy a.in\n"

# Each: the tools, the build, the command, and the files. The first is the one that is edited.
BUILDS = {
    "make, text": (
        ["make"],
        "make",
        "sh z.sh",
        {"a.in": SCRIPT, "Makefile": "z.sh: a.in\n\tcp $< $@\n"},
    ),
    "make, a header that is made": (
        ["make", "cc"],
        "make",
        "./bot",
        {
            "a.in": C,
            "b.c": '#include "z.h"\n',
            "Makefile": "bot: b.c z.h\n\tcc -o $@ $<\nz.h: a.in\n\tcp $< $@\n",
        },
    ),
    "a script": ([], "[ z.sh -nt a.in ] || cp a.in z.sh", "sh z.sh", {"a.in": SCRIPT}),
    "cargo": (
        ["cargo"],
        "cargo build --offline -q",
        "target/debug/bot",
        {"a.rs": RUST, "Cargo.toml": CARGO},
    ),
    "cmake": (
        ["cmake", "make", "cc"],
        "cmake -B out && cmake --build out",
        "out/bot",
        {"a.c": C, "CMakeLists.txt": CMAKE},
    ),
    "ninja": (["ninja"], "ninja", "sh z.sh", {"a.in": SCRIPT, "build.ninja": NINJA}),
}


def built_in_place(folder, kind):
    tools, build, command, files = BUILDS[kind]
    require(*tools)
    write(folder, files | {"bot.yaml": f"build: '{build}'\ncommand: {command}\n"})
    subprocess.run(build, shell=True, cwd=folder, check=True, capture_output=True)
    return folder / next(iter(files))


def packed(folder, way):
    if way == "tar":
        with tarfile.open(archive := folder.with_suffix(".tgz"), "w:gz") as tar:
            tar.add(folder, folder.name)
        return archive
    if way == "zip":
        return shutil.make_archive(folder, "zip", folder)
    if way == "zip without times":
        with zipfile.ZipFile(archive := folder.with_suffix(".zip"), "w") as own:
            for file in filter(os.path.isfile, sorted(folder.rglob("*"))):
                own.writestr(zipfile.ZipInfo(str(file.relative_to(folder))), file.read_bytes())
        return archive
    return folder


def built_copy_of(entry):
    (bot,), around = load_match(None, [str(entry)], is_rehearsal=True).bots, Surroundings()
    bot = bot if bot.files.snapshot else bot.with_files(with_snapshot(bot.files, around))
    return program_of(bot, around)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "way"),
    [
        *(
            (kind, way)
            for kind in list(BUILDS)[:3]
            for way in ("folder", "zip", "tar", "zip without times")
        ),
        ("cargo", "folder"),
        ("cargo", "zip without times"),
        ("cmake", "tar"),
        ("ninja", "zip"),
    ],
)
def test_an_edit_reaches_the_program(tmp_path, kind, way):
    source = built_in_place(tmp_path / "bot", kind)
    source.write_text(source.read_text().replace("WORD", "edited"))
    os.utime(source, (later := source.stat().st_mtime + 4, later))
    program = built_copy_of(packed(tmp_path / "bot", way))
    said = subprocess.run(
        program.argv, cwd=program.folder, input=b"hello\n", capture_output=True, check=True
    )
    assert b"info edited" in said.stdout


def test_weights_that_are_up_to_date_are_not_made_again(tmp_path):
    require("make")
    rules = "all: a.weights\na.weights: train.sh\n\techo 2 > $@\n"
    recipe = "build: make\ncommand: sh bot.sh\n"
    write(
        tmp_path / "bot",
        {"Makefile": rules, "train.sh": "", "bot.sh": SCRIPT, "bot.yaml": recipe, "a.weights": "1"},
    )
    os.utime(tmp_path / "bot/train.sh", (1e9, 1e9))
    assert (
        Path(built_copy_of(packed(tmp_path / "bot", "zip")).folder, "a.weights").read_text() == "1"
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["make, a header that is made", "cargo"])
def test_old_outputs_alone_do_not_make_two_bots_differ_but_weights_do(tmp_path, kind):
    _, build, command, files = BUILDS[kind]
    commit(
        tmp_path,
        files
        | {
            "bot.yaml": f"build: '{build}'\ncommand: {command}\n",
            ".gitignore": "/bot\nz.h\ntarget\n*.weights\n",
        },
    )
    built_in_place(tmp_path, kind)

    def warnings():
        match_to_test(str(tmp_path), None, (), Setting(None, {}), {}, False, (said := []).append)
        return said

    assert "are the same program" in warnings()[0]
    write(tmp_path, {"a.weights": "1"})
    assert warnings() == []


@pytest.mark.parametrize(
    "rules",
    [
        "all: z.sh\n%.sh: %.in\n\tcp $< $@\n",
        "OUT = z.sh\n$(OUT): z.in\n\tcp $< $@\n",
        "z.sh:\n\tcp z.in $@\n",
    ],
)
def test_make_does_every_step_even_if_the_times_or_the_rules_say_that_it_is_done(tmp_path, rules):
    require("make")
    files = {
        "Makefile": rules,
        "z.in": SCRIPT,
        "z.sh": "exit 3",
        "bot.yaml": "build: make\ncommand: sh z.sh\n",
    }
    write(tmp_path, files)
    os.utime(tmp_path / "z.in", (1e9, 1e9))
    assert Path(built_copy_of(tmp_path).folder, "z.sh").read_text() == SCRIPT


def test_a_file_whose_step_cannot_be_done_here_is_used_as_it_was_sent(tmp_path):
    require("make")
    write(
        tmp_path,
        {
            "Makefile": "z.sh:\n\tfalse\n",
            "z.sh": SCRIPT,
            "bot.yaml": "build: make\ncommand: sh z.sh\n",
        },
    )
    assert Path(built_copy_of(tmp_path).folder, "z.sh").read_text() == SCRIPT
