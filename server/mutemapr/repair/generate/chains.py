"""The fixes at several places that the editor would offer, for bugs where no one edit does any good alone."""

import heapq
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import count

from mutemapr.repair.decoding.jobs import Proposal
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.generate.source import Candidate, Round, change_of
from mutemapr.repair.generate.templates import Templates, cost_of, turn_of
from mutemapr.repair.judge.verdict import Verdict
from mutemapr.repair.patch import Patch

# A suspect is asked once the templates have come to its single edits of this log probability.
_USUAL_LOG_PROBABILITY = -6.0
_WORK_OF_A_JOB = 50  # in candidates


class Chains:
    name = "chains"
    share = 0.1

    def __init__(
        self, first: Round, suspects: Sequence[Suspect], templates: Templates, decoders: DecoderPool
    ) -> None:
        self._round, self._templates, self._decoders = first, templates, decoders
        self.spent = 0
        turns = (turn_of(each, _USUAL_LOG_PROBABILITY) for each in suspects)
        self._unasked = list(zip(turns, count(), suspects, strict=False))
        heapq.heapify(self._unasked)
        self._awaited: deque[tuple[Suspect, Future[list[list[Proposal]]]]] = deque()

    @property
    def is_waiting(self) -> bool:
        return bool(self._awaited)

    def take(self, count: int) -> list[Candidate]:
        if self._awaited and self._awaited[0][1].done():
            suspect, answer = self._awaited.popleft()
            patches = [self._patch(suspect, chain) for chain in answer.result()]
            self.spent += _WORK_OF_A_JOB
        else:
            patches = []
        if not self._awaited and self._unasked and self._unasked[0][0] <= self._templates.next_turn:
            suspect = heapq.heappop(self._unasked)[2]
            self._awaited.append((suspect, self._decoders.chains(suspect.statement)))
        return [Candidate(each, self._round, self.name) for each in patches]

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        """Its order is fixed."""

    def _patch(self, suspect: Suspect, chain: Sequence[Proposal]) -> Patch:
        file, patch = self._round.program.files[suspect.statement.path], Patch()
        for log_probability, edit, _ in chain:
            change = change_of(suspect, edit, cost_of(suspect, log_probability))
            patch = patch.then(
                change._replace(follows=next(iter(patch.changes), None)), file.data, file.lines
            )
        return patch
