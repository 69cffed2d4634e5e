"""What `check` found, for a person and as JSON. Scripts read the JSON: only ever add keys."""

from dataclasses import asdict, dataclass, field
from statistics import fmean, median
from typing import Any, Literal

from rich.console import Console
from rich.text import Text

from arbiter.process.program import Timing, duration
from arbiter.report.wording import milliseconds
from arbiter.text import counted, printable

_STYLES = {"pass": "green", "fail": "bold red", "skip": "yellow"}
_INDENT = " " * 6


@dataclass(frozen=True)
class CheckResult:
    """How one check ended."""

    name: str
    title: str
    status: Literal["pass", "fail", "skip"] = "pass"
    detail: str = ""
    advice: str = ""
    lines: list[str] = field(default_factory=list)
    """The last lines exchanged."""


@dataclass
class Findings:
    """All that `check` found out about a bot."""

    bot: str
    timing: Timing
    results: list[CheckResult] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    micros: list[int] = field(default_factory=list)
    """The time of each move."""
    notes: list[str] = field(default_factory=list)
    """What was inferred or left out when its entry was read."""
    snapshot: str | None = None

    def count(self, status: str) -> int:
        return sum(result.status == status for result in self.results)


def findings_json(findings: Findings) -> dict[str, Any]:
    micros = findings.micros
    times = (
        {"median": median(micros), "mean": fmean(micros), "worst": max(micros)} if micros else {}
    )
    return {
        "bot": findings.bot,
        "passed": not findings.count("fail"),
        "checks": [_result_json(result) for result in findings.results],
        "warnings": findings.warnings,
        "notes": findings.notes,
        "snapshot": findings.snapshot,
        "moves": len(micros),
        "move_ms": {name: round(time / 1000, 3) for name, time in times.items()} or None,
    }


def _result_json(result: CheckResult) -> dict[str, Any]:
    """`advice` was released under the key `cure`, and a released key never changes."""
    return {"cure" if key == "advice" else key: value for key, value in asdict(result).items()}


def result_from_json(check: dict[str, Any]) -> CheckResult:
    """From a server, whose text is as foreign as a bot's."""
    texts = (printable(check[key], keep="\n\t") for key in ("name", "title", "detail", "cure"))
    name, title, detail, advice = texts
    status: Any = check["status"] if check["status"] in _STYLES else "skip"
    return CheckResult(name, title, status, detail, advice, list(map(printable, check["lines"])))


def print_result(out: Console, result: CheckResult) -> None:
    has_failed = result.status == "fail"
    status = Text(result.status.upper() if has_failed else result.status, _STYLES[result.status])
    aside = f": {result.detail}" if result.detail and not has_failed else ""
    out.print(Text.assemble(status, f"  {result.name:16} {result.title}{aside}"), soft_wrap=True)
    if not has_failed:
        return
    lines = printable(result.detail, keep="\n\t").split("\n")
    if result.lines:
        lines.append("The last lines (> it read, < it wrote, ! its standard error):")
        lines += [f"  {line}" for line in result.lines]
    lines.append(f"Likely fix: {result.advice}")
    out.print("".join(f"{_INDENT}{line}\n" for line in lines), soft_wrap=True)


def print_summary(out: Console, findings: Findings) -> None:
    out.print()
    if micros := findings.micros:
        free = findings.timing.move
        out.print(
            f"{counted(len(micros), 'move')}: median {milliseconds(median(micros))}, "
            f"mean {milliseconds(fmean(micros))}, worst {milliseconds(max(micros))}"
            f"{'' if free is None else f', of {duration(free)} a move'}.",
            soft_wrap=True,
        )
    failed = [result.name for result in findings.results if result.status == "fail"]
    verdict = f"fails {', '.join(failed)}" if failed else "passes"
    out.print(
        f"{findings.bot} {verdict}: {findings.count('pass')} passed, {len(failed)} failed, "
        f"{findings.count('skip')} skipped.",
        style=_STYLES["fail" if failed else "pass"],
        soft_wrap=True,
    )
