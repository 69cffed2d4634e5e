"""Recorded positions, and asking a bot what it would do in them."""

from collections.abc import Sequence

from arbiter.entries.prepare import ready_program
from arbiter.entries.surroundings import Surroundings
from arbiter.errors import SetupError
from arbiter.match.model import Bot
from arbiter.process.cores import leave_cores, pin_table
from arbiter.process.program import BotError, Program
from arbiter.runs.run import Run
from arbiter.schedule.seeds import Dice
from arbiter.workshop.hosting import hosting
from arbiter.workshop.rerun import Script, script_of
from arbiter.workshop.subject import started, with_finite_clock

NO_ANSWER = -1

_CHOICES, _MOST_GAMES, _MOST_TURNS = 600, 200, 60
_MOST_FAILURES = 3


def chosen_scripts(run: Run) -> list[Script]:
    """What some seats were sent. No two have the same cards, and no game is followed for long."""
    games: dict[int, int] = {}
    for _, sitting, digest in run.counted():
        games |= zip(sitting.boards, digest.numbers, strict=False)
    dice, scripts = Dice(run.match.field.seed, "positions of an audit"), list[Script]()
    drawn = dice.shuffled(list(games.values()))[:_MOST_GAMES]
    players = run.match.players
    for game, seat in ((game, (at + game) % players) for at in range(players) for game in drawn):
        script = script_of(run.record(game), seat)
        is_cut = len(script.turns) > _MOST_TURNS
        scripts.append(Script(script.turns[:_MOST_TURNS], "" if is_cut else script.ending))
        if len(choices_in(scripts)) >= _CHOICES or len(scripts) == _MOST_GAMES:
            break
    return scripts


def choices_in(scripts: Sequence[Script]) -> list[tuple[str, Sequence[str]]]:
    """The kind and the options of each decision that has several."""
    return [(t.kind, t.options) for each in scripts for t in each.turns if len(t.options) > 1]


def answers_of(scripts: Sequence[Script], bot: Bot, around: Surroundings) -> list[int] | str:
    """For each choice, the index of its option. Text is the reason why the bot can't play."""
    try:
        with hosting():
            program = ready_program(with_finite_clock(bot), around)
            pin_table(program.cores)
            return _answers(scripts, program)
    except SetupError as error:
        return error.problem
    finally:
        leave_cores()


def _answers(scripts: Sequence[Script], program: Program) -> list[int]:
    answers, failures, subject = list[int](), 0, None
    for script in scripts:
        own: list[int] = []
        if failures < _MOST_FAILURES:
            subject = subject or started(program)
            subject.begin_game()
            try:
                for turn in script.turns if not subject.failure else ():
                    move = subject.ask(turn.unsent, turn.kind, turn.options)
                    if len(turn.options) > 1:
                        own.append(turn.options.index(move) if move in turn.options else NO_ANSWER)
            except BotError as error:
                subject.fail(error)
            subject.take_dialogue()
            if subject.failure or not script.ending:
                failures += bool(subject.failure)
                subject.close()
                subject = None
            else:
                subject.end_game(script.ending)
        answers += own + [NO_ANSWER] * (len(choices_in([script])) - len(own))
    if subject:
        subject.close()
    return answers
