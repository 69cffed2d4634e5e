"""The sequential test: a gauntlet that stops as soon as its boards, taken in order, decide."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import attrgetter
from typing import ClassVar

from arbiter.errors import SettingError
from arbiter.formats.base import BoardFault, Gauge, Judgement, Panel, Results, Situation
from arbiter.formats.gauntlet import Gauntlet
from arbiter.inputs.kinds import Kind, Number, Section
from arbiter.schedule.batch import LONG_TABLE, SHORT_TABLE, ordered_batch
from arbiter.schedule.tables import Field, Table
from arbiter.stats.sprt import SequentialTest
from arbiter.text import counted, listed

_CHALLENGER = 0
_GROWTH = 16  # a table may have one board for every 16 before it
_ELO, _ERROR_RATE = Number(-2000, 2000), Number(0, 0.5)
_BOUNDS = Section(
    {
        "elo0": (_ELO, "The Elo gain that counts as none. Default: 0."),
        "elo1": (_ELO, "The Elo gain that should be found. Default: 20."),
        "alpha": (_ERROR_RATE, "The chance of a false `stronger`. Default: 0.05."),
        "beta": (_ERROR_RATE, "The chance of a false `not_stronger`. Default: 0.05."),
    }
)


@dataclass(frozen=True)
class SprtBounds:
    """The two Elo gains that the test chooses between, and how often it may be wrong."""

    elo0: float = 0.0
    elo1: float = 20.0
    alpha: float = 0.05
    beta: float = 0.05
    no_worse: bool = False
    """Whether the question is only if nothing was lost. No match file sets it."""

    def __post_init__(self) -> None:
        if self.elo0 >= self.elo1:
            raise SettingError("sprt", f"elo1 ({self.elo1:g}) must be above elo0 ({self.elo0:g})")
        gains, rates = (self.elo0, self.elo1), (self.alpha, self.beta)
        if not (all(map(_ELO.allows, gains)) and all(map(_ERROR_RATE.allows, rates))):
            raise SettingError("sprt", "a bound or an error rate is outside its range")


@dataclass(frozen=True)
class Sprt(Gauntlet):
    """Is the first bot stronger than the others?"""

    name = "sprt"
    keys: ClassVar[dict[str, tuple[Kind, str]]] = {
        "sprt": (_BOUNDS, "The bounds and error rates of a sequential test.")
    }
    json_keys = ("sprt",)
    default_games = 20_000
    tested: ClassVar[int] = 1
    """How many bots have a table for each board."""

    sprt: SprtBounds = SprtBounds()

    @property
    def in_a_sentence(self) -> str:
        return "an sprt"

    @property
    def may_stop_early(self) -> bool:
        return True

    def most_boards_in_a_block(self, boards_before: int) -> int:
        return max(SHORT_TABLE, boards_before // _GROWTH)

    def missing_tables(self, field: Field, played: Sequence[Table]) -> list[Table]:
        return ordered_batch(field, played, self._meetings(field, played))

    def _laps(self, tables_to_meet_all: int, boards_before: int) -> int:
        # The test may stop anywhere, so every opponent must appear within one table's length.
        length = self.most_boards_in_a_block(boards_before) // tables_to_meet_all
        return max(1, min(length, LONG_TABLE))

    def stopping_rule(self, field: Field, results: Results) -> "_RunningTest":
        return _RunningTest(self, self._new_test(field), results)

    def _new_test(self, field: Field) -> SequentialTest:
        bounds = self.sprt
        return SequentialTest(field.sides, bounds.elo0, bounds.elo1, bounds.alpha, bounds.beta)

    def feed(
        self, test: SequentialTest, tables: Sequence[Table], results: Results, part: slice
    ) -> None:
        """Give the test that part of the whole boards of the tables, which have the same boards."""
        for score in self._scores(tables, results)[part]:
            test.add(score)

    def _scores(self, tables: Sequence[Table], results: Results) -> Sequence[float]:
        """By board. An equal bot has one over the number of sides."""
        return results.board_scores(tables[0], _CHALLENGER)

    def _by_boards(self, tables: Sequence[Table]) -> Iterator[list[Table]]:
        groups = (list(same) for _, same in groupby(tables, attrgetter("first_board")))
        return (same for same in groups if len(same) == self.tested)

    def judge(self, situation: Situation) -> Judgement:
        whole = self.stopping_rule(situation.field, situation.results)
        has_stopped = whole.last_board(situation.tables) is not None
        test = self._counted_test(whole.test, situation)
        figures = {"llr": test.llr, "lower": test.lower, "upper": test.upper}
        rounded = {name: round(figure, 4) + 0.0 for name, figure in figures.items()}  # never -0.0
        verdict: str = test.verdict
        if self.sprt.no_worse:
            verdict = {"stronger": "no_worse", "not_stronger": "worse"}.get(verdict, verdict)
        evidence = self._evidence(situation, test.boards)
        is_ahead = test.verdict == "stronger"
        on_faults = test.verdict != "undecided" and evidence.rests_on_faults(is_ahead)
        result = {
            "verdict": verdict,
            **rounded,
            "boards": test.boards,
            "rests_on_faults": on_faults,
        }
        return Judgement(
            verdict=self._verdict(test, has_stopped, situation, evidence),
            panel=Panel("The sequential test", template="sprt.html", data=test, comes_first=True),
            json={"sprt": result},
            is_settled=test.verdict != "undecided",
        )

    def _counted_test(self, whole: SequentialTest, situation: Situation) -> SequentialTest:
        """The test over the boards that the run took, without those of excluded bots."""
        if not situation.excluded:
            return whole
        test = self._new_test(situation.field)
        for tables in self._by_boards(situation.counted):
            taken = max(0, whole.boards + 1 - tables[0].first_board)
            self.feed(test, tables, situation.results, slice(taken))
        return test

    def _verdict(
        self, test: SequentialTest, has_stopped: bool, situation: Situation, evidence: "_Evidence"
    ) -> str:
        if absent := [
            situation.names[bot] for bot in range(self.tested) if bot in situation.excluded
        ]:
            return f"The test has no result without {listed(absent)}."
        is_ = "was" if situation.is_complete else "is"
        ratio = (
            f"After {counted(test.boards, 'board')} the log-likelihood ratio {is_} "
            f"{test.llr:z.2f}, with bounds {test.lower:.2f} and {test.upper:.2f}."
        )
        name = situation.names[_CHALLENGER]
        if test.verdict == "undecided":
            claim = "is stronger" if self.sprt.elo0 >= 0 else "passes the test"
            claim = "has lost anything" if self.sprt.no_worse else claim
            needs = "a new test without those that are left out" if has_stopped else "more games"
            result = f"It {is_} undecided whether {name} {claim}; that needs {needs}."
        elif self.sprt.no_worse:
            result = self._of_no_worse(name, test, evidence)
        elif test.verdict == "stronger":
            bots = situation.field.bots - situation.field.house - len(situation.excluded)
            result = self._passed(name, evidence, bots)
        else:
            result = self._failed(name, evidence)
        return " ".join([ratio, result, *evidence.fault_sentences(situation.names)])

    def _evidence(self, situation: Situation, boards: int) -> "_Evidence":
        results, field = situation.results, situation.field
        every = (
            each
            for tables in self._by_boards(situation.counted)
            for each in enumerate(self._scores(tables, results), tables[0].first_board)
        )
        scores = dict(islice(every, boards))
        faults = [
            each
            for table in situation.counted
            for each in results.faults(table)
            if each.board in scores and each.bot < field.bots - field.house
        ]
        return _Evidence(field, scores, faults)

    def _of_no_worse(self, name: str, test: SequentialTest, evidence: "_Evidence") -> str:
        loss = f"a loss of {-self.sprt.elo0:g} Elo"
        has_passed = test.verdict == "stronger"
        result = f"The test found that {name} is no worse: no change fits better than {loss}."
        if not has_passed:
            result = f"{name} failed the test: {loss} fits better than no change."
        on_faults = " That rests on faults, and not on its play."
        return result + on_faults * evidence.rests_on_faults(is_ahead=has_passed)

    def _passed(self, name: str, evidence: "_Evidence", bots: int) -> str:
        fit = f"a gain of {self.sprt.elo1:g} Elo fits better than {self.sprt.elo0:g}"
        if evidence.rests_on_faults(is_ahead=True):
            return f"{name} passed the test, but that rests on faults and not on its play: {fit}."
        if self.sprt.elo0 < 0:
            return (
                f"{name} passed the test: {fit}. This shows that it is less than "
                f"{-self.sprt.elo0:g} Elo weaker, not that it is stronger. {evidence.share()}"
            )
        than = " than its opponents on average" * (bots > 2)
        return f"The test found that {name} is stronger{than}: {fit}."

    def _failed(self, name: str, evidence: "_Evidence") -> str:
        fit = f"a gain of {self.sprt.elo0:g} Elo fits better than {self.sprt.elo1:g}"
        if evidence.is_ahead(evidence.scores):
            by = f"by {self.sprt.elo1:g} Elo"
            return f"The test found that {name} is not stronger {by}: {fit}. {evidence.share()}"
        if evidence.rests_on_faults(is_ahead=False):
            return f"{name} failed the test, but that rests on faults and not on its play: {fit}."
        return f"The test found that {name} is not stronger: {fit}."


@dataclass(frozen=True)
class _Evidence:
    """The boards that a verdict rests on."""

    field: Field
    scores: dict[int, float]
    """The challenger's share of the wins, by board."""
    faults: list[BoardFault]

    def is_ahead(self, boards: Collection[int]) -> bool:
        """Whether the challenger won more on these boards than an equal bot would."""
        wins = sum(self.scores[board] for board in boards)
        return round(wins * self.field.sides - len(boards), 6) > 0

    def rests_on_faults(self, is_ahead: bool) -> bool:
        """Whether faults helped the verdict, and the boards without any are few or disagree."""
        has_helped = any((fault.bot != _CHALLENGER) == is_ahead for fault in self.faults)
        clean = self.scores.keys() - {fault.board for fault in self.faults}
        return has_helped and (
            2 * len(clean) < len(self.scores) or self.is_ahead(clean) != is_ahead
        )

    def share(self) -> str:
        won = sum(self.scores.values()) / len(self.scores)
        if self.field.house:
            more = won - 1 / self.field.sides
            return f"Its win rate against the field differed by {more:+.1%} from its rival's."
        return f"It won {won:.1%} of its games, where an equal bot wins {1 / self.field.sides:.1%}."

    def fault_sentences(self, names: Sequence[str]) -> list[str]:
        """One for the challenger's faults and one for its opponents', if they have any."""
        sentences, games = [], counted(len(self.scores) * self.field.rotations, "game")
        for is_own in (True, False):
            if faults := [each for each in self.faults if (each.bot == _CHALLENGER) == is_own]:
                who = listed([names[bot] for bot in sorted({each.bot for each in faults})])
                faulted = len({each.game for each in faults})
                forfeits = len({each.game for each in faults if each.is_forfeit})
                ending = f", and {forfeits:,} of those ended in a forfeit" if forfeits else ""
                sentences.append(f"{who} had a fault in {faulted:,} of the {games}{ending}.")
        return sentences


class _RunningTest:
    """Feeds the test each whole board in order, and waits at the first that is missing."""

    def __init__(self, format: Sprt, test: SequentialTest, results: Results) -> None:
        self._format, self.test, self._results = format, test, results
        self._tables_done = 0

    def last_board(self, tables: Sequence[Table]) -> int | None:
        test = self.test
        while test.verdict == "undecided" and self._tables_done < len(tables):
            same = tables[self._tables_done : self._tables_done + self._format.tested]
            new_boards = slice(test.boards + 1 - same[0].first_board, None)
            self._format.feed(test, same, self._results, new_boards)
            if not all(map(self._results.is_finished, same)):
                break
            self._tables_done += len(same)
        return None if test.verdict == "undecided" else test.boards

    def gauge(self) -> Gauge:
        return Gauge("LLR", self.test.llr, self.test.lower, self.test.upper)
