"""The last word on a candidate: javac compiles its real text, and a fresh JVM tests it without probes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mutemapr.jvm.mirror import remove
from mutemapr.jvm.outcome import Group, Outcome, Test
from mutemapr.repair.baseline import Baseline, merged, passes
from mutemapr.repair.build import Build, CompileError
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.coverage import Coverage, reach_of
from mutemapr.repair.crew import Station
from mutemapr.repair.layers import changed_fields, compile_alone

# A suite this quick is run whole, whatever was asked for.
_MILLIS_OF_QUICK_SUITE = 2000


@dataclass(frozen=True)
class Confirmation:
    tests_passed: int
    turned_green: list[Outcome]
    still_failing: list[Outcome]


class Confirmer:
    def __init__(self, baseline: Baseline, passing: Coverage, whole_suite: bool) -> None:
        self._baseline = baseline
        self._passing = passing
        is_quick = sum(each.millis for each in passing.tests) < _MILLIS_OF_QUICK_SUITE
        self._whole_suite = whole_suite or is_quick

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
        return Confirmation(len(passed), green, failing)

    def _classes(self, candidate: Candidate) -> set[tuple[str, str]]:
        """The module and entry class of each test that runs any line of a changed file."""
        baseline = self._baseline
        if self._whole_suite or reach_of(candidate, baseline) is None:
            tests = self._passing.tests
        else:
            tests = self._passing.through(tuple(file.probes() for file in candidate.splices))
        return {each.test[:2] for each in (*tests, *baseline.targets.values())}

    def _are_flaky(
        self, broken: Sequence[Outcome], candidate: Candidate, classes: set[tuple[str, str]], station: Station
    ) -> bool:
        """Whether each of them also fails without the candidate, or passes with it the second time."""
        again = self._run_changed(candidate, classes, station) or {}
        if twice := [each for each in broken if not passes(each, again)]:
            unchanged = self._run(self._baseline.build, (), classes, station)
            if any(passes(each, unchanged) for each in twice):
                return False
        self._baseline.flaky.update({each.test: each for each in broken})
        return True

    def _run_changed(
        self, candidate: Candidate, classes: set[tuple[str, str]], station: Station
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
        self, build: Build, front: Sequence[Path], classes: set[tuple[str, str]], station: Station
    ) -> dict[Test, Outcome]:
        """In the order of the first run, since tests may depend on it."""
        outcomes: list[Outcome] = []
        for module in build.program.project.modules:
            entries = [name for name in build.test_classes(module) if (module.name, name) in classes]
            groups = [Group(entry, None, self._baseline.limit_millis) for entry in entries]
            outcomes += station.fresh_run(build, module, groups, front).outcomes
        return merged(outcomes)
