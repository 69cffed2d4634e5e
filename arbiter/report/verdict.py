"""What the standings show, in a sentence."""

from arbiter.report.wording import chance, listed
from arbiter.stats.sprt import SequentialTest
from arbiter.text import counted
from arbiter.tournament.standings import Standings


def verdict(standings: Standings) -> str:
    rows = standings.rows
    if not standings.games or len(rows) < 2:
        return "There is no game to judge by." if not standings.games else ""
    if standings.test:
        return _test_verdict(standings, standings.test)
    if standings.bracket:
        if not standings.complete:
            return "The knockout is still going."
        title = "wins the knockout" if rows[0].rank == 1 else "went furthest of those counted"
        return f"{rows[0].name} {title}. Ranks go by the round reached, not by rating."
    if len(standings.contenders) > 1:
        return (
            f"Too close to call: {listed(standings.contenders)} can't yet be told apart. "
            "More games may settle it."
        )
    sure = chance(rows[0].stronger_than_next or 0)
    return f"{rows[0].name} leads; the chance that it is stronger than {rows[1].name} is {sure}."


def _test_verdict(standings: Standings, test: SequentialTest) -> str:
    name, bounds = standings.match.bots[0].name, standings.match.sprt
    ratio = (
        f"After {counted(test.boards, 'board')} the log-likelihood ratio is {test.llr:.2f}, "
        f"with bounds {test.lower:.2f} and {test.upper:.2f}."
    )
    if test.verdict == "stronger":
        finding = f"is stronger: a gain of {bounds.elo1:g} Elo fits better than {bounds.elo0:g}"
    elif test.verdict == "not_stronger":
        finding = f"is not stronger: a gain of {bounds.elo0:g} Elo fits better than {bounds.elo1:g}"
    else:
        return f"{ratio} It is undecided whether {name} is stronger; that needs more games."
    return f"{ratio} {name} {finding}."
