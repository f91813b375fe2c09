"""Partial fixes that turn different tests green, joined."""

import heapq
from itertools import count
from weakref import WeakKeyDictionary

from mutemapr.jvm.outcome import Test
from mutemapr.repair.generate.source import Candidate, Round
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch

_JOINED_OF_A_KIND = 5
_MOST_QUEUED = 4000


class Unions:
    name = "unions"
    share = 0.5
    is_waiting = False

    def __init__(self) -> None:
        # For each round, its partial fixes by the tests that they turn green.
        self._partial: WeakKeyDictionary[Round, dict[frozenset[Test], list[Patch]]] = WeakKeyDictionary()
        self._queue: list[tuple[int, float, int, Candidate]] = []
        self.spent = 0
        self._ties = count()

    def take(self, count: int) -> list[Candidate]:
        taken = [heapq.heappop(self._queue)[-1] for _ in range(min(count, len(self._queue)))]
        self.spent += len(taken)
        return taken

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        if verdict.kind != Kind.PASSES_SOME:
            return
        partial, green = self._partial.setdefault(candidate.round, {}), verdict.green
        if len(partial.setdefault(green, [])) == _JOINED_OF_A_KIND:
            return
        partial[green].append(candidate.patch)
        for other_green, others in partial.items():
            if not (green <= other_green or other_green <= green):
                for both in filter(None, (other.union(candidate.patch) for other in others)):
                    turn = len(both.changes), max(change.cost for change in both.changes), next(self._ties)
                    heapq.heappush(self._queue, (*turn, Candidate(both, candidate.round, self.name)))
        if len(self._queue) > _MOST_QUEUED:
            self._queue = sorted(self._queue)[: _MOST_QUEUED // 2]
