"""What the user's own build says of the unchanged code and of a fix. Where we disagree, it is right."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from mutemapr.jvm.outcome import Outcome, top_level
from mutemapr.project.reports import ReportedTest, without_arguments
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.baseline.targets import is_wanted
from mutemapr.repair.confirm.build_run import BuildRun, run_build
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.request import Request

# Of its tests, and of all of it.
_SECONDS_OF_QUICK_BUILD = 30
_MOST_SECONDS_FOR_QUICK_BUILD = 300


@dataclass(frozen=True)
class Ruling:
    run: BuildRun
    # Why the fix does not count.
    objection: str | None = None
    # Those that have to be fixed and are not.
    still_failing: tuple[str, ...] = ()
    # Whether it ran every test that has to be fixed.
    is_complete: bool = False
    # Failures that need not be fixed, in classes that only the build ran.
    others_failing: tuple[str, ...] = ()


def is_due(suite: Suite, request: Request) -> bool:
    """It is asked for, or the build is quick."""
    if not suite.baseline.build.program.project.installation or request.is_after_save:
        return False
    seconds = suite.seconds()
    is_quick = seconds is not None and seconds < _SECONDS_OF_QUICK_BUILD and request.verify != "affected"
    return is_quick or request.verify == "build"


class LastWord:
    def __init__(
        self, baseline: Baseline, request: Request, pool: WorkerPool, java_home: Path | None
    ) -> None:
        """Starts the build on the unchanged code, unless a test would hang it."""
        self._baseline, self._request, self._pool = baseline, request, pool
        self._run = partial(run_build, baseline.build.program.project, java_home)
        self._seconds = math.inf if request.verify == "build" else _MOST_SECONDS_FOR_QUICK_BUILD
        self._methods = {without_arguments(each.name) for each in baseline.outcomes.values()}
        hangs = any(each.was_stopped for each in baseline.outcomes.values())
        self._unchanged = None if hangs else self._start({})

    @property
    def unchanged(self) -> BuildRun | None:
        return self._unchanged.result() if self._unchanged else None

    @property
    def is_ready(self) -> bool:
        """Whether the run on the unchanged code has ended, and was not abandoned."""
        job = self._unchanged
        return job is None or (job.done() and not job.cancelled() and not job.exception())

    def wait(self) -> None:
        """For the run on the unchanged code."""
        if self._unchanged:
            self._unchanged.result()

    def ruling(self, sources: Mapping[Path, bytes]) -> Ruling:
        after, before = self._start(sources).result(), self.unchanged
        if after.error:
            is_to_blame = before is not None and not before.error
            return Ruling(after, f"`{after.command}` fails with it. {after.error}" if is_to_blame else None)
        broken = list(self._broken(before.tests, after.tests)) if before and not before.error else []
        if broken:
            return Ruling(after, f"`{after.command}` shows that it breaks {broken[0]}.")
        failing = tuple(sorted({each.full_name for each in self.failures(after)}))
        ran = {each.suite for each in after.tests}
        is_complete = all(_suite(each) in ran for each in self._baseline.targets.values())
        ours = set(map(_suite, self._baseline.outcomes.values()))
        others = {
            each.full_name
            for each in after.tests
            if each.status == "failed" and each.suite not in ours and not self._may_be_ours(each, after)
        }
        return Ruling(after, None, failing, is_complete, tuple(sorted(others.difference(failing))))

    def failures(self, run: BuildRun) -> list[ReportedTest]:
        """Those that have to be fixed."""
        return [each for each in self._unexplained(run) if not self._may_be_ours(each, run)]

    def undecided(self, run: BuildRun) -> list[str]:
        """Failing tests that only the build ran, and that it may have kept from what they need."""
        return sorted({each.full_name for each in self._unexplained(run) if self._may_be_ours(each, run)})

    def passes_targets(self) -> bool:
        return 0 < len(self._baseline.targets) == len(self.wrongly_blamed())

    def wrongly_blamed(self) -> list[Outcome]:
        """The targets that it passes. A company is trusted: the copy's classes may have another order."""
        run, baseline = self.unchanged, self._baseline
        tests = () if run is None or run.error else run.tests
        alone = (each for each in baseline.targets.values() if each.test not in baseline.company)
        statuses = {each: {test.status for test in tests if self._is(test, each)} for each in alone}
        return [each for each, own in statuses.items() if "passed" in own and "failed" not in own]

    def missed(self) -> list[ReportedTest]:
        """Its failures that are none of our targets."""
        failures = self.failures(self.unchanged) if self.unchanged else []
        return [
            test for test in failures if not any(self._is(test, t) for t in self._baseline.targets.values())
        ]

    def _start(self, sources: Mapping[Path, bytes]) -> Future[BuildRun]:
        files = {**self._baseline.build.program.unsaved, **sources}
        return self._pool.submit(partial(self._run, files, self._seconds))

    def _unexplained(self, run: BuildRun) -> Iterator[ReportedTest]:
        for test in (each for each in run.tests if each.status == "failed"):
            is_target = any(self._is(test, each) for each in self._baseline.targets.values())
            if (is_target or self._is_wanted(test)) and not self._is_set_aside(test, is_target):
                yield test

    def _may_be_ours(self, test: ReportedTest, run: BuildRun) -> bool:
        return run.was_hindered and not any(self._is(test, each) for each in self._baseline.outcomes.values())

    def _is_wanted(self, test: ReportedTest) -> bool:
        return is_wanted(self._request.tests, self._baseline.build.program.project.settings, test.full_name)

    def _is_set_aside(self, test: ReportedTest, is_target: bool = False) -> bool:
        """We have a reason to leave it out. One that may also be a target, by its name, stays in."""
        baseline = self._baseline
        same = [each for each in baseline.outcomes.values() if self._is(test, each)]
        is_exact = any(without_arguments(each.name) == test.full_name for each in same)
        counts = all(baseline.is_usable(each) or each.test in baseline.overruled for each in same)
        return not counts and not (is_target and is_exact)

    def _is(self, test: ReportedTest, ours: Outcome) -> bool:
        """A report may have a display name. Then it can be any test of the class."""
        if _suite(ours) != test.suite and ours.name.partition("#")[0] != test.owner:
            return False
        return (
            without_arguments(ours.name) == test.full_name
            or test.full_name not in self._methods
            or "#" not in ours.name
        )

    def _broken(self, before: Iterable[ReportedTest], after: Iterable[ReportedTest]) -> Iterator[str]:
        """Those that fail more often or run less often. A failed set-up counts as a test of its class."""
        old, new = (Counter(replace(t, exception="", message="") for t in run) for run in (before, after))
        lost, gained = old - new, new - old
        # By class, since a name that holds a random value differs from run to run.
        balance = Counter(each.suite for each in gained.elements() if each.status != "skipped")
        balance.subtract(each.suite for each in lost.elements() if each.status != "skipped")
        worse = [each for each in gained if each.status == "failed"]
        worse += [
            each
            for each in lost
            if each.status != "skipped"
            and (balance[each.suite] < 0 or replace(each, status="skipped") in gained)
        ]
        return (each.full_name for each in worse if not self._is_set_aside(each))


def _suite(test: Outcome) -> str:
    return top_level(test.test.entry)
