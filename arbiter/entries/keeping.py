"""The run folder's own copy of each snapshot, which lets it be resumed anywhere."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arbiter.entries.contents import contents_of, hash_of
from arbiter.entries.store import Store
from arbiter.entries.surroundings import Surroundings
from arbiter.entries.versions import read_again
from arbiter.errors import EntryError, InputError
from arbiter.files import remove_tree, writing
from arbiter.match.model import Bot
from arbiter.runs.location import SNAPSHOTS


def snapshots_of(bots: Iterable[Bot]) -> set[str]:
    return {bot.files.snapshot for bot in bots if bot.files.snapshot}


def keep_snapshots(names: Iterable[str], run: Path, store: Store) -> None:
    """Copy from the store whatever the run folder lacks, or has only in part."""
    for name in names:
        kept, draft = run / SNAPSHOTS / name, run / SNAPSHOTS / ".draft"
        if not _is_whole(kept):
            with writing(kept):
                kept.parent.mkdir(exist_ok=True)
                remove_tree(draft)
                store.copy_out(name, draft)
                remove_tree(kept)
                draft.rename(kept)


def restore_snapshots(bots: Iterable[Bot], run: Path, around: Surroundings) -> None:
    """Have each bot's snapshot in the store: from the run folder, or else from its entry."""
    for bot in bots:
        if (snapshot := bot.files.snapshot) is None:
            continue
        kept = run / SNAPSHOTS / snapshot
        if _is_whole(kept):
            around.store.take(kept)
        elif not around.store.hold(snapshot):
            with suppress(InputError):
                read_again(bot.files, around)
        if not around.store.hold(snapshot):
            raise InputError(
                f"the files of {bot.name}, {kept}, are missing or were changed. Restore them from "
                "a copy of the run. `resume --allow-changed` goes on with its entry as it is now"
            )


def _is_whole(kept: Path) -> bool:
    with suppress(EntryError):
        return hash_of(kept, contents_of(kept)) == kept.name
    return False
