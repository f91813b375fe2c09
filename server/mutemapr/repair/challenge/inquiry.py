"""What is put to the patches of some members: tests, calls from those tests, and variations of the calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.jvm.steps import Answer, Call
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.challenge.variations import Constants, in_turn, variations_of

_MOST_FAILING_TESTS = 3
_MOST_PASSING_TESTS = 10
_MILLIS_OF_QUICK_TEST = 300
_LAST_CALLS = 2  # one of which has shown the failure
_MOST_PASSING_CALLS = 30
_MOST_NEAR_FAILING = 80
_MOST_NEAR_PASSING = 130


class Source(Enum):
    FAILING = auto()
    NEAR_FAILING = auto()
    PASSING = auto()
    NEAR_PASSING = auto()


class Origin(NamedTuple):
    source: Source
    # The name of the test that it, or the call that it varies, was cut from.
    test: str


class Replies(NamedTuple):
    """Of one version of the code."""

    # A call that cannot be made has none.
    answers: Mapping[Call, Answer]
    # The probes that each test ran, and that all the calls did.
    paths: Mapping[Test, frozenset[int]]
    covered_by_calls: frozenset[int]

    @property
    def covered(self) -> frozenset[int]:
        return self.covered_by_calls.union(*self.paths.values())


@dataclass(frozen=True, eq=False)
class Inquiry:
    # The probes of the members.
    reach: tuple[range, ...]
    tests: Sequence[Outcome]
    calls: Mapping[Call, Origin]
    # Of the unchanged code, less the answers that differ from run to run.
    original: Replies


def tests_for(reach: tuple[range, ...], baseline: Baseline) -> list[Outcome]:
    """Quick ones that run alone. Passing ones that take different ways through the members come first."""

    def is_fit(test: Outcome) -> bool:
        is_quick = test.millis < _MILLIS_OF_QUICK_TEST or test.ran_away or test.test in baseline.targets
        stands_alone = not (test.uses_context or test.is_external or test.is_container)
        return is_quick and stands_alone and len(baseline.accompanied([test])) == 1

    probes = np.array([each for own in reach for each in own])
    ways: dict[bytes, list[Outcome]] = {}
    for test in filter(is_fit, baseline.passing_coverage.through(reach)):
        ways.setdefault(test.covered[np.isin(test.covered, probes)].tobytes(), []).append(test)
    passing = in_turn(ways[each] for each in sorted(ways, key=len, reverse=True))
    failing = (
        e for e in baseline.failing_coverage.through(reach) if e.test in baseline.targets and is_fit(e)
    )
    quickest = sorted(failing, key=lambda each: each.ticks)[:_MOST_FAILING_TESTS]
    return [*quickest, *islice(passing, _MOST_PASSING_TESTS)]


def calls_from(carved: Mapping[Outcome, Sequence[Call]], constants: Constants) -> dict[Call, Origin]:
    tests = {call: test.name for test, own in carved.items() for call in own}
    failing = [call for test, own in carved.items() if test.failure for call in own[-_LAST_CALLS:]]
    earlier = (own[: -_LAST_CALLS if test.failure else None] for test, own in carved.items())
    passing = list(islice(dict.fromkeys(in_turn(map(_most_varied, earlier))), _MOST_PASSING_CALLS))
    found = {call: Origin(Source.PASSING, tests[call]) for call in passing}
    found |= {call: Origin(Source.FAILING, tests[call]) for call in failing}
    for calls, source, most in (
        (failing, Source.NEAR_FAILING, _MOST_NEAR_FAILING),
        (passing, Source.NEAR_PASSING, _MOST_NEAR_PASSING),
    ):
        rows = (zip(variations_of(call, constants), repeat(Origin(source, tests[call]))) for call in calls)
        found |= list(islice((each for each in in_turn(rows) if each[0] not in found), most))
    return found


def _most_varied(calls: Sequence[Call]) -> Iterator[Call]:
    """A test often begins with its edge cases, so its ends take turns."""
    return in_turn([calls[::-1], calls])
