"""The edits of each statement, decoded once however many rounds ask for them."""

from collections.abc import Iterator
from copy import copy
from functools import cache
from itertools import tee

from mutemapr.repair.place import Place
from mutemapr.suggest.siblings import twins_of
from mutemapr.suggest.suggester import Suggester
from mutemapr.templates.template import Edit


class Proposals:
    def __init__(self, suggester: Suggester) -> None:
        self.fault_score = cache(suggester.fault_score)
        self.twins = cache(twins_of)
        self._unread = cache(
            lambda snapshot, statement, hint: tee(suggester.edits(snapshot, statement, hint=hint), 1)[0]
        )

    def edits(self, place: Place) -> Iterator[tuple[float, Edit]]:
        """With their log probabilities, best first."""
        return copy(self._unread(place.snapshot, place.statement, place.hint))
