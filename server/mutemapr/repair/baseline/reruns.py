"""Runs the failures again on the unchanged code, to tell which are real and what makes them fail."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, takewhile

import numpy as np

from mutemapr.jvm.footprint import Footprint
from mutemapr.jvm.outcome import NO_TICK_LIMIT, Group, Outcome, Test, top_level
from mutemapr.project.description import Module
from mutemapr.repair.baseline.outcomes import Baseline, classes_of, groups_of, merged, needs_to_write, passes
from mutemapr.repair.baseline.targets import targeted
from mutemapr.repair.execution.pool import Worker, WorkerPool

# For a test that has run away once already. A tick is a call or a round of a loop.
_TICKS_AFTER_RUNAWAY = 2_000_000
_TICKS_SLOWED_BY_PROBES = 5000
_TICKS_OF_A_LOOP = 50_000
_WARM_RERUNS = 8
_FRESH_RERUNS = 3
_RUNS_THAT_SHOW_ALTERNATION = 3
_SECONDS_FOR_RERUNS = 3
_SECONDS_FOR_SHRINKING = 10
_MILLIS_OF_QUICK_TESTS = 1000
_MILLIS_OF_TESTS_RUN_THRICE = 3000
_ORDINARY_FAILURE = re.compile(r"java\.(lang|util)\.\w+Exception|.*(Assertion|Comparison)\w*")
_FIXES_THE_ORDER = re.compile(
    r"(Test|Fix)MethodOrder|\bdependsOn(Methods|Groups)\b|@Test\s*\([^)]*\bpriority\b"
)

_Run = dict[Test, Outcome]


def choose_targets(baseline: Baseline, patterns: Sequence[str], pool: WorkerPool) -> None:
    named = targeted(patterns, list(baseline.outcomes.values()))
    # One that never ends counts as failing if it loops in the project's code, or if the user says so.
    baseline.hanging |= {t.test for t in named if t.was_stopped and (patterns or t.ticks > _TICKS_OF_A_LOOP)}
    named = [each for each in named if baseline.is_usable(replace(each, refused_write=None))]
    tests = [each for each in named if each.failure]
    if patterns and not tests and sum(each.millis for each in named) < _MILLIS_OF_QUICK_TESTS:
        # Whoever asks for a repair of these has seen them fail.
        tests = [each for each in named if each.passed and not each.uses_context]
    for module in baseline.build.program.project.modules:
        if own := [each for each in tests if each.test.module == module.name]:
            pool.submit(partial(_settle, baseline, module, own)).result()
    baseline.index()


def _settle(baseline: Baseline, module: Module, tests: Sequence[Outcome], worker: Worker) -> None:
    _Reruns(baseline, module, worker).settle(tests)


class _Reruns:
    def __init__(self, baseline: Baseline, module: Module, worker: Worker) -> None:
        self._baseline, self._module, self._worker = baseline, module, worker
        self._source_of = cache(
            lambda name: baseline.build.program.test_file(f"{name.replace('.', '/')}.java")
        )

    def settle(self, tests: Sequence[Outcome]) -> None:
        baseline = self._baseline
        baseline.predecessors |= {each.test: self._predecessors(each) for each in tests}
        are_quick = sum(each.millis for each in tests) < _MILLIS_OF_TESTS_RUN_THRICE
        least = _RUNS_THAT_SHOW_ALTERNATION if are_quick else 1
        runs = list(_repeated(partial(self._warm, baseline.accompanied(tests)), _WARM_RERUNS, least))
        alone, unclear = [], []
        for first in tests:
            again = [run[first.test] for run in runs if first.test in run]
            results = [passes(first, run) for run in runs]
            if sum(one != other for one, other in pairwise(results)) > 1:
                baseline.flaky[first.test] = first
            elif first.passed:
                continue
            elif file := _needed_file([first, *again]):
                baseline.correct(replace(first, refused_write=file))
            elif any(each.refused_network and each.failure not in (None, first.failure) for each in again):
                baseline.correct(replace(first, is_external=True))
            elif any(results):
                unclear.append(first)
            else:
                alone.append((first, again))
        unprobed = self._without_probes([first for first, _ in alone])
        for first, again in alone:
            plain = unprobed.get(first.test)
            if plain and plain.passed:
                baseline.correct(replace(plain, covered=first.covered, ticks=first.ticks))
            elif plain and plain.failure != first.failure and not first.covered.size:
                baseline.correct(plain)
                self._target(plain, ())
            else:
                self._target(first, again, baseline.predecessors[first.test])
        self._settle_in_company(unclear)

    def _target(self, first: Outcome, again: Sequence[Outcome], company: Sequence[Outcome] = ()) -> None:
        # In a fresh class loader it also runs the initialisers that earlier tests ran before.
        covered = np.unique(np.concatenate([each.covered for each in (first, *again, *company)]))
        timed = again[0] if again and again[0].failure == first.failure else first
        if first.refused_write:
            self._baseline.correct(replace(first, refused_write=None))
        self._baseline.targets[first.test] = replace(timed, covered=covered)

    def _predecessors(self, test: Outcome) -> list[Outcome]:
        """Alone, a step of a scenario may fail just as it did, and no patch could make it pass."""
        source = self._source_of(top_level(test.test.entry))
        if not (source and _FIXES_THE_ORDER.search(source.text)):
            return []
        earlier = takewhile(lambda each: each.test != test.test, self._baseline.usable)
        return [each for each in earlier if each.test[:2] == test.test[:2] and not each.ran_away]

    def _without_probes(self, failing: Sequence[Outcome]) -> _Run:
        """Probes cost time and stack, and another class loader may not find them. They may be to blame."""
        doubtful = [
            each
            for each in failing
            if (each.ticks > _TICKS_SLOWED_BY_PROBES or not each.covered.size) and not each.was_stopped
        ]
        if not doubtful:
            return {}
        tests = self._baseline.accompanied(sorted(doubtful, key=lambda each: each.ran_away))
        groups = groups_of(tests, lambda _: (self._baseline.limit_millis, NO_TICK_LIMIT))
        with self._worker.fresh_runner(self._baseline.build, self._module, "uninstrumented") as runner:
            return merged(runner.survey(groups, until_runaway=True).outcomes)

    def _settle_in_company(self, tests: Sequence[Outcome]) -> None:
        """These pass by themselves. One is flaky only if it also passes after those that came before it."""
        for run in _repeated(partial(self._as_in_the_build, tests), _FRESH_RERUNS) if tests else ():
            self._baseline.flaky.update({each.test: each for each in tests if passes(each, run)})
        deadline = time.monotonic() + _SECONDS_FOR_SHRINKING
        for first in (each for each in tests if each.test not in self._baseline.flaky):
            company, again = self._company_of(first, deadline)
            self._baseline.company[first.test] = company
            self._target(first, again, company)

    def _company_of(self, test: Outcome, deadline: float) -> tuple[list[Outcome], list[Outcome]]:
        """As few tests as we can find after which it fails, and how it then does."""

        def failure_after(company: Sequence[Outcome]) -> list[Outcome]:
            outcome = self._warm([*company, test]).get(test.test)
            return [outcome] if outcome and outcome.failure else []

        def feeds(other: Outcome) -> bool:
            theirs, own = (baseline.footprints.get(each.test[:2], Footprint()) for each in (other, test))
            return theirs.feeds(own)

        baseline = self._baseline
        own = (each for each in baseline.usable if each.test.module == test.test.module)
        before = [each for each in takewhile(lambda each: each.test != test.test, own) if not each.ran_away]
        likely = [each for each in before if each.test[:2] == test.test[:2] or feeds(each)]
        company, failure = next(((c, f) for c in (likely, before) if (f := failure_after(c))), ([], []))
        size = len(company) // 2
        while size and time.monotonic() < deadline:
            smaller = (company[:at] + company[at + size :] for at in range(0, len(company), size))
            timely = takewhile(lambda _: time.monotonic() < deadline, smaller)
            if found := next(((c, f) for c in timely if (f := failure_after(c))), None):
                company, failure = found
            size = min(size, len(company) // 2) if found else size // 2
        # What a library keeps outlasts our class loader, and would make every candidate look alike.
        return ([], []) if failure_after([]) else (company, failure)

    def _warm(self, tests: Sequence[Outcome]) -> _Run:
        def limits(test: Outcome) -> tuple[int, int]:
            return (2000, _TICKS_AFTER_RUNAWAY) if test.ran_away else (baseline.limit_millis, NO_TICK_LIMIT)

        baseline = self._baseline
        # A runaway's tight limits must not be widened by a neighbour's.
        groups = [
            group
            for ran_away in (False, True)
            for group in groups_of((each for each in tests if each.ran_away == ran_away), limits)
        ]
        runner = self._worker.warm_runner(baseline.build, self._module.name)
        return merged(runner.survey(groups, (), max(1, baseline.build.program.probe_count)).outcomes)

    def _as_in_the_build(self, tests: Sequence[Outcome]) -> _Run:
        baseline, last = self._baseline, tests[-1].test.entry
        known = classes_of(each for each in baseline.outcomes.values() if not each.was_stopped)
        names = [
            name for name in baseline.build.test_classes(self._module) if (self._module.name, name) in known
        ]
        groups = [Group(name, None, baseline.limit_millis) for name in names[: names.index(last) + 1]]
        with self._worker.fresh_runner(
            baseline.build, self._module, "uninstrumented", is_first_run=True
        ) as runner:
            return merged(runner.survey(groups).outcomes)


def _needed_file(runs: Sequence[Outcome]) -> str | None:
    """A refused write that may be why a test fails.

    A library tries only once to open its log, so an ordinary failure that recurs with no refusal is real.
    """
    refused, last = next(filter(needs_to_write, runs), None), runs[-1]
    if refused is None:
        return None
    is_same = not last.refused_write and (last.failure, last.message) == (refused.failure, refused.message)
    return None if is_same and _ORDINARY_FAILURE.fullmatch(last.failure or "") else refused.refused_write


def _repeated(run: Callable[[], _Run], times: int, least: int = 1) -> Iterator[_Run]:
    """On a busy machine, the JVM's start alone can use up the time."""
    deadline = time.monotonic() + _SECONDS_FOR_RERUNS
    for done in range(times):
        if done < least or time.monotonic() < deadline:
            yield run()
