"""What must hold for any match file. Hypothesis and benchmarks/fuzz.py both feed this."""

import re
from dataclasses import replace

from arbiter.config.deals import read_deals
from arbiter.config.load import load_match
from arbiter.errors import InputError
from arbiter.inputs.document import parse_document
from arbiter.inputs.text import decode
from arbiter.runs.sources import FormatRounds
from arbiter.runs.stored.run_file import StoredRun, decode_run, encode_run

DEAL = "9C,4D,TH,2S,JS,AS 3C,KD,5H,7S,8S,QS"
SAMPLES = [
    b"bots: [greedy, random]\n",
    """\
name: Café
format: sprt
players: 2
rules: {preset: hoyle, target: 11, smudge: yes}
games: 1,000
duplicate: false
seed: 010
deals: deals.txt
clock: &clock {move: 1,5 s, bank: none, start: 2min}
on_fault: autoplay
sandbox: false
mounts: [bots]
limits: {memory: 1GiB, processes: 64, cores: 1}
sprt: {elo0: -1.5, elo1: 20, alpha: 5e-2, beta: 0.05}
bots:
  - {name: house, builtin: expert}
  - name: "no"
    command: {python} bot.py 'a b'
    build: [make, all]
    env: {X: on}
    clock: {<<: *clock, move: 5s}
  - each: bots/*
  - bots/alice
""".encode(),
    b"---\nformat: swiss\nrounds: 3\nbots:\n- command: |\n    sh x.sh\n- command: [a, !!str 1]\n",
    f"# a deals file\n{DEAL} / {DEAL}\n".encode(),
]


def furnish(folder):
    """The files that the samples name."""
    (folder / "bots/alice").mkdir(parents=True)
    (folder / "bots/alice/bot.yaml").write_text("command: sh bot.sh\n")
    (folder / "deals.txt").write_text(DEAL)


def _leaves_the_folder(node):
    if isinstance(node.value, str):
        return re.search(r"^[/~]|\.\.", node.value)
    items = node.value.values() if isinstance(node.value, dict) else node.value
    return any(map(_leaves_the_folder, items))


def feed(content, folder):
    """Read the bytes as a deals file and as a match file. Returns the match, if they are one."""
    path = folder / "match.yaml"
    path.write_bytes(content)
    try:
        read_deals(path, 2)
    except InputError as error:
        assert str(error).startswith(str(path))
    try:
        if _leaves_the_folder(parse_document(decode(content, str(path)), str(path))):
            return None  # a test has no business with the machine's other files
        match = load_match(path)
    except InputError as error:
        assert str(error).startswith(str(folder))
        return None
    match = replace(match, seed=match.seed or "drawn")
    assert (
        decode_run(encode_run(StoredRun(match, []), FormatRounds(match.format)))[0].setup == match
    )
    return match
