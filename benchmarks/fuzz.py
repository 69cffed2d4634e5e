"""Coverage-guided fuzzing of the three parsers, with the checks that the tests use.

    pip install atheris
    python benchmarks/fuzz.py protocol|config|transcript [SECONDS]

A failing input is written to the working folder as crash-HASH or timeout-HASH.
"""

import argparse
import gzip
import importlib
import sys
import tempfile
from pathlib import Path

import atheris


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parser", choices=("protocol", "config", "transcript"))
    parser.add_argument("seconds", type=int, nargs="?", default=180)
    arguments = parser.parse_args()

    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    with atheris.instrument_imports(include=["arbiter", "protocol"]):
        target = importlib.import_module(f"tests.{arguments.parser}.target")

    # libFuzzer ends the process itself, so this folder stays, with the corpus in it.
    folder = Path(tempfile.mkdtemp(prefix="pitch-fuzz-")).resolve()
    corpus = folder / "corpus"
    corpus.mkdir()
    samples = list(target.SAMPLES)
    if arguments.parser == "transcript":
        samples.append(gzip.compress(samples[0]))
    if arguments.parser == "config":
        target.furnish(folder)
    for number, sample in enumerate(samples):
        (corpus / f"sample-{number}").write_bytes(sample)

    def feed(content):
        target.feed(content, *([] if arguments.parser == "protocol" else [folder]))

    flags = [f"-max_total_time={arguments.seconds}", "-timeout=20", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], feed)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
