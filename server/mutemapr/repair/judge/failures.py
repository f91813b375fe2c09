"""Which failing tests a patch is tried on first."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.repair.baseline.coverage import Coverage, Reach
from mutemapr.repair.judge.trials import LEAST_TICKS

SAMPLED_FAILURES = 3


class Failures:
    """The targets that still fail after a partial fix, as they then fail."""

    def __init__(self, outcomes: Mapping[Test, Outcome]) -> None:
        self.outcomes = outcomes
        self.coverage = Coverage(list(outcomes.values()))
        self.sample = lru_cache(1024)(self._sample)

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
        chosen = sorted(turns, key=lambda each: (each not in on_lines, turns[each]))[:SAMPLED_FAILURES]
        affordable = LEAST_TICKS + 10 * (chosen[0].ticks if chosen else 0)
        return sorted((each for each in chosen if each.ticks <= affordable), key=lambda each: each.test[:2])
