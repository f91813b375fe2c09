"""Where candidates come from: one queue over all suspicious statements, and pairs of its likely edits."""

import heapq
import random
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf, log

from mutemapr.jvm.outcome import Test
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.judge import Failures, Kind, Verdict
from mutemapr.repair.place import Place
from mutemapr.repair.proposals import Proposals
from mutemapr.repair.variants import fits
from mutemapr.suggest.copies import at_copies
from mutemapr.suggest.siblings import Twin
from mutemapr.templates.template import Edit

# Costs are minus the logs of probabilities.
_COST_OF_BEST_EDIT = 1.0  # assumed until the statement has been looked at
_COST_OF_REPEATING = 2.5
_BONUS_FOR_ECHO = 0.5  # where the tests cannot tell, fixing every copy of an expression ranks first
_COMBINED_OF_A_KIND = 5
_PAIRED_EDITS = 400
_PAIRED_IF_NOTICED = 2.0  # taken off an edit that a test noticed

_Stream = Iterator[tuple[float, Candidate | None]]


class Round:
    """The edits that may follow a partial fix, likeliest first. The first round follows the empty one."""

    def __init__(
        self,
        base: Candidate,
        number: int,
        failures: Failures,
        places: Sequence[Place],
        proposals: Proposals,
        seed: int,
    ) -> None:
        self.base = base
        self.number = number
        self.failures = failures
        self.places = places
        self._proposals = proposals
        self._ties = random.Random(seed)
        self._queue: list[tuple[float, float, Candidate | None, _Stream]] = []
        # For the candidates whose edit may also suit statements that look alike.
        self._repeats: dict[int, _Stream] = {}
        self._resemblance: dict[int, Candidate] = {}
        # Partial fixes, by the tests that they turn green.
        self._partial: dict[frozenset[Test], list[Candidate]] = {}
        for place in places:
            self._push(_COST_OF_BEST_EDIT - log(place.weight / place.slowness), None, self._edits_at(place))

    def __iter__(self) -> Iterator[Candidate | None]:
        """None for a step that made no candidate. Edits never run out, and all may clash with the base."""
        while self._queue:
            _, _, candidate, stream = heapq.heappop(self._queue)
            if following := next(stream, None):
                self._push(*following, stream)
            yield candidate

    def hear(self, verdict: Verdict) -> None:
        """An edit that helps is tried at its siblings at once, and with those that help other tests."""
        repeats = self._repeats.pop(verdict.candidate.key, None)
        if repeats and Kind.GETS_FURTHER <= verdict.kind < Kind.PASSES:
            for _, candidate in repeats:
                self._push(-inf, candidate, iter(()))
        if verdict.kind >= Kind.GETS_FURTHER and (echo := self._resemblance.get(verdict.candidate.key)):
            self._push(-inf, echo, iter(()))
        if verdict.kind == Kind.PASSES_SOME:
            self._combine(verdict.candidate, verdict.green)

    def _combine(self, candidate: Candidate, green: frozenset[Test]) -> None:
        alike = self._partial.setdefault(green, [])
        if len(alike) < _COMBINED_OF_A_KIND:
            alike.append(candidate)
            for other_green, others in self._partial.items():
                if not (green <= other_green or other_green <= green):
                    for both in filter(None, (other.joined(candidate.changes) for other in others)):
                        self._push(max(change.cost for change in both.changes), both, iter(()))

    def _push(self, cost: float, candidate: Candidate | None, stream: _Stream) -> None:
        heapq.heappush(self._queue, (cost, self._ties.random(), candidate, stream))

    def _edits_at(self, place: Place) -> _Stream:
        twins = self._proposals.twins(place.snapshot, place.statement)
        for log_probability, edit in self._proposals.edits(place):
            cost = -log(place.weight) - log_probability
            candidate = self._extended(place, edit, cost)
            if candidate and twins:
                repeats = self._repeats[candidate.key] = self._repeated(place, twins, edit, candidate, cost)
                self._push(cost + log(place.slowness) + _COST_OF_REPEATING, None, repeats)
            wider = at_copies(place.statement, twins, edit)
            if candidate and wider and (echo := self._extended(place, wider, cost - _BONUS_FOR_ECHO)):
                self._resemblance[candidate.key] = echo
                self._push(cost + log(place.slowness) + _COST_OF_REPEATING, echo, iter(()))
            yield cost + log(place.slowness), candidate

    def _extended(self, place: Place, edit: Edit, cost: float) -> Candidate | None:
        if place.is_edited:
            return self.base.then(place.file, edit, cost)
        return self.base.joined(Candidate().then(place.file, edit, cost).changes)

    def _repeated(
        self, place: Place, twins: Sequence[Twin], edit: Edit, single: Candidate, cost: float
    ) -> _Stream:
        """At all the siblings, then at each."""
        everywhere = single
        pairs: list[Candidate] = []
        for twin in twins:
            repeated = twin.repeat(edit)
            if repeated and (extended := self._extended(place, repeated, -log(twin.likeness / 2))):
                changes = extended.changes[-1:]
                everywhere = everywhere.joined(changes) or everywhere
                pairs += filter(None, [single.joined(changes)])
        for candidate in [everywhere, *pairs]:
            yield cost + _COST_OF_REPEATING, candidate


class Pairs:
    """For bugs where neither of two edits does any good alone."""

    def __init__(self, first: Round) -> None:
        self.number = first.number
        self.failures = first.failures
        self._singles: list[tuple[float, Candidate]] = []
        self._queue: list[tuple[float, int, Candidate, Candidate]] = []
        self._ties = count()

    def __iter__(self) -> Iterator[Candidate]:
        while self._queue:
            *_, one, other = heapq.heappop(self._queue)
            if pair := one.joined(other.changes):
                yield pair

    def offer(self, verdict: Verdict) -> None:
        single = verdict.candidate
        is_usable = verdict.kind not in (Kind.UNCOMPILABLE, Kind.PASSES) and len(single.edits) == 1
        if not (is_usable and fits(single)) or len(self._singles) == _PAIRED_EDITS:
            return
        cost = single.cost - _PAIRED_IF_NOTICED * (verdict.kind >= Kind.FAILS_DIFFERENTLY)
        for other_cost, other in self._singles:
            if other.changes[0].file is single.changes[0].file:
                heapq.heappush(self._queue, (cost + other_cost, next(self._ties), other, single))
        self._singles.append((cost, single))
