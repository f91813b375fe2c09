"""Which test classes confirm a patch: all that it can affect, by any way that we can see."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_

from mutemapr.jvm.footprint import BY_REFLECTION, FILE, JVM, Footprint
from mutemapr.jvm.outcome import EntryClass, Outcome
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.baseline.outcomes import classes_of
from mutemapr.repair.baseline.reach import reach_of
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.patch import Patch

_MILLIS_OF_QUICK_TESTS = 2000


class Selection:
    def __init__(self, suite: Suite, trials: Trials, whole_suite: bool) -> None:
        self._suite, self._baseline, self._trials = suite, suite.baseline, trials
        self._program = suite.baseline.build.program
        self._whole_suite = whole_suite
        self._footprints: dict[tuple[int, int], Footprint] = {}

    @property
    def everything(self) -> set[EntryClass]:
        return classes_of(self._baseline.usable) | self._baseline.dormant

    def is_quick(self, classes: set[EntryClass]) -> bool:
        tests = (each for each in self._baseline.passing if each.test[:2] in classes)
        return sum(each.millis for each in tests) < _MILLIS_OF_QUICK_TESTS

    def files(self, patch: Patch, worker: Worker) -> set[str] | None:
        """Those through which it can affect a class that has not run yet. None if that can be any class."""
        if self._needs_all(patch) or not self._suite.unknown:
            return None
        footprint = self._affected(patch, self._written(patch, worker))[1]
        if not footprint.writes.isdisjoint((JVM, BY_REFLECTION)):
            return None
        dependencies = self._suite.dependencies
        files = set(map(str, patch.splices)) | dependencies.declaring(footprint.classes_written)
        return files | dependencies.using_files if footprint.writes_files else files

    def classes(self, patch: Patch, worker: Worker) -> set[EntryClass]:
        """Among those that have run. A JVM has to start anyway, so quick ones may as well join."""
        if self._needs_all(patch) or self.is_quick(self.everything):
            return self.everything
        needed = self._affected(patch, self._written(patch, worker))[0]
        in_files = classes_of(self._running_files_of(patch))
        return self._with_scene(needed | in_files if self.is_quick(needed | in_files) else needed)

    def needed(self, patch: Patch, written: Footprint) -> set[EntryClass]:
        """No more than it takes, for a patch of method bodies whose runs have that footprint."""
        return self._with_scene(self._affected(patch, written)[0])

    def _with_scene(self, classes: set[EntryClass]) -> set[EntryClass]:
        """With the targets' classes, and those that set the scene for any of them."""
        baseline = self._baseline
        classes = classes | classes_of(baseline.accompanied(list(baseline.targets.values())))
        return (
            self._closure(classes, Footprint(), lambda chosen, other: other.feeds(chosen))[0]
            & self.everything
        )

    def _needs_all(self, patch: Patch) -> bool:
        """Javac copies a constant to wherever it is used, without a trace. Some files have no probes."""
        has_probes = all(file.first_probe is not None for file in self._program.files_in(patch))
        return self._whole_suite or not has_probes or bool(self._program.declarations_changed_by(patch))

    def _affected(self, patch: Patch, written: Footprint) -> tuple[set[EntryClass], Footprint]:
        """Those that run a changed member, and those that read what any of them writes."""
        baseline, everything = self._baseline, self.everything
        direct = classes_of(self._reaching(patch))
        if reach_of(patch, baseline) is None:  # an initialiser runs once, for all who name it
            direct.update(self._suite.dependencies.affected(everything, list(map(str, patch.splices))))
        known, sources = baseline.footprints, {f"{FILE}{path}" for path in patch.splices}
        direct |= {e for e in everything if e not in known or not sources.isdisjoint(known[e].reads)}
        return self._closure(direct | baseline.dormant, written, Footprint.feeds)

    def _reaching(self, patch: Patch) -> list[Outcome]:
        reach = reach_of(patch, self._baseline)
        return self._running_files_of(patch) if reach is None else self._running(reach)

    def _written(self, patch: Patch, worker: Worker) -> Footprint:
        tests = self._reaching(patch)
        if (key := (patch.key, len(tests))) not in self._footprints:
            self._footprints[key] = self._footprint_with(patch, tests, worker)
        return self._footprints[key]

    def _running_files_of(self, patch: Patch) -> list[Outcome]:
        return self._running(tuple(file.probes() for file in self._program.files_in(patch)))

    def _running(self, reach: tuple[range, ...]) -> list[Outcome]:
        skipped = Coverage([each for each in self._baseline.usable if each.skipped])
        return [
            t
            for each in (self._baseline.passing_coverage, self._baseline.failing_coverage, skipped)
            for t in each.through(reach)
        ]

    def _closure(
        self, start: set[EntryClass], footprint: Footprint, joins: Callable[[Footprint, Footprint], bool]
    ) -> tuple[set[EntryClass], Footprint]:
        known, chosen, new = self._baseline.footprints, set(start), set(start)
        while True:
            footprint = _union([footprint, *(known[each] for each in new if each in known)])
            new = {entry for entry, each in known.items() if entry not in chosen and joins(footprint, each)}
            if not new:
                return chosen, footprint
            chosen |= new

    def _footprint_with(self, patch: Patch, tests: Sequence[Outcome], worker: Worker) -> Footprint:
        """The changed code may write what the old code left alone."""
        with overlay_of(self._baseline.build, worker, patch, "instrumented") as overlay:
            by_class = sorted(tests, key=lambda each: each.test.entry)
            return _union(self._trials.survey(worker, overlay.folder, by_class, True).footprints.values())


def _union(footprints: Iterable[Footprint]) -> Footprint:
    return reduce(or_, footprints, Footprint())
