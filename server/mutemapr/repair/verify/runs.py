"""Runs the tests on a version of the project: in fresh JVMs, or by the user's build."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mutemapr.errors import CompileError
from mutemapr.jvm.outcome import Outcome
from mutemapr.project.reports import without_arguments
from mutemapr.repair.baseline.dependencies import Dependencies
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.confirm.build_run import run_build
from mutemapr.repair.confirm.confirmer import groups_to_confirm
from mutemapr.repair.diagnose.failure import Failure, failure_of, reported_failure
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.verify.given import Files, patch_to
from mutemapr.repair.workspace.build import Build


@dataclass(frozen=True)
class Run:
    # For each test method, how often it "passed", "failed" or was "skipped".
    statuses: Mapping[str, Counter[str]] = field(default_factory=dict)
    # The first of each.
    failures: Mapping[str, Failure] = field(default_factory=dict)
    # The compiler's, or the build's.
    errors: tuple[str, ...] = ()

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

    def total(self, *statuses: str) -> int:
        return sum(self.count(each, *statuses) for each in self.statuses)


@dataclass(frozen=True)
class InJvms:
    baseline: Baseline
    # Only the test classes that can reach these files run. All do for None.
    changed: Sequence[Path] | None

    def __call__(self, files: Files, worker: Worker) -> Run:
        """With the files in place of the saved ones."""
        baseline, program = self.baseline, self.baseline.build.program
        try:
            build = Build(program, worker.compiler, worker.scratch, baseline.build, patch_to(files, program))
        except CompileError as error:
            return Run(errors=error.errors)
        try:
            outcomes: list[Outcome] = []
            known, names = Dependencies(build), list(map(str, self.changed or ()))
            # By the unchanged code too, so that a class runs in all versions or in none.
            reached = known.reaching(names or ()) | Dependencies(baseline.build).reaching(names or ())
            for module in program.project.modules:
                entries = [(module.name, name) for name in build.test_classes(module)]
                entries = [
                    each for each in entries if not names or each in reached or not known.is_java(each)
                ]
                if groups := list(groups_to_confirm(baseline, entries, is_unchanged=False)):
                    with worker.fresh_runner(build, module, "uninstrumented", (), files) as runner:
                        outcomes += runner.survey(groups).outcomes
            return Run.of(outcomes)
        finally:
            build.discard(baseline.build)


@dataclass(frozen=True)
class InBuild:
    baseline: Baseline
    java_home: Path | None

    def __call__(self, files: Files, worker: Worker) -> Run:
        run = run_build(self.baseline.build.program.project, self.java_home, files, math.inf, worker)
        if run.error:
            return Run(errors=(f"`{run.command}` fails. {run.error}",))
        return Run.of_results(
            (e.full_name, e.status, reported_failure(e) if e.status == "failed" else None) for e in run.tests
        )
