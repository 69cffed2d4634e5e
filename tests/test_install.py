"""The package as a user installs it: in a clean environment, used from an unrelated folder."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, require

pytestmark = pytest.mark.slow

SHIPPED = ("arbiter", "protocol", "sample_bots", "configs", "pyproject.toml", "README.md")


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_of(source):
    call(sys.executable, "-m", "build", "--outdir", "dist", cwd=source)
    return next((source / "dist").glob("*.whl"))


def git_url_of(source):
    require("git")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "all")):
        call("git", *words, cwd=source)
    return f"pitch-arbiter @ git+file://localhost{source}"


@pytest.mark.parametrize("requirement_of", [wheel_of, git_url_of])
def test_an_installed_arbiter_plays_a_match_anywhere(tmp_path, requirement_of, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command compiles anew
    source, elsewhere = tmp_path / "source", tmp_path / "else where"
    source.mkdir()
    elsewhere.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    call(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", "env", "install", "--no-compile")
    call(*pip, requirement_of(source), cwd=tmp_path)
    shutil.rmtree(source)

    def installed(*words):
        return call(tmp_path / "env/bin/arbiter", *words, cwd=elsewhere)

    installed("new", "python", "mine")
    installed("new", "rust", "deep", "--search")
    assert all((elsewhere / name / ".gitignore").exists() for name in ("mine", "deep"))
    assert (elsewhere / "deep" / "bot.rs").exists()
    installed("init", "examples")
    installed(
        "run", "--bot", "mine", "--bot", "greedy", "--players", "2", "--games", "4", "--out", "run"
    )
    results = json.loads(installed("standings", "run", "--format", "json"))
    assert {row["name"]: row["faults"] for row in results["standings"]} == {"mine": 0, "greedy": 0}
    assert "Verified 4 games" in installed("verify", "run")
    installed("report", "run", "--out", "site")
    assert "greedy" in (elsewhere / "site" / "index.html").read_text()
