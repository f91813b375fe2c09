"""The first test run: which tests fail, which of those are to be fixed, and what each test covers."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, groupby

import numpy as np

from mutemapr.errors import UserError
from mutemapr.jvm.outcome import NO_TICK_LIMIT, WHOLE_CLASS, Group, Outcome, Test
from mutemapr.jvm.runner import Survey
from mutemapr.project.description import Module
from mutemapr.repair.build import Build
from mutemapr.repair.crew import Crew, Station
from mutemapr.repair.targets import targeted

# For a test that has run away once already. A tick is a call or a round of a loop.
_TICKS_AFTER_RUNAWAY = 2_000_000
_RERUNS = 4
_MILLIS_FOR_RERUNS = 1000


@dataclass
class Baseline:
    build: Build
    # How long one test may run.
    limit_millis: int
    outcomes: dict[Test, Outcome]
    covered_by_initialisers: set[int]
    # The failures to fix.
    targets: dict[Test, Outcome] = field(default_factory=dict)
    flaky: dict[Test, Outcome] = field(default_factory=dict)

    @property
    def passing(self) -> list[Outcome]:
        return [each for test, each in self.outcomes.items() if each.passed and test not in self.flaky]


def first_run(
    build: Build, crew: Crew, limit_millis: int, kept: Survey, progress: Callable[[str], None]
) -> Baseline:
    """Runs every test class but those whose outcomes are `kept` from an earlier run."""
    counter = count(1)
    known = {outcome.test[:2] for outcome in kept.outcomes}

    def run(module: Module, station: Station) -> Survey:
        entries = [name for name in build.test_classes(module) if (module.name, name) not in known]
        groups = [Group(entry, None, limit_millis) for entry in entries]
        probes = max(1, build.program.probe_count)
        return station.fresh_run(
            build, module, groups, (), probes, lambda _: progress(f"Ran {next(counter)} tests")
        )

    progress("Running the tests")
    jobs = [crew.submit(partial(run, module)) for module in build.program.project.modules]
    surveys = [kept, *(job.result() for job in jobs)]
    outcomes = merged(outcome for survey in surveys for outcome in survey.outcomes)
    if all(outcome.skipped for outcome in outcomes.values()):
        raise UserError(_why_no_tests(build))
    early = set[int]().union(*(survey.covered_by_initialisers for survey in surveys))
    return Baseline(build, limit_millis, _without_repeats(outcomes), early)


def choose_targets(baseline: Baseline, patterns: Sequence[str], crew: Crew) -> None:
    """Runs the failures again, by themselves, and sets aside those that then pass."""
    failing = [each for each in targeted(patterns, list(baseline.outcomes.values())) if each.failure]
    jobs: list[Future[list[Outcome]]] = []
    for module in baseline.build.program.project.modules:
        if own := [each for each in failing if each.test.module == module.name]:
            jobs.append(crew.submit(partial(_rerun_warm, baseline, module, own)))
            jobs.append(crew.submit(partial(_rerun_plain, baseline, module, own)))
    reruns = [outcome for job in jobs for outcome in job.result()]
    for first in failing:
        again = [each for each in reruns if each.test == first.test]
        if any(each.passed for each in again):
            baseline.flaky[first.test] = first
            continue
        # In a fresh class loader it also runs the initialisers that earlier tests ran before.
        covered = np.unique(np.concatenate([each.covered for each in (first, *again)]))
        timed = again[0] if again and again[0].failure == first.failure else first
        baseline.targets[first.test] = replace(timed, covered=covered)


def merged(outcomes: Iterable[Outcome]) -> dict[Test, Outcome]:
    """Several runs of one test count as one, which fails if any does."""
    found: dict[Test, Outcome] = {}
    for outcome in outcomes:
        if earlier := found.get(outcome.test):
            worse = earlier if earlier.failure or not (outcome.failure or earlier.skipped) else outcome
            outcome = replace(
                worse,
                covered=np.union1d(earlier.covered, outcome.covered),
                ticks=max(earlier.ticks, outcome.ticks),
                millis=max(earlier.millis, outcome.millis),
            )
        found[outcome.test] = outcome
    return found


def groups_of(tests: Iterable[Outcome], limits: Callable[[Outcome], tuple[int, int]]) -> list[Group]:
    """Neighbours of one class share a group, and the widest of their limits in milliseconds and ticks."""
    groups = []
    for entry, neighbours in groupby(tests, lambda each: each.test.entry):
        own = list(neighbours)
        ids = [each.test.id for each in own]
        millis, ticks = map(max, zip(*map(limits, own), strict=True))
        groups.append(Group(entry, None if WHOLE_CLASS in ids else ids, millis, ticks))
    return groups


def passes(test: Outcome, outcomes: dict[Test, Outcome]) -> bool:
    """Whether it passed in a later run. What fails outside any test is heard of only while it fails."""
    if test.test in outcomes:
        return outcomes[test.test].passed
    inside = [
        each
        for other, each in outcomes.items()
        if other[:2] == test.test[:2] and other.id.startswith(test.test.id)
    ]
    return (
        test.is_container and any(each.passed for each in inside) and not any(each.failure for each in inside)
    )


def _without_repeats(outcomes: dict[Test, Outcome]) -> dict[Test, Outcome]:
    """Suites, and outer classes, run tests again that have run by themselves."""

    def is_direct(outcome: Outcome) -> bool:
        return outcome.name.partition("#")[0] == outcome.test.entry

    direct = {(test.module, test.id) for test, outcome in outcomes.items() if is_direct(outcome)}
    return {
        test: outcome
        for test, outcome in outcomes.items()
        if is_direct(outcome) or outcome.is_container or (test.module, test.id) not in direct
    }


def _rerun_warm(
    baseline: Baseline, module: Module, failing: Sequence[Outcome], station: Station
) -> list[Outcome]:
    def limits(test: Outcome) -> tuple[int, int]:
        return (2000, _TICKS_AFTER_RUNAWAY) if test.ran_away else (baseline.limit_millis, NO_TICK_LIMIT)

    # A runaway's tight limits must not be widened by a neighbour's.
    groups = [
        group
        for ran_away in (False, True)
        for group in groups_of((each for each in failing if each.ran_away == ran_away), limits)
    ]
    runner = station.warm_runner(baseline.build, module.name)
    outcomes: list[Outcome] = []
    for _ in range(_RERUNS):
        survey = runner.survey(groups, layers=(), probes=max(1, baseline.build.program.probe_count))
        outcomes += merged(survey.outcomes).values()
        if sum(outcome.millis for outcome in outcomes) > _MILLIS_FOR_RERUNS:
            break
    return outcomes


def _rerun_plain(
    baseline: Baseline, module: Module, failing: Sequence[Outcome], station: Station
) -> list[Outcome]:
    """In case the probes are to blame."""
    quick = (each for each in failing if not each.ran_away)
    groups = groups_of(quick, lambda _: (baseline.limit_millis, NO_TICK_LIMIT))
    return list(merged(station.fresh_run(baseline.build, module, groups).outcomes).values())


def _why_no_tests(build: Build) -> str:
    modules = build.program.project.modules
    roots = ", ".join(str(root) for module in modules for root in module.test.roots[:1]) or "this project"
    jars = " ".join(entry.name for module in modules for entry in module.launch.classpath)
    if not any(file.unit.is_test for file in build.program.files.values()):
        return f"There are no tests in {roots}. Write one that fails because of the bug, and run this again."
    if not any(build.test_classes(module) for module in modules):
        return (
            f"The build's filters admit none of the classes in {roots}. Name a test class such as CartTest."
        )
    if "junit-jupiter-api" in jars and not ("junit-platform-launcher" in jars and "jupiter-engine" in jars):
        return "The tests need junit-jupiter-engine and junit-platform-launcher. Add them to the class path."
    return (
        f"No test ran in {roots}: none is marked as a test of JUnit or TestNG, or all are disabled or "
        "filtered out. Check that the build runs them."
    )
