"""Tests patches: a few failing tests first, then the others, then the covering ones.

A verdict from here only nominates. `confirm` has the last word.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.coverage import Coverage, Reach
from mutemapr.repair.baseline.outcomes import Baseline, merged, passes
from mutemapr.repair.baseline.reach import lines_of, reach_of
from mutemapr.repair.execution.overlays import Overlay, overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.execution.way import Way
from mutemapr.repair.judge.failures import SAMPLED_FAILURES, Failures
from mutemapr.repair.judge.passing_tests import PassingTests
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.judge.verdict import Kind, Outcomes, Verdict, progress
from mutemapr.repair.patch import Patch

_MOST_FAILURES = 6
# The verdicts on a large batch come in pieces, so that its end need not be awaited.
_TRIALS_AT_ONCE = 64


class Judge:
    """All workers share one judge."""

    def __init__(self, baseline: Baseline, way: Way = Way()) -> None:  # noqa: B008 - frozen
        self.way = way
        # Whether patches may go unnoticed. Any that changes an outcome does what the canary could not.
        self.is_in_doubt = way.is_in_doubt
        self._baseline, self._build = baseline, baseline.build
        self.failures = Failures(baseline.targets)
        self.trials = Trials(baseline, way)
        self._passing = PassingTests(baseline, self.trials)

    def verdicts(
        self, worker: Worker, patches: Sequence[Patch], after: Mapping[Patch, Failures] | None = None
    ) -> Iterator[Verdict]:
        """One for each patch, in no fixed order. `after` has what their partial fixes left failing."""
        for batch in self._by_cost(patches):
            for overlay in self.trials.overlays(worker, batch):
                for patch, errors in overlay.errors.items():
                    yield Verdict(patch, Kind.UNCOMPILABLE, compile_errors=errors)
                numbers = list(overlay.patches)
                for at in range(0, len(numbers), _TRIALS_AT_ONCE):
                    yield from self._verdicts(
                        worker, overlay, numbers[at : at + _TRIALS_AT_ONCE], after or {}
                    )

    def not_run(self, verdict: Verdict) -> list[Outcome]:
        """The tests of the baseline that the verdict does not rest on."""
        return [each for test, each in self._baseline.outcomes.items() if test not in verdict.outcomes]

    def trimmed(self, worker: Worker, verdict: Verdict) -> Verdict:
        """A plausible patch without the changes that it does not need."""
        while verdict.kind == Kind.PLAUSIBLE and len(changes := verdict.patch.changes) > 1:
            smaller = self.verdicts(worker, [verdict.patch.without(change) for change in changes])
            if not (plausible := [each for each in smaller if each.kind == Kind.PLAUSIBLE]):
                break
            verdict = min(plausible, key=lambda each: each.patch.cost)
        return verdict

    def failures_after(self, worker: Worker, patch: Patch) -> tuple[Failures, Coverage] | None:
        """The targets that a partial fix leaves failing, and those that it fixes. None if it is of no use."""
        baseline = self._baseline
        with overlay_of(self._build, worker, patch, "instrumented") as overlay:
            if overlay.errors or self._passing.broken_by(worker, overlay, 0, False, {}):
                return None
            tests = baseline.accompanied(list(baseline.targets.values()))
            outcomes = merged(self.trials.survey(worker, overlay.folder, tests, is_promising=False).outcomes)
        failing = {
            t: outcomes.get(t, each) for t, each in baseline.targets.items() if not passes(each, outcomes)
        }
        green = [each for test, each in outcomes.items() if each.passed and test in baseline.targets]
        return (Failures(failing), Coverage(green)) if failing else None

    def _by_cost(self, patches: Sequence[Patch]) -> list[Sequence[Patch]]:
        """One that takes part in a context's start makes each patch of its overlay start a new one."""
        if not self._baseline.has_contexts:
            return [patches]
        early = {each for each in patches if reach_of(each, self._baseline) is None}
        return [[each for each in patches if (each in early) == wanted] for wanted in (False, True)]

    def _verdicts(
        self, worker: Worker, overlay: Overlay, numbers: Sequence[int], after: Mapping[Patch, Failures]
    ) -> Iterator[Verdict]:
        patches = {number: overlay.patches[number] for number in numbers}
        failures = {number: after.get(each, self.failures) for number, each in patches.items()}
        reaches = {number: reach_of(each, self._baseline) for number, each in patches.items()}
        samples = {
            n: failures[n].sample(reaches[n], lines_of(each, self._baseline)) for n, each in patches.items()
        }
        for number, outcomes in self.trials.run(worker, [overlay.folder], samples, SAMPLED_FAILURES).items():
            verdict = Verdict(patches[number], progress(failures[number].outcomes, outcomes), outcomes)
            self.is_in_doubt &= verdict.kind == Kind.FAILS
            if verdict.kind >= Kind.GETS_FURTHER:
                verdict = self._tested_further(
                    worker, overlay, number, verdict, reaches[number], failures[number]
                )
            yield verdict

    def _tested_further(
        self, worker: Worker, overlay: Overlay, number: int, first: Verdict, reach: Reach, failures: Failures
    ) -> Verdict:
        def run(tests: Sequence[Outcome], is_promising: bool) -> Outcomes:
            return self.trials.run(worker, [overlay.folder], {number: tests}, _MOST_FAILURES, is_promising)[
                number
            ]

        baseline, outcomes = self._baseline, first.outcomes
        targets = self.failures.coverage.through(reach)
        if first.kind == Kind.PASSES_SOME:
            rest = [each for each in targets if each.test not in outcomes or outcomes[each.test].ran_away]
            outcomes |= run(sorted(rest, key=lambda each: each.ran_away), True)  # a runaway ends the trial
        green = frozenset(each.test for each in targets if passes(each, outcomes))
        is_complete, kind = len(green) == len(baseline.targets), progress(failures.outcomes, outcomes)
        fixed_before = baseline.targets.keys() - failures.outcomes.keys()
        undone = next(
            (each for test, each in outcomes.items() if each.failure and test in fixed_before), None
        )
        if broken := undone or self._passing.broken_by(worker, overlay, number, is_complete, outcomes):
            return replace(first, kind=Kind.BREAKS, broken=broken.name)
        if not is_complete:
            return replace(first, kind=kind, green=green)
        others = [
            each for each in baseline.failing_coverage.through(reach) if each.test not in baseline.targets
        ]
        outcomes |= (theirs := run(others, False))
        fixed = sum(passes(each, theirs) for each in others)
        return replace(first, kind=Kind.PLAUSIBLE, green=green, others_fixed=fixed)
