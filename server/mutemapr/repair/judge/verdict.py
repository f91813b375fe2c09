"""What the tests say of a patch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.repair.baseline.outcomes import passes
from mutemapr.repair.patch import Patch

Outcomes = dict[Test, Outcome]


class Kind(IntEnum):
    UNCOMPILABLE = 0
    RUNS_AWAY = 1
    BREAKS = 2  # a test that passed
    FUTILE = 3  # by the values that were observed, so it was not even compiled
    FAILS = 4
    FAILS_DIFFERENTLY = 5
    GETS_FURTHER = 6
    PASSES_SOME = 7
    PLAUSIBLE = 8

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class Departures(NamedTuple):
    """The inputs on which a patch behaves otherwise than the version in which the tests passed."""

    # The user's code behaves there as that version does.
    added: int = 0
    kept: int = 0


@dataclass(frozen=True, slots=True)
class Verdict:
    patch: Patch
    kind: Kind
    # Of every test that it ran. Judging stops as soon as the kind is clear.
    outcomes: Outcomes = field(default_factory=dict)
    compile_errors: tuple[str, ...] = ()
    # The name of the test that it breaks.
    broken: str | None = None
    # The targets that are known to pass.
    green: frozenset[Test] = frozenset()
    # How many of the failures that need not be fixed it fixes too.
    others_fixed: int = 0
    # None if there is such a version, but it was not compared.
    departures: Departures | None = Departures()  # noqa: RUF009 - a tuple


def progress(before: Mapping[Test, Outcome], after: Outcomes) -> Kind:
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
    is_same = (after.failure, after.steady_message) == (before.failure, before.steady_message)
    return Kind.FAILS if is_same else Kind.FAILS_DIFFERENTLY
