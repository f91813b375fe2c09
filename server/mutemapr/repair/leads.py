"""Partial fixes, and which of them deserves the next batch."""

from collections import Counter
from dataclasses import dataclass

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.jvm.scratch_copy import remove
from mutemapr.repair.baseline import Baseline, groups_of, merged, passes
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.judge import Judge, Kind, Verdict
from mutemapr.repair.layers import compile_alone
from mutemapr.repair.pool import Worker
from mutemapr.repair.rounds import Round
from mutemapr.repair.suspicion import warnings_of
from mutemapr.repair.variants import fits

_WEIGHTS = {Kind.PASSES_SOME: 1.0, Kind.GETS_FURTHER: 0.6, Kind.FAILS_DIFFERENTLY: 0.1}
_WEIGHT_IF_WARNED = 0.2
# Every candidate that follows it needs a run of javac for itself.
_WEIGHT_IF_SLOW = 0.2
_KEPT_OF_A_KIND = 12
# Opening a round costs about as much as testing this many candidates.
COST_OF_OPENING = 60


@dataclass(eq=False)
class Lead:
    candidate: Candidate
    round_number: int
    weight: float
    # Candidates tested.
    spent: int = 0
    is_opening: bool = False
    round: Round | None = None


class Leads:
    def __init__(self, targets: int) -> None:
        self._targets = targets
        self._leads: list[Lead] = []
        self._alike: Counter[object] = Counter()

    def offer(self, verdict: Verdict, parent: Lead | None) -> None:
        """Candidates come likeliest first, so of those that do the same the later ones count for less."""
        likeness = (parent, verdict.kind, verdict.green)
        if verdict.kind not in _WEIGHTS or self._alike[likeness] == _KEPT_OF_A_KIND:
            return
        self._alike[likeness] += 1
        # Among many failing tests, almost any edit helps one by chance.
        share = 2 * (1 + len(verdict.green)) / (1 + self._targets)
        weight = _WEIGHTS[verdict.kind] * share**0.5 / self._alike[likeness]
        weight *= _WEIGHT_IF_WARNED if warnings_of(verdict.candidate) else 1
        weight *= 1 if fits(verdict.candidate) else _WEIGHT_IF_SLOW
        weight *= min(1, parent.weight) if parent else 1
        self._leads.append(Lead(verdict.candidate, parent.round_number + 1 if parent else 2, weight))

    def best(self) -> Lead | None:
        ready = (lead for lead in self._leads if not lead.is_opening)
        return max(ready, key=lambda lead: lead.weight**2 / (lead.spent + COST_OF_OPENING), default=None)

    def drop(self, lead: Lead) -> None:
        self._leads.remove(lead)


def measure(
    candidate: Candidate, baseline: Baseline, judge: Judge, worker: Worker
) -> tuple[dict[Test, Outcome], list[Outcome]] | None:
    """The targets that still fail and those that pass, with their coverage. None if it breaks a test."""
    build, layer = baseline.build, worker.scratch.new_folder("layer")
    try:
        if not compile_alone(build, worker, candidate, layer, "instrumented"):
            return None
        if judge.breaks_a_test(worker, layer, 0, candidate, is_complete=False):
            return None
        outcomes: dict[Test, Outcome] = {}
        for module in dict.fromkeys(test.module for test in baseline.targets):
            own = [each for each in baseline.targets.values() if each.test.module == module]
            groups = groups_of(baseline.accompanied(own), lambda test: judge.limits(test, is_promising=False))
            runner = worker.warm_runner(build, module)
            outcomes |= merged(runner.survey(groups, [layer], build.program.probe_count).outcomes)
    finally:
        remove(layer)
    failing = {t: outcomes.get(t, each) for t, each in baseline.targets.items() if not passes(each, outcomes)}
    return failing, [each for test, each in outcomes.items() if each.passed and test in baseline.targets]
