"""A review as text and as JSON. Keys may be added, and never changed."""

import json
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from arbiter.report.terminal.cards import cards_text
from arbiter.report.terminal.console import console, print_table
from arbiter.review.decisions import Decision
from arbiter.review.findings import Loss, Review
from arbiter.rules.cards import SUIT_NAMES
from arbiter.text import command_line, counted, printable


def habit_sentence(review: Review) -> str:
    if review.total.margin is None:
        return "These games are all of one board, which is too little for a range or a habit."
    if (habit := review.worst_habit) is None:
        return f"No habit of {review.bot} stands out in these games."
    cost = f"{review.habits[habit].mean:.1%}"
    return f"The worst habit of {review.bot} is {habit}. That gives away {cost} in a game."


def print_review(review: Review, run: Path) -> None:
    out = console()
    title = f"{review.bot}: the chance of winning that it gives away in a game"
    out.print(printable(title), style="bold")
    out.print(f"from {counted(review.games, 'game')}\n", style="dim")
    rows = (
        [
            kind,
            f"{loss.decisions:,}",
            f"{loss.mean:z.1%}",
            "{:z.1%} to {:z.1%}".format(*loss.interval) if loss.interval else "-",
        ]
        for kind, loss in (*review.kinds.items(), ("all", review.total))
    )
    print_table(out, ["kind", "decisions", "loss", "95% range"], rows, names_at=0)
    out.print(printable(f"\n{habit_sentence(review)}", keep="\n"))
    if review.games_with_fault:
        games = counted(review.games_with_fault, "game")
        out.print(f"It faulted in {games}. What a fault costs is not in these figures.")
        listing = command_line("games", run, "--bot", review.bot, "--faults")
        out.print(printable(f"  {listing}"), style="dim", soft_wrap=True)
    if review.positions:
        out.print("\nThe costliest positions", style="bold")
    for position in review.positions:
        _print_position(out, position, run)


def _print_position(out: Console, position: Decision, run: Path) -> None:
    def moves(*words: str) -> Text:
        return Text(" ".join(words)) if position.kind == "bid" else cards_text(out, words)

    def valued(move: str) -> Text:
        return Text.assemble(moves(move), f" ({position.valuation.values[move]:.0%} to win)")

    report = run / "report"
    trump = f", {SUIT_NAMES[position.trump]} are trump" if position.trump else ""
    after = Text.assemble(", after ", moves(*position.before)) if position.before else ""
    score = f", with a score of {position.score} against {position.rival_score}"
    lines = [
        Text.assemble(f"Game {position.game}, hand {position.hand}, {position.kind}{trump}", after),
        Text.assemble("  It held ", cards_text(out, position.cards), score),
        Text.assemble(
            "  It chose ", valued(position.played), "; better is ", valued(position.better)
        ),
        Text(printable(f"  {_command(position, run)}"), style="dim"),
        Text(printable(f"  {report.absolute().as_uri()}/{_link(position)}"), style="dim"),
    ]
    for line in lines:
        out.print(line, soft_wrap=True)


def _command(position: Decision, run: Path) -> str:
    game, hand, seat = position.game, position.hand, position.seat
    return command_line("replay", run, "--game", game, "--hand", hand, "--seat", seat)


def _link(position: Decision) -> str:
    return f"replay.html#game={position.game}&step={position.step}&seat={position.seat}"


def review_json(review: Review, run: Path) -> str:
    data = {
        "bot": review.bot,
        "games": review.games,
        "games_with_fault": review.games_with_fault,
        "kinds": {kind: _loss(loss) for kind, loss in review.kinds.items()},
        "total": _loss(review.total),
        "worst_habit": review.worst_habit,
        "habits": {habit: _loss(loss) for habit, loss in review.habits.items()},
        "positions": [_position(each, run) for each in review.positions],
    }
    return json.dumps(data, allow_nan=False) + "\n"


def _loss(loss: Loss) -> dict[str, Any]:
    interval = loss.interval and [round(end, 5) + 0.0 for end in loss.interval]
    return {"loss": round(loss.mean, 5) + 0.0, "loss_ci": interval, "decisions": loss.decisions}


def _position(position: Decision, run: Path) -> dict[str, Any]:
    return {
        **{key: getattr(position, key) for key in ("game", "hand", "seat", "kind", "cards")},
        "played": position.played,
        "better": position.better,
        "loss": round(position.valuation.loss, 5),
        "values": {move: round(value, 5) for move, value in position.valuation.values.items()},
        "command": _command(position, run),
        "link": _link(position),
    }
