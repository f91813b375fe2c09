"""Confirms a patch in a JVM that is already running, where that is known to give the same answer."""

from collections.abc import Sequence
from pathlib import Path

from mutemapr.jvm.outcome import EntryClass, Outcome, Test
from mutemapr.repair.baseline.outcomes import merged
from mutemapr.repair.baseline.reach import reach_of
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.confirm.confirmer import Confirmation, Confirmer, groups_to_confirm
from mutemapr.repair.confirm.regressions import regressions
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.canary import THROWS, at_start_of
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.patch import Patch


class WarmConfirmer(Confirmer):
    """The project's classes are loaded afresh, but libraries keep their state.

    So the unchanged code has to do there as in the first run, and a canary has to be noticed by each test
    class that runs the changed methods. Otherwise, and for any patch beyond method bodies, a new JVM decides.
    """

    def __init__(self, suite: Suite, judge: Judge) -> None:
        super().__init__(suite, judge, whole_suite=False)
        self._is_faithful: dict[tuple[Patch, frozenset[EntryClass]], bool] = {}

    def confirm(self, patch: Patch, worker: Worker) -> Confirmation:
        baseline = self._baseline
        bodies = baseline.build.program.bodies_changed_by(patch)
        if bodies is None or reach_of(patch, baseline) is None or not self._judge.way.is_warm:
            return super().confirm(patch, worker)
        with overlay_of(baseline.build, worker, patch, "instrumented") as overlay:
            if overlay.errors:
                return Confirmation(frozenset(), compile_errors=overlay.errors[patch])
            classes = frozenset(self._selection.classes(patch, worker, is_generous=False))
            before = {each.test: each for each in baseline.usable if each.test[:2] in classes}
            canary = at_start_of(dict.fromkeys((file, member) for file, member, _ in bodies), THROWS)
            if (canary, classes) not in self._is_faithful:
                self._is_faithful[canary, classes] = self._can_tell(canary, classes, before, worker)
            if self._is_faithful[canary, classes]:
                after = self._usable(self._run_warm([overlay.folder], classes, worker))
                if not any(each.ran_away for each in after.values()):
                    return self._confirmation(classes, after, sorted(set(regressions(before, after))))
        return super().confirm(patch, worker)

    def _can_tell(
        self, canary: Patch, classes: frozenset[EntryClass], before: dict[Test, Outcome], worker: Worker
    ) -> bool:
        baseline = self._baseline
        reads_sources = any(
            f in canary.splices
            for e in classes
            if e in baseline.footprints
            for f in baseline.footprints[e].files_read
        )
        if reads_sources or any(
            each.uses_context or each.is_external or each.ran_away for each in before.values()
        ):
            return False
        control = self._usable(self._run_warm([], classes, worker))
        if any(regressions(before, control)) or any(regressions(control, before)):
            return False
        reach, coverages = reach_of(canary, baseline), (baseline.passing_coverage, baseline.failing_coverage)
        witnesses = list({t.test[:2]: t for each in coverages for t in each.through(reach)}.values())
        with overlay_of(baseline.build, worker, canary, "instrumented") as overlay:
            alarmed = self._judge.trials.run(worker, [overlay.folder], {0: witnesses}, 0)[0]
        return not overlay.errors and all(
            (now := alarmed.get(each.test)) and (now.failure, now.message) != (each.failure, each.message)
            for each in witnesses
        )

    def _run_warm(
        self, overlays: Sequence[Path], classes: frozenset[EntryClass], worker: Worker
    ) -> dict[Test, Outcome]:
        build, outcomes = self._baseline.build, list[Outcome]()
        for module in build.program.project.modules:
            entries = ((module.name, name) for name in build.test_classes(module))
            if groups := list(
                groups_to_confirm(self._baseline, (e for e in entries if e in classes), not overlays)
            ):
                outcomes += worker.warm_runner(build, module.name).survey(groups, overlays).outcomes
        return merged(outcomes)
