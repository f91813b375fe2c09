"""Confirms a candidate: javac compiles its real text, and a fresh JVM tests it without probes."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutemapr.jvm.outcome import EntryClass, Group, Outcome, Test
from mutemapr.jvm.scratch_copy import remove
from mutemapr.repair.baseline import is_inside, merged, names_of, needs_to_write, passes
from mutemapr.repair.build import Build, CompileError
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.judge import Failures, Judge, Kind
from mutemapr.repair.layers import changed_fields, compile_alone
from mutemapr.repair.pool import Worker
from mutemapr.repair.regressions import is_steady, regressions
from mutemapr.repair.selection import Selection
from mutemapr.repair.suite import Suite

_INVOCATION = re.compile(r"/\[[\w-]+:#\d+\].*")

_Run = dict[Test, Outcome]


@dataclass(frozen=True)
class Confirmation:
    classes: frozenset[EntryClass]
    tests_passed: int
    tests_failed: int
    tests_not_run: int
    turned_green: tuple[str, ...]
    # Of those that have to be fixed, and of the rest.
    still_failing: tuple[str, ...]
    others_failing: tuple[str, ...]


class Confirmer:
    def __init__(self, suite: Suite, judge: Judge, whole_suite: bool) -> None:
        self._suite, self._baseline, self._judge = suite, suite.baseline, judge
        self._selection = Selection(suite, judge, whole_suite)
        self._controls: dict[frozenset[EntryClass], _Run] = {}
        self.seconds_catching_up = 0.0

    def catch_up(self, candidates: Sequence[Candidate], worker: Worker) -> bool:
        """Comes before `confirm`, while no other thread confirms. Whether the judge knows more tests now."""
        began = time.monotonic()
        has_run = any(
            self._suite.catch_up(self._selection.files(each, worker), worker) for each in candidates
        )
        if has_run:
            self._judge.learn_new_tests()
        self.seconds_catching_up += time.monotonic() - began
        return has_run

    def survivors(self, candidates: Sequence[Candidate], worker: Worker) -> list[Candidate]:
        """Those that still pass in a warm JVM, which is far cheaper than a confirmation that fails."""
        verdicts = self._judge.verdicts(worker, candidates, Failures(self._baseline.targets))
        return [each.candidate for each in verdicts if each.kind == Kind.PASSES]

    def confirm(self, candidate: Candidate, worker: Worker) -> Confirmation | None:
        """None if it does not compile, or breaks a test."""
        return self._confirm(candidate, frozenset(self._selection.classes(candidate, worker)), worker)

    def _confirm(
        self, candidate: Candidate, classes: frozenset[EntryClass], worker: Worker
    ) -> Confirmation | None:
        baseline = self._baseline
        after = self._run_changed(candidate, classes, worker)
        if after is None:
            return None
        before = {each.test: each for each in baseline.usable if each.test[:2] in classes}
        has_other_failures = any(
            each.failure and test not in baseline.targets for test, each in after.items()
        )
        if has_other_failures or any(regressions(before, after)):
            # Only the unchanged code, in the same company, can show that the patch is not to blame.
            control = self._control(classes, worker)
            hanging = {test: each for test, each in before.items() if each.was_stopped}
            if any(regressions(self._usable(control) | hanging, after)):
                return None
            unsteady = [each for each in before.values() if each.passed and not is_steady(each, control)]
            if unsteady and not classes >= self._selection.everything:
                return self._confirm(candidate, frozenset(self._selection.everything), worker)
            for each in unsteady:
                self._set_aside(each, control.get(each.test))
        return self._confirmation(classes, self._usable(after))

    def _confirmation(self, classes: frozenset[EntryClass], after: _Run) -> Confirmation:
        baseline = self._baseline
        targets, others = list(baseline.targets.values()), baseline.other_failures
        green = {each for each in (*targets, *others) if passes(each, after)}
        failed = [each for each in after.values() if each.failure]
        # Tests that could not run before, in a class whose set-up was to be fixed.
        opened = [each for each in failed if any(t.is_container and is_inside(each, t) for t in targets)]
        known = {(test.module, test.id) for test in baseline.outcomes}
        ran = {(test.module, test.id) for test in after}
        return Confirmation(
            classes,
            tests_passed=len({(test.module, test.id) for test, each in after.items() if each.passed}),
            tests_failed=len({(each.test.module, each.test.id) for each in failed}),
            tests_not_run=len(known - ran - {(each.test.module, each.test.id) for each in green})
            + self._suite.dependencies.count_tests(self._suite.unknown),
            turned_green=names_of(green),
            still_failing=names_of([*(each for each in targets if each not in green), *opened]),
            others_failing=names_of(each for each in others if each not in green),
        )

    def _usable(self, run: _Run) -> _Run:
        """Less the tests that were set aside on the unchanged code."""
        known, is_usable = self._baseline.outcomes, self._baseline.is_usable
        return {test: each for test, each in run.items() if test not in known or is_usable(known[test])}

    def _set_aside(self, first: Outcome, again: Outcome | None) -> None:
        if again and needs_to_write(again):
            self._baseline.correct(again)
        elif again and (again.refused_network or again.is_external):
            self._baseline.correct(replace(first, is_external=True))
        else:
            self._baseline.flaky[first.test] = first

    def _control(self, classes: frozenset[EntryClass], worker: Worker) -> _Run:
        if classes not in self._controls:
            self._controls[classes] = self._run(self._baseline.build, (), None, classes, worker)
        return self._controls[classes]

    def _run_changed(
        self, candidate: Candidate, classes: frozenset[EntryClass], worker: Worker
    ) -> _Run | None:
        build, sources = self._baseline.build, candidate.saved_files()
        if changed_fields(candidate):  # other classes may hold a copy of a constant
            texts = {file.path: candidate.data_of(file).decode() for file in candidate.splices}
            try:
                rebuilt = Build(build.program, worker.compiler, worker.scratch, build, texts)
            except CompileError:
                return None
            try:
                return self._usable(self._run(rebuilt, (), sources, classes, worker))
            finally:
                rebuilt.discard(build)
        layer = worker.scratch.new_folder("layer")
        try:
            compiles = compile_alone(build, worker, candidate, layer, "uninstrumented")
            return self._usable(self._run(build, [layer], sources, classes, worker)) if compiles else None
        finally:
            remove(layer)

    def _run(
        self,
        build: Build,
        front: Sequence[Path],
        sources: Mapping[Path, bytes] | None,
        classes: frozenset[EntryClass],
        worker: Worker,
    ) -> _Run:
        """In the build's order, since tests may depend on it. Without `sources`, the code is unchanged."""
        outcomes: list[Outcome] = []
        is_brief = self._selection.is_quick(set(classes))
        for module in build.program.project.modules:
            entries = ((module.name, name) for name in build.test_classes(module))
            if groups := list(self._groups((each for each in entries if each in classes), sources is None)):
                with worker.fresh_runner(build, module, "uninstrumented", front, sources, is_brief) as runner:
                    outcomes += runner.survey(groups).outcomes
        return merged(outcomes)

    def _groups(self, entries: Iterable[EntryClass], is_unchanged: bool) -> Iterator[Group]:
        """Whole classes, less the tests that candidates must not meet and those that would not end."""
        baseline = self._baseline
        barred = {
            test
            for test, each in baseline.outcomes.items()
            if (each.is_external and not baseline.allows_external)
            or (each.was_stopped and (is_unchanged or test not in baseline.targets))
        }
        restricted = {test[:2] for test in barred}
        partly_barred = {_INVOCATION.sub("", test.id) for test in barred}
        for entry in entries:
            if entry not in restricted:
                yield Group(entry[1], None, baseline.limit_millis)
                continue
            own = [
                test.id for test in baseline.outcomes if test[:2] == entry and test not in barred and test.id
            ]
            # A whole method, so that an invocation which the patch adds is seen.
            ids = [each if (method := _INVOCATION.sub("", each)) in partly_barred else method for each in own]
            if ids:
                yield Group(entry[1], list(dict.fromkeys(ids)), baseline.limit_millis)
