"""The same mistake is often made twice. This tries an edit at look-alike statements, and at its copies."""

import heapq
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import count
from math import log

from mutemapr.repair.decoding.jobs import Repetition
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.generate.source import Candidate
from mutemapr.repair.generate.templates import Templates, cost_of, turn_of
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.weights import WEIGHTS

# An edit that did no good alone is repeated once the templates have come this much further.
_DELAY = 2.5
_MOST_DELAYED = 4000
_MOST_AWAITED = 16


class Repeats:
    name = "repeats"
    share = 1.0

    def __init__(self, templates: Templates, decoders: DecoderPool) -> None:
        self._templates, self._decoders = templates, decoders
        self._delayed: list[tuple[float, int, Candidate]] = []
        self.spent = 0
        self._ties = count()
        # Each with whether it is already plausible, and so needs no twins.
        self._awaited: list[tuple[Candidate, bool, Future[Repetition]]] = []
        self._ready: deque[Candidate] = deque()

    @property
    def is_waiting(self) -> bool:
        return bool(self._awaited)

    def take(self, count: int) -> list[Candidate]:
        for each in [each for each in self._awaited if each[2].done()]:
            self._awaited.remove(each)
            single, is_plausible, repetition = each
            patches = _repeated(single, repetition.result(), is_plausible)
            self._ready += (Candidate(patch, single.round, self.name) for patch in patches)
        while self._delayed and len(self._awaited) < _MOST_AWAITED and len(self._ready) < count:
            if self._delayed[0][0] > self._templates.next_turn:
                break
            self._ask(heapq.heappop(self._delayed)[2], False)
        taken = [self._ready.popleft() for _ in range(min(count, len(self._ready)))]
        self.spent += len(taken)
        return taken

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        if candidate.made_from is None or candidate.made_from[1].choices is None:
            return
        suspect, proposal = candidate.made_from
        if verdict.kind >= Kind.GETS_FURTHER:
            self._ask(candidate, verdict.kind == Kind.PLAUSIBLE)
        elif candidate.round.number == 1:
            turn = turn_of(suspect, proposal.log_probability) + _DELAY
            heapq.heappush(self._delayed, (turn, next(self._ties), candidate))
            if len(self._delayed) > _MOST_DELAYED:
                self._delayed = sorted(self._delayed)[: _MOST_DELAYED // 2]

    def _ask(self, single: Candidate, is_plausible: bool) -> None:
        assert single.made_from
        suspect, (_, _, choices) = single.made_from
        assert choices
        self._awaited.append(
            (single, is_plausible, self._decoders.repeat(suspect.statement, suspect.hints, choices))
        )


def _repeated(single: Candidate, repetition: Repetition, is_plausible: bool) -> Iterator[Patch]:
    """At the copies, at all the twins, and at each."""
    assert single.made_from
    (suspect, proposal), round = single.made_from, single.round
    cost = cost_of(suspect, proposal.log_probability) + WEIGHTS.at_all_copies
    if repetition.at_copies and (wider := round.extended(suspect, repetition.at_copies, cost)):
        yield wider
    everywhere, pairs = single.patch, []
    for edit, likeness in () if is_plausible else repetition.at_twins:
        if at_twin := round.extended(suspect, edit, -log(likeness * WEIGHTS.at_twin)):
            again = at_twin.changes[-1]._replace(follows=single.patch.changes[-1])
            everywhere = everywhere.joined([again]) or everywhere
            pairs.append(single.patch.joined([again]))
    yield from filter(None, [everywhere, *pairs] if pairs else [])
