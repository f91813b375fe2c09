"""Confirms a patch: javac compiles its real text, and a fresh JVM tests it without probes."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutemapr.errors import CompileError
from mutemapr.jvm.outcome import EntryClass, Group, Outcome, Test
from mutemapr.repair.baseline.outcomes import Baseline, is_inside, merged, names_of, needs_to_write, passes
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.confirm.regressions import is_steady, regressions
from mutemapr.repair.confirm.selection import Selection
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.build import Build

_INVOCATION = re.compile(r"/\[[\w-]+:#\d+\].*")
_SECONDS_FOR_A_JVM = 1

_Run = dict[Test, Outcome]


@dataclass(frozen=True)
class Confirmation:
    classes: frozenset[EntryClass]
    compile_errors: tuple[str, ...] = ()
    # The tests that it makes worse.
    broken: tuple[str, ...] = ()
    tests_passed: int = 0
    tests_failed: int = 0
    tests_not_run: int = 0
    turned_green: tuple[str, ...] = ()
    # Of those that have to be fixed, and of the rest.
    still_failing: tuple[str, ...] = ()
    others_failing: tuple[str, ...] = ()
    failing: tuple[Outcome, ...] = ()

    @property
    def holds(self) -> bool:
        return not (self.compile_errors or self.broken)


class Confirmer:
    def __init__(self, suite: Suite, judge: Judge, whole_suite: bool) -> None:
        self._suite, self._baseline, self._judge = suite, suite.baseline, judge
        self._selection = Selection(suite, judge.trials, whole_suite)
        self._controls: dict[frozenset[EntryClass], _Run] = {}
        # A guess at first, and then what the last one took.
        self.seconds_for_one = _SECONDS_FOR_A_JVM + sum(each.millis for each in suite.baseline.usable) / 1000

    def unknown(self, patches: Sequence[Patch], worker: Worker) -> list[EntryClass]:
        """Classes that need a first run before these can be confirmed. After that, ask again."""
        needs = (self._suite.unknown_reaching(self._selection.files(each, worker)) for each in patches)
        return next(filter(None, needs), [])

    def catch_up(self, classes: Sequence[EntryClass], worker: Worker) -> None:
        """Only while nothing is being confirmed."""
        self._suite.catch_up(classes, worker)

    def refuted(self, patches: Sequence[Patch], worker: Worker) -> list[Verdict]:
        """Those that no longer pass in a warm JVM, which is far cheaper than a confirmation that fails."""
        return [each for each in self._judge.verdicts(worker, patches) if each.kind != Kind.PLAUSIBLE]

    def confirm(self, patch: Patch, worker: Worker) -> Confirmation:
        began, classes = time.monotonic(), frozenset(self._selection.classes(patch, worker))
        try:
            return self._confirm(patch, classes, worker)
        except CompileError as error:
            return Confirmation(classes, compile_errors=error.errors)
        finally:
            self.seconds_for_one = time.monotonic() - began

    def _confirm(self, patch: Patch, classes: frozenset[EntryClass], worker: Worker) -> Confirmation:
        baseline = self._baseline
        after = self._usable(self._run_patched(patch, classes, worker))
        before = {each.test: each for each in baseline.usable if each.test[:2] in classes}
        has_other_failures = any(
            each.failure and test not in baseline.targets for test, each in after.items()
        )
        if has_other_failures or any(regressions(before, after)):
            # Only the unchanged code, in the same company, can show that the patch is not to blame.
            control = self._control(classes, worker)
            hanging = {test: each for test, each in before.items() if each.was_stopped}
            if broken := sorted(set(regressions(self._usable(control) | hanging, after))):
                return self._confirmation(classes, after, broken)
            unsteady = [each for each in before.values() if each.passed and not is_steady(each, control)]
            if unsteady and not classes >= self._selection.everything:
                return self._confirm(patch, frozenset(self._selection.everything), worker)
            for each in unsteady:
                self._set_aside(each, control.get(each.test))
        return self._confirmation(classes, self._usable(after))

    def _confirmation(
        self, classes: frozenset[EntryClass], after: _Run, broken: Sequence[str] = ()
    ) -> Confirmation:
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
            broken=tuple(broken),
            tests_passed=len({(test.module, test.id) for test, each in after.items() if each.passed}),
            tests_failed=len({(each.test.module, each.test.id) for each in failed}),
            tests_not_run=len(known - ran - {(each.test.module, each.test.id) for each in green})
            + self._suite.dependencies.count_tests(self._suite.unknown),
            turned_green=names_of(green),
            still_failing=names_of([*(each for each in targets if each not in green), *opened]),
            others_failing=names_of(each for each in others if each not in green),
            failing=tuple(failed),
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

    def _run_patched(self, patch: Patch, classes: frozenset[EntryClass], worker: Worker) -> _Run:
        build = self._baseline.build
        sources = build.program.saved_files(patch)
        if build.program.declarations_changed_by(patch):  # other classes may hold a copy of a constant
            rebuilt = Build(build.program, worker.compiler, worker.scratch, build, patch)
            try:
                return self._run(rebuilt, (), sources, classes, worker)
            finally:
                rebuilt.discard(build)
        with overlay_of(build, worker, patch, "uninstrumented") as overlay:
            if overlay.errors:
                raise CompileError("The patch does not compile.", overlay.errors[patch])
            return self._run(build, [overlay.folder], sources, classes, worker)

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
            if groups := list(
                groups_to_confirm(self._baseline, (e for e in entries if e in classes), sources is None)
            ):
                with worker.fresh_runner(build, module, "uninstrumented", front, sources, is_brief) as runner:
                    outcomes += runner.survey(groups).outcomes
        return merged(outcomes)


def groups_to_confirm(
    baseline: Baseline, entries: Iterable[EntryClass], is_unchanged: bool
) -> Iterator[Group]:
    """Whole classes, less the tests that patches must not run and those that would not end."""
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
        own = [test.id for test in baseline.outcomes if test[:2] == entry and test not in barred and test.id]
        # A whole method, so that an invocation which the patch adds is seen.
        ids = [each if (method := _INVOCATION.sub("", each)) in partly_barred else method for each in own]
        if ids:
            yield Group(entry[1], list(dict.fromkeys(ids)), baseline.limit_millis)
