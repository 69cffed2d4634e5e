"""`resume`, which takes a run or a league."""

import os
from pathlib import Path

from arbiter.errors import InputError
from arbiter.runs.location import LEAGUE_FILE
from arbiter.runs.run import Run
from arbiter.tournament.observer import Observer
from arbiter.tournament.play import resume_match
from arbiter.venues.choice import VenueOptions


def resume(
    path: Path, games: int | None, allow_changed: bool, where: VenueOptions, observer: Observer
) -> Run:
    if not os.path.isfile(path / LEAGUE_FILE):
        return resume_match(
            path, games=games, allow_changed=allow_changed, where=where, observer=observer
        )
    if games or allow_changed:
        raise InputError("a league takes more games and new versions in `league play`")
    from arbiter.league.playing.play import finish_league  # slow to import

    return finish_league(path, where, observer)
