"""Connects the scheduler with the sources, the judge and the workers."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

from mutemapr.repair.challenge.oracle import Oracle
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.causes import with_equal_turns
from mutemapr.repair.diagnose.diagnosis import Diagnosis
from mutemapr.repair.diagnose.edit_record import EditRecord
from mutemapr.repair.diagnose.futility import Futility
from mutemapr.repair.diagnose.suspect import Suspect, described
from mutemapr.repair.execution.pool import Worker, WorkerPool
from mutemapr.repair.generate.chains import Chains
from mutemapr.repair.generate.history import OldCode
from mutemapr.repair.generate.pairs import Pairs
from mutemapr.repair.generate.partial_fixes import PartialFixes
from mutemapr.repair.generate.repeats import Repeats
from mutemapr.repair.generate.source import Candidate, Round, Source
from mutemapr.repair.generate.templates import Templates
from mutemapr.repair.generate.unions import Unions
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.regression.regression import Regression
from mutemapr.repair.request import Request
from mutemapr.repair.search.scheduler import Scheduler
from mutemapr.repair.trace import Trace

_SHARE_BEFORE_LAST_RESORT = 1 / 6  # of the time


@dataclass(frozen=True)
class Wiring:
    judge: Judge
    diagnosis: Diagnosis
    workers: WorkerPool
    decoders: DecoderPool
    request: Request
    trace: Trace
    regression: Regression | None
    oracle: Oracle | None

    def scheduler(self, first: Round, is_doubtful: Callable[[Patch], bool]) -> Scheduler:
        suspects = with_equal_turns(self.diagnosis.causes())
        templates = self._templates(first, suspects, self.diagnosis.edits)
        sources: list[Source] = [templates, Repeats(templates, self.decoders), Unions()]
        if self.regression and not self.request.at:
            patience = self.request.seconds * _SHARE_BEFORE_LAST_RESORT
            sources.append(OldCode(first, self.regression, templates, patience))
        if self.request.rounds > 1:
            open_round = partial(self._open_round, first)
            sources += [Pairs(first), PartialFixes(first, self.request.rounds, open_round, is_doubtful)]
            sources.append(Chains(first, suspects, templates, self.decoders))
        test = partial(self._test, self.diagnosis.futility())
        return Scheduler(sources, test, self.trace, self.judge.way.is_warm)

    def _test(
        self, futility: Futility, batch: Sequence[Candidate], report: Callable[[Candidate, Verdict], None]
    ) -> Future[None]:
        def job(worker: Worker) -> None:
            candidates = {}
            for each in batch:
                if (
                    each.made_from
                    and each.round.number == 1
                    and futility.rules_out(each.made_from[0], each.patch)
                ):
                    report(each, Verdict(each.patch, Kind.FUTILE))
                else:
                    candidates[each.patch] = each
            after = {each.patch: each.round.failures for each in batch}
            for verdict in self.judge.verdicts(worker, list(candidates), after):
                report(
                    candidates[verdict.patch], self._challenged(worker, self.judge.trimmed(worker, verdict))
                )

        return self.workers.submit(job)

    def _challenged(self, worker: Worker, verdict: Verdict) -> Verdict:
        if self.oracle and verdict.kind == Kind.PLAUSIBLE:
            return replace(verdict, departures=self.oracle.departures(verdict.patch, worker))
        return verdict

    def _open_round(self, first: Round, base: Patch, number: int, promise: float) -> Future[Source | None]:
        def job(worker: Worker) -> Source | None:
            if (found := self.judge.failures_after(worker, base)) is None:
                return None
            failures, green = found
            suspects = self.diagnosis.locator.suspects(base, failures.coverage, green)
            return self._templates(Round(first.program, base, failures, number, promise), suspects)

        return self.workers.submit(job)

    def _templates(
        self, round: Round, suspects: Sequence[Suspect], edits: EditRecord | None = None
    ) -> Templates:
        if self.trace.is_on:
            self.trace.write("suspects", round=round.number, after=round.base, suspects=described(suspects))
        return Templates(round, suspects, self.decoders, self.request.seed, edits)
