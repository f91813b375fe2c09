"""A statement under suspicion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from math import exp

from mutemapr.repair.decoding.jobs import Hints, Statement
from mutemapr.repair.weights import WEIGHTS

# What speaks for a statement's fault, or against it. Those that are left out are 0.
Signs = Mapping[str, float]


class Tier(IntEnum):
    """Each is suspected before all below it."""

    OLD = 0
    CHANGED = 1
    CULPRIT = 2


@dataclass(frozen=True, slots=True)
class Suspect:
    statement: Statement
    # Of the user's own text.
    line: int
    ochiai: float
    # Its share of the suspicion. This orders what the user is told.
    belief: float
    # How many times longer a patch takes there. This only puts it later in the search.
    slowness: float = 1.0
    hints: Hints = field(default_factory=Hints)
    signs: Signs = field(default_factory=dict, compare=False)
    tier: Tier = Tier.OLD


def described(suspects: Sequence[Suspect]) -> list[dict[str, object]]:
    """For the trace."""
    return [
        {
            "file": each.statement.path,
            "line": each.line,
            "ochiai": each.ochiai,
            "belief": each.belief,
            "signs": {name: round(float(value), 4) for name, value in each.signs.items() if value},
        }
        for each in suspects
    ]


def strength(signs: Signs, weights: Mapping[str, float]) -> float:
    return exp(sum(weights.get(name, 0) * value for name, value in signs.items()))


def weighed(suspects: Sequence[Suspect], weights: Mapping[str, float]) -> list[Suspect]:
    return ranked(suspects, [strength(each.signs, weights) for each in suspects])


def ranked(suspects: Sequence[Suspect], strengths: Sequence[float]) -> list[Suspect]:
    """With their shares as beliefs, most suspicious first."""
    beliefs = list(zip(suspects, strengths, strict=True))
    for tier, factor in ((Tier.CHANGED, WEIGHTS.recently_changed), (Tier.CULPRIT, WEIGHTS.in_culprit)):
        floor = max((belief for each, belief in beliefs if each.tier < tier), default=0)
        beliefs = [
            (each, belief * factor + floor if each.tier >= tier else belief) for each, belief in beliefs
        ]
    total = sum(belief for _, belief in beliefs)
    return sorted((replace(each, belief=b / total) for each, b in beliefs), key=lambda each: -each.belief)
