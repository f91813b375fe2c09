"""Confirms a patch in a JVM that is already running, where that is known to give the same answer."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from pathlib import Path

from mutemapr.jvm.footprint import Footprint
from mutemapr.jvm.outcome import EntryClass, Survey
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.baseline.outcomes import classes_of, merged
from mutemapr.repair.baseline.reach import reach_of
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.confirm.confirmer import Confirmation, Confirmer, groups_to_confirm
from mutemapr.repair.confirm.regressions import regressions
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.patch import Patch


class WarmConfirmer(Confirmer):
    """The project's classes are loaded afresh, but libraries keep their state.

    So the tests have to be seen to run the patched classes, which get probes of their own. Where an outcome
    changes, the unchanged code has to do there as in the first run. Otherwise a new JVM decides.
    """

    def __init__(self, suite: Suite, judge: Judge) -> None:
        super().__init__(suite, judge, whole_suite=False)
        self._is_faithful: dict[frozenset[EntryClass], bool] = {}

    def confirm(self, patch: Patch, worker: Worker) -> Confirmation:
        reach = reach_of(patch, self._baseline) if self._judge.way.is_warm else None
        return (reach and self._confirm_warm(patch, reach, worker)) or super().confirm(patch, worker)

    def _confirm_warm(self, patch: Patch, reach: tuple[range, ...], worker: Worker) -> Confirmation | None:
        baseline = self._baseline
        shift = baseline.build.program.probe_count
        with overlay_of(baseline.build, worker, patch, "instrumented", shift) as overlay:
            if overlay.errors:
                return Confirmation(frozenset(), compile_errors=overlay.errors[patch])
            classes, survey, written = frozenset[EntryClass](), Survey(), Footprint()
            # What the patched code writes may bring further classes in.
            while not (needed := self._selection.needed(patch, written)) <= classes:
                if not self._may_run(classes := classes | needed, patch):
                    return None
                survey = self._survey([overlay.folder], classes, 2 * shift, worker)
                written = reduce(or_, survey.footprints.values(), written)
        ran, shifted = Coverage(survey.outcomes), tuple(range(e.start + shift, e.stop + shift) for e in reach)
        due = classes_of(
            t for e in (baseline.passing_coverage, baseline.failing_coverage) for t in e.through(reach)
        )
        if (
            ran.through(reach)
            or due - classes_of(ran.through(shifted))
            or any(e.ran_away for e in survey.outcomes)
        ):
            return None
        after = self._usable(merged(survey.outcomes))
        before = {each.test: each for each in baseline.usable if each.test[:2] in classes}
        broken = sorted(set(regressions(before, after)))
        mended = classes_of(
            each for t, each in before.items() if each.failure and not (t in after and after[t].failure)
        )
        if not self._agrees_unchanged(classes if broken else frozenset(mended), worker):
            return None
        return self._confirmation(classes, after, broken)

    def _may_run(self, classes: frozenset[EntryClass], patch: Patch) -> bool:
        """A test that reads the source would find the saved one."""
        known = self._baseline.footprints
        tests = (each for each in self._baseline.usable if each.test[:2] in classes)
        reads_source = any(
            file in patch.splices for e in classes if e in known for file in known[e].files_read
        )
        return not (
            reads_source or any(each.uses_context or each.is_external or each.ran_away for each in tests)
        )

    def _agrees_unchanged(self, classes: frozenset[EntryClass], worker: Worker) -> bool:
        if classes not in self._is_faithful:
            first = {each.test: each for each in self._baseline.usable if each.test[:2] in classes}
            again = self._usable(merged(self._survey([], classes, 1, worker).outcomes))
            self._is_faithful[classes] = not (
                any(regressions(first, again)) or any(regressions(again, first))
            )
        return self._is_faithful[classes]

    def _survey(
        self, overlays: Sequence[Path], classes: frozenset[EntryClass], probes: int, worker: Worker
    ) -> Survey:
        build, survey = self._baseline.build, Survey()
        for module in build.program.project.modules:
            entries = (
                entry for name in build.test_classes(module) if (entry := (module.name, name)) in classes
            )
            if groups := list(groups_to_confirm(self._baseline, entries, is_unchanged=not overlays)):
                survey |= worker.warm_runner(build, module.name).survey(groups, overlays, probes)
        return survey
