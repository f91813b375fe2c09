"""Two likely edits at once, for bugs where neither does any good alone."""

import heapq
from itertools import count

from mutemapr.repair.execution.schema import fits
from mutemapr.repair.generate.source import Candidate, Round
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch

_PAIRED_EDITS = 400
_EARLIER_IF_NOTICED = 2.0  # taken off the cost of an edit that a test noticed
_HEAD_START = 100  # for single edits


class Pairs:
    name = "pairs"
    share = 0.2
    is_waiting = False

    def __init__(self, first: Round) -> None:
        self._round = first
        self._singles: list[tuple[float, Patch]] = []
        self._queue: list[tuple[float, int, Patch, Patch]] = []
        self.spent = _HEAD_START
        self._ties = count()

    def take(self, count: int) -> list[Candidate]:
        taken: list[Candidate] = []
        while self._queue and len(taken) < count:
            *_, one, other = heapq.heappop(self._queue)
            if pair := one.union(other):
                taken.append(Candidate(pair, self._round, self.name))
        self.spent += len(taken)
        return taken

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        single = candidate.patch
        if len(self._singles) == _PAIRED_EDITS or candidate.round is not self._round or len(single.edits) > 1:
            return
        if verdict.kind in (Kind.UNCOMPILABLE, Kind.PLAUSIBLE) or not fits(single, self._round.program):
            return
        turn = single.cost - _EARLIER_IF_NOTICED * (verdict.kind >= Kind.FAILS_DIFFERENTLY)
        for other_turn, other in self._singles:
            if other.changes[0].path == single.changes[0].path:
                heapq.heappush(self._queue, (turn + other_turn, next(self._ties), other, single))
        self._singles.append((turn, single))
