"""Finding copies: by their files, by their source, and by their play."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby
from pathlib import Path
from typing import Literal

import numpy as np

import arbiter.sdk
from arbiter.audit.choices import SAME, ChoiceComparison, SharedChoices, agreement
from arbiter.audit.laboratory import Laboratory
from arbiter.audit.positions import NO_ANSWER, choices_in
from arbiter.audit.source import SharedCode, SourceComparison
from arbiter.audit.specimens import Specimen
from arbiter.audit.tokens import read_source
from arbiter.workshop.rerun import Script

# Two people can make the same few changes to a starter, each by themselves.
_SMALL_CHANGE, _TINY_CHANGE = 100, 25  # tokens; the second is for different languages
_FIRST_CHOICES = 60  # for a slow bot of ours, which goes on only if somebody plays as it does


@dataclass(frozen=True)
class Copy:
    """Two bots that are alike, with the strongest kind of evidence."""

    bots: tuple[Specimen, Specimen]
    kind: Literal["files", "source", "play"]
    score: float
    code: SharedCode | None = None
    choices: SharedChoices | None = None
    agreement: float | None = None
    """In all positions."""


@dataclass
class CopySearch:
    """What was found, and who could not play."""

    found: list[Copy] = field(default_factory=list)
    starters: list[Specimen] = field(default_factory=list)
    """The bots that are still a starter."""
    positions: int = 0
    unable: set[Specimen] = field(default_factory=set)


def look_for_copies(
    bots: Sequence[Specimen],
    ours: Sequence[Specimen],
    scripts: Sequence[Script],
    laboratory: Laboratory,
) -> CopySearch:
    """`ours` are the built-ins and the starters."""
    sdk = Path(arbiter.sdk.__file__).parent
    library = read_source(sdk, [each.name for each in sdk.iterdir()])
    code = SourceComparison(laboratory.sources([*bots, *ours]), library)
    # All plain starters play alike, so the one that needs no compiler stands for them.
    in_use = [each for each in code.starters_in_use() if " search " in each.name]
    models = [e for e in ours if e.role == "built-in" or e.name == "the python starter"] + in_use
    answers = _answers(bots, models, scripts, laboratory)
    choices = choices_in(scripts)
    play = ChoiceComparison(answers, choices)
    unchanged = [
        bot
        for bot in bots
        if code.unchanged_starter(bot)
        or (code.language(bot) and not code.own_tokens(bot) and play.plays_as_starter(bot))
    ]
    by_play = list(_same_play(play, code))
    translated = {each.bots for each in by_play if len(set(map(code.language, each.bots))) > 1}
    by_source = (
        Copy((a, b), "source", shared.share, shared)
        for a, b, shared in code.alike()
        # The manual has such least bots, and there are few ways to write one.
        if shared.tokens >= _SMALL_CHANGE or not (play.plays_simply(a) and play.plays_simply(b))
    )
    found = [*_same_files(bots), *(e for e in by_source if e.bots not in translated), *by_play]
    accused = [each for each in found if not set(each.bots).intersection(unchanged)]
    return CopySearch(
        [replace(each, agreement=play.between(*each.bots)) for each in _one_for_each_pair(accused)],
        [bot for bot in unchanged if bot.role == "entrant"],
        len(choices),
        set(bots) - answers.keys(),
    )


def _answers(
    bots: Sequence[Specimen],
    models: Sequence[Specimen],
    scripts: Sequence[Script],
    laboratory: Laboratory,
) -> dict[Specimen, list[int]]:
    slow = [each for each in models if each.name in ("expert", "master")]
    answers = laboratory.answers([*bots, *(each for each in models if each not in slow)], scripts)
    few = next(
        (n for n in range(len(scripts)) if len(choices_in(scripts[:n])) >= _FIRST_CHOICES),
        len(scripts),
    )
    size = len(choices_in(scripts[:few]))
    starts = np.array([answers[b][:size] for b in bots if b in answers], np.int8)
    first = laboratory.answers(slow, scripts[:few]) if starts.size else {}
    matched = [
        b
        for b, own in first.items()
        if agreement(np.array([own], np.int8), starts).max() >= SAME - 0.05
    ]
    rest = [NO_ANSWER] * (len(choices_in(scripts)) - size)
    return (
        answers | {b: own + rest for b, own in first.items()} | laboratory.answers(matched, scripts)
    )


def _same_files(bots: Sequence[Specimen]) -> Iterator[Copy]:
    have_folders = sorted((bot for bot in bots if bot.snapshot), key=lambda bot: bot.snapshot or "")
    for _, same in groupby(have_folders, lambda bot: bot.snapshot):
        yield from (
            Copy((a, b), "files", 1.0) for a, b in combinations(same, 2) if a.may_have_copied(b)
        )


def _same_play(play: ChoiceComparison, code: SourceComparison) -> Iterator[Copy]:
    alike = list(play.alike())
    wrappers = {
        bot for *two, _ in alike if any(each.role == "built-in" for each in two) for bot in two
    }
    for one, other, shared in alike:
        if "built-in" in (one.role, other.role) or not (
            {one, other} <= wrappers or _are_small_changes(one, other, code)
        ):
            yield Copy((one, other), "play", shared.share, choices=shared)


def _are_small_changes(one: Specimen, other: Specimen, code: SourceComparison) -> bool:
    most = _SMALL_CHANGE if code.language(one) == code.language(other) else _TINY_CHANGE
    return all(code.is_mostly_given(bot) and code.own_tokens(bot) < most for bot in (one, other))


def _one_for_each_pair(copies: Iterable[Copy]) -> list[Copy]:
    """Of two entrants' versions, the strongest evidence is kept, and then the earliest."""

    def weight(copy: Copy) -> tuple[int, float, int]:
        versions = sum(each.bot.who.version or 0 for each in copy.bots)
        return ("files", "source", "play").index(copy.kind), -round(copy.score, 2), versions

    kept: dict[frozenset[object], Copy] = {}
    for copy in sorted(copies, key=weight):
        kept.setdefault(frozenset(each.owner for each in copy.bots), copy)
    return list(kept.values())
