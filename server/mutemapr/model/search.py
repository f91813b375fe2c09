"""Best-first decoding under the mask. One queue serves a light bulb's five edits and a repair's thousands."""

from array import array
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mutemapr.rules.holes import Hole
from mutemapr.templates.derivation import MAX_ACTIONS, Choices, Derivation
from mutemapr.templates.identity import identity_of
from mutemapr.templates.screening import is_worth_offering
from mutemapr.templates.template import Edit

BEAM = 16
_WIDEST_BEAM = 48
# Partial edits that are this much less likely than the best one wait for a later batch, which may never come.
_BEAM_DEPTH = 0.7
# Listing what may begin an expression is most of the work, and even the best choice there is seldom likely.
# Charging for that in advance puts off the partial edits that would come to nothing.
_EXPRESSION_COST = 1.8
_CONTINUATION_COST = 1.0
_PATIENCE = 3000  # partial edits in a row that complete nothing, as where no type fits in broken code
_KEPT_DERIVATIONS = 1024

LogProbabilities = NDArray[np.floating]


class Scorer(Protocol):
    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        """For each derivation, a distribution over the choices of its next hole."""
        ...


class _Untried(NamedTuple):
    """A partial edit's choices, best first, from `rank` on. They share one place in the queue."""

    order: Sequence[int]
    costs: Sequence[float]
    rank: int


class _Item(NamedTuple):
    estimate: float
    tie_break: int
    path: Choices
    cost: float  # -log probability
    untried: _Untried | None


class Frontier:
    """Where a search stands. It holds only numbers, so it outlives the holes and the scorer that made it."""

    def __init__(self) -> None:
        self.queue = [_Item(0.0, 0, (), 0.0, None)]
        self.tie_break = count(1)
        self.completed = 0

    def halve(self) -> None:
        """Gives up the less likely half."""
        self.queue[:] = sorted(self.queue)[: len(self.queue) // 2]


class Completion(NamedTuple):
    log_probability: float
    edit: Edit
    path: Choices


class _Derivations(dict[Choices, Derivation]):
    """Those that were reached lately, by their paths."""

    def __init__(self, start: Derivation, masked: bool) -> None:
        self._start, self._masked = start, masked

    def __missing__(self, path: Choices) -> Derivation:
        if len(self) > _KEPT_DERIVATIONS:
            self.clear()
        self[path] = found = self[path[:-1]].along(path[-1:], self._masked) if path else self._start
        return found


def completions(
    start: Derivation,
    scorer: Scorer,
    masked: bool = True,
    least: float = -inf,
    frontier: Frontier | None = None,
) -> Iterator[Completion]:
    """Each derivation's edit, likeliest first or nearly so, down to `least`. Several may give one text.

    Another call can go on from the `frontier`, after any of them.
    """
    frontier = frontier or Frontier()
    queue, tie_break = frontier.queue, frontier.tie_break

    reached = _Derivations(start, masked).__getitem__

    def enqueue(path: Choices, cost: float, untried: _Untried | None = None) -> None:
        if cost <= -least:
            to_come = 0.0 if untried else sum(map(_least_cost, reached(path).pending))
            heappush(queue, _Item(cost + to_come, next(tie_break), path, cost, untried))

    fruitless = 0
    while queue and fruitless < _PATIENCE:
        batch: list[_Item] = []
        # Complete edits wait for the batch, which may yet give a likelier one.
        waiting: list[_Item] = []
        # Whoever has taken many edits will want more, and a wide batch costs little more than a narrow one.
        foresight, limit = min(frontier.completed // 4, _WIDEST_BEAM), inf
        while queue and len(batch) < max(BEAM, foresight) and len(waiting) <= foresight:
            if queue[0].estimate > limit:
                break
            item = estimate, _, path, cost, untried = heappop(queue)
            if untried:
                order, costs, rank = untried
                enqueue((*path, order[rank]), cost)
                if rank + 1 < len(order):
                    enqueue(path, costs[rank + 1], _Untried(order, costs, rank + 1))
            elif (derivation := reached(path)).hole is not None:
                if _may_end(derivation, masked):
                    batch.append(item)
                    limit = min(limit, estimate + _BEAM_DEPTH)
            elif batch:
                waiting.append(item)
            elif (edit := derivation.edit()) and (not masked or is_worth_offering(start.place, edit)):
                fruitless = 0
                frontier.completed += 1
                yield Completion(-cost, edit, path)
                break  # so that it goes on as another call would
        for item in waiting:
            heappush(queue, item)
        fruitless += len(batch)
        scores = scorer.log_probabilities([reached(each.path) for each in batch], masked) if batch else []
        for item, step in zip(batch, scores, strict=True):
            best_first = np.argsort(-step, kind="stable")
            costs = array("f", (item.cost - step[best_first]).astype(np.float32).tobytes())
            enqueue(
                item.path, costs[0], _Untried(array("H", best_first.astype(np.uint16).tobytes()), costs, 0)
            )


def search(start: Derivation, scorer: Scorer, masked: bool = True) -> Iterator[tuple[float, Edit]]:
    """The likeliest derivation of each distinct change."""
    identity = identity_of(start.place)
    seen = {identity(())}
    for log_probability, edit, _ in completions(start, scorer, masked):
        if (key := identity(edit.splices)) not in seen:
            seen.add(key)
            yield log_probability, edit


def _least_cost(hole: Hole) -> float:
    return _EXPRESSION_COST if hole.is_expression else _CONTINUATION_COST * hole.must_go_on


def _may_end(derivation: Derivation, masked: bool) -> bool:
    is_short = len(derivation.steps) + len(derivation.pending) <= MAX_ACTIONS
    return is_short and bool(derivation.pending[0].choices(masked))
