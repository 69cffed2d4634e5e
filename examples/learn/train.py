"""Trains a small network to imitate `master` at two seats, and plays it against `greedy`.

Usage: python examples/learn/train.py FOLDER
It needs scikit-learn. FOLDER gets the bot, in `pupil`, and both runs.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from features import describe_options
from sklearn.neural_network import MLPClassifier

from arbiter.learn import arrays


def play(run, jobs, **settings):
    match = run.with_suffix(".yaml")  # JSON is YAML too
    settings |= {"players": 2, "seed": run.name, "clock": {"move": "10s"}}
    match.write_text(json.dumps(settings))
    flags = ["--out", run, "--jobs", str(jobs)]
    if subprocess.call([sys.executable, "-m", "arbiter", "run", match, *flags]):
        sys.exit(1)


def fit(data, epochs):
    """A network that tells the option that the teacher chose from those that it did not."""
    rows, actions, features = describe_options(data["observation"], data["action_mask"])
    network = MLPClassifier([128], alpha=0.01, learning_rate_init=0.002, random_state=0)
    for _ in range(epochs):
        network.partial_fit(features, actions == data["action"][rows], classes=[False, True])
    return {"inner": network.coefs_[0], "bias": network.intercepts_[0], "outer": network.coefs_[1]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder for the bot and the runs")
    parser.add_argument("--lessons", type=int, default=300, help="games of `master` to learn from")
    parser.add_argument("--epochs", type=int, default=30, help="passes over their decisions")
    parser.add_argument("--exam", type=int, default=1000, help="games against `greedy`")
    parser.add_argument("--jobs", type=int, default=2, help="cores to play on")
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} exists already")

    pupil = args.folder / "pupil"
    pupil.mkdir(parents=True)
    for name in ("bot.py", "bot.yaml", "features.py"):
        shutil.copy(Path(__file__).with_name(name), pupil)

    teachers = [{"name": name, "builtin": "master"} for name in "ab"]
    play(args.folder / "lessons", args.jobs, bots=teachers, games=args.lessons, duplicate=False)
    data = arrays(args.folder / "lessons")
    print(f"Learning from {len(data['action']):,} decisions", flush=True)
    np.savez(pupil / "weights.npz", **fit(data, args.epochs))
    play(args.folder / "exam", args.jobs, bots=["pupil", "greedy"], games=args.exam)


if __name__ == "__main__":
    main()
