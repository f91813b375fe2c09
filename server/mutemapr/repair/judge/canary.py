"""Finds the fastest way in which a patch reaches the failing tests.

A canary is a patch that makes the code throw. It has to change how a test fails, and a patch that does
nothing must not.
"""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tree_sitter import Node

from mutemapr.java.syntax.source import Splice
from mutemapr.jvm.outcome import EntryClass, Outcome
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.execution.regions import variable_span
from mutemapr.repair.execution.way import Way
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.judge.verdict import Outcomes
from mutemapr.repair.patch import Change, Patch
from mutemapr.repair.workspace.program import SourceFile

_THROWS = 'if (true) throw new java.lang.Error("canary");'
_DOES_NOTHING = ";"
_CLASSES_TRIED = 2
_LEAST_MILLIS_IN_A_NEW_JVM = 5000


def fastest_way(baseline: Baseline, places: Iterable[tuple[SourceFile, int]], worker: Worker) -> Way:
    """The canary goes into the methods and constructors around these offsets."""
    members = dict.fromkeys((file, member) for file, at in places if (member := file.body_at(at)))
    canary, idle = (_at_start_of(members, code) for code in (_THROWS, _DOES_NOTHING))
    reached = baseline.failing_coverage.through(
        tuple(file.probes(*each.byte_range) for file, each in members)
    )
    quickest: dict[EntryClass, Outcome] = {}
    for test in sorted((each for each in reached if each.test in baseline.targets), key=lambda e: e.millis):
        quickest.setdefault(test.test[:2], test)
    tests = list(quickest.values())[:_CLASSES_TRIED]
    if not (obstacle := _obstacle(baseline, Way(), canary, idle, tests, worker)):
        return Way()
    began, fresh = time.monotonic(), Way(is_warm=False, least_millis=baseline.limit_millis)
    if _obstacle(baseline, fresh, canary, idle, tests, worker):
        note = f"MuTemAPR's patches may not have been tested: {obstacle}. A new JVM for each did no better."
        return Way(note=note, is_in_doubt=True)
    millis = max(_LEAST_MILLIS_IN_A_NEW_JVM, int(1000 * (time.monotonic() - began)))
    note = f"Each candidate gets a new JVM, which is slower. In a warm one, {obstacle}."
    return replace(fresh, least_millis=millis, note=note)


def _obstacle(
    baseline: Baseline, way: Way, canary: Patch, idle: Patch, tests: Sequence[Outcome], worker: Worker
) -> str | None:
    """None also where the canary cannot tell, as when it does not compile."""
    trials = Trials(baseline, way)
    runs: dict[Patch, Outcomes] = {}
    for overlay in trials.overlays(worker, [idle, canary] if tests else []):
        outcomes = trials.run(worker, [overlay.folder], dict.fromkeys(overlay.patches, tests), 0, True)
        runs |= {patch: outcomes[number] for number, patch in overlay.patches.items()}
    for test in tests if len(runs) == 2 else ():
        first, calm, alarmed = (
            baseline.outcomes[test.test],
            runs[idle].get(test.test),
            runs[canary].get(test.test),
        )
        if calm is None or (calm.failure != first.failure and not (calm.ran_away or first.ran_away)):
            return f"{test.name} does not fail as it did in the first run"
        if alarmed and _symptoms(alarmed) == _symptoms(calm):
            return f"a patch that throws leaves {test.name} as it is"
    return None


def _at_start_of(members: Iterable[tuple[SourceFile, Node]], code: str) -> Patch:
    starts = ((file.path, variable_span(member)[0]) for file, member in members)
    return Patch(tuple(Change(path, (Splice(at, at, code),)) for path, at in starts), "given")


def _symptoms(outcome: Outcome) -> object:
    return outcome.failure, outcome.steady_message, outcome.steps
