"""Tests candidates in warm JVMs: a few failing tests first, then the others, then the covering ones.

A verdict from here only nominates. `confirm` has the last word.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

from mutemapr.jvm.outcome import EntryClass, Outcome, Test, Trial
from mutemapr.jvm.runner import JVM_ENDED
from mutemapr.repair.baseline import Baseline, groups_of, merged, passes
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.coverage import Coverage, Reach, lines_of, reach_of
from mutemapr.repair.layers import Layer, layers_of
from mutemapr.repair.pool import Worker

_SAMPLED_FAILURES = 3
_MOST_FAILURES = 6
_LIKELY_KILLERS = 3
_MILLIS_OF_SLOW_TEST = 200
# A partial fix is only a lead, so it meets no more of the passing tests than these.
_TESTS_FOR_A_LEAD = 40
_MILLIS_FOR_A_LEAD = 300
# A candidate may take this much, and ten times what the test took before.
_LEAST_MILLIS = 1000
_LEAST_TICKS = 100_000
# Once it has passed one failing test. Little is known of how long the others take when they pass.
_GENEROUS_TICKS = 30_000_000

Outcomes = dict[Test, Outcome]


class Kind(IntEnum):
    UNCOMPILABLE = 0
    RUNS_AWAY = 1
    BREAKS = 2  # a test that passed
    FAILS = 3
    FAILS_DIFFERENTLY = 4
    GETS_FURTHER = 5
    PASSES_SOME = 6
    PASSES = 7


@dataclass(frozen=True)
class Verdict:
    candidate: Candidate
    kind: Kind
    # The targets that are known to pass.
    green: frozenset[Test] = frozenset()
    # How many of the failures that need not be fixed it fixes too.
    others_mended: int = 0


class Failures:
    """The targets that still fail after a partial fix, as they then fail."""

    def __init__(self, outcomes: Mapping[Test, Outcome]) -> None:
        self.outcomes = outcomes
        self.coverage = Coverage(list(outcomes.values()))
        self.sample = cache(self._sample)

    def _sample(self, reach: Reach, lines: tuple[range, ...]) -> list[Outcome]:
        """The quickest of each way to fail, so that a fix for one of several faults shows.

        One that takes far longer than the first has to wait until that one passes.
        """
        on_lines = set(self.coverage.through(lines))
        ways: dict[object, Outcome] = {}
        for test in sorted(self.coverage.through(reach), key=lambda each: (each not in on_lines, each.ticks)):
            ways.setdefault((test.failure, test.covered.tobytes()), test)
        classes: Counter[object] = Counter()
        turns = {}
        for test in ways.values():
            turns[test] = classes[test.test.entry, test.failure]
            classes[test.test.entry, test.failure] += 1
        chosen = sorted(turns, key=lambda each: (each not in on_lines, turns[each]))[:_SAMPLED_FAILURES]
        affordable = _LEAST_TICKS + 10 * (chosen[0].ticks if chosen else 0)
        return sorted((each for each in chosen if each.ticks <= affordable), key=lambda each: each.test[:2])


class Judge:
    """All stations share one."""

    def __init__(self, baseline: Baseline) -> None:
        self._baseline = baseline
        self._build = baseline.build
        self._targets = Coverage(list(baseline.targets.values()))
        self.learn_new_tests()
        # The tests in which a candidate was refused a socket or a process.
        self.stopped: set[str] = set()
        # For each target in which a candidate was refused a write, the first such file.
        self.refused_writes: dict[str, str] = {}
        self._kills: dict[Reach, Counter[Outcome]] = {}
        # Whether each passes on the unchanged code when it is run as here, out of its usual company.
        self._is_reliable: dict[Test, bool] = {}
        # Classes with a test that passes only beside the others of its class.
        self._inseparable: set[EntryClass] = set()
        finite = [each.ticks for each in baseline.outcomes.values() if not each.ran_away]
        classes = {test.entry for test in baseline.targets}
        self._usual_ticks = max(
            [e.ticks for e in baseline.outcomes.values() if e.test.entry in classes and not e.ran_away]
            or finite
            or [0]
        )

    def verdicts(
        self, worker: Worker, candidates: Sequence[Candidate], failures: Failures
    ) -> Iterator[Verdict]:
        """One for each candidate, in no fixed order."""
        uncompiled = {id(each): each for each in candidates}
        batches = self._by_cost(candidates)
        for layer in (each for batch in batches for each in layers_of(self._build, worker, batch)):
            reaches = {number: reach_of(each, self._baseline) for number, each in layer.candidates.items()}
            samples = {n: failures.sample(reaches[n], lines_of(each)) for n, each in layer.candidates.items()}
            for number, outcomes in self._run(worker, [layer.folder], samples, _SAMPLED_FAILURES).items():
                del uncompiled[id(layer.candidates[number])]
                yield self._verdict(worker, layer, number, reaches[number], outcomes, failures)
        yield from (Verdict(each, Kind.UNCOMPILABLE) for each in uncompiled.values())

    def learn_new_tests(self) -> None:
        baseline = self._baseline
        self.passing = Coverage(baseline.passing)
        self.failing = Coverage([*baseline.targets.values(), *baseline.other_failures])

    def trimmed(self, worker: Worker, verdict: Verdict, failures: Failures) -> Verdict:
        """A fix without the edits that it does not need."""
        while len(changes := verdict.candidate.changes) > 1:
            smaller = [verdict.candidate.without(change) for change in changes]
            passing = [each for each in self.verdicts(worker, smaller, failures) if each.kind == Kind.PASSES]
            if not passing:
                break
            verdict = min(passing, key=lambda each: each.candidate.cost)
        return verdict

    def breaks_a_test(
        self, worker: Worker, layer: Path, number: int, candidate: Candidate, is_complete: bool
    ) -> bool:
        reach = reach_of(candidate, self._baseline)
        kills = self._kills.setdefault(reach, Counter())
        likely = [test for test, _ in kills.copy().most_common(_LIKELY_KILLERS)]
        on_lines = self.passing.through(lines_of(candidate))
        remaining = list(dict.fromkeys([*likely, *on_lines, *self.passing.through(reach)]))
        if not is_complete:
            remaining = _cheap_sample(remaining)
        while remaining:
            stage = (
                [each for each in remaining if each in likely]
                or [each for each in remaining if each.millis < _MILLIS_OF_SLOW_TEST]
                or remaining
            )
            tests = [each for each in self._with_company(stage) if self._is_reliable.get(each.test, True)]
            outcomes = self._run(worker, [layer], {number: tests}, 1)[number]
            if failed := [each for each in tests if not passes(each, outcomes)]:
                culprit = next((each for each in failed if each.test in outcomes), failed[0])
                if self._passes_unchanged(worker, culprit, tests):
                    kills[culprit] += 1
                    return True
                if culprit.test[:2] not in self._inseparable:
                    self._keep_together(culprit.test[:2])
                    continue
                remaining = [each for each in remaining if each is not culprit and not passes(each, outcomes)]
            else:
                done = set(stage)
                remaining = [each for each in remaining if each not in done]
        return False

    def limits(self, test: Outcome, is_promising: bool = True) -> tuple[int, int]:
        """Milliseconds and ticks."""
        millis, ticks = (0, 0) if test.ran_away else (test.millis, test.ticks)
        if test.failure:
            ticks = max(ticks, self._usual_ticks)
        least = _GENEROUS_TICKS if is_promising and test.failure else _LEAST_TICKS
        return min(_LEAST_MILLIS + 10 * millis, self._baseline.limit_millis), least + 10 * ticks

    def _by_cost(self, candidates: Sequence[Candidate]) -> list[Sequence[Candidate]]:
        """One that takes part in a context's start makes each candidate of its layer start a new one."""
        if not self._baseline.has_contexts:
            return [candidates]
        early = {id(each) for each in candidates if reach_of(each, self._baseline) is None}
        return [[each for each in candidates if (id(each) in early) == wanted] for wanted in (False, True)]

    def _verdict(
        self,
        worker: Worker,
        layer: Layer,
        number: int,
        reach: Reach,
        outcomes: Outcomes,
        failures: Failures,
    ) -> Verdict:
        candidate = layer.candidates[number]
        kind = _progress(failures.outcomes, outcomes)
        if kind < Kind.GETS_FURTHER:
            return Verdict(candidate, kind)
        targets = self._targets.through(reach)
        if kind == Kind.PASSES_SOME:
            rest = [each for each in targets if each.test not in outcomes or outcomes[each.test].ran_away]
            rest.sort(key=lambda each: each.ran_away)  # a runaway ends the trial
            outcomes |= self._run(worker, [layer.folder], {number: rest}, _MOST_FAILURES, True)[number]
        green = frozenset(each.test for each in targets if passes(each, outcomes))
        fixed = self._baseline.targets.keys() - failures.outcomes.keys()
        undone = any(outcomes[test].failure for test in fixed & outcomes.keys())
        is_complete = len(green) == len(self._baseline.targets)
        if undone or self.breaks_a_test(worker, layer.folder, number, candidate, is_complete):
            return Verdict(candidate, Kind.BREAKS)
        if not is_complete:
            return Verdict(candidate, _progress(failures.outcomes, outcomes), green)
        others = [each for each in self.failing.through(reach) if each.test not in self._baseline.targets]
        outcomes = self._run(worker, [layer.folder], {number: others}, _MOST_FAILURES)[number]
        return Verdict(candidate, Kind.PASSES, green, sum(passes(each, outcomes) for each in others))

    def _with_company(self, tests: Sequence[Outcome]) -> Sequence[Outcome]:
        if not (classes := self._inseparable.intersection(each.test[:2] for each in tests)):
            return tests
        own = set(tests)
        mates = (each for each in self.passing.tests if each.test[:2] in classes)
        others = [each for each in tests if each.test[:2] not in classes]
        return others + [each for each in mates if each in own or each.millis < _MILLIS_OF_SLOW_TEST]

    def _keep_together(self, entry: EntryClass) -> None:
        self._inseparable.add(entry)
        self._is_reliable = {test: ok for test, ok in self._is_reliable.copy().items() if test[:2] != entry}

    def _passes_unchanged(self, worker: Worker, test: Outcome, company: Sequence[Outcome]) -> bool:
        known = self._is_reliable  # another thread may replace it
        if test.test not in known:
            neighbours = [each for each in company if each.test[:2] == test.test[:2]]
            outcomes = self._run(worker, [], {0: neighbours}, 0)[0]
            known.update({each.test: passes(each, outcomes) for each in neighbours})
        return known[test.test]

    def _run(
        self,
        worker: Worker,
        layers: Sequence[Path],
        tests: Mapping[int, Sequence[Outcome]],
        failure_limit: int,
        is_promising: bool = False,
    ) -> dict[int, Outcomes]:
        """For each candidate's number, how its tests went."""
        limits = partial(self.limits, is_promising=is_promising)
        found: dict[int, Outcomes] = {number: {} for number in tests}
        for module in dict.fromkeys(test.test.module for each in tests.values() for test in each):
            own = {
                n: mine for n, each in tests.items() if (mine := [t for t in each if t.test.module == module])
            }
            trials = [
                Trial(groups_of(self._baseline.accompanied(each), limits), number, failure_limit)
                for number, each in own.items()
            ]
            results = worker.warm_runner(self._build, module).trials(trials, layers)
            for number, outcomes in zip(own, results, strict=True):
                found[number] |= merged(_ended(own[number][0]) if outcomes is None else outcomes)
                self.stopped.update(each.name for each in outcomes or () if each.is_external)
                for each in outcomes or ():
                    if each.refused_write and each.test in self._baseline.targets:
                        self.refused_writes.setdefault(each.name, each.refused_write)
        return found


def _cheap_sample(tests: Sequence[Outcome]) -> list[Outcome]:
    quick = [each for each in tests if each.millis < _MILLIS_FOR_A_LEAD][:_TESTS_FOR_A_LEAD]
    spent = accumulate(each.millis for each in quick)
    return [each for each, millis in zip(quick, spent, strict=True) if millis < _MILLIS_FOR_A_LEAD]


def _ended(test: Outcome) -> list[Outcome]:
    message = {"entry": test.test.entry, "id": test.test.id, "name": test.name}
    return [Outcome.read(test.test.module, message | {"failure": JVM_ENDED, "ranAway": True})]


def _progress(before: Mapping[Test, Outcome], after: Outcomes) -> Kind:
    """The best that any failing test shows."""
    kinds = [_difference(before[test], outcome) for test, outcome in after.items() if test in before]
    if any(test.is_container and passes(test, after) for test in before.values()):
        return Kind.PASSES_SOME
    return max(kinds, default=Kind.FAILS)


def _difference(before: Outcome, after: Outcome) -> Kind:
    if after.passed:
        return Kind.PASSES_SOME
    if after.ran_away:
        return Kind.RUNS_AWAY
    if after.skipped or after.steps < before.steps:
        return Kind.FAILS
    if after.steps > before.steps:
        return Kind.GETS_FURTHER
    is_same = (after.failure, after.message) == (before.failure, before.message)
    return Kind.FAILS if is_same else Kind.FAILS_DIFFERENTLY
