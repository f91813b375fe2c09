"""Whether an edit makes the new code more like the old, by the short rows of tokens that either has."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_

from mutemapr.java.syntax.source import Splice
from mutemapr.java.syntax.tokens import Tokens, tokens, tokens_of
from mutemapr.repair.regression.hunks import Text
from mutemapr.repair.regression.regression import Member

_LENGTHS = (1, 2, 3)


class Likeness:
    def __init__(self, old: Sequence[Member], adapted: Sequence[Member], new: Sequence[Member]) -> None:
        """The `adapted` ones are further forms of old ones."""
        before, now = (_rows(tokens_of(*(each.node for each in side))) for side in (old, new))
        before = reduce(or_, (_rows(tokens_of(each.node)) for each in adapted), before)
        self._lost, self._novel = before - now, now - before

    def of(self, file: Text, splices: Sequence[Splice]) -> float:
        """The share, of the rows that it brings and takes, that were lost and are novel."""
        gone: Counter[Tokens] = Counter()
        come: Counter[Tokens] = Counter()
        for splice in splices:
            head, tail = file.around(splice)
            head, tail = head[-max(_LENGTHS) :], tail[: max(_LENGTHS)]
            gone += _rows(head + tokens(file.between(splice.start, splice.end)) + tail)
            come += _rows(head + tokens(splice.text) + tail)
        removed, added = gone - come, come - gone
        closer = (added & self._lost).total() + (removed & self._novel).total()
        return closer / max(1, added.total() + removed.total())


def _rows(words: Tokens) -> Counter[Tokens]:
    return Counter(words[at : at + length] for length in _LENGTHS for at in range(len(words) - length + 1))
