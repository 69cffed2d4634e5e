"""A correct bot, but for the quirks named in its arguments."""

import os
import random
import sys
import time

QUIRKS = set(sys.argv[1:])
LENGTHS = {"hello": 2, "game": 5, "rules": None, "hand": 5, "bid": 3, "pitcher": 3, "play": 3,
           "trump": 2, "trick": 2, "points": 5, "score": 2, "fault": 3, "over": 2, "ask": 6,
           "quit": 1}  # fmt: skip
OUT = open(1, "w", closefd=False)  # noqa: SIM115 (buffered, whatever PYTHONUNBUFFERED says)


def insist(quirk, holds):
    if quirk in QUIRKS and not holds:
        sys.exit(f"gave up: {quirk}")


def send(line):
    OUT.write(line + "\n")
    is_buffered = QUIRKS & {"no-flush", "lost-output"} or (
        "late-flush" in QUIRKS and line != "ready"
    )
    if not is_buffered:
        OUT.flush()


def choose(kind, options, held):
    if "unseeded" in QUIRKS:
        return random.choice(options)
    if kind == "bid":
        return options[-1 if "bids-most" in QUIRKS else 0]
    if "revokes" in QUIRKS:
        return held[0]
    return options[-1 if "last-card" in QUIRKS else 0]


def main():
    held, seat, pitcher, games = [], None, None, 0
    if "slow-start" in QUIRKS:
        time.sleep(6)
    for line in sys.stdin:
        word, *rest = line.split()
        insist("strict-lines", word in LENGTHS)
        insist("strict-words", LENGTHS.get(word) in (None, len(rest) + 1))
        if word == "hello":
            send("ready")
        elif word == "game":
            seat, games = rest[1], games + 1
            insist("four-players", len(rest[2].split(",")) == 4)
            insist("stale-cards", not held or pitcher is None)
        elif word == "rules":
            insist("strict-rules", len(rest) == 12)
        elif word == "hand":
            held, pitcher = rest[3].split(","), None
            insist("unsigned", "-" not in rest[2])
        elif word == "pitcher":
            pitcher = rest[0]
            insist("never-pitches", pitcher != seat)
        elif word == "play" and rest[1] in held:
            held.remove(rest[1])
        elif word == "points":
            insist("numbered-points", "-" not in rest[:4])
        elif word == "score":
            insist("needs-pitcher", pitcher is not None)
        elif word == "ask":
            options = rest[2].split(",")
            if "counts-games" in QUIRKS and games > 1:
                send(f"info this is my game {games}")
                options.reverse()
            move = choose(rest[1], options, held)
            send(f"move {move}" if "no-id" in QUIRKS else f"move {rest[0]} {move}")
        elif (word == "over" and "one-game" in QUIRKS) or (
            word == "quit" and "no-quit" not in QUIRKS
        ):
            return
    if "no-eof" in QUIRKS:
        time.sleep(600)
    if "lost-output" in QUIRKS:
        os._exit(0)


main()
OUT.flush()
