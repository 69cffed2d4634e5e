"""Sentences and figures that the terminal and the web report say in the same words."""

from arbiter.match.model import Match
from arbiter.rules.options import PRESETS, Rules, RulesError, make_rules
from arbiter.runs.stored.history import Change, TermsUpdate
from arbiter.text import counted, listed
from arbiter.views.audience import Audience
from protocol.messages import setting_words


def rules_name(rules: Rules, players: int) -> str:
    """The nearest preset, and what differs from it."""
    differences = []
    has_partners = rules.sides < players
    for preset in (each for each in PRESETS if not (has_partners and each == "cutthroat")):
        try:
            usual = make_rules(players, preset)._asdict()
        except RulesError:
            continue
        differences.append((preset, {k: v for k, v in rules._asdict().items() if v != usual[k]}))
    preset, changed = min(differences, key=lambda each: len(each[1]))
    return f"{preset} rules" + (f" with {setting_words(changed)}" if changed else "")


def match_line(match: Match, format_name: str) -> str:
    deals = "duplicate" if match.duplicate else "fresh deals"
    if match.deals:
        deals = f"{'duplicate, ' * match.duplicate}fixed deals"
    rules = rules_name(match.rules, match.players)
    return f"{format_name}, {counted(match.players, 'player')}, {rules}, {deals}"


def audience_notice(audience: Audience) -> str:
    if not audience.is_public:
        return (
            "This report is private: it holds the seeds, the bots' commands, folders and env, "
            "their standard error and their `info`. Use --public for one to publish."
        )
    if audience.is_revealed:
        return (
            "This report is public, and reveals the seed. It holds no commands, standard "
            "error or `info`."
        )
    if audience.entrant is None:
        return "This report is public: it holds no seeds, commands, standard error or `info`."
    return (
        f"This report is for {audience.entrant}: it holds that bot's own output, and no seeds, "
        "commands or output of any other."
    )


def role_of(match: Match, index: int) -> str | None:
    """Why a bot does not compete, in a word."""
    bot = match.bots[index]
    if bot.who.is_active:
        return "house" if bot.who.is_house else None
    return "retired" if index == match.current_versions.get(bot.plain_name) else "replaced"


def milliseconds(micros: float) -> str:
    if micros >= 999_500:
        return f"{micros / 1e6:.2f} s"
    return f"{micros / 1000:.0f} ms" if micros >= 9950 else f"{micros / 1000:.2f} ms"


def chance(probability: float) -> str:
    """A chance as a percentage. It is never 0% or 100%, since no run can be certain."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


def signed(rating: float) -> str:
    return f"{round(rating):+d}" if round(rating) else "0"


def change_sentence(change: Change) -> str:
    old, new = change.old_snapshot, change.snapshot
    versions = f" (snapshot {short_name(old)} became {short_name(new)})" if old and new else ""
    return (
        f"{change.name} changed: from game {change.from_game:,} on, a new program played{versions}."
    )


def update_sentence(update: TermsUpdate) -> str:
    return f"From game {update.from_game:,} on, {listed(update.changes, 20)}."


def short_name(snapshot: str | None) -> str:
    return snapshot[:12] if snapshot else "-"
