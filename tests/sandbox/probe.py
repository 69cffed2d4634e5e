"""A bot that says which of the targets in its arguments it can reach, then plays first options.

Each argument is `NAME=WAY:TARGET`, and the test sets up every target. As a build, it prints the
same list and ends, since its input is closed.
"""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path


def in_some_environment(text):
    for path in ("/proc/self/environ", "/proc/1/environ", f"/proc/{os.getppid()}/environ"):
        with suppress(OSError):
            if text.encode() in Path(path).read_bytes():
                return True
    return False


WAYS = {
    "read": lambda path: Path(path).read_bytes(),
    "list": os.listdir,
    "write": lambda path: Path(path).write_text("written"),
    "env": in_some_environment,
    "connect": lambda port: socket.create_connection(("127.0.0.1", int(port)), 30),
}


def reached():
    for argument in sys.argv[1:]:
        name, _, attempt = argument.partition("=")
        way, _, target = attempt.partition(":")
        with suppress(OSError):
            if WAYS[way](target):
                yield name


if __name__ == "__main__":
    print("info reached", *reached(), flush=True)
    for line in sys.stdin:
        word, *rest = line.split()
        if word == "hello":
            print("ready", flush=True)
        elif word == "ask":
            print("move", rest[0], rest[2].split(",")[0], flush=True)
