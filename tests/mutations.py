"""Hypothesis strategies for the parsers: arbitrary bytes, and valid input with a few edits."""

import re

from hypothesis import strategies as st

_ODDITIES = [b"", b"0", b"-1", b"9" * 5000, b"\0", b"\r", b"\n", b"\t", b"\xff", b"\x1b", b"\\"]
_ODDITIES += [text.encode() for text in "\u2028\u00a0\ufeff\u202e²٣{}[]&*!#:,'\""]
_PIECES = (re.compile(rb"[^\n]*\n?"), re.compile(rb"\w+|\W"), re.compile(rb".", re.S))


@st.composite
def mutated(draw, samples):
    """A sample in which lines, words or bytes are replaced, deleted, repeated or swapped."""
    content = draw(st.sampled_from(samples))
    dice = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        pieces = dice.choice(_PIECES).findall(content) or [b""]
        here, there = dice.randrange(len(pieces)), dice.randrange(len(pieces))
        new = dice.choice([pieces[there], dice.choice(_ODDITIES), dice.randbytes(1), b""])
        if dice.random() < 0.15:
            pieces[here], pieces[there] = pieces[there], pieces[here]
        else:
            pieces[here] = new + dice.choice([b"", pieces[here]])
        content = b"".join(pieces)
    return content


def arbitrary():
    return st.binary(max_size=300) | st.text(max_size=100).map(str.encode)
