"""One-fault mutants of clean files, for pre-training."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.templates.mutation import Mutation, mutate

MAX_OWED = 3
MAX_MISSES = 60  # statements in a row, before a template gives up on a file


class Mutator:
    """Draws the template first, so that those which fit anywhere do not crowd out the others.

    What a file has no place for is owed, and the next files make up for it.
    """

    def __init__(self, weights: Mapping[str, float], rng: random.Random) -> None:
        self._weights = weights
        self._rng = rng
        self._owed: Counter[str] = Counter()

    def mutations(self, snapshot: Snapshot, count: int) -> Iterator[Mutation]:
        """About `count` distinct mutants of the file, each with one fault."""
        self._owed.update(self._rng.choices(list(self._weights), list(self._weights.values()), k=count))
        places = list(statements(snapshot.root))
        seen = set()
        for template in self._owed:
            self._rng.shuffle(places)
            misses = 0
            for statement in places:
                if not self._owed[template] or misses == MAX_MISSES:
                    break
                mutation = mutate(snapshot, statement, template, self._rng)
                if mutation is None or mutation.splices in seen:
                    misses += 1
                    continue
                misses = 0
                seen.add(mutation.splices)
                self._owed[template] -= 1
                yield mutation
            self._owed[template] = min(self._owed[template], MAX_OWED)
