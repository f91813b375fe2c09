"""Tells apart the failures that no one leading suspect accounts for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from mutemapr.jvm.outcome import Test
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.diagnose.examination import Examination
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.judge.verdict import Kind

# A suspect that accounts for more failures leads, if it has this share of the best one's belief.
_CLOSE_ENOUGH = 0.5
_MOST_CAUSES = 5


class Cause(NamedTuple):
    tests: frozenset[Test]
    # Most suspicious first. Each belongs to one cause.
    suspects: list[Suspect]


def causes_of(
    suspects: Sequence[Suspect], examination: Examination, baseline: Baseline, places: Places
) -> list[Cause]:
    """A greedy cover of the targets by the suspects, which come most suspicious first."""
    sites = range(len(examination.sites))
    curable = {run.test.test for run in examination.runs if run.best_at(sites) == Kind.PASSES_SOME}

    @cache
    def accounts_for(suspect: Suspect) -> frozenset[Test]:
        """Those that ran it. If another value there cures some, not those that are cured only elsewhere."""
        ran = {each.test for each in baseline.failing_coverage.through(places.probes(suspect))}
        own = examination.sites_of(suspect.statement)
        cured = {run.test.test for run in examination.runs if run.best_at(own) == Kind.PASSES_SOME}
        return frozenset(ran.intersection(baseline.targets) - (curable - cured if cured else set()))

    groups, left = list[frozenset[Test]](), frozenset(baseline.targets)
    while left:
        rivals = [each for each in suspects if accounts_for(each) & left]
        close = [each for each in rivals if each.belief >= _CLOSE_ENOUGH * rivals[0].belief]
        is_last = not close or len(groups) == _MOST_CAUSES - 1
        groups.append(left if is_last else max((accounts_for(each) & left for each in close), key=len))
        left -= groups[-1]
    causes = [Cause(each, []) for each in groups]
    for suspect in suspects if causes else ():
        max(
            causes, key=lambda each: len(each.tests & accounts_for(suspect)) / len(each.tests)
        ).suspects.append(suspect)
    return causes


def with_equal_turns(causes: Sequence[Cause]) -> list[Suspect]:
    """So that a cause with few tests is searched as soon as one with many."""
    shares = [sum(each.belief for each in cause.suspects) for cause in causes]
    suspects = [
        replace(each, slowness=each.slowness * share / max(shares))
        for cause, share in zip(causes, shares, strict=True)
        for each in cause.suspects
    ]
    return sorted(suspects, key=lambda each: -each.belief)
