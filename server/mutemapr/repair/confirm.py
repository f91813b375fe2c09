"""The last word on a candidate: javac compiles its real text, and a fresh JVM tests it without probes."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mutemapr.jvm.mirror import remove
from mutemapr.jvm.outcome import Entry, Group, Outcome, Test
from mutemapr.repair.baseline import merged, passes
from mutemapr.repair.build import Build, CompileError
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.coverage import reach_of
from mutemapr.repair.crew import Station
from mutemapr.repair.judge import Failures, Judge, Kind
from mutemapr.repair.layers import changed_fields, compile_alone, users_of_fields
from mutemapr.repair.suite import Suite

_MILLIS_OF_QUICK_TESTS = 2000


@dataclass(frozen=True)
class Confirmation:
    tests_passed: int
    tests_not_run: int
    turned_green: list[Outcome]
    still_failing: list[Outcome]


class Confirmer:
    def __init__(self, suite: Suite, judge: Judge, whole_suite: bool) -> None:
        self._suite, self._baseline, self._judge = suite, suite.baseline, judge
        self._whole_suite = whole_suite
        # Tests that have been seen to fail for good reason, which need no second chance.
        self._steady: set[Test] = set()
        self.seconds_catching_up = 0.0

    def catch_up(self, candidates: Sequence[Candidate], station: Station) -> bool:
        """Comes before `confirm`, while no other thread confirms. Whether the judge knows more tests now."""
        files = {file for each in candidates for file in self._files(each)}
        began = time.monotonic()
        has_run = bool(candidates) and self._suite.catch_up(None if self._whole_suite else files, station)
        if has_run:
            self._judge.learn_new_tests()
        self.seconds_catching_up += time.monotonic() - began
        return has_run

    def survivors(self, candidates: Sequence[Candidate], station: Station) -> list[Candidate]:
        """Those that still pass in a warm JVM, which is far cheaper than a confirmation that fails."""
        verdicts = self._judge.verdicts(station, candidates, Failures(self._baseline.targets))
        return [each.candidate for each in verdicts if each.kind == Kind.PASSES]

    def confirm(self, candidate: Candidate, station: Station) -> Confirmation | None:
        """None if it does not compile, or breaks a test."""
        baseline, classes = self._baseline, self._classes(candidate)
        outcomes = self._run_changed(candidate, classes, station)
        if outcomes is None:
            return None
        expected = [each for each in baseline.passing if each.test[:2] in classes]
        broken = [each for each in expected if not passes(each, outcomes)]
        if broken and not self._are_flaky(broken, candidate, classes, station):
            return None
        green = [each for each in baseline.targets.values() if passes(each, outcomes)]
        failing = [each for each in baseline.targets.values() if each not in green]
        # Tests that could not run before, in the classes that were to be fixed.
        targeted = {test[:2] for test in baseline.targets}
        known = {(test.module, test.id) for test in baseline.outcomes}
        failing += [
            each
            for t, each in outcomes.items()
            if each.failure and t[:2] in targeted and (t.module, t.id) not in known
        ]
        passed = {(test.module, test.id) for test, each in outcomes.items() if each.passed}
        ran = {(test.module, test.id) for test in outcomes}
        not_run = len(known - ran) + self._suite.dependencies.count_tests(self._suite.unknown)
        return Confirmation(len(passed), not_run, green, failing)

    def _files(self, candidate: Candidate) -> list[str]:
        files = [*candidate.splices, *users_of_fields(self._baseline.build, candidate)]
        return [str(file.path) for file in files]

    def _classes(self, candidate: Candidate) -> set[Entry]:
        """Those that run a changed member. As many more as are quick: all, or those that run its file."""
        baseline, passing = self._baseline, self._judge.passing
        everything = _classes_of(passing.tests)
        in_files = _classes_of(passing.through(tuple(file.probes() for file in candidate.splices)))
        if (reach := reach_of(candidate, baseline)) is None:  # a test may rest on what ran before it
            needed = in_files.union(self._suite.dependencies.affected(everything, self._files(candidate)))
        else:
            needed = _classes_of(passing.through(reach))
        wider = (
            each for each in (everything, in_files | needed) if self._whole_suite or self._is_quick(each)
        )
        return next(wider, needed) | _classes_of(baseline.targets.values())

    def _is_quick(self, classes: set[Entry]) -> bool:
        tests = (each for each in self._judge.passing.tests if each.test[:2] in classes)
        return sum(each.millis for each in tests) < _MILLIS_OF_QUICK_TESTS

    def _are_flaky(
        self, broken: Sequence[Outcome], candidate: Candidate, classes: set[Entry], station: Station
    ) -> bool:
        """Whether each of them also fails without the candidate, or passes with it the second time."""
        if any(each.test in self._steady for each in broken):
            return False
        again = self._run_changed(candidate, classes, station) or {}
        if twice := [each for each in broken if not passes(each, again)]:
            unchanged = self._run(self._baseline.build, (), classes, station)
            if steady := [each.test for each in twice if passes(each, unchanged)]:
                self._steady.update(steady)
                return False
        self._baseline.flaky.update({each.test: each for each in broken})
        return True

    def _run_changed(
        self, candidate: Candidate, classes: set[Entry], station: Station
    ) -> dict[Test, Outcome] | None:
        build = self._baseline.build
        if changed_fields(candidate):  # other classes may hold a copy of a constant
            texts = {file.path: candidate.data_of(file).decode() for file in candidate.splices}
            try:
                rebuilt = Build(build.program, station.compiler, station.scratch, build, texts)
            except CompileError:
                return None
            try:
                return self._run(rebuilt, (), classes, station)
            finally:
                rebuilt.discard(build)
        layer = station.scratch.new_folder("layer")
        try:
            compiles = compile_alone(build, station, candidate, layer, "plain")
            return self._run(build, [layer], classes, station) if compiles else None
        finally:
            remove(layer)

    def _run(
        self, build: Build, front: Sequence[Path], classes: set[Entry], station: Station
    ) -> dict[Test, Outcome]:
        """In the order of the first run, since tests may depend on it."""
        outcomes: list[Outcome] = []
        for module in build.program.project.modules:
            entries = ((module.name, name) for name in build.test_classes(module))
            if groups := list(self._groups(each for each in entries if each in classes)):
                with station.fresh_runner(build, module, "plain", front, self._is_quick(classes)) as runner:
                    outcomes += runner.survey(groups).outcomes
        return merged(outcomes)

    def _groups(self, entries: Iterable[Entry]) -> Iterator[Group]:
        """Whole classes, less any tests that candidates must not meet."""
        baseline = self._baseline
        restricted = {test[:2] for test, each in baseline.outcomes.items() if not baseline.is_usable(each)}
        for entry in entries:
            if entry not in restricted:
                yield Group(entry[1], None, baseline.limit_millis)
                continue
            own = (each for test, each in baseline.outcomes.items() if test[:2] == entry)
            if ids := [each.test.id for each in own if baseline.is_usable(each) and not each.is_container]:
                yield Group(entry[1], ids, baseline.limit_millis)


def _classes_of(tests: Iterable[Outcome]) -> set[Entry]:
    return {each.test[:2] for each in tests}
