"""Which statements a new block around a statement may hold."""

from tree_sitter import Node

from mutemapr.rules.flow import last_use
from mutemapr.templates.place import Place


def extents(place: Place) -> dict[str, list[Node]]:
    """By the name of each choice. A declaration takes its uses along."""
    if not place.is_free:
        return {}
    following = place.siblings[place.siblings.index(place.statement) :]

    def closed(count: int) -> int:
        reach = max(last_use(place.snapshot, each) for each in following[:count])
        needed = sum(each.start_byte < reach for each in following)
        return closed(needed) if needed > count else count

    count = closed(1)
    rest = len(following) - (not place.snapshot.flow.completes_normally(following[-1]))
    names = {count: "alone"}
    for name in ("next", "third"):
        if count + 1 < rest:
            names[count := closed(count + 1)] = name
    if rest > count:
        names[rest] = "rest"
    return {name: following[:count] for count, name in names.items()}


def in_words(held: list[Node]) -> str:
    return "this" if len(held) == 1 else f"these {len(held)} statements"
