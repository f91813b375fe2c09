"""Runs the tests on a version of the project: in fresh JVMs, or by the user's build."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mutemapr.errors import CompileError
from mutemapr.jvm.outcome import EntryClass, Outcome
from mutemapr.project.reports import without_arguments
from mutemapr.repair.baseline.dependencies import Dependencies
from mutemapr.repair.baseline.outcomes import Baseline, classes_of
from mutemapr.repair.confirm.build_run import run_build
from mutemapr.repair.confirm.confirmer import groups_to_confirm
from mutemapr.repair.diagnose.failure import Failure, failure_of, reported_failure
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.verify.given import Files, patch_to
from mutemapr.repair.workspace.build import Build

_SECONDS_IF_IT_MAY_HANG = 120


@dataclass(frozen=True)
class Run:
    # For each test method, how often it "passed", "failed" or was "skipped".
    statuses: Mapping[str, Counter[str]] = field(default_factory=dict)
    # The first of each.
    failures: Mapping[str, Failure] = field(default_factory=dict)
    # The compiler's, or the build's.
    errors: tuple[str, ...] = ()
    # Whether the build was refused a write or the network.
    was_hindered: bool = False

    @staticmethod
    def of(outcomes: Iterable[Outcome]) -> "Run":
        return Run.of_results(
            (
                without_arguments(e.name),
                "failed" if e.failure else "skipped" if e.skipped else "passed",
                failure_of(e) if e.failure else None,
            )
            for e in outcomes
        )

    @staticmethod
    def of_results(results: Iterable[tuple[str, str, Failure | None]]) -> "Run":
        statuses, failures = defaultdict[str, Counter[str]](Counter), dict[str, Failure]()
        for name, status, failure in results:
            statuses[name][status] += 1
            if failure:
                failures.setdefault(name, failure)
        return Run(dict(statuses), failures)

    def count(self, test: str, *statuses: str) -> int:
        return sum(self.statuses[test][each] for each in statuses) if test in self.statuses else 0

    def runs(self, test: str) -> int:
        return self.count(test, "passed", "failed")

    def total(self, *statuses: str) -> int:
        return sum(self.count(each, *statuses) for each in self.statuses)


class InJvms:
    def __init__(self, baseline: Baseline, changed: Sequence[Path] | None) -> None:
        """Only the test classes run that fail, or that can reach the `changed` files. All do for None."""
        self._baseline, self._changed = baseline, changed
        self.classes_run: set[EntryClass] = set()

    def run(self, files: Files, worker: Worker) -> Run:
        """With the files in place of the saved ones."""
        baseline, program = self._baseline, self._baseline.build.program
        try:
            build = Build(program, worker.compiler, worker.scratch, baseline.build, patch_to(files, program))
        except CompileError as error:
            return Run(errors=error.errors)
        try:
            outcomes, is_chosen = list[Outcome](), self._choice(build)
            for module in program.project.modules:
                entries = list(
                    filter(is_chosen, ((module.name, each) for each in build.test_classes(module)))
                )
                self.classes_run.update(entries)
                if groups := list(groups_to_confirm(baseline, entries, is_unchanged=False)):
                    with worker.fresh_runner(build, module, "uninstrumented", (), files) as runner:
                        outcomes += runner.survey(groups).outcomes
            return Run.of(outcomes)
        finally:
            build.discard(baseline.build)

    def _choice(self, build: Build) -> Callable[[EntryClass], bool]:
        """By the unchanged code too, so that a class that ran without the patch runs with it."""
        if self._changed is None:
            return lambda _: True
        known, names = Dependencies(build), list(map(str, self._changed))
        chosen = known.reaching(names) | Dependencies(self._baseline.build).reaching(names)
        chosen |= classes_of(self._baseline.accompanied(list(self._baseline.targets.values())))
        return lambda entry: entry in chosen or not known.is_java(entry)


class InBuild:
    """It keeps its runs, so it must not outlive a change of the saved files."""

    def __init__(self, baseline: Baseline, java_home: Path | None) -> None:
        self._project, self._java_home = baseline.build.program.project, java_home
        hangs = any(each.was_stopped for each in baseline.outcomes.values())
        self._seconds = _SECONDS_IF_IT_MAY_HANG if hangs else math.inf
        self._runs: dict[object, Run] = {}

    def run(self, files: Files, worker: Worker) -> Run:
        """The first run, which is without any patch, tells how long the others may take."""
        if (key := frozenset(each for each in files.items() if each[1] != _saved(each[0]))) not in self._runs:
            began = time.monotonic()
            run = run_build(self._project, self._java_home, files, self._seconds, worker)
            if self._seconds == math.inf:
                self._seconds = _SECONDS_IF_IT_MAY_HANG + 3 * (time.monotonic() - began)
            results = (
                (e.full_name, e.status, reported_failure(e) if e.status == "failed" else None)
                for e in run.tests
            )
            found = replace(Run.of_results(results), was_hindered=run.was_hindered)
            self._runs[key] = Run(errors=(f"`{run.command}` fails. {run.error}",)) if run.error else found
        return self._runs[key]


def _saved(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
