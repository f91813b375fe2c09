"""Builds on partial fixes: each promising one gets a round of its own, which locates the fault again."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from mutemapr.repair.execution.schema import fits
from mutemapr.repair.generate.pairs import Pairs
from mutemapr.repair.generate.source import Candidate, Round, Source
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch

_PROMISES = {Kind.PASSES_SOME: 1.0, Kind.GETS_FURTHER: 0.6, Kind.FAILS_DIFFERENTLY: 0.1}
_PROMISE_IF_DOUBTFUL = 0.2
# Every patch that follows it needs a run of javac for itself.
_PROMISE_IF_SLOW = 0.2
_KEPT_OF_A_KIND = 12
_MOST_KEPT = 120
# Opening a round costs about as much as testing this many candidates.
_COST_OF_OPENING = 100
_OPENED_AT_ONCE = 2

# From a partial fix, the number of its round and its promise. None if nothing can follow it.
Opener = Callable[[Patch, int, float], Future[Source | None]]


@dataclass(eq=False)
class _PartialFix:
    patch: Patch
    round_number: int
    promise: float
    # In candidates.
    spent: int = 0
    round: Future[Source | None] | None = None

    @property
    def claim(self) -> float:
        return self.promise**2 / (self.spent + _COST_OF_OPENING)


class PartialFixes:
    name = "partial fixes"

    def __init__(
        self, first: Round, rounds: int, open_round: Opener, is_doubtful: Callable[[Patch], bool]
    ) -> None:
        self._targets, self._rounds = len(first.failures.outcomes), rounds
        self._open_round, self._is_doubtful = open_round, is_doubtful
        self._fixes: list[_PartialFix] = []
        self._alike: WeakKeyDictionary[Round, Counter[object]] = WeakKeyDictionary()
        self.spent = 0

    @property
    def share(self) -> float:
        """No more than the first round's, since a partial fix is often a false trail."""
        best = max(self._fixes, key=lambda each: each.claim, default=None)
        return min(1.0, best.promise) if best else 0.0

    @property
    def is_waiting(self) -> bool:
        return bool(self._fixes)

    def take(self, count: int) -> list[Candidate]:
        """From the one with the best claim, of those that are not being opened."""
        opening = [each for each in self._fixes if each.round and not each.round.done()]
        ready = (each for each in self._fixes if each not in opening)
        if (fix := max(ready, key=lambda each: each.claim, default=None)) is None:
            return []
        if fix.round is None:
            if len(opening) < _OPENED_AT_ONCE:
                fix.round = self._open_round(fix.patch, fix.round_number, fix.promise)
                self._charge(fix, _COST_OF_OPENING)
            return []
        if (source := fix.round.result()) is None:
            self._fixes.remove(fix)
            return []
        spent_before, taken = source.spent, source.take(count)
        self._charge(fix, source.spent - spent_before)
        if not (taken or source.is_waiting):
            self._fixes.remove(fix)
        return taken

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        """Candidates come likeliest first, so of those that do the same the later ones count for less."""
        patch, round = candidate.patch, candidate.round
        is_weak_pair = candidate.source == Pairs.name and verdict.kind < Kind.GETS_FURTHER
        if verdict.kind not in _PROMISES or round.number >= self._rounds or is_weak_pair:
            return
        alike, likeness = self._alike.setdefault(round, Counter()), (verdict.kind, verdict.green)
        if alike[likeness] == _KEPT_OF_A_KIND:
            return
        alike[likeness] += 1
        # Among many failing tests, almost any edit helps one by chance.
        share = 2 * (1 + len(verdict.green)) / (1 + self._targets)
        promise = _PROMISES[verdict.kind] * share**0.5 / alike[likeness] * min(1, round.promise)
        promise *= _PROMISE_IF_DOUBTFUL if self._is_doubtful(patch) else 1
        promise *= 1 if fits(patch, round.program) else _PROMISE_IF_SLOW
        self._fixes.append(_PartialFix(patch, round.number + 1, promise))
        if len(self._fixes) > _MOST_KEPT:
            self._fixes.remove(min(self._fixes, key=lambda each: each.promise))

    def _charge(self, fix: _PartialFix, work: int) -> None:
        fix.spent += work
        self.spent += work
