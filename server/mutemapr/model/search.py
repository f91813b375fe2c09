"""Best-first decoding under the mask. One queue serves a light bulb's five edits and a repair's thousands."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mutemapr.rules.holes import Action
from mutemapr.templates.derivation import MAX_ACTIONS, Derivation
from mutemapr.templates.identity import identity_of
from mutemapr.templates.template import Edit

BEAM = 16
# Partial edits that are this much less likely than the best one wait for a later batch, which may never come.
_BEAM_DEPTH = 0.7
# Listing what may begin an expression is most of the work, and even the best choice there is seldom likely.
# Charging for that in advance puts off the partial edits that would come to nothing.
_EXPRESSION_COST = 1.8
_PATIENCE = 3000  # partial edits in a row that complete nothing, as where no type fits in broken code

LogProbabilities = NDArray[np.floating]


class Scorer(Protocol):
    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        """For each derivation, a distribution over the choices of its next hole."""
        ...


class _Reached(NamedTuple):
    derivation: Derivation
    cost: float  # -log probability

    @property
    def estimate(self) -> float:
        return self.cost + _EXPRESSION_COST * sum(hole.is_expression for hole in self.derivation.pending)


class _Untried(NamedTuple):
    """A partial edit's choices, best first, from `rank` on. They share one place in the queue."""

    parent: Derivation
    choices: Sequence[Action]
    order: list[int]
    costs: list[float]
    rank: int = 0

    @property
    def cost(self) -> float:
        return self.costs[self.rank]

    @property
    def estimate(self) -> float:
        return self.cost

    def taken(self) -> _Reached:
        return _Reached(self.parent.then(self.choices[self.order[self.rank]]), self.cost)


def completions(
    start: Derivation, scorer: Scorer, masked: bool = True, least: float = -inf
) -> Iterator[tuple[float, Edit]]:
    """Each derivation's edit with its log probability, likeliest first or nearly so, down to `least`.

    Several may give one text.
    """
    queue: list[tuple[float, int, _Untried | _Reached]] = [(0.0, 0, _Reached(start, 0.0))]
    tie_break = count(1)

    def enqueue(entry: _Untried | _Reached) -> None:
        if entry.cost <= -least:
            heapq.heappush(queue, (entry.estimate, next(tie_break), entry))

    fruitless = 0
    while queue and fruitless < _PATIENCE:
        batch: list[_Reached] = []
        limit = inf
        while queue and len(batch) < BEAM and queue[0][0] <= limit:
            estimate, _, entry = heapq.heappop(queue)
            if isinstance(entry, _Untried):
                enqueue(entry.taken())
                if entry.rank + 1 < len(entry.order):
                    enqueue(entry._replace(rank=entry.rank + 1))
            elif entry.derivation.hole is not None:
                if _may_end(entry.derivation, masked):
                    batch.append(entry)
                    limit = min(limit, estimate + _BEAM_DEPTH)
            elif batch:  # which may yet give a likelier edit
                enqueue(entry)
                break
            elif edit := entry.derivation.edit():
                fruitless = 0
                yield -entry.cost, edit
        fruitless += len(batch)
        scores = scorer.log_probabilities([each.derivation for each in batch], masked) if batch else []
        for (parent, cost), step in zip(batch, scores, strict=True):
            order = np.argsort(-step, kind="stable")
            choices = parent.pending[0].choices(masked)
            enqueue(_Untried(parent, choices, order.tolist(), (cost - step[order]).tolist()))


def search(
    start: Derivation, scorer: Scorer, masked: bool = True, least: float = -inf
) -> Iterator[tuple[float, Edit]]:
    """The likeliest derivation of each distinct change."""
    identity = identity_of(start.place)
    seen = {identity(())}
    for log_probability, edit in completions(start, scorer, masked, least):
        if (key := identity(edit.splices)) not in seen:
            seen.add(key)
            yield log_probability, edit


def _may_end(derivation: Derivation, masked: bool) -> bool:
    is_short = len(derivation.steps) + len(derivation.pending) <= MAX_ACTIONS
    return is_short and bool(derivation.pending[0].choices(masked))
