"""Tuning: rounds of trials that search for good values, and then a check of the result.

A run has four bots, all with the same files. `plus` and `minus` play the trials, with other values
at each table. In the last round, `tuned` plays `start` on boards that no trial has used. A table
holds the values of its bots, so the run folder says what played each game.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

from msgspec import structs

from arbiter.errors import SettingError
from arbiter.formats.base import Format, Judgement, Panel, Results, Situation
from arbiter.schedule.batch import drawn_batch, ordered_batch
from arbiter.schedule.rings import one_table
from arbiter.schedule.seeds import Dice
from arbiter.schedule.tables import Field, Meeting, Table, Variable, even_parts, rounds_of
from arbiter.stats.spsa import Probe, Spsa
from arbiter.text import listed

ROLES = ("tuned", "start", "plus", "minus")
MAX_PARAMETERS = 500
LEAST_GAMES = 100

_TUNED, _START, _PLUS, _MINUS = range(len(ROLES))
_CHECKED = 5  # one board in so many is kept for the check
_TRIALS = 8  # in a round
_GAMES_A_TRIAL = 32  # enough to be worth starting its processes
_ENOUGH_TIES = 300  # games, after which a bot is taken to ignore its values
_LEAST_BOARDS = 10
_MOST_IN_A_SENTENCE = 30
_FEW_ROUNDS, _MOST_ROUNDS = 20, 100
_NEAR_BOUND = 0.05
_LARGEST = 1e15
_HEIGHTS = "▁▂▃▄▅▆▇█"
_PLOT_WIDTH = 40


@dataclass(frozen=True)
class Parameter:
    """An environment variable whose value is searched for."""

    name: str
    start: float
    low: float
    high: float
    is_whole: bool = False

    def __post_init__(self) -> None:
        if not (self.name.isidentifier() and self.name.isascii()):
            raise SettingError("param", "a name has only letters, digits and _, and no digit first")
        if not all(abs(number) <= _LARGEST for number in (self.start, self.low, self.high)):
            raise SettingError("param", f"each number must be between ±{_LARGEST:g}")
        if not self.low < self.high:
            raise SettingError("param", "LOW must be less than HIGH")
        if not self.low <= self.start <= self.high:
            raise SettingError("param", "START must be from LOW to HIGH")

    def position_of(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def value_at(self, position: float, rounding: float = 0.5) -> float:
        """A whole number is rounded down, after `rounding` has been added to it."""
        span = self.high - self.low
        value = self.low + span * position
        if self.is_whole:
            return int(min(self.high, max(self.low, (value + rounding) // 1)))
        decimals = 4 - int(f"{span:e}".partition("e")[2])
        return min(self.high, max(self.low, round(value, decimals))) + 0.0

    def bound_near(self, value: float) -> float | None:
        if self.is_whole and self.high - self.low == 1:
            return None  # a switch has no other values
        position = self.position_of(value)
        is_near = min(position, 1 - position) <= _NEAR_BOUND
        return (self.low if position < 0.5 else self.high) if is_near else None

    def variable(self, bot: int, value: float) -> Variable:
        return Variable(bot, self.name, self.text(value))

    def text(self, value: float) -> str:
        return str(self.number(value))

    def number(self, value: float) -> float:
        return int(value) if self.is_whole else value


class Track(NamedTuple):
    """What the search has made of one parameter."""

    parameter: Parameter
    positions: list[float]
    """Before each round of trials, and after the latest."""
    best: float
    bound: float | None
    """The bound that holds the best value back, if one seems to."""


@dataclass(frozen=True)
class Tuning(Format):
    """The format of `arbiter tune`. No match file can ask for it."""

    name = "tuning"
    json_keys = ("tuning",)
    least_bots = len(ROLES)
    has_rounds = True
    has_one_program = True
    default_games = 8000
    tables_a_contest: ClassVar[int] = 1
    """For a trial, or for a part of the check. They have the same boards."""

    parameters: tuple[Parameter, ...] = ()
    rebuild: bool = False
    """Whether the values also reach the build, which is then made again for each trial."""
    gives_up: bool = False
    """Whether it ends once it is plain that the values change nothing."""

    def __post_init__(self) -> None:
        names = [each.name for each in self.parameters]
        if not 0 < len(names) <= MAX_PARAMETERS:
            raise SettingError(
                "param", f"give from 1 to {MAX_PARAMETERS} parameters, not {len(names)}"
            )
        if twice := [name for name in names if names.count(name) > 1]:
            raise SettingError("param", f"{twice[0]} is given twice")

    @property
    def in_a_sentence(self) -> str:
        return "a tuning run"

    @property
    def builds_for_each_table(self) -> bool:
        return self.rebuild

    def planned_boards(self, field: Field) -> int:
        return self._boards(field) * self.tables_a_contest

    def _boards(self, field: Field) -> int:
        boards = max(LEAST_GAMES, field.games) // field.rotations // self.tables_a_contest
        return max(boards, _LEAST_BOARDS)

    def planned_rounds(self, field: Field) -> int:
        return self._rounds_of_trials(field) + 1

    def most_boards_in_a_block(self, boards_before: int) -> int:
        return 0  # no two tables have the same values, so none can share a process

    def _boards_of_trials(self, field: Field) -> int:
        return self._boards(field) - self._boards(field) // _CHECKED

    def _rounds_of_trials(self, field: Field) -> int:
        """A short run has shorter trials, since a few rounds could not get far."""
        boards = self._boards_of_trials(field)
        usual = boards * field.rotations // (_TRIALS * _GAMES_A_TRIAL)
        return min(_MOST_ROUNDS, max(usual, min(_FEW_ROUNDS, boards // _TRIALS)))

    def next_tables(self, field: Field, played: Sequence[Table], results: Results) -> list[Table]:
        round, rounds = played[-1].round + 1 if played else 1, self._rounds_of_trials(field)
        if round > rounds + 1:
            return []
        search = self._search(field, played, results)
        if self._has_given_up(search, played):
            return []
        if round <= rounds:
            return self._trials(field, played, search, round)
        boards = self._boards(field) - self._boards_of_trials(field)
        meetings = self._meetings(field, (_TUNED, _START), range(boards))
        env = [t.parameter.variable(_TUNED, t.best) for t in self._tracks(search)]
        tables = drawn_batch(field, played, meetings, round=round)
        return self._contests(tables, (_TUNED, _START), [env] * len(tables))

    def _meetings(self, field: Field, pair: tuple[int, int], boards: range) -> list[Meeting]:
        return one_table(pair, field.sides, boards)

    def _contests(
        self, tables: Sequence[Table], pair: tuple[int, int], envs: Sequence[Sequence[Variable]]
    ) -> list[Table]:
        return [structs.replace(t, env=tuple(env)) for t, env in zip(tables, envs, strict=True)]

    def _lead(self, contest: Sequence[Table], results: Results) -> float:
        (table,) = contest
        share = results.wins(table).get(_PLUS, 0) / table.games
        return round(float(share) - table.lineup.count(_PLUS) / len(table.lineup), 9)

    def _has_given_up(self, search: Spsa, tables: Sequence[Table]) -> bool:
        rounds = rounds_of(tables)[: len(search.path) - 1]
        games = sum(tables[at].games for indices in rounds for at in indices)
        return self.gives_up and search.has_only_ties and games >= _ENOUGH_TIES

    def _trials(
        self, field: Field, played: Sequence[Table], search: Spsa, round: int
    ) -> list[Table]:
        every = even_parts(self._boards_of_trials(field), _TRIALS * self._rounds_of_trials(field))
        done, pair = len(played) // self.tables_a_contest, (_PLUS, _MINUS)
        meetings = [
            self._meetings(field, pair, range(trial, trial + 1))[0]._replace(boards=boards)
            for trial, boards in enumerate(every[done : done + _TRIALS], done * bool(field.house))
        ]
        dice, envs = Dice(field.seed, f"rounding in round {round}"), []
        for trial in range(done, done + len(meetings)):
            env = []
            directions = _directions(field.seed, trial, len(self.parameters))
            for each, at, direction in zip(
                self.parameters, search.path[-1], directions, strict=True
            ):
                # Far enough for two whole numbers to differ, or the trial would say nothing.
                reach = max(search.reach, each.is_whole / (each.high - each.low) / 2)
                rounding = dice.below(1000) / 1000
                for bot, sign in ((_PLUS, direction), (_MINUS, -direction)):
                    env.append(each.variable(bot, each.value_at(at + sign * reach, rounding)))
            envs.append(env)
        tables = [structs.replace(t, round=round) for t in ordered_batch(field, played, meetings)]
        return self._contests(tables, pair, envs)

    def _search(self, field: Field, tables: Sequence[Table], results: Results) -> Spsa:
        """As far as the finished rounds have brought it."""
        rounds = self._rounds_of_trials(field)
        search = Spsa([each.position_of(each.start) for each in self.parameters], rounds)
        for indices in rounds_of(tables)[:rounds]:
            if not all(results.is_finished(tables[index]) for index in indices):
                break
            size, count = self.tables_a_contest, len(self.parameters)
            search.learn(
                [
                    Probe(
                        _directions(field.seed, at // size, count),
                        self._lead(tables[at : at + size], results),
                    )
                    for at in indices[::size]
                ]
            )
        return search

    def _tracks(self, search: Spsa) -> list[Track]:
        tracks, paths = [], zip(*search.path, strict=True)
        for each, path, at in zip(self.parameters, paths, search.best(), strict=True):
            best = each.value_at(at) if len(set(path)) > 1 else each.number(each.start)
            bound = None if search.has_only_ties else each.bound_near(best)
            tracks.append(Track(each, list(path), best, bound))
        return tracks

    def judge(self, situation: Situation) -> Judgement:
        search = self._search(situation.field, situation.tables, situation.results)
        tracks, has_given_up = self._tracks(search), self._has_given_up(search, situation.tables)
        json = {
            "best": {each.parameter.name: each.best for each in tracks},
            "start": {each.name: each.number(each.start) for each in self.parameters},
            "at_bound": [each.parameter.name for each in tracks if each.bound is not None],
            "ignored": search.has_only_ties,
            "path": {own.name: list(map(own.value_at, path)) for own, path, *_ in tracks},
        }
        ratings = {bot: round(situation.estimates.bots[bot].rating, 6) for bot in (_TUNED, _START)}
        return Judgement(
            ranks={bot: 1 + (own < max(ratings.values())) for bot, own in ratings.items()},
            verdict=" ".join(
                [*_verdict(tracks, search, situation, has_given_up), *_first_fault(situation)]
            ),
            panel=Panel(
                "The path of each parameter",
                [] if has_given_up else _plots(tracks),
                "tuning.html",
                tracks,
                True,
            ),
            json={"tuning": json},
        )


@lru_cache(maxsize=_TRIALS * _MOST_ROUNDS)  # each round works out all those before it
def _directions(seed: str, trial: int, parameters: int) -> tuple[int, ...]:
    dice = Dice(seed, f"directions of trial {trial}")
    return tuple(dice.pick((1, -1)) for _ in range(parameters))


def _verdict(
    tracks: Sequence[Track], search: Spsa, situation: Situation, has_given_up: bool
) -> list[str]:
    values = " ".join(f"{own.name}={own.text(best)}" for own, _, best, _ in tracks)
    if len(tracks) > _MOST_IN_A_SENTENCE:
        values = "those at the end of each path"
    if search.has_only_ties:
        names = listed([each.parameter.name for each in tracks])
        ending = ", so the values changed nothing, and the search stopped early" * has_given_up
        return [
            f"Every trial was a tie{ending}. Check that the bot reads {names} from its environment."
        ]
    if not situation.is_complete:
        return [f"The best values so far are {values}."]
    if not all(situation.estimates.bots[bot].games for bot in (_TUNED, _START)):
        return [f"The best values were {values}. No game against the start counts."]
    least, most = situation.estimates.lead(_TUNED, _START).rating_ci
    result = "They were not clearly better than the start; more games may show a gain."
    if least > 0 or most < 0:
        result = f"They were {'better' if least > 0 else 'worse'} than the start."
    bounds = [
        f"{each.parameter.name} is at or near its bound of {each.parameter.text(each.bound)}, so "
        "a wider range may hold a better value."
        for each in tracks
        if each.bound is not None
    ]
    return [f"The best values were {values}.", result, *bounds[:_MOST_IN_A_SENTENCE]]


def _first_fault(situation: Situation) -> list[str]:
    """The list of faults names `plus` and `minus`, which says nothing of their values."""
    for table in situation.counted:
        for _, game, bot, _ in sorted(situation.results.faults(table)):
            if own := [f"{each.name}={each.value}" for each in table.env if each.bot == bot]:
                values = " ".join(own) if len(own) <= _MOST_IN_A_SENTENCE else "a trial's values"
                return [f"The bot faulted with {values}, in game {game}."]
    return []


def _plots(tracks: Sequence[Track]) -> list[str]:
    """A line for each parameter. The height runs from its low bound to its high one."""
    width, lines = max(len(each.parameter.name) for each in tracks), []
    for own, positions, best, _ in tracks:
        shown = positions[:: -(-len(positions) // _PLOT_WIDTH)]
        plot = "".join(_HEIGHTS[round(at * (len(_HEIGHTS) - 1))] for at in shown)
        bounds = f"{own.text(own.low)} to {own.text(own.high)}"
        lines.append(
            f"{own.name:{width}}  {plot}  {own.text(own.start)} -> {own.text(best)} ({bounds})"
        )
    return lines
