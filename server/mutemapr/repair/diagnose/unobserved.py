"""Stands in for the coverage of failing tests whose framework loads the code past our probes."""

from dataclasses import replace

import numpy as np

from mutemapr.java.syntax.nodes import statements
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.execution.way import Way
from mutemapr.repair.judge.canary import fastest_way
from mutemapr.repair.workspace.program import SourceFile

_MOST_FILES = 20


def assume_coverage(suite: Suite, worker: Worker) -> Way | None:
    """If no target was seen to run main code, takes each to run what its class names.

    That stays only if a canary there is heard, and then this is the way in which it was.
    """
    baseline, observed = suite.baseline, suite.baseline.targets
    if any(each.covered.size for each in observed.values()):
        return None
    files = {test: _named_by(each, suite) for test, each in observed.items()}
    named = dict.fromkeys(file for own in files.values() for file in own)
    places = [(file, each.start_byte) for file in named for each in statements(file.parsed.root)]
    baseline.targets = {test: _covering(each, files[test]) for test, each in observed.items()}
    baseline.index()
    if not (way := fastest_way(baseline, places, worker)).is_in_doubt:
        return way
    baseline.targets = observed
    baseline.index()
    return None


def _named_by(test: Outcome, suite: Suite) -> list[SourceFile]:
    """The main files that its class names, and then those that they name."""
    if not suite.dependencies.is_java(entry := test.test[:2]):
        return []
    near = suite.dependencies.needs(entry, ())
    further = suite.dependencies.needs(entry, near)
    files = [each for each in suite.baseline.build.program.editable if str(each.path) in further]
    return sorted(files, key=lambda each: str(each.path) not in near)[:_MOST_FILES]


def _covering(test: Outcome, files: list[SourceFile]) -> Outcome:
    probes = sorted(probe for file in files for probe in file.probes())
    return replace(test, covered=np.array(probes, np.int32))
