"""`check`: a bot plays the cases in turn, in one process for as long as that lives.

A case passes only if it came up. What can't be judged is skipped, with the reason.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from arbiter.entries.prepare import build_all, program_of
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import take_snapshots
from arbiter.match.model import Bot, Dropped
from arbiter.process.channel import QUIT_SECONDS
from arbiter.process.cores import pin_table
from arbiter.process.diagnosis import substitution_in
from arbiter.process.process import ending_of
from arbiter.process.program import BotError, Program, Timing, duration
from arbiter.report.wording import milliseconds, rules_name
from arbiter.rules.game import GameState
from arbiter.transcript.lines import Fault
from arbiter.workshop.check.cases import SEVERAL_GAMES, WHOLE_GAME, Case
from arbiter.workshop.check.findings import CheckResult, Findings
from arbiter.workshop.check.handshake import FLUSH_ADVICE, shake_hands
from arbiter.workshop.check.scenes import CheckScene
from arbiter.workshop.hosting import hosting
from arbiter.workshop.noise import Noise, extra_words, quiet
from arbiter.workshop.subject import Subject, started
from protocol.messages import QUIT

_BUILD = CheckResult("build", "reading and building the bot")
_HANDSHAKE = CheckResult("handshake", "`ready` after `hello 1`")
_QUIT = CheckResult("quit", "exits at `quit`")
_END_OF_INPUT = CheckResult("end-of-input", "exits when its input ends")

_LINES_SHOWN = 12
_LINE_WIDTH = 200
_ILLEGAL_ADVICE = "Answer `move ID OPTION`: the id of the `ask`, then one of the options in it."
_CRASH_ADVICE = "Fix the error that ended it, and keep reading until `quit`."
_SLOW_ADVICE = "Answer every `ask` within its clock, with `move ID OPTION`."


def check_bot(
    entry: Bot | Dropped,
    cases: list[Case],
    around: Surroundings,
    on_result: Callable[[CheckResult], None] = lambda result: None,
) -> Findings:
    findings = Findings(entry.name, Timing())
    if isinstance(entry, Bot):
        (bot,), failures = take_snapshots([entry], around)
        entry = bot.dropped(failures[0].problem) if failures else bot
    if isinstance(entry, Bot):
        findings.notes, findings.snapshot = list(entry.files.notes), entry.files.snapshot
    with hosting():
        for result in _results(entry, cases, around, findings):
            findings.results.append(result)
            on_result(result)
    return findings


def _results(
    bot: Bot | Dropped, cases: list[Case], around: Surroundings, findings: Findings
) -> Iterator[CheckResult]:
    if isinstance(bot, Bot) and (failures := build_all([bot], around)):
        bot = bot.dropped(failures[0].problem)
    later = [*(CheckResult(case.name, case.title) for case in cases), _QUIT, _END_OF_INPUT]
    if isinstance(bot, Dropped):
        advice = "Fix the bot.yaml, or run its `build` line in the bot's folder to see the error."
        yield replace(_BUILD, status="fail", detail=bot.reason, advice=advice)
        yield from (_blocked(result, _BUILD.name) for result in (_HANDSHAKE, *later))
        return
    yield replace(_BUILD, detail="" if bot.files.build else "nothing to build")

    program = program_of(bot, around)
    findings.timing = program.timing
    pin_table(bot.terms.limits.cores)
    subject, advice = shake_hands(program)
    if subject.failure:
        yield _failure_to_start(_HANDSHAKE, subject, advice)
        yield from (_blocked(result, _HANDSHAKE.name) for result in later)
        return
    yield _HANDSHAKE
    findings.warnings += filter(None, [substitution_in(program)])
    yield from _Examiner(program, subject, findings).examine(cases)


class _Examiner:
    def __init__(self, program: Program, subject: Subject, findings: Findings) -> None:
        self._program, self._subject, self._findings = program, subject, findings
        self._games: list[GameState] = []
        self._blockers: dict[str, str] = {}
        """For each case that failed or was not played, the failed one that is to blame."""
        self._timed_out: str | None = None

    def examine(self, cases: list[Case]) -> Iterator[CheckResult]:
        for case in cases:
            result = CheckResult(case.name, case.title)
            # Each timeout costs a whole clock, so one is enough.
            blamed = (self._blockers[need] for need in case.needs if need in self._blockers)
            if blocker := next(blamed, self._timed_out):
                self._blockers[case.name] = blocker
                yield _blocked(result, blocker)
            else:
                yield self._play_case(case, result)
        yield self._leaving(_QUIT, QUIT, "Exit at the line `quit`.")
        if not self._blockers.keys() & {WHOLE_GAME, SEVERAL_GAMES}:
            self._repeat_first_game(cases[0].scenes[0])
        advice = "Exit when a read finds the end of input, or the bot may outlive its arbiter."
        yield self._leaving(_END_OF_INPUT, None, advice)
        self._mind_the_clock()

    def _process(self, noise: Noise = quiet) -> Subject:
        if self._subject.channel is None or noise is extra_words:  # which changes `hello` too
            self._subject.close()
            self._subject = started(self._program, noise)
        self._subject.noise = noise
        return self._subject

    def _play_case(self, case: Case, result: CheckResult) -> CheckResult:
        subject, has_occurred = self._process(case.noise), False
        for scene in case.scenes:
            game, fault = scene.play(len(self._games) + 1, subject)
            self._games.append(game)
            self._findings.micros += subject.clock.micros
            if fault:
                self._blockers[case.name] = case.name
                self._timed_out = case.name if fault.kind == "timeout" else None
                return self._failure(case, scene, fault, result)
            has_occurred |= case.occurred(game, scene.seat)
        if has_occurred:
            return result
        return replace(result, status="skip", detail=f"never came up, since {case.why_not}")

    def _failure(
        self, case: Case, scene: CheckScene, fault: Fault, result: CheckResult
    ) -> CheckResult:
        subject, lines = self._subject, _last_lines(self._subject)
        rules = rules_name(scene.rules, scene.players)
        detail = f"Fault `{fault.kind}` at seat {scene.seat} of {scene.players}, {rules}.\n"
        detail += _told(fault.reason, subject.failure, lines)
        advice = _advice(case, fault, subject.failure)
        if subject.games > 1 and fault.kind != "timeout" and case.name != SEVERAL_GAMES:
            _, again = scene.play(len(self._games), self._process(case.noise))
            if again is None:
                detail += (
                    "\nThe same game went well in a fresh process, so look at how it read the end "
                    "of the game before, and at what it kept from that game."
                )
            self._subject.close()
        return replace(result, status="fail", detail=detail, advice=advice, lines=lines)

    def _leaving(self, result: CheckResult, last_words: str | None, advice: str) -> CheckResult:
        subject = self._process()
        if subject.failure:
            return _failure_to_start(result, subject, "It must say `ready` at every launch.")
        status = subject.send_away(last_words, QUIT_SECONDS * 1000)
        subject.close()
        if status is None:
            detail = f"It was still there after {duration(QUIT_SECONDS * 1000)}."
            lines = _last_lines(subject)
            return replace(result, status="fail", detail=detail, advice=advice, lines=lines)
        return replace(result, detail=f"but it {ending_of(status)}" if status else "")

    def _repeat_first_game(self, scene: CheckScene) -> None:
        game, _ = scene.play(1, self._process())
        pairs = enumerate(zip(self._games[0].hands, game.hands, strict=False), 1)
        if hand := next((number for number, (one, other) in pairs if one != other), None):
            self._findings.warnings.append(
                f"its moves differ between two runs with one seed (game 1, hand {hand}), so its "
                "games can't be repeated. Seed its dice from the `game` line, and count its "
                "effort in steps, not in time"
            )

    def _mind_the_clock(self) -> None:
        free, micros = self._program.timing.move, self._findings.micros
        if free and (slow := [each for each in micros if each > free * 1000]):
            self._findings.warnings.append(
                f"{len(slow):,} of its moves took more than the {duration(free)} that are free, "
                f"the worst {milliseconds(max(slow))}; in a longer game its bank may run out"
            )


def _advice(case: Case, fault: Fault, failure: BotError | None) -> str:
    """Advice about the fault comes first. The case is only a likely cause of it."""
    if fault.kind == "limit":
        return "Stay within that limit."
    if fault.kind == "illegal":
        advice = _ILLEGAL_ADVICE
    elif failure and failure.may_be_buffered:
        advice = f"{_SLOW_ADVICE} {FLUSH_ADVICE}"
    elif fault.kind == "timeout":
        advice = _SLOW_ADVICE
    elif failure and failure.has_ended:
        advice = _CRASH_ADVICE + (" Its standard error is shown above." if failure.stderr else "")
    else:
        advice = "It must say `ready` at every launch."
    if case.name == WHOLE_GAME:
        return advice
    return f"{advice} If the cause is what this check tries ({case.title}): {case.advice}"


def _blocked(result: CheckResult, blocker: str) -> CheckResult:
    return replace(result, status="skip", detail=f"fix {blocker} first")


def _failure_to_start(result: CheckResult, subject: Subject, advice: str) -> CheckResult:
    failure, lines = subject.failure, _last_lines(subject)
    assert failure is not None
    if {line[2:] for line in lines}.issuperset(failure.printed.splitlines()):
        detail = _told(f"It {failure.reason}", failure, lines)
    else:
        detail = f"It {failure.in_full()}"
    return replace(result, status="fail", detail=detail, advice=advice, lines=lines)


def _told(reason: str, failure: BotError | None, lines: list[str]) -> str:
    """The reason with its evidence, unless that is standard error which the lines show anyway."""
    if failure is None or (failure.stderr and any(line[0] == "!" for line in lines)):
        return reason
    return f"{reason} {failure.evidence}".rstrip()


def _last_lines(subject: Subject) -> list[str]:
    """The end of the dialogue and its standard error, neither of which crowds the other out."""
    lines = subject.take_dialogue()
    spoken = [at for at, line in enumerate(lines) if line[0] != "!"][-_LINES_SHOWN:]
    errors = [at for at, line in enumerate(lines) if line[0] == "!"][-_LINES_SHOWN:]
    kept = sorted([*spoken, *(at for at in errors if at > min(spoken, default=-1))])
    return [lines[at][:_LINE_WIDTH] + "..." * (len(lines[at]) > _LINE_WIDTH) for at in kept]
