"""An audit in sentences, and as JSON. Keys may be added, and never changed."""

import json
from typing import Any

from arbiter.audit.auditing import Audit
from arbiter.audit.choices import LEAST_POSITIONS
from arbiter.audit.collusion import Collusion
from arbiter.audit.copies import Copy
from arbiter.audit.gifts import Games
from arbiter.inputs.times import spoken
from arbiter.text import counted, listed

CAUTION = "This is evidence, and not a verdict. Look at it yourself, and ask those concerned."

_OTHER_CAUSES = {
    "files": "They may be one team, or a file may have been handed in under the wrong name.",
    "source": "Both may have taken it from one book, library, teacher or code generator.",
    "play": "Both may follow one published strategy, or one that was taught.",
}
_FEW_POSITIONS = 8 * LEAST_POSITIONS


def summary(audit: Audit) -> str:
    copies, collusion = len(audit.copies.found), len(audit.collusion.found)
    among = f"Among {counted(audit.entrants, 'entrant')}, the audit found"
    if not audit.findings:
        return f"{among} no copy and no collusion."
    alike = counted(copies, "pair")
    return f"{among} {alike} alike, and {counted(collusion, 'pair')} that may collude."


def copy_sentences(copy: Copy) -> list[str]:
    """The finding, who was first, and what else could explain it."""
    names = " and ".join(
        f"the built-in {e.name}" if e.role == "built-in" else e.name for e in copy.bots
    )
    finding = f"{names} have exactly the same files."
    if copy.code:
        finding = (
            f"{names} share {copy.code.tokens:,} tokens of code, apart from names, comments and "
            f"layout. That is {copy.score:.0%} of what one of them wrote."
        )
        if copy.agreement:
            finding += f" They chose alike in {copy.agreement:.0%} of the positions."
    if copy.choices:
        finding = (
            f"{names} made the same choice in {copy.score:.0%} of "
            f"{copy.choices.positions:,} positions where the field is split. Other bots made it in "
            f"{copy.choices.of_field:.0%}."
        )
    if any(each.role == "built-in" for each in copy.bots):
        return [finding, "Your rules may allow an entry to use a built-in."]
    return list(filter(None, [finding, who_was_first(copy), _OTHER_CAUSES[copy.kind]]))


def who_was_first(copy: Copy) -> str:
    if any(each.role != "entrant" for each in copy.bots):
        return ""
    times = sorted((each.received, each.name) for each in copy.bots if each.received)
    if len(times) < 2:
        return "It is not recorded who handed it in first."
    (early, first), (late, second) = times
    if spoken(early) == spoken(late) and (late - early).seconds < 2:
        return f"Both were received at {spoken(early)}."
    return f"{first} was received first, at {spoken(early)}, and {second} at {spoken(late)}."


def collusion_sentences(audit: Audit, found: Collusion) -> list[str]:
    gains, gives = (audit.run.match.bots[bot].name for bot in found.pair)
    friend, helper = found.gift.friend, found.gift.helper
    finding = (
        f"{gives} may be giving its games to {gains}. "
        f"In {counted(round(helper.together.games), 'game')} "
        f"together, {gives} won {helper.together.rate:.0%} and {gains} {friend.together.rate:.0%}. "
        f"Apart they won {helper.apart.rate:.0%} and {friend.apart.rate:.0%}, so "
        f"{helper.expected:.0%} and {found.gift.friends_due:.0%} were to be expected."
    )
    check = "No fresh games confirm this, so it rests on the games that raised the suspicion."
    if fresh := found.fresh:
        check = (
            f"Of those games, {round(fresh.helper.together.games):,} were on fresh deals, and they "
            f"confirm it: {gives} won {fresh.helper.together.rate:.0%}."
        )
    other = f"{gains} may have found a weakness of {gives}, or may set off a bug in it."
    return [finding, check, other]


def limits(audit: Audit) -> list[str]:
    """What was examined, and what could have been missed."""
    inquiry, positions = audit.collusion, audit.copies.positions
    lines = [f"Each bot was asked the same {counted(positions, 'position')}."]
    if not positions:
        lines = ["There are no games yet, so only files and source were compared."]
    elif positions < _FEW_POSITIONS:
        lines[0] += " That is few, so a translation or a wrapper could be missed."
    if starters := [each.name for each in audit.copies.starters]:
        lines.append(f"Still a starter, which accuses nobody: {listed(starters, len(starters))}.")
    if not inquiry.pairs:
        lines.append("No two entrants shared a table, so none could give a game to another.")
    else:
        lines.append(
            f"It screened {counted(inquiry.pairs, 'ordered pair')} that shared a table, and played "
            f"{counted(inquiry.games, 'fresh game')}."
        )
    if inquiry.could_miss:
        typical, largest = (round(100 * each) for each in inquiry.could_miss)
        lines.append(
            f"It could have missed a gift to a bot near the top of about {typical} points of the "
            f"helper's win rate, and for some pairs up to {largest}."
        )
    if inquiry.in_doubt:
        friend, helper = (audit.run.match.bots[bot].name for bot in inquiry.in_doubt[0])
        lines.append(
            f"It could not clear {counted(len(inquiry.in_doubt), 'pair')}, least of all {helper} "
            f"as a helper of {friend}. That is no finding. A larger --games may settle it."
        )
    return [*lines, *(f"Note: {note}" for note in audit.notes)]


def audit_text(audit: Audit) -> str:
    findings = [(f"Alike in {each.kind}", copy_sentences(each)) for each in audit.copies.found]
    findings += [("Collusion", collusion_sentences(audit, each)) for each in audit.collusion.found]
    parts = [f"{title}: " + "\n  ".join(sentences) for title, sentences in findings]
    ending = [*limits(audit), *[CAUTION] * bool(findings)]
    return "\n\n".join([summary(audit), *parts, "\n".join(ending)])


def audit_json(audit: Audit) -> str:
    inquiry = audit.collusion
    data = {
        "copies": [
            {
                "bots": [each.bot.plain_name for each in copy.bots],
                "versions": [each.bot.who.version for each in copy.bots],
                "kind": copy.kind,
                "score": round(copy.score, 4),
                "received": [each.received and each.received.isoformat() for each in copy.bots],
            }
            for copy in audit.copies.found
        ],
        "collusion": [_collusion(audit, each) for each in inquiry.found],
        "starters": [each.name for each in audit.copies.starters],
        "positions": audit.copies.positions,
        "fresh_games": inquiry.games,
        "pairs_in_doubt": len(inquiry.in_doubt),
        "could_miss": inquiry.could_miss and round(inquiry.could_miss[1], 4),
        "notes": audit.notes,
    }
    return json.dumps(data, allow_nan=False) + "\n"


def _collusion(audit: Audit, found: Collusion) -> dict[str, Any]:
    def rate(games: Games) -> float | None:
        return round(games.rate, 4) if games.games else None

    gains, gives = (audit.run.match.bots[bot] for bot in found.pair)
    friend, helper = found.gift.friend, found.gift.helper
    return {
        "gains": gains.plain_name,
        "gives": gives.plain_name,
        "versions": [gains.who.version, gives.who.version],
        "gains_together": rate(friend.together),
        "gains_apart": rate(friend.apart),
        "gives_together": rate(helper.together),
        "gives_apart": rate(helper.apart),
        "games_together": round(helper.together.games),
        "confirmed": found.fresh is not None,
    }
