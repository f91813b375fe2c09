"""The slowest way to test a patch: the user's own build runs the classes that fail."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mutemapr.jvm.outcome import Outcome
from mutemapr.project.reports import ReportedTest
from mutemapr.repair.confirm.build_coverage import BuildCoverage
from mutemapr.repair.confirm.build_run import run_build
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.build import Build

_SECONDS_FOR_THE_FIRST_RUN = 300
_PATIENCE = 3  # times as long as the first run took
_RUNS_AGAINST_FLAKINESS = 2


class BuildJudge:
    def __init__(self, build: Build, java_home: Path | None, failures: Sequence[ReportedTest]) -> None:
        self._build, self._java_home = build, java_home
        self._failures = {each.full_name: each for each in failures}
        self._seconds: float = _SECONDS_FOR_THE_FIRST_RUN

    def targets(self, worker: Worker) -> list[Outcome]:
        """The failures, with what their classes run. Empty if they do not recur in a build with probes."""
        program, began = self._build.program, time.monotonic()
        coverage = BuildCoverage(program, worker.scratch.new_folder("coverage"))
        if not self._still_fail(coverage.sources, worker):
            return []
        self._seconds = _PATIENCE * (time.monotonic() - began)
        covered = coverage.covered()
        return [replace(self._outcome(each), covered=covered) for each in self._failures.values()]

    def verdict(self, patch: Patch, worker: Worker) -> Verdict:
        with overlay_of(self._build, worker, patch, "uninstrumented") as overlay:
            if overlay.errors:
                return Verdict(patch, Kind.UNCOMPILABLE, compile_errors=overlay.errors[patch])
        tests = self._run(self._build.program.saved_files(patch), worker)
        passes = tests and self._failures.keys().isdisjoint(_failed(tests))
        return Verdict(patch, Kind.PLAUSIBLE if passes else Kind.FAILS)

    def are_steady(self, worker: Worker) -> bool:
        """Among many candidates, one would seem to fix a flaky test."""
        return all(self._still_fail({}, worker) for _ in range(_RUNS_AGAINST_FLAKINESS))

    def _still_fail(self, sources: Mapping[Path, bytes], worker: Worker) -> bool:
        return self._failures.keys() <= _failed(self._run(sources, worker))

    def _run(self, sources: Mapping[Path, bytes], worker: Worker) -> Sequence[ReportedTest]:
        program, classes = self._build.program, sorted({each.suite for each in self._failures.values()})
        files = {**program.unsaved, **sources}
        run = run_build(program.project, self._java_home, files, self._seconds, worker, classes)
        return () if run.error else run.tests

    def _outcome(self, test: ReportedTest) -> Outcome:
        modules = self._build.program.project.modules
        module = next((each for each in modules if test.suite in self._build.test_classes(each)), modules[0])
        names = {"entry": test.suite, "id": test.full_name, "name": test.full_name}
        return Outcome.read(
            module.name, names | {"failure": test.exception or "Failure", "message": test.message}
        )


def _failed(tests: Sequence[ReportedTest]) -> set[str]:
    return {each.full_name for each in tests if each.status == "failed"}
