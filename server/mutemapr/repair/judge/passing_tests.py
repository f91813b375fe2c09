"""Looks for a passing test that a patch breaks, likely and quick ones first."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from mutemapr.jvm.outcome import EntryClass, Outcome, Test
from mutemapr.repair.baseline.coverage import Reach
from mutemapr.repair.baseline.outcomes import Baseline, passes
from mutemapr.repair.baseline.reach import lines_of, reach_of
from mutemapr.repair.execution.overlays import Overlay
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.judge.verdict import Outcomes

_LIKELY_KILLERS = 3
_MILLIS_OF_SLOW_TEST = 200
# A partial fix is only a step on the way, so it runs no more of the passing tests than these.
_TESTS_FOR_A_PARTIAL_FIX = 40
_MILLIS_FOR_A_PARTIAL_FIX = 300


class PassingTests:
    """All workers share one. What it learns only spares work."""

    def __init__(self, baseline: Baseline, trials: Trials) -> None:
        self._baseline, self._trials = baseline, trials
        self._kills: dict[Reach, Counter[Outcome]] = {}
        # Those that fail without any patch when they are run as here: out of their company, and on a schema.
        self._unreliable: frozenset[Test] = frozenset()
        # Those that pass so, each with the files of the schema.
        self._reliable: set[tuple[Test, frozenset[Path]]] = set()
        # Classes with a test that passes only beside the others of its class.
        self._inseparable: set[EntryClass] = set()

    def broken_by(
        self, worker: Worker, overlay: Overlay, number: int, is_complete: bool, seen: Outcomes
    ) -> Outcome | None:
        """The first that the patch of this number breaks. Whatever runs is added to `seen`."""
        patch, passing = overlay.patches[number], self._baseline.passing_coverage
        reach = reach_of(patch, self._baseline)
        kills = self._kills.setdefault(reach, Counter())
        likely = [test for test, _ in kills.copy().most_common(_LIKELY_KILLERS)]
        on_lines = passing.through(lines_of(patch, self._baseline))
        remaining = list(dict.fromkeys([*likely, *on_lines, *passing.through(reach)]))
        if not is_complete:
            remaining = _cheap_sample(remaining)
        while remaining:
            stage = (
                [each for each in remaining if each in likely]
                or [each for each in remaining if each.millis < _MILLIS_OF_SLOW_TEST]
                or remaining
            )
            tests = [each for each in self._with_company(stage) if each.test not in self._unreliable]
            outcomes = self._trials.run(worker, [overlay.folder], {number: tests}, 1)[number]
            seen |= {test: each for test, each in outcomes.items() if each.passed}
            if failed := [each for each in tests if not passes(each, outcomes)]:
                culprit = next((each for each in failed if each.test in outcomes), failed[0])
                if self._passes_unchanged(worker, overlay if number else None, culprit, tests):
                    kills[culprit] += 1
                    seen |= outcomes
                    return culprit
                if culprit.test[:2] not in self._inseparable:
                    self._keep_together(culprit.test[:2])
                    continue
                remaining = [each for each in remaining if each is not culprit and not passes(each, outcomes)]
            else:
                done = set(stage)
                remaining = [each for each in remaining if each not in done]
        return None

    def _with_company(self, tests: Sequence[Outcome]) -> Sequence[Outcome]:
        if not (classes := self._inseparable.intersection(each.test[:2] for each in tests)):
            return tests
        own = set(tests)
        mates = (each for each in self._baseline.passing_coverage.tests if each.test[:2] in classes)
        others = [each for each in tests if each.test[:2] not in classes]
        return others + [each for each in mates if each in own or each.millis < _MILLIS_OF_SLOW_TEST]

    def _keep_together(self, entry: EntryClass) -> None:
        self._inseparable.add(entry)
        self._unreliable = frozenset(test for test in self._unreliable if test[:2] != entry)

    def _passes_unchanged(
        self, worker: Worker, schema: Overlay | None, test: Outcome, company: Sequence[Outcome]
    ) -> bool:
        """A schema adds methods, which a test may see by reflection even while every patch is off."""
        files = frozenset(
            path for each in (schema.patches.values() if schema else ()) for path in each.splices
        )
        if (test.test, files) not in self._reliable:
            neighbours = [each for each in company if each.test[:2] == test.test[:2]]
            outcomes = self._trials.run(worker, [schema.folder] if schema else [], {0: neighbours}, 0)[0]
            self._reliable.update((each.test, files) for each in neighbours if passes(each, outcomes))
            self._unreliable |= {each.test for each in neighbours if not passes(each, outcomes)}
        return (test.test, files) in self._reliable


def _cheap_sample(tests: Sequence[Outcome]) -> list[Outcome]:
    quick = [each for each in tests if each.millis < _MILLIS_FOR_A_PARTIAL_FIX][:_TESTS_FOR_A_PARTIAL_FIX]
    spent = accumulate(each.millis for each in quick)
    return [each for each, millis in zip(quick, spent, strict=True) if millis < _MILLIS_FOR_A_PARTIAL_FIX]
