"""The templates' edits at all suspects, in one queue."""

import heapq
import random
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from math import inf, log

from mutemapr.repair.decoding.jobs import Proposal
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.edit_record import EditRecord
from mutemapr.repair.diagnose.suspect import Suspect, strength
from mutemapr.repair.generate.source import Candidate, Round
from mutemapr.repair.judge.verdict import Verdict
from mutemapr.repair.weights import WEIGHTS

# Turns are costs, that is minus the logs of probabilities, with the slowness added.
_COST_OF_BEST_EDIT = 1.0  # assumed until the statement has been decoded
# While a statement is being decoded, others may go ahead of it by this much. That keeps all decoders busy.
_LEEWAY = 1.0
_SMALLEST_CHUNK = 8
_USUAL_CHUNK = 32
_LARGEST_CHUNK = 512
_MOST_CHUNKS_AWAITED = 16


@dataclass(eq=False)
class _Reader:
    """How far the edits of one suspect have been taken."""

    suspect: Suspect
    turn: float
    unread: deque[Proposal] = field(default_factory=deque)
    # Of the next chunk. None after the last.
    offset: int | None = 0
    # How much earlier its turns come for the verdicts on its edits.
    lead: float = 0


class Templates:
    name = "templates"
    share = 1.0

    def __init__(
        self,
        round: Round,
        suspects: Sequence[Suspect],
        decoders: DecoderPool,
        seed: int,
        edits: EditRecord | None = None,
    ) -> None:
        self._round, self._decoders, self._edits = round, decoders, edits
        self.spent = 0
        self._ties = random.Random(seed)
        self._queue: list[tuple[float, float, _Reader]] = []
        self._awaited: dict[_Reader, Future[list[Proposal]]] = {}
        self._readers = {each: _Reader(each, turn_of(each, -_COST_OF_BEST_EDIT)) for each in suspects}
        for reader in self._readers.values():
            self._enqueue(reader)

    @property
    def is_waiting(self) -> bool:
        return bool(self._awaited)

    @property
    def next_turn(self) -> float:
        """Infinite once no edit is left."""
        return min([*(each.turn for each in self._awaited), self._queue[0][0] if self._queue else inf])

    def take(self, count: int) -> list[Candidate]:
        for reader in [each for each, chunk in self._awaited.items() if chunk.done()]:
            self._receive(reader, self._awaited.pop(reader).result())
        taken: list[Candidate] = []
        while self._queue and len(taken) < count and len(self._awaited) < _MOST_CHUNKS_AWAITED:
            if self._queue[0][0] > self.next_turn + _LEEWAY:
                break
            reader = heapq.heappop(self._queue)[2]
            if reader.unread:
                taken += self._candidates(reader.suspect, reader.unread.popleft())
                self.spent += 1  # also for one that clashes with the partial fix
                self._enqueue(reader)
            elif reader.offset is not None:
                statement, hints = reader.suspect.statement, reader.suspect.hints
                self._awaited[reader] = self._decoders.decode(
                    statement, hints, reader.offset, _size_at(reader.offset)
                )
        return taken

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        """A suspect whose edits do a failing test good comes earlier. Its patches cost the same."""
        if not (self._edits and candidate.made_from and candidate.round is self._round):
            return
        reader = self._readers[candidate.made_from[0]]
        self._edits.hear(reader.suspect.statement, verdict)
        lead = log(strength(self._edits.signs(reader.suspect.statement), WEIGHTS.after_edits))
        if lead != reader.lead:
            reader.turn, reader.lead = reader.turn + reader.lead - lead, lead
            self._queue = sorted((each.turn, tie, each) for _, tie, each in self._queue)

    def _candidates(self, suspect: Suspect, proposal: Proposal) -> list[Candidate]:
        patch = self._round.extended(suspect, proposal.edit, cost_of(suspect, proposal.log_probability))
        return [Candidate(patch, self._round, self.name, (suspect, proposal))] if patch else []

    def _receive(self, reader: _Reader, chunk: Sequence[Proposal]) -> None:
        assert reader.offset is not None
        reader.unread.extend(chunk)
        reader.offset = reader.offset + len(chunk) if len(chunk) == _size_at(reader.offset) else None
        self._enqueue(reader)

    def _enqueue(self, reader: _Reader) -> None:
        if reader.unread:
            reader.turn = turn_of(reader.suspect, reader.unread[0].log_probability) - reader.lead
        heapq.heappush(self._queue, (reader.turn, self._ties.random(), reader))


def cost_of(suspect: Suspect, log_probability: float) -> float:
    return -log(suspect.belief) - log_probability


def turn_of(suspect: Suspect, log_probability: float) -> float:
    return cost_of(suspect, log_probability) + log(suspect.slowness)


def _size_at(offset: int) -> int:
    """A decoder may forget a statement between two chunks, but the end of the last one is decoded in vain."""
    return min(_LARGEST_CHUNK, max(_SMALLEST_CHUNK, min(2 * offset, _USUAL_CHUNK), offset // 3))
