"""The arbiter's peak memory while a bot writes 1 GB to each of its outputs.

    python benchmarks/flood_memory.py

The bot stays just under the limit of a decision, so that all of its output is read. Linux only.
Exits with 1 if a process of the arbiter's reaches 100 MB.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

FLOOD_BYTES = 10**9
LIMIT_BYTES = 100 * 10**6
BOT = f"""
import sys
flood, written = (b"x" * 999 + b"\\n") * 1000, 0
for line in sys.stdin:
    word, *rest = line.split()
    if word == "hello":
        print("ready", flush=True)
    elif word == "game":
        is_flooding = rest[1] == "0"
    elif word == "ask":
        if is_flooding and written < {FLOOD_BYTES}:
            sys.stderr.buffer.write(flood)
            sys.stdout.buffer.write(flood)
            written += len(flood)
            open("written.log", "w").write(str(written))
        print("move", rest[0], rest[2].split(",")[-1], flush=True)
"""


def peak_bytes(process: psutil.Process) -> int:
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0


def main() -> None:
    peaks = {"main process": 0, "worker": 0}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "flood.py").write_text(BOT)
        bots = ["{python} flood.py", "random"]
        rules = {"target": 100, "max_hands": 100}
        match = {"players": 2, "games": 4, "rules": rules, "clock": {"move": "60s"}, "bots": bots}
        (folder / "match.yaml").write_text(json.dumps(match | {"seed": "flood"}))
        command = [sys.executable, "-P", "-m", "arbiter", "run", "match.yaml", "--jobs", "1"]
        run = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while run.poll() is None:
            with suppress(OSError, psutil.Error):
                peaks["main process"] = max(peaks["main process"], peak_bytes(run))
                peaks["worker"] = max([peaks["worker"], *map(peak_bytes, run.children())])
            time.sleep(0.005)
        written = int((folder / "written.log").read_text())
        kept = sum(path.stat().st_size for path in folder.glob("runs/*/transcripts/*"))
    if run.returncode or written < FLOOD_BYTES:
        sys.exit(f"the run ended with {run.returncode}, after {written:,} bytes")
    print(f"{written / 1e9:g} GB to each output; the transcripts hold {kept / 1e6:.1f} MB")
    for name, peak in peaks.items():
        print(f"{name}: {peak / 1e6:.0f} MB at its peak")
    sys.exit(max(peaks.values()) >= LIMIT_BYTES)


if __name__ == "__main__":
    main()
