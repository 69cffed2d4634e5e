"""Seeds flow one way, through a keyed hash: nothing derived here reveals the run's seed."""

import hashlib
import hmac
import os
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar

_Item = TypeVar("_Item")
_WORDS = struct.Struct(">256Q")


def new_seed() -> str:
    """128 fresh bits, as hex."""
    return os.urandom(16).hex()


def board_seed(run_seed: str, board: int) -> str:
    return _keyed_hash(run_seed, f"board {board}")[:16].hex()


class Dice:
    """Draws that depend on the run's seed and their purpose alone, on any Python."""

    def __init__(self, run_seed: str, purpose: str) -> None:
        self._words = _words(run_seed, purpose)

    def below(self, bound: int) -> int:
        # With 64 bits a draw, the remainder's bias is far too small to matter to a seating.
        return next(self._words) % bound

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[next(self._words) % len(items)]

    def shuffled(self, items: Iterable[_Item]) -> list[_Item]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result


def _keyed_hash(run_seed: str, message: str) -> bytes:
    return hmac.digest(run_seed.encode(errors="surrogatepass"), message.encode(), "sha256")


def _words(run_seed: str, purpose: str) -> Iterator[int]:
    for block in count():
        key = _keyed_hash(run_seed, f"tables {purpose} {block}")
        yield from _WORDS.unpack(hashlib.shake_256(key).digest(_WORDS.size))
