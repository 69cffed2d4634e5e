"""Every example match file runs, and the JSON Schema agrees with the arbiter about match files."""

import json
import re
import shutil

import pytest
import yaml
from jsonschema import Draft7Validator

from arbiter.config.schema import match_section
from tests.support import ROOT, arbiter, export, require, require_sandbox, standings, write_match

CONFIGS = sorted(ROOT.glob("configs/*.yaml"))
EXAMPLES = sorted(ROOT.glob("arbiter/workshop/examples/*"))
NEEDS = {
    "c-starter.yaml": ["cc"],
}


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(arbiter("schema").stdout)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def play_briefly(match, run):
    arbiter("run", match, "--games", 2, "--out", run, cwd=run.parent)
    rows = standings(run)["standings"]
    assert len(rows) > 1
    assert all(row["games"] and not row["faults"] for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.name)
def test_a_config_plays_and_leaves_the_checkout_clean(config, tmp_path):
    require(*NEEDS.get(config.name, ()))
    if "sandbox: true" in config.read_text():
        require_sandbox()
    copy = tmp_path / "checkout"
    for folder in ("configs", "sample_bots/starters"):
        shutil.copytree(ROOT / folder, copy / folder)
    before = set(copy.rglob("*"))
    play_briefly(copy / "configs" / config.name, tmp_path / "run")
    made = {f"/{path.relative_to(copy)}" for path in set(copy.rglob("*")) - before}
    assert made <= set((ROOT / ".gitignore").read_text().split())
    if config.name == "deals.yaml":
        first_hand = export(tmp_path / "run")[0]["hands"][0]
        assert ",".join(first_hand["cards"][0]) == "2S,TS,JS,QS,KS,AS"


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_what_init_writes_plays_and_points_to_the_schema(example, tmp_path, validator):
    arbiter("init", "my matches", cwd=tmp_path)
    match = tmp_path / "my matches" / example.name
    pointer = re.match(r"# yaml-language-server: \$schema=(.*)\n", match.read_text())
    assert json.loads(match.with_name(pointer[1]).read_text()) == validator.schema
    play_briefly(match, tmp_path / "run")


def test_init_never_writes_over_a_file(tmp_path):
    (tmp_path / "sprt.yaml").write_text("mine")
    (tmp_path / "gauntlet.yaml").symlink_to("elsewhere")
    assert arbiter("init", cwd=tmp_path).stdout.count("Kept ") == 2
    assert (tmp_path / "sprt.yaml").read_text() == "mine"
    assert not (tmp_path / "elsewhere").exists()
    assert (tmp_path / "round-robin.yaml").is_file()
    assert "can't make the folder" in arbiter("init", tmp_path / "sprt.yaml", status=2).stderr


def test_the_examples_show_every_key():
    shown = "".join(path.read_text() for path in CONFIGS + EXAMPLES)
    assert [
        key for key in match_section().keys if not re.search(rf"^(# )?{key}:", shown, re.M)
    ] == []


def test_the_schema_accepts_every_example(validator):
    for path in [*CONFIGS, *EXAMPLES, *ROOT.glob("sample_bots/starters/*/match.yaml")]:
        validator.validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    "mistake",
    [
        {"player": 3},
        {"players": 8},
        {"format": "ladder"},
        {"clock": {"move": 100}},
        {"rules": {"steal": "always"}},
        {"bots": [{"builtin": "genius"}]},
        {"bots": "greedy"},
    ],
    ids=str,
)
def test_the_schema_refuses_what_the_arbiter_refuses(mistake, validator, tmp_path):
    settings = {"bots": ["greedy"]} | mistake
    assert not validator.is_valid(settings)
    arbiter("run", write_match(tmp_path, **settings), "--dry-run", status=2)
