"""How the tests go on the unchanged code: which fail, which are to be fixed, and what each covers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from mutemapr.jvm.footprint import Footprint
from mutemapr.jvm.outcome import WHOLE_CLASS, EntryClass, Group, Outcome, Survey, Test
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.workspace.build import Build


@dataclass
class Baseline:
    build: Build
    # How long one test may run.
    limit_millis: int
    # Whether candidates may run the tests that open sockets or start processes.
    allows_external: bool
    # These four are replaced, never changed, since other threads read them. Tests are in the build's order.
    outcomes: dict[Test, Outcome] = field(default_factory=dict)
    covered_by_initialisers: set[int] = field(default_factory=set)
    footprints: dict[EntryClass, Footprint] = field(default_factory=dict)
    # Classes that ran no test, as after an assumption in their set-up. With a patch they may.
    dormant: set[EntryClass] = field(default_factory=set)
    # The failures to fix.
    targets: dict[Test, Outcome] = field(default_factory=dict)
    # For a target that fails only after other tests, those. Empty if we found none that make it fail.
    company: dict[Test, list[Outcome]] = field(default_factory=dict)
    # For a target whose class fixes the order of its tests, those before it.
    predecessors: dict[Test, list[Outcome]] = field(default_factory=dict)
    flaky: dict[Test, Outcome] = field(default_factory=dict)
    # They fail in our run and pass in the build's.
    overruled: dict[Test, Outcome] = field(default_factory=dict)
    # Of the tests that we stopped, those that count as failing.
    hanging: set[Test] = field(default_factory=set)
    # Replaced by `index`.
    passing_coverage: Coverage = field(default_factory=lambda: Coverage([]))
    failing_coverage: Coverage = field(default_factory=lambda: Coverage([]))
    # What a later run has shown the first one to have missed.
    _corrections: dict[Test, Outcome] = field(default_factory=dict)

    @property
    def usable(self) -> list[Outcome]:
        return list(filter(self.is_usable, self.outcomes.values()))

    @property
    def passing(self) -> list[Outcome]:
        return [each for each in self.usable if each.passed]

    @property
    def other_failures(self) -> list[Outcome]:
        return [each for each in self.usable if each.failure and each.test not in self.targets]

    @property
    def has_contexts(self) -> bool:
        """Then a candidate that changes an initialiser costs the start of a new one."""
        return any(each.uses_context for each in self.targets.values())

    def is_usable(self, outcome: Outcome) -> bool:
        """Whether it can tell anything about a candidate."""
        return not (
            (outcome.is_external and not self.allows_external)
            or needs_to_write(outcome)
            or outcome.test in self.flaky
            or outcome.test in self.overruled
            or self.is_unfinished(outcome)
        )

    def is_unfinished(self, outcome: Outcome) -> bool:
        """We stopped it, and it may be merely slow."""
        return outcome.was_stopped and outcome.test not in self.hanging

    def take(self, survey: Survey) -> None:
        modules = self.build.program.project.modules
        entries = ((module.name, name) for module in modules for name in self.build.test_classes(module))
        places = {entry: at for at, entry in enumerate(entries)}
        ordered = sorted(survey.outcomes, key=lambda each: places[each.test[:2]])
        self.outcomes = _without_repeats(merged(ordered)) | self._corrections
        self.covered_by_initialisers, self.footprints = survey.covered_by_initialisers, survey.footprints
        self.dormant = survey.entries - survey.without_engine - classes_of(survey.outcomes)

    def index(self) -> None:
        """Once the targets are chosen, and whenever more tests have run."""
        self.passing_coverage = Coverage(self.passing)
        self.failing_coverage = Coverage([*self.targets.values(), *self.other_failures])

    def overrule(self, tests: Sequence[Outcome]) -> None:
        self.overruled |= {each.test: each for each in tests}
        self.targets = {test: each for test, each in self.targets.items() if test not in self.overruled}
        self.index()

    def correct(self, outcome: Outcome) -> None:
        self._corrections[outcome.test] = outcome
        self.outcomes = self.outcomes | {outcome.test: outcome}

    def accompanied(self, tests: Sequence[Outcome]) -> Sequence[Outcome]:
        """With the tests that these need before them."""
        needs = (known.get(each.test, ()) for each in tests for known in (self.company, self.predecessors))
        if not (others := {other.test: other for each in needs for other in each}):
            return tests
        chosen = others | {each.test: each for each in tests}
        return [chosen[test] for test in self.outcomes if test in chosen]


def needs_to_write(outcome: Outcome) -> bool:
    """Then it may well pass in the build, where nothing is refused."""
    return outcome.refused_write is not None and not outcome.passed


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
                is_external=earlier.is_external or outcome.is_external,
                runs=earlier.runs + outcome.runs,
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
    inside = [each for each in outcomes.values() if is_inside(each, test)] if test.is_container else []
    return any(each.passed for each in inside) and not any(each.failure for each in inside)


def is_inside(test: Outcome, container: Outcome) -> bool:
    return test.test[:2] == container.test[:2] and test.test.id.startswith(container.test.id)


def classes_of(tests: Iterable[Outcome]) -> set[EntryClass]:
    return {each.test[:2] for each in tests}


def names_of(tests: Iterable[Outcome]) -> tuple[str, ...]:
    return tuple(sorted({each.name for each in tests}))


def _without_repeats(outcomes: dict[Test, Outcome]) -> dict[Test, Outcome]:
    """Suites, and outer classes, run tests again that have run by themselves. There they may fail."""

    def is_direct(outcome: Outcome) -> bool:
        return outcome.name.partition("#")[0] == outcome.test.entry

    direct = {(test.module, test.id, each.passed) for test, each in outcomes.items() if is_direct(each)}
    return {
        test: each
        for test, each in outcomes.items()
        if is_direct(each) or each.is_container or (test.module, test.id, each.passed) not in direct
    }
