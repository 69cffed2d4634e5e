"""Names for places with little room. No two bots of a run get the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest

LONGEST = 20

_WORD = re.compile(r"[^\W_]+")


def short_names(names: Iterable[str]) -> dict[str, str]:
    """By whole name, in order. A long one keeps its ends, and if needed the part that differs."""
    short = dict.fromkeys(names, "")
    alike = defaultdict(list)
    for name in short:
        alike[name if len(name) <= LONGEST else f"{name[:10]}…{name[-9:]}"].append(name)
    for ends, group in alike.items():
        shared = set.intersection(*(set(_WORD.findall(each)) for each in group))
        letters = enumerate(zip_longest(*group))
        first = next((at for at, each in letters if len(set(each)) > 1), 0)
        for name in group:
            short[name] = (
                _where_it_differs(name, shared, first) if group[1:] and name != ends else ends
            )
    uses = Counter(short.values())
    taken = set(uses)
    for name, label in short.items():
        if uses[label] > 1 and label != name:
            numbered = (f"{label} ({number})" for number in range(1, 2 * len(short) + 1))
            short[name] = next(each for each in numbered if each not in taken)
            taken.add(short[name])
    return short


def _where_it_differs(name: str, shared: set[str], first: int) -> str:
    """Its words that not all alike names share; or else the part around the `first` difference."""
    if own := "…".join(word for word in _WORD.findall(name) if word not in shared):
        for label in (f"{name[:3]}…{own}…{name[-5:]}", f"…{own}…"):
            if len(label) <= LONGEST:
                return label
    word = first
    while word > first - 4 and name[word - 1 : word].isalnum():
        word -= 1
    start = min(word, len(name) - 15)
    middle = name[start : start + 11]
    return f"{name[:3]}…{middle}{'…' * (start + 15 < len(name))}{name[-4:]}"
