"""How the tests go on the unchanged code: which fail, which are to be fixed, and what each covers."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

import numpy as np

from mutemapr.jvm.outcome import NO_TICK_LIMIT, WHOLE_CLASS, Group, Outcome, Test
from mutemapr.jvm.runner import Survey
from mutemapr.project.description import Module
from mutemapr.repair.build import Build
from mutemapr.repair.crew import Crew, Station
from mutemapr.repair.targets import targeted

# For a test that has run away once already. A tick is a call or a round of a loop.
_TICKS_AFTER_RUNAWAY = 2_000_000
_TICKS_SLOWED_BY_PROBES = 5000
_RERUNS = 4
_SECONDS_FOR_RERUNS = 3


@dataclass
class Baseline:
    build: Build
    # How long one test may run.
    limit_millis: int
    # Whether candidates may meet the tests that open sockets or start processes.
    allows_external: bool
    # These two are replaced, never changed, since other threads read them.
    outcomes: dict[Test, Outcome] = field(default_factory=dict)
    covered_by_initialisers: set[int] = field(default_factory=set)
    # The failures to fix.
    targets: dict[Test, Outcome] = field(default_factory=dict)
    flaky: dict[Test, Outcome] = field(default_factory=dict)

    @property
    def passing(self) -> list[Outcome]:
        usable = filter(self.is_usable, self.outcomes.values())
        return [each for each in usable if each.passed and each.test not in self.flaky]

    @property
    def has_contexts(self) -> bool:
        """Then a candidate that changes an initialiser costs the start of a new one."""
        return any(each.uses_context for each in self.targets.values())

    def is_usable(self, outcome: Outcome) -> bool:
        return self.allows_external or not outcome.goes_outside

    def take(self, survey: Survey) -> None:
        self.outcomes = _without_repeats(merged(survey.outcomes))
        self.covered_by_initialisers = survey.covered_by_initialisers


def choose_targets(baseline: Baseline, patterns: Sequence[str], crew: Crew) -> None:
    """Runs the failures again, by themselves, and sets aside those that then pass."""
    named = targeted(patterns, list(baseline.outcomes.values()))
    usable = (each for each in named if baseline.is_usable(each) and each.test not in baseline.flaky)
    failing = [each for each in usable if each.failure]
    jobs: list[Future[list[Outcome]]] = []
    for module in baseline.build.program.project.modules:
        if own := [each for each in failing if each.test.module == module.name]:
            jobs.append(crew.submit(partial(_rerun_warm, baseline, module, own)))
        if busy := [each for each in own if each.ticks > _TICKS_SLOWED_BY_PROBES and not each.ran_away]:
            jobs.append(crew.submit(partial(_rerun_plain, baseline, module, busy)))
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
                goes_outside=earlier.goes_outside or outcome.goes_outside,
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
    began = time.monotonic()
    for _ in range(_RERUNS):
        survey = runner.survey(groups, layers=(), probes=max(1, baseline.build.program.probe_count))
        outcomes += merged(survey.outcomes).values()
        if time.monotonic() - began > _SECONDS_FOR_RERUNS:
            break
    return outcomes


def _rerun_plain(
    baseline: Baseline, module: Module, failing: Sequence[Outcome], station: Station
) -> list[Outcome]:
    """In case the probes are to blame, which cost time and stack."""
    groups = groups_of(failing, lambda _: (baseline.limit_millis, NO_TICK_LIMIT))
    with station.fresh_runner(baseline.build, module, "plain") as runner:
        return list(merged(runner.survey(groups).outcomes).values())
