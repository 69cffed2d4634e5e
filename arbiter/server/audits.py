"""The audit that staff can ask for. The latest one's pages are kept, for staff alone."""

from contextlib import nullcontext
from pathlib import Path

from arbiter.files import remove_tree, writing
from arbiter.process.cores import give_way
from arbiter.runs.run import Run
from arbiter.server.database import Database
from arbiter.tournament.observer import Observer
from arbiter.venues.choice import VenueOptions

AUDIT = "audit"
"""The name of its folder, and of the setting that is `waiting`, `done` or `failed`."""
_NICENESS = 6


def pages_of_audit(database: Database) -> Path:
    return database.folder / AUDIT


def make_audit(league: Path, pages: Path, where: VenueOptions) -> str:
    """In a worker process. Returns the result in a sentence."""
    from arbiter.audit.auditing import audit_run
    from arbiter.audit.pages import write_pages
    from arbiter.audit.wording import summary

    give_way(_NICENESS)
    where = where if where.scheduler else VenueOptions(jobs=1)
    found = audit_run(
        Run.open(league), (), None, where, Observer(), lambda _: nullcontext(lambda *_: None)
    )
    remove_tree(draft := pages.with_name(f".{AUDIT}.draft"))
    write_pages(found, draft)
    with writing(pages):
        remove_tree(pages)
        draft.rename(pages)
    return summary(found)
