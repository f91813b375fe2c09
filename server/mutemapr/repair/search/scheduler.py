"""Fills batches from the sources, each by its share, and tells them the verdicts. It knows no JVM."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue

from mutemapr.repair.generate.source import Candidate, Source
from mutemapr.repair.judge.verdict import Verdict
from mutemapr.repair.recent import RecentKeys
from mutemapr.repair.trace import Trace

# Batches grow, from a quick first answer to few runs of javac.
_SMALLEST_BATCH = 24
_USUAL_BATCH = 256
_LARGEST_BATCH = 1024
_SECONDS_OF_SLOW_BATCH = 3.0
# An idle worker waits no longer than this for a batch to fill, nor than a tenth of the search so far.
_SECONDS_FOR_FILLING = 1.5
_SECONDS_OF_A_STEP = 0.01
# How many candidates the other sources may get ahead of the first, while that is waiting.
_LEEWAY = 100

# Starts a job that tests the candidates, and reports each verdict from any thread.
Tester = Callable[[Sequence[Candidate], Callable[[Candidate, Verdict], None]], Future[None]]


class Scheduler:
    """One thread calls it, and so owns the state of all sources. The first of them sets the pace."""

    def __init__(
        self, sources: Sequence[Source], test: Tester, trace: Trace, in_batches: bool = True
    ) -> None:
        """Where a batch saves nothing, each worker takes just the best candidate."""
        self._in_batches = in_batches
        self._sources, self._test, self._trace = sources, test, trace
        self._seen = RecentKeys()
        self._batch: list[Candidate] = []
        # Each with when it began.
        self._jobs: dict[Future[None], float] = {}
        self._inbox: SimpleQueue[tuple[Candidate, Verdict]] = SimpleQueue()
        self._began = self._last_sent = time.monotonic()
        self._sent, self._is_slow = 0, False
        self.is_exhausted = False

    def step(self, workers: int) -> list[Verdict]:
        """Keeps that many workers busy, and waits a moment for verdicts."""
        ended = [job for job in self._jobs if job.done()]  # before the inbox is read, so that it has them all
        verdicts = list(self._heard())
        for job in ended:
            job.result()
            self._is_slow = time.monotonic() - self._jobs.pop(job) > _SECONDS_OF_SLOW_BATCH
        is_dry = not self._fill()
        may_grow = not is_dry or any(each.is_waiting for each in self._sources)
        now = time.monotonic()
        has_waited = now - self._last_sent > min(_SECONDS_FOR_FILLING, (now - self._began) / 10)
        is_due = len(self._batch) >= self._size or has_waited or not may_grow
        if self._batch and is_due and len(self._jobs) < workers:
            self._send()
        self.is_exhausted = not (may_grow or self._batch or self._jobs)
        return verdicts

    @property
    def is_testing(self) -> bool:
        return bool(self._jobs)

    @property
    def _size(self) -> int:
        large = 0 if self._is_slow else min(_LARGEST_BATCH, self._sent // 16)
        return max(_SMALLEST_BATCH, min(_USUAL_BATCH, self._sent // 2), large) if self._in_batches else 1

    def _heard(self) -> Iterator[Verdict]:
        time.sleep(_SECONDS_OF_A_STEP)
        with suppress(Empty):
            while message := self._inbox.get_nowait():
                candidate, verdict = message
                if self._trace.is_on:
                    self._record(candidate, verdict)
                for source in self._sources:
                    source.hear(candidate, verdict)
                yield verdict

    def _fill(self) -> bool:
        """Whether two batches are full. The second keeps the decoders busy while a test is slow."""
        dry: set[Source] = set()
        while len(self._batch) < 2 * self._size:
            turns = {each: each.spent / share for each in self._sources if (share := each.share)}
            source, pacer = min(turns.keys() - dry, key=turns.__getitem__, default=None), self._sources[0]
            if source is None or (
                pacer in dry and pacer.is_waiting and turns[source] > turns[pacer] + _LEEWAY
            ):
                return False
            if not (candidates := source.take(1 + self._size // 16)):
                dry.add(source)
            self._batch += (each for each in candidates if self._seen.add(each.patch.key))
        return True

    def _send(self) -> None:
        batch, self._batch = self._batch[: self._size], self._batch[self._size :]
        self._sent += len(batch)
        self._last_sent = time.monotonic()
        self._jobs[self._test(batch, lambda *message: self._inbox.put(message))] = self._last_sent

    def _record(self, candidate: Candidate, verdict: Verdict) -> None:
        self._trace.write(
            "verdict",
            patch=verdict.patch,
            source=candidate.source,
            round=candidate.round.number,
            verdict=verdict.kind.code,
            passed=sum(each.passed for each in verdict.outcomes.values()),
            failed=[each.name for each in verdict.outcomes.values() if each.failure],
            broken=verdict.broken,
            compile_errors=verdict.compile_errors,
        )
