"""Weighs the evidence on patches that the tests cannot tell apart."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import exp, log, log1p
from pathlib import Path
from typing import NamedTuple

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.generate.titles import title_of_last_resort
from mutemapr.repair.judge.verdict import Departures, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.checks import CHECKS, DODGES, Check
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.rank.grades import Coefficients, confidence_of
from mutemapr.repair.rank.shape import shape_of
from mutemapr.repair.regression.regression import MOST_TOKENS_OF_A_SLIP, Regression
from mutemapr.repair.weights import WEIGHTS
from mutemapr.repair.workspace.history import History

_LEAST_BELIEF = 1e-4


@dataclass(frozen=True)
class Evidence:
    """All that is known of one patch by itself."""

    patch: Patch
    # Minus the log of our belief in it, before it is challenged. The lower, the better.
    cost: float
    others_fixed: int
    features: Mapping[str, float]
    # None until it has been challenged.
    behaviour: Behaviour | None = None

    @property
    def has_dodge(self) -> bool:
        return any(self.features.get(code) for code in DODGES)


class Standing(NamedTuple):
    """Of one patch among its rivals."""

    confidence: float
    # Its part of the probability of them all.
    share: float
    # The lower, the better.
    order: tuple[float, ...]
    features: Mapping[str, float]


class PatchRanker:
    def __init__(
        self,
        baseline: Baseline,
        history: History,
        failing: Sequence[Outcome],
        coefficients: Coefficients,
        suspects: Sequence[Suspect] = (),
        regression: Regression | None = None,
    ) -> None:
        self._baseline, self._coefficients, self._regression = baseline, coefficients, regression
        self._has_culprit = bool(regression and regression.in_main_code)
        self._suspects = suspects
        green = regression.change.version if regression else None
        self._diff = partial(
            Diff, program=baseline.build.program, history=history, last_green=green, failing=failing
        )

    def evidence(self, verdict: Verdict) -> Evidence:
        patch = verdict.patch
        diff = self._diff(patch, behaviour=Behaviour())
        features, fixed = dodges_in(diff), min(verdict.others_fixed, WEIGHTS.most_other_failures)
        taken_back = self._regression.taken_back(patch) if self._regression else 0
        cost = patch.cost + sum(WEIGHTS.warnings.get(code, 0) for code in features)
        cost += WEIGHTS.token_taken_back * min(taken_back, WEIGHTS.most_tokens_taken_back)
        cost += _cost_of(verdict.departures)
        if self._has_culprit:
            features = {
                "dodges": len(features),
                "departs": any(verdict.departures or (1,)),
                "takes_back_much": taken_back > MOST_TOKENS_OF_A_SLIP,
            }
        else:
            features |= shape_of(diff) | self._support(patch)
        return Evidence(
            patch, cost, fixed, features | {"cost_per_edit": patch.cost / max(1, len(patch.edits))}
        )

    def challenged(self, evidence: Evidence, behaviour: Behaviour) -> Evidence:
        """After a change of the user's, it is the old version that a patch has to agree with."""
        seen = (
            {}
            if self._has_culprit
            else {**behaviour.features, **dodges_in(self._diff(evidence.patch, behaviour=behaviour))}
        )
        return replace(evidence, features={**evidence.features, **seen}, behaviour=behaviour)

    def standings(self, rivals: Sequence[Evidence]) -> list[Standing]:
        """Patches that behave alike share their probability, and follow the most natural among them."""
        costs = [each.cost + WEIGHTS.other_failure_fixed * each.others_fixed for each in rivals]
        least = min(costs, default=0)
        weights = [exp(least - each) for each in costs]
        groups = defaultdict[object, list[int]](list)
        for at in sorted(range(len(rivals)), key=costs.__getitem__):
            groups[((behaviour := rivals[at].behaviour) and behaviour.likeness) or at].append(at)
        found, total = dict[int, Standing](), sum(weights)
        for group in groups.values():
            mass = sum(weights[at] for at in group) / total
            own = [self._standing(rivals[at], weights[at] / total, mass) for at in group]
            found |= {
                at: each._replace(order=(*own[0].order, costs[at]))
                for at, each in zip(group, own, strict=True)
            }
        return [found[at] for at in range(len(rivals))]

    def is_doubtful(self, patch: Patch) -> bool:
        return not WEIGHTS.warnings.keys().isdisjoint(dodges_in(self._diff(patch, behaviour=Behaviour())))

    def title(self, patch: Patch) -> str:
        """Also several small edits can add up to an undoing."""
        if self._regression and self._regression.is_last_resort(patch):
            return title_of_last_resort(self._regression.change.program.files_in(patch))
        return patch.title

    def warnings(self, evidence: Evidence) -> tuple[Check, ...]:
        diff = self._diff(evidence.patch, behaviour=evidence.behaviour or Behaviour())
        return tuple(each for each in CHECKS if each.applies(diff))

    def _standing(self, evidence: Evidence, share: float, share_of_group: float) -> Standing:
        features = {**evidence.features, "share_of_group": share_of_group}
        # A small edit without a rival is the surest kind, and neither says much alone.
        features["share_if_small"] = features.pop("is_small", 0) * share_of_group
        confidence = confidence_of(
            features, WEIGHTS.after_a_change if self._has_culprit else self._coefficients.found
        )
        order = -evidence.others_fixed, evidence.cost if self._has_culprit else -confidence
        return Standing(confidence, share, order, features)

    def _belief_at(self, path: Path, line: int) -> float:
        """A statement may take several lines."""
        above = (each for each in self._suspects if each.statement.path == path and each.line <= line)
        return max(((each.line, each.belief) for each in above), default=(0, 0))[1]

    def _support(self, patch: Patch) -> dict[str, float]:
        """From the diagnosis, and from the failures: an edit that cures many is seldom a coincidence."""
        belief = max((self._belief_at(each.path, each.line) for each in patch.edits), default=0)
        failures = max(1, len(self._baseline.targets)) / max(1, len(patch.edits))
        return {"belief": log(max(belief, _LEAST_BELIEF)), "failures_per_edit": log(failures)}


def dodges_in(diff: Diff) -> dict[str, float]:
    """To take out what the user has just put in is none."""
    checks = (each for each in CHECKS if each.code in DODGES and diff.patch.origin != "history")
    return {each.code: 1 for each in checks if each.applies(diff)}


def _cost_of(departures: Departures | None) -> float:
    if departures is None:
        return WEIGHTS.not_compared
    added, kept = map(log1p, departures)
    return WEIGHTS.departure_added * added + WEIGHTS.departure_kept * kept
