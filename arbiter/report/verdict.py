"""What the standings show, in sentences that the terminal and the web report share."""

from arbiter.match.model import Dropped
from arbiter.report.wording import chance, signed
from arbiter.text import counted, listed
from arbiter.views.standings import Standings


def progress(standings: Standings) -> str:
    if standings.complete:
        return counted(standings.games, "game")
    most = "at most " * standings.may_stop_early
    return f"{standings.games:,} of {most}{counted(standings.planned_games, 'game')} so far"


def verdict(standings: Standings) -> str:
    """In the past tense, once no more games are to come."""
    if not standings.games and not (standings.complete and standings.judgement.placed):
        return "There are no games to count."
    waiting = [row.name for row in standings.rows if row.is_active and not row.rank]
    no_rank = f"No games count{'' if standings.is_over else ' yet'} for {listed(waiting)}."
    return " ".join(filter(None, [_of_the_ranked(standings), no_rank * bool(waiting)]))


def _of_the_ranked(standings: Standings) -> str:
    rows = [row for row in standings.rows if row.is_active]
    if len(rows) + len(standings.others) < 2 and not standings.judgement.placed:
        return ""
    rows = [row for row in rows if row.rank]
    if standings.judgement.verdict is not None or len(rows) < 2:
        return standings.judgement.verdict or ""
    if len(standings.contenders) > 1:
        close = f"Too close to call: {listed(standings.contenders)}"
        if standings.is_over:
            return f"{close} could not be told apart in {counted(standings.games, 'game')}."
        return f"{close} can't yet be told apart. More games may decide it."
    sure = chance(standings.estimates.chance_stronger(rows[0].bot, rows[1].bot))
    leads = f"{rows[0].name} {'came first' if standings.is_over else 'leads'}"
    return f"{leads}; the chance that it is stronger than {rows[1].name} is {sure}."


def lead_sentence(standings: Standings) -> str:
    if (lead := standings.lead) is None:
        return ""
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
