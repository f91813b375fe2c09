"""What is known of one repair once its tests have run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.baseline.outcomes import needs_to_write
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.baseline.targets import targeted
from mutemapr.repair.challenge.challenger import Challenger
from mutemapr.repair.challenge.oracle import Oracle
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.diagnosis import Diagnosis
from mutemapr.repair.diagnose.edit_record import EditRecord
from mutemapr.repair.diagnose.failure import Failure, failure_of
from mutemapr.repair.diagnose.locator import Locator, checked_places
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.suspect import Suspect, Tier
from mutemapr.repair.diagnose.unobserved import assume_coverage
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.execution.way import Way
from mutemapr.repair.generate.source import Round
from mutemapr.repair.judge.canary import fastest_way
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.grades import Coefficients
from mutemapr.repair.rank.ranker import PatchRanker
from mutemapr.repair.regression.finder import find_regression
from mutemapr.repair.regression.regression import Regression
from mutemapr.repair.request import Request
from mutemapr.repair.search.scheduler import Scheduler
from mutemapr.repair.search.wiring import Wiring
from mutemapr.repair.trace import Trace
from mutemapr.repair.workspace.history import History
from mutemapr.repair.workspace.inputs import Inputs

_SECONDS_FOR_EXPERIMENTS = 3
_SHARE_FOR_EXPERIMENTS = 1 / 20  # of a repair's time


@dataclass(frozen=True)
class Findings:
    request: Request
    suite: Suite
    judge: Judge
    history: History
    inputs: Inputs
    # On the monotonic clock.
    first_run_ended: float
    coefficients: Coefficients
    # None if no failure is left that a patch may be tested on.
    diagnosis: Diagnosis | None = None
    regression: Regression | None = None

    @property
    def suspects(self) -> Sequence[Suspect]:
        return self.diagnosis.suspects if self.diagnosis else ()

    @property
    def can_observe(self) -> bool:
        way = self.judge.way
        return way.is_warm and not (way.is_in_doubt or way.is_by_build)

    def located(self, pool: WorkerPool, decoders: DecoderPool, way: Way | None = None) -> "Findings":
        """With the suspects of the baseline's targets. Unless it is given, a canary finds the way."""
        baseline = self.suite.baseline
        program = baseline.build.program
        way = way or pool.submit(partial(assume_coverage, self.suite)).result()
        findings = replace(self, regression=None)._with_suspects(decoders)
        places = ((program.files[each.statement.path], each.statement.start) for each in findings.suspects)
        likeliest = islice(((file, at) for file, at in places if file.body_at(at)), 1)
        way = way or pool.submit(partial(fastest_way, baseline, likeliest)).result()
        findings = replace(findings, judge=Judge(baseline, way))
        if way.is_in_doubt or way.is_by_build:
            return findings
        finding = partial(
            find_regression, baseline, self.history, findings.judge.trials, self.request.seconds
        )
        regression = pool.submit(finding).result()
        return replace(findings, regression=regression)._with_suspects(decoders) if regression else findings

    def examined(self, pool: WorkerPool) -> "Findings":
        """With a second look at the suspects, where that can be had."""
        assert self.diagnosis
        if not self.can_observe:
            return replace(self, diagnosis=replace(self.diagnosis, is_examined=True))
        seconds = min(_SECONDS_FOR_EXPERIMENTS, self.request.seconds * _SHARE_FOR_EXPERIMENTS)
        job = pool.submit(partial(self.diagnosis.examined, self.judge.trials, seconds))
        return replace(self, diagnosis=job.result())

    def ranker(self) -> PatchRanker:
        baseline, failing = self.suite.baseline, self.failing()
        return PatchRanker(baseline, self.history, failing, self.coefficients, self.suspects, self.regression)

    def challenger(self) -> Challenger | None:
        return Challenger(self.suite.baseline, self.judge.trials) if self.can_observe else None

    def scheduler(
        self, pool: WorkerPool, decoders: DecoderPool, ranker: PatchRanker, trace: Trace
    ) -> Scheduler:
        assert self.diagnosis
        baseline, regression = self.suite.baseline, self.regression
        oracle = (
            Oracle(baseline, self.judge.trials, regression) if regression and self.judge.way.is_warm else None
        )
        wiring = Wiring(self.judge, self.diagnosis, pool, decoders, self.request, trace, regression, oracle)
        first = Round(baseline.build.program, Patch(), self.judge.failures)
        return wiring.scheduler(first, ranker.is_doubtful)

    def _with_suspects(self, decoders: DecoderPool) -> "Findings":
        baseline, regression = self.suite.baseline, self.regression
        version = regression.change.version if regression else self.history.base
        tiers = {Tier.CHANGED: version.changed_lines} if version else {}
        tiers |= {Tier.CULPRIT: regression.lines_in} if regression else {}
        locator = Locator(baseline, decoders, checked_places(self.request.at, baseline.build.program), tiers)
        suspects = locator.suspects(Patch(), Coverage(list(baseline.targets.values())), Coverage([]))
        places, edits = Places(baseline.build.program), EditRecord(baseline.targets)
        diagnosis = Diagnosis(baseline, locator, places, edits, version.name if version else "", suspects)
        return replace(self, diagnosis=diagnosis)

    def note_files_read(self) -> None:
        self.inputs.add_read(
            file for each in self.suite.baseline.footprints.values() for file in each.files_read
        )

    def asked_for(self) -> list[Outcome]:
        return targeted(self.request.tests, list(self.suite.baseline.outcomes.values()))

    def failing(self) -> list[Outcome]:
        """One for each name."""
        failing = list(self.suite.baseline.targets.values()) or self.failing_external()
        return [each for _, each in sorted({each.name: each for each in failing}.items())]

    def failures(self) -> tuple[Failure, ...]:
        return tuple(map(failure_of, self.failing()))

    def failing_external(self) -> list[Outcome]:
        """No patch may be tested on these. After a save, such a test fails because it is refused."""
        baseline = self.suite.baseline
        if self.request.is_after_save or baseline.allows_external:
            return []
        failing = (each for each in self.asked_for() if each.failure and each.is_external)
        return [each for each in failing if not needs_to_write(each) and not baseline.is_unfinished(each)]

    def undecided(self) -> list[Outcome]:
        """Those that we kept from passing or failing."""
        baseline = self.suite.baseline
        return [
            each
            for each in self.asked_for()
            if needs_to_write(each)
            or baseline.is_unfinished(each)
            or (each.failure and each.is_external and self.request.is_after_save)
        ]
