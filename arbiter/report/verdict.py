"""What the standings show, in sentences that the terminal and the web report share."""

from arbiter.match.model import Dropped
from arbiter.report.wording import chance, signed
from arbiter.results.figures import RatingLead, Row
from arbiter.text import counted, listed
from arbiter.views.standings import Standings

SURE = 0.95


def progress(standings: Standings) -> str:
    if standings.complete:
        return counted(standings.games, "game")
    most = "at most " * standings.may_stop_early
    played = f" ({standings.games + standings.games_waiting:,} played)" * bool(
        standings.games_waiting
    )
    return f"{standings.games:,} of {most}{counted(standings.planned_games, 'game')} so far{played}"


def verdict(standings: Standings) -> str:
    """In the past tense, once no more games are to come."""
    if not standings.games and not (standings.complete and standings.judgement.placed):
        return "There are no games to count."
    waiting = [row.name for row in standings.rows if row.is_active and not row.rank]
    no_rank = f"No games count{'' if standings.is_over else ' yet'} for {listed(waiting)}."
    return " ".join(filter(None, [_of_the_ranked(standings), no_rank * bool(waiting)]))


def is_settled(standings: Standings) -> bool:
    known = standings.judgement.is_settled
    return bool(standings.games and len(standings.contenders) == 1) if known is None else known


def waiting_sentence(standings: Standings) -> str:
    if not standings.games_waiting:
        return ""
    return (
        f"Games played: {standings.games + standings.games_waiting:,}. "
        f"Counted: {standings.games:,}. "
        "A game counts in public once its board has all its games, so that its cards stay secret."
    )


def _of_the_ranked(standings: Standings) -> str:
    rows = [row for row in standings.rows if row.is_active]
    if (
        len(rows) + len(standings.present) - len(standings.rows) < 2
        and not standings.judgement.placed
    ):
        return ""
    rows = [row for row in rows if row.rank]
    if standings.judgement.verdict is not None or len(rows) < 2:
        return standings.judgement.verdict or ""
    if len(standings.contenders) > 1:
        close = f"Too close to call: {listed(standings.contenders)}"
        if standings.is_over:
            return f"{close} could not be told apart in {counted(standings.games, 'game')}."
        if standings.judgement.is_settled:
            return f"Settled: {listed(standings.contenders)} are too close to tell apart."
        return f"{close} can't yet be told apart. More games may decide it."
    sure = chance(standings.estimates.chance_stronger(rows[0].bot, rows[1].bot))
    leads = f"{rows[0].name} {'came first' if standings.is_over else 'leads'}"
    return f"{leads}; the chance that it is stronger than {rows[1].name} is {sure}."


def lead_sentence(standings: Standings) -> str:
    if (lead := standings.lead) is None:
        return ""
    if round(lead.elo) < 0:
        lead = RatingLead(
            lead.second, lead.first, -lead.elo, (-lead.interval[1], -lead.interval[0])
        )
    least, most = map(signed, lead.interval)
    return (
        f"The lead of {lead.first.name} over {lead.second.name} "
        f"{'was' if standings.is_over else 'is'} {signed(lead.elo)} Elo "
        f"(95% range {least} to {most})."
    )


def sides_sentence(standings: Standings) -> str:
    if not standings.has_shared_games:
        return ""
    return "A bot can hold several sides in a game. Win rates are shares of the sides held."


def cut_short_sentence(standings: Standings) -> str:
    return " ".join(
        f"The clock cut the search of {row.name} short in {row.tally.cut_short:,} of its "
        f"{counted(row.tally.moves, 'move')}, so it was not at its full strength."
        for row in (*standings.rows, *standings.others)
        if row.tally.cut_short
    )


def zero_of_ratings(standings: Standings) -> str:
    """What has a rating of 0, as in "with mean 0"."""
    match = standings.match
    if standings.anchor is not None:
        return f"with {match.bots[standings.anchor].name} at 0"
    whose = ""
    if match.field.house or standings.is_league:
        whose = f" for {'the house bots' if match.field.house else 'the active versions'}"
    unused = f", since no game of the anchor {match.anchor} counts" if match.anchor else ""
    return f"with mean 0{whose}{unused}"


def dropped_sentence(standings: Standings, dropped: Dropped) -> str:
    """It does not give the reason, which is private."""
    match = standings.match
    if not standings.is_league:
        return "It could not be set up, built or started before the first game."
    playing = [bot for bot in match.bots if bot.plain_name == dropped.name and bot.who.is_active]
    goes_on = f" Version {playing[0].who.version} plays on." if playing else ""
    return f"Its last entry could not be set up, built or started.{goes_on}"


def notes_on(standings: Standings, name: str) -> list[str]:
    """What a reader of one entrant's results should know. The name is a plain one."""
    match = standings.match
    notes = list(match.entrant(name).notes)
    if standings.is_league and any(each.name == name for each in match.dropped):
        notes.append("its last entry was broken")
    return [*notes, *filter(None, [why_not_seated(standings, name)])]


def entrants_with_notes(standings: Standings) -> list[str]:
    """Without those whose only note is a broken entry, since the results list those apart."""
    match = standings.match
    names = dict.fromkeys([*match.entrants, *match.current_versions])
    return [name for name in names if match.entrant(name).notes or why_not_seated(standings, name)]


def why_not_seated(standings: Standings, name: str) -> str | None:
    match = standings.match
    bot = match.bots[match.current_versions[name]] if name in match.current_versions else None
    if bot is None or not bot.who.is_active or bot.name not in match.not_seated:
        return None
    reason = match.not_seated[bot.name]
    return (
        f"version {bot.who.version} is left out, since it no longer starts{reason and ': '}{reason}"
    )


def placed_sentence(standings: Standings) -> str:
    """For a league that goes on."""
    unplaced = standings.judgement.unplaced
    if unplaced is None or standings.is_over or not standings.games:
        return ""
    if not unplaced:
        return "Every active version is placed, so a final can be drawn."
    names = listed([standings.match.bots[bot].name for bot in unplaced])
    return f"Not yet placed to ±50 Elo: {names}."


def gain_sentence(row: Row) -> str:
    """Whether a version is better than the one before. It is empty if they can't be compared."""
    if (gain := row.gain) is None:
        return ""
    answer = "is better than" if gain.chance >= SURE else "can't yet be told from"
    answer = "is worse than" if gain.chance <= 1 - SURE else answer
    least, most = map(signed, gain.interval)
    return (
        f"Version {row.version} {answer} version {gain.version}: the gap is {signed(gain.elo)} Elo "
        f"(95% range {least} to {most}), and the chance that it is better is {chance(gain.chance)}."
    )


def own_answer(standings: Standings, row: Row) -> tuple[str, bool]:
    """What the reader of a bot's page wants to know first, and whether it is sure."""
    column, estimate = standings.judgement.own_chance, row.estimate
    sentences, chances = [gain_sentence(row)], [row.gain.chance] if row.gain else []
    if not estimate.games:
        return "", False
    if column and row.bot in column.chances:
        chances.append(own := column.chances[row.bot])
        if standings.match.field.house:
            least, most = estimate.win_rate_ci
            sentences.append(
                f"It won {estimate.win_rate:.1%} of its games "
                f"(95% range {least:.1%} to {most:.1%}), "
                f"and par is {1 / standings.match.rules.sides:.1%}. "
                f"The chance that it is above par is {chance(own)}."
            )
        else:
            sentences.append(
                f"The chance {column.meaning.replace('a bot', 'it')} is {chance(own)}."
            )
    is_sure = bool(chances) and not 1 - SURE < chances[0] < SURE
    return " ".join(filter(None, sentences)), is_sure
