"""Locate, generate, test, keep the best partial fixes, and locate again.

This thread makes candidates while the crew tests them. The first round, the rounds that follow partial fixes
and the pairs take turns, since a partial fix is often a false trail.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.repair.baseline import Baseline
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.coverage import Coverage
from mutemapr.repair.judge import Failures, Judge, Kind, Verdict
from mutemapr.repair.leads import COST_OF_OPENING, Lead, Leads, measure
from mutemapr.repair.locate import Locator
from mutemapr.repair.pool import Worker, WorkerPool
from mutemapr.repair.proposals import Proposals
from mutemapr.repair.request import Request
from mutemapr.repair.rounds import Pairs, Round

_SMALLEST_BATCH = 24
_LARGEST_BATCH = 256
_SECONDS_FOR_A_BATCH = 1.0
_SHARE_OF_PAIRS = 0.2
_HEAD_START_ON_PAIRS = 100


class Search:
    def __init__(
        self,
        baseline: Baseline,
        judge: Judge,
        locator: Locator,
        proposals: Proposals,
        pool: WorkerPool,
        request: Request,
    ) -> None:
        self._baseline, self._judge, self._locator = baseline, judge, locator
        self._proposals, self._pool, self._request = proposals, pool, request
        self.first = self._round(Candidate(), 1, baseline.targets, [])
        self._pairs = Pairs(self.first)
        self._leads = Leads(len(baseline.targets))
        self._spent = {"first": 0.0, "leads": 0.0, "pairs": float(_HEAD_START_ON_PAIRS)}
        self._seen = {Candidate().key}
        self._jobs = 0
        # What the crew's threads hand back, to be done in this one.
        self._inbox: SimpleQueue[Callable[[], Verdict | None]] = SimpleQueue()

    def verdicts(self) -> Iterator[Verdict | None]:
        """Until no candidate is left. None now and then, so that the caller can look at the clock."""
        while True:
            while not self._inbox.empty():
                yield self._inbox.get()()
            if self._jobs <= self._pool.size and self._start_job():
                yield None
            elif self._jobs == 0:
                return
            else:
                task = None
                with suppress(Empty):
                    task = self._inbox.get(timeout=0.05)
                yield task() if task else None

    def _start_job(self) -> bool:
        lead = self._leads.best()
        shares = {"first": 1.0, "leads": min(1.0, lead.weight) if lead else 0}
        shares["pairs"] = _SHARE_OF_PAIRS * (self._request.rounds > 1)
        for name in sorted(
            filter(shares.__getitem__, shares), key=lambda each: self._spent[each] / shares[each]
        ):
            if name == "leads":
                assert lead
                cost = self._follow(lead)
            else:
                cost = self._test(self.first if name == "first" else self._pairs, None, self._spent[name])
            if cost:
                self._spent[name] += cost
                return True
        return False

    def _follow(self, lead: Lead) -> int:
        if lead.round is None:
            lead.is_opening = True
            self._submit(partial(self._open, lead))
            cost = COST_OF_OPENING
        elif not (cost := self._test(lead.round, lead, lead.spent)):
            self._leads.drop(lead)
        lead.spent += cost
        return max(1, cost)

    def _test(self, source: Round | Pairs, lead: Lead | None, spent: float) -> int:
        """Batches grow, from a quick first answer to few runs of javac."""
        size = min(_LARGEST_BATCH, max(_SMALLEST_BATCH, spent))
        deadline = time.monotonic() + _SECONDS_FOR_A_BATCH
        batch: list[Candidate] = []
        steps = 0
        for candidate in source:
            steps += 1
            if candidate and candidate.key not in self._seen:
                self._seen.add(candidate.key)
                batch.append(candidate)
            if len(batch) >= size or time.monotonic() > deadline:
                break

        def job(worker: Worker) -> None:
            for verdict in self._judge.verdicts(worker, batch, source.failures):
                if verdict.kind == Kind.PASSES:
                    verdict = self._judge.trimmed(worker, verdict, self.first.failures)
                self._inbox.put(partial(self._hear, verdict, source, lead))

        if batch:
            self._submit(job)
        return len(batch) or steps

    def _submit(self, job: Callable[[Worker], None]) -> None:
        def finish(future: Future[None]) -> None:
            self._jobs -= 1
            future.result()

        self._jobs += 1
        self._pool.submit(job).add_done_callback(lambda future: self._inbox.put(partial(finish, future)))

    def _hear(self, verdict: Verdict, source: Round | Pairs, lead: Lead | None) -> Verdict:
        if isinstance(source, Round):
            source.hear(verdict)
        if source is self.first:
            self._pairs.offer(verdict)
        is_weak_pair = source is self._pairs and verdict.kind < Kind.GETS_FURTHER
        if source.number < self._request.rounds and not is_weak_pair:
            self._leads.offer(verdict, lead)
        return verdict

    def _open(self, lead: Lead, worker: Worker) -> None:
        measured = measure(lead.candidate, self._baseline, self._judge, worker)

        def opened() -> None:
            lead.is_opening = False
            if measured and measured[0]:
                lead.round = self._round(lead.candidate, lead.round_number, *measured)
            else:
                self._leads.drop(lead)

        self._inbox.put(opened)

    def _round(
        self, base: Candidate, number: int, failing: dict[Test, Outcome], green: list[Outcome]
    ) -> Round:
        failures = Failures(failing)
        places = self._locator.places(base, failures.coverage, Coverage(green))
        return Round(base, number, failures, places, self._proposals, self._request.seed)
