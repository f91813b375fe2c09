"""Which test classes confirm a candidate: all that it can affect, by any way that we can see."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_

from mutemapr.jvm.footprint import BY_REFLECTION, FILE, JVM, Footprint
from mutemapr.jvm.outcome import EntryClass, Outcome
from mutemapr.jvm.scratch_copy import remove
from mutemapr.repair.baseline import classes_of, groups_of
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.coverage import Coverage, reach_of
from mutemapr.repair.judge import Judge
from mutemapr.repair.layers import changed_fields, compile_alone
from mutemapr.repair.pool import Worker
from mutemapr.repair.suite import Suite

_MILLIS_OF_QUICK_TESTS = 2000


class Selection:
    def __init__(self, suite: Suite, judge: Judge, whole_suite: bool) -> None:
        self._suite, self._baseline, self._judge = suite, suite.baseline, judge
        self._whole_suite = whole_suite
        self._footprints: dict[tuple[int, int], Footprint] = {}

    @property
    def everything(self) -> set[EntryClass]:
        return classes_of(self._baseline.usable) | self._baseline.dormant

    def is_quick(self, classes: set[EntryClass]) -> bool:
        tests = (each for each in self._baseline.passing if each.test[:2] in classes)
        return sum(each.millis for each in tests) < _MILLIS_OF_QUICK_TESTS

    def files(self, candidate: Candidate, worker: Worker) -> set[str] | None:
        """Those through which it can affect a class that has not run yet. None if that can be any class."""
        if self._whole_suite or changed_fields(candidate) or not self._suite.unknown:
            return None
        footprint = self._affected(candidate, worker)[1]
        if not footprint.writes.isdisjoint((JVM, BY_REFLECTION)):
            return None
        dependencies = self._suite.dependencies
        files = {str(file.path) for file in candidate.splices} | dependencies.declaring(
            footprint.classes_written
        )
        return files | dependencies.using_files if footprint.writes_files else files

    def classes(self, candidate: Candidate, worker: Worker) -> set[EntryClass]:
        """Among those that have run. Javac copies a constant to wherever it is used, without a trace."""
        baseline, everything = self._baseline, self.everything
        if self._whole_suite or changed_fields(candidate) or self.is_quick(everything):
            return everything
        needed = self._affected(candidate, worker)[0]
        in_files = classes_of(self._running_files_of(candidate))
        needed = needed | in_files if self.is_quick(needed | in_files) else needed
        needed |= classes_of(baseline.accompanied(list(baseline.targets.values())))
        # And those that set the scene for them.
        return self._closure(needed, Footprint(), lambda chosen, other: other.feeds(chosen))[0] & everything

    def _affected(self, candidate: Candidate, worker: Worker) -> tuple[set[EntryClass], Footprint]:
        """Those that run a changed member, and those that read what any of them writes."""
        baseline, everything = self._baseline, self.everything
        if (reach := reach_of(candidate, baseline)) is None:  # an initialiser runs once, for all who name it
            tests = self._running_files_of(candidate)
            files = [str(file.path) for file in candidate.splices]
            direct = classes_of(tests).union(self._suite.dependencies.affected(everything, files))
        else:
            direct = classes_of(tests := self._running(reach))
        known, sources = baseline.footprints, {f"{FILE}{file.path}" for file in candidate.splices}
        direct |= {e for e in everything if e not in known or not sources.isdisjoint(known[e].reads)}
        direct |= baseline.dormant
        key = candidate.key, len(tests)
        if key not in self._footprints:
            self._footprints[key] = self._footprint_with(candidate, tests, worker)
        return self._closure(direct, self._footprints[key], Footprint.feeds)

    def _running_files_of(self, candidate: Candidate) -> list[Outcome]:
        return self._running(tuple(file.probes() for file in candidate.splices))

    def _running(self, reach: tuple[range, ...]) -> list[Outcome]:
        skipped = Coverage([each for each in self._baseline.usable if each.skipped])
        return [
            t for each in (self._judge.passing, self._judge.failing, skipped) for t in each.through(reach)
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

    def _footprint_with(self, candidate: Candidate, tests: Sequence[Outcome], worker: Worker) -> Footprint:
        """The changed code may write what the old code left alone."""
        build, layer = self._baseline.build, worker.scratch.new_folder("layer")
        footprints: list[Footprint] = []
        try:
            compile_alone(build, worker, candidate, layer, "instrumented")
            for module in dict.fromkeys(each.test.module for each in tests):
                own = sorted(
                    (each for each in tests if each.test.module == module), key=lambda each: each.test.entry
                )
                runner = worker.warm_runner(build, module)
                survey = runner.survey(groups_of(own, self._judge.limits), [layer], build.program.probe_count)
                footprints += survey.footprints.values()
        finally:
            remove(layer)
        return _union(footprints)


def _union(footprints: Iterable[Footprint]) -> Footprint:
    return reduce(or_, footprints, Footprint())
