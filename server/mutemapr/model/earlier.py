"""What a fix has changed so far. The edit after it is often the same again, or goes with it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

from tree_sitter import Node

from mutemapr.java.syntax.source import Splice, is_import, moved, spliced
from mutemapr.model.features import Bag
from mutemapr.model.usage import Phrase, phrases
from mutemapr.rules.holes import Action
from mutemapr.templates.donors import header_of

_LINE_END = re.compile(rb"[\r\n]")


@lru_cache(maxsize=1 << 12)
def terms(code: str) -> Phrase:
    """Its names, literals and operators."""
    return tuple(chain.from_iterable(phrases(code)))


@dataclass(frozen=True, eq=False)
class Earlier:
    """The last edit of a fix in the making."""

    statement: Node  # as it was
    actions: tuple[Action, ...]  # from the template on. None are known of a real edit out of our reach
    removed: frozenset[str]
    written: frozenset[str]
    places: tuple[int, ...]  # where each edit so far begins, in the text that this one leaves

    @staticmethod
    def of(
        data: bytes,
        statement: Node,
        splices: Sequence[Splice],
        actions: Sequence[Action],
        before: "Earlier | None",
    ) -> "Earlier":
        """The splices are relative to `data`, which is the text that `before` left."""
        own = [each for each in splices if not is_import(each)] or splices
        old, new = (Counter(terms(each.decode())) for each in _changed_lines(data, own))
        first = min(own)
        following = first.text.encode() + data[first.end :]
        start = first.start + sum(each.growth for each in splices if each < first)
        places = [moved(each, splices) for each in before.places] if before else []
        places.append(start + len(following) - len(following.lstrip()))
        return Earlier(statement, tuple(actions), frozenset(old - new), frozenset(new - old), tuple(places))

    @cached_property
    def header(self) -> Phrase:
        return terms(header_of(self.statement))

    def marks_of(self, term: str) -> Bag:
        if term in self.removed:
            return ("earlier:removed",)
        return ("earlier:written",) if term in self.written else ()


def _changed_lines(data: bytes, splices: Sequence[Splice]) -> tuple[bytes, bytes]:
    """Before and after. A splice itself may begin or end in the middle of a string."""
    first, last = min(each.start for each in splices), max(each.end for each in splices)
    start = max(data.rfind(b"\n", 0, first), data.rfind(b"\r", 0, first)) + 1
    end = match.start() if (match := _LINE_END.search(data, last)) else len(data)
    inside = [Splice(each.start - start, each.end - start, each.text) for each in splices]
    return data[start:end], spliced(data[start:end], inside)


@lru_cache(maxsize=256)
def overlap(one: Phrase, other: Phrase) -> int:
    """How much of their terms two statements share, from 0 to 6."""
    return 12 * (Counter(one) & Counter(other)).total() // max(len(one) + len(other), 1)
