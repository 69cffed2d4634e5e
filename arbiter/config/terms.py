"""The settings that a match file gives to a bot which it does not list itself."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from arbiter.config.items import Item, Settings, item_of, resolve
from arbiter.config.schema import BOT
from arbiter.entries.intake.inbox import matching_paths
from arbiter.inputs.document import Node
from arbiter.inputs.kinds import ListOf, Located, Values


def spelled_out(items: Sequence[Located], folder: Path) -> list[Item]:
    """Without the bare words, which set nothing for others."""
    return [item_of(item, folder) for item in items if isinstance(item.value, Values)]


def settings_of_each(
    bots: Sequence[str], root: Node, folder: Path, is_rehearsal: bool
) -> list[Settings]:
    """For the BOTs of a command line. In a rehearsal, each keeps what the file gives it.

    If the file lists one bot several times, as for time odds, they are taken in turn.
    """
    contest = _items_of_contest(root, folder) if bots else []
    items = _all_items(root, folder) if bots and is_rehearsal else []
    found, uses = [], Counter[int]()
    for bot in bots:
        own = [at for at, item in enumerate(items) if _is_item_of(bot, item, folder)]
        if own and (not contest or any(items[at].key_places for at in own)):
            item = items[own[min(uses[own[0]], len(own) - 1)]]
            uses[own[0]] += 1
            found.append(item.settings.for_another_program())
        else:
            found.append(settings_for(bot, contest, folder, is_rehearsal))
    return found


def _all_items(root: Node, folder: Path) -> list[Item]:
    keys = root.value if isinstance(root.value, dict) else {}
    lists = ((k.lower(), node) for k, node in keys.items() if k.lower() in ("bots", "field"))
    items = (item_of(each, folder) for key, node in lists for each in ListOf(BOT).read(node, key))
    return [item for item in items if not item.is_for_many]


def _is_item_of(bot: str, item: Item, folder: Path) -> bool:
    if item.dir is not None:
        return resolve(folder, item.dir) == resolve(Path.cwd(), bot)
    return bot.split() in ([item.builtin], list(item.settings.recipe.command))


def _items_of_contest(root: Node, folder: Path) -> list[Item]:
    """A file with no `each` or `from` is no contest, and sets nothing for other bots."""
    keys = root.value if isinstance(root.value, dict) else {}
    bots = next((node for key, node in keys.items() if key.lower() == "bots"), None)
    if bots is None:
        return []
    items = [item.value for item in bots.value] if isinstance(bots.value, list) else [bots.value]
    if not any(k.lower() in ("each", "from") for i in items if isinstance(i, dict) for k in i):
        return []
    return spelled_out(ListOf(BOT).read(bots, "bots"), folder)


def settings_for(
    bot: str, items: Sequence[Item], folder: Path, first_decides: bool = False
) -> Settings:
    """What a contest sets for the path `bot`, or else beside `each` or `from`.

    If several of those differ, that is an error, unless the `first_decides`.
    """
    for_many, path = [item for item in items if item.is_for_many], resolve(Path.cwd(), bot)
    if not for_many:
        return Settings()
    fitting = next((item for item in items if path in _paths_of(item, folder)), None)
    first, *others = [fitting] if fitting else for_many
    for other in others:
        if other.settings != first.settings and not first_decides:
            raise _place_of(other).error(
                "bots.each",
                f"this has other settings than the `each` on line {_place_of(first).line}, so it "
                f"is not clear which hold for `{bot}`. List that bot in the file instead",
            )
    return first.settings.for_another_program()


def _place_of(item: Item) -> Node:
    return item.key_places["from" if item.each is None else "each"]


def _paths_of(item: Item, folder: Path) -> set[Path]:
    if item.each is not None:
        return {resolve(path, ".") for path in matching_paths(folder, item.each)}
    return set() if item.dir is None else {resolve(folder, item.dir)}
