"""Best-first decoding under the mask. One queue serves a light bulb's five edits and a repair's thousands."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count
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

LogProbabilities = NDArray[np.floating]


class Scorer(Protocol):
    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        """For each derivation, a distribution over the choices of its next hole."""
        ...


class _Expansion(NamedTuple):
    """A partial edit's choices, best first. Only the best untried one is in the queue."""

    parent: Derivation
    choices: Sequence[Action]
    order: list[int]
    costs: list[float]


def completions(start: Derivation, scorer: Scorer, masked: bool = True) -> Iterator[tuple[float, Edit]]:
    """Every derivation's edit with its log probability, likeliest first. Several may give one text."""
    queue: list[tuple[float, int, _Expansion, int]] = []
    finished: list[tuple[float, int, Derivation]] = []
    tie_break = count()

    def enqueue(expansion: _Expansion, rank: int) -> None:
        if rank < len(expansion.order):
            heapq.heappush(queue, (expansion.costs[rank], next(tie_break), expansion, rank))

    batch = [(0.0, start)]
    while batch or queue or finished:
        scores = scorer.log_probabilities([each for _, each in batch], masked) if batch else []
        for (cost, parent), step in zip(batch, scores, strict=True):
            order = np.argsort(-step, kind="stable")
            enqueue(
                _Expansion(parent, _choices(parent, masked), order.tolist(), (cost - step[order]).tolist()), 0
            )
        batch = []
        while finished and (not queue or finished[0][0] <= queue[0][0]):
            cost, _, derivation = heapq.heappop(finished)
            if edit := derivation.edit():
                yield -cost, edit
        limit = queue[0][0] + _BEAM_DEPTH if queue else 0.0
        while queue and len(batch) < BEAM and queue[0][0] <= limit:
            cost, _, expansion, rank = heapq.heappop(queue)
            enqueue(expansion, rank + 1)
            child = expansion.parent.then(expansion.choices[expansion.order[rank]])
            if child.hole is None:
                heapq.heappush(finished, (cost, next(tie_break), child))
                if not batch:
                    break
            elif len(child.steps) + len(child.pending) <= MAX_ACTIONS and _choices(child, masked):
                batch.append((cost, child))


def search(start: Derivation, scorer: Scorer, masked: bool = True) -> Iterator[tuple[float, Edit]]:
    """The likeliest derivation of each distinct change."""
    identity = identity_of(start.place)
    seen = {identity(())}
    for log_probability, edit in completions(start, scorer, masked):
        if (key := identity(edit.splices)) not in seen:
            seen.add(key)
            yield log_probability, edit


def _choices(derivation: Derivation, masked: bool) -> Sequence[Action]:
    return derivation.pending[0].choices(masked)
