"""The old version as an oracle: a refactoring should behave as before, also on inputs near the tests' own.

A *variation* changes one value: a constant of a test, or an argument of a changed method. What is compared
is how the test then ends, and what the changed methods have returned.
"""

import time
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from threading import Lock

from tree_sitter import Node

from mutemapr.java.syntax.nodes import name_of
from mutemapr.java.syntax.tokens import tokens_of
from mutemapr.jvm.outcome import Outcome, Test, Trial, Variation, Watch, top_level
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.execution.overlays import overlay_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.judge.verdict import Departures
from mutemapr.repair.patch import Patch
from mutemapr.repair.regression.regression import Regression

_KINDS = 5
_PLACES = (-1, 0, -2, 1, -3, 2, 3, 4, 5, 6, 7, 9, 11, 14)
_VARIATIONS = (Variation(), *(Variation(place, kind) for kind in range(1, _KINDS + 1) for place in _PLACES))
_MOST_TESTS = 16
_MOST_CLASSES = 3
_MILLIS_OF_QUICK_TEST = 200
_SECONDS_FOR_THE_OLD_VERSION = 2
_MOST_PATCHES = 25
# One that costs this much more than a patch that agrees cannot overtake it.
_LEAD = 5

_Behaviour = dict[tuple[Variation, Test], object]


class Oracle:
    """All workers share one."""

    def __init__(self, baseline: Baseline, trials: Trials, regression: Regression) -> None:
        self._baseline, self._trials, self._regression = baseline, trials, regression
        program = baseline.build.program
        members = [(program.files[each.file.path], each.node) for each in regression.members[1]]
        self._reach = tuple(f.probes(*node.byte_range) for f, node in members if f.first_probe is not None)
        self._has_changed = regression.change.has_changed
        self._tests = self._chosen_tests()
        pairs = (regression.change.holding(each) for each in regression.in_main_code)
        methods = (
            (e.after.path.stem, e.new[0]) for e in pairs if e.is_pair and _takes_the_same(*e.old, *e.new)
        )
        self._watch = Watch(
            sorted({top_level(each.name.partition("#")[0]) for each in self._tests}),
            [f"{owner}#{name_of(node)}" for owner, node in methods if node.type == "method_declaration"],
        )
        self._turn = Lock()
        self._known: tuple[_Behaviour, _Behaviour] | None = None
        self._examined, self._cost_to_beat = 0, float("inf")

    def departures(self, patch: Patch, worker: Worker) -> Departures | None:
        """None for one that is not worth the time."""
        with self._turn:
            old, now = self._known = self._known or self._both_versions(worker)
        if not old:
            return Departures()
        is_last_resort = self._regression.is_last_resort(patch)
        is_hopeless = self._examined >= _MOST_PATCHES or patch.cost > self._cost_to_beat
        if (is_hopeless and not is_last_resort) or not (patched := self._behaviour(patch, worker, list(old))):
            return None
        differing = [key for key in old if patched.get(key) != old[key]]
        added = sum(now.get(key) == old[key] for key in differing)
        found = Departures(added, 0 if self._has_new_expectations else len(differing) - added)
        self._examined += 1
        if not (any(found) or is_last_resort):
            self._cost_to_beat = min(self._cost_to_beat, patch.cost + _LEAD)
        return found

    def _both_versions(self, worker: Worker) -> tuple[_Behaviour, _Behaviour]:
        """Without the variations that make no difference to a test of the old version."""
        inputs = [(variation, each.test) for variation in _VARIATIONS for each in self._tests]
        old = (
            self._behaviour(self._regression.old_version, worker, inputs, _SECONDS_FOR_THE_OLD_VERSION) or {}
        )
        plain = Variation()
        old = {k: seen for k, seen in old.items() if k[0] == plain or seen != old.get((plain, k[1]))}
        return old, self._behaviour(Patch(), worker, list(old)) or {}

    def _behaviour(
        self, patch: Patch, worker: Worker, inputs: Sequence[tuple[Variation, Test]], seconds: float = 10
    ) -> _Behaviour | None:
        found: _Behaviour = {}
        with overlay_of(self._baseline.build, worker, patch, "instrumented") as overlay:
            deadline, wanted = time.monotonic() + seconds, set(inputs)
            for variation in dict.fromkeys(each for each, _ in inputs if not overlay.errors):
                if found and time.monotonic() > deadline:
                    break
                tests = [each for each in self._tests if (variation, each.test) in wanted]
                like = Trial((), variation=variation)
                outcomes = self._trials.seen(worker, [overlay.folder], tests, self._watch, like)
                found |= {
                    (variation, t): _seen(each) for t, each in outcomes.items() if (variation, t) in wanted
                }
        return found or None

    def _chosen_tests(self) -> list[Outcome]:
        """Quick ones that are as they were, from as many methods as may be."""
        baseline = self._baseline
        running = [*self._regression.tests, *baseline.passing_coverage.through(self._reach)]
        usable = [
            each
            for each in running
            if each.millis < _MILLIS_OF_QUICK_TEST
            and not (each.uses_context or each.is_external or each.is_container or self._has_changed(each))
        ]
        classes = list(dict.fromkeys(each.test[:2] for each in usable))[:_MOST_CLASSES]
        by_method: dict[str, list[Outcome]] = {}
        for each in (each for each in usable if each.test[:2] in classes):
            by_method.setdefault(each.name.partition("[")[0], []).append(each)
        failing = (own for own in by_method.values() if own[0].failure)
        passing = (own for own in by_method.values() if not own[0].failure)
        methods = [own for pair in zip_longest(failing, passing) for own in pair if own]
        spread = [each for row in zip_longest(*methods) for each in row if each]
        return sorted(spread[:_MOST_TESTS], key=lambda each: each.test[:2])

    @cached_property
    def _has_new_expectations(self) -> bool:
        """Then the user meant a new behaviour, and only what the change left alone has to stay."""
        coverages = self._baseline.passing_coverage, self._baseline.failing_coverage
        return any(self._has_changed(test) for each in coverages for test in each.through(self._reach))


def _takes_the_same(old: Node, new: Node) -> bool:
    """Otherwise a parameter's place means another value in either version."""
    before, now = (tokens_of(*each.children_by_field_name("parameters")) for each in (old, new))
    return before == now


def _seen(outcome: Outcome) -> object:
    """The JVM's own messages name variables, which a refactoring may rename."""
    message = "" if (outcome.failure or "").endswith("Exception") else outcome.steady_message
    return "runs away" if outcome.ran_away else (outcome.failure, message, outcome.steps, outcome.results)
