"""The model sees only code. Where a test tells what kind of edit is likely, this shifts the odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from mutemapr.model.search import LogProbabilities, Scorer
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.ingredients import Extras
from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.derivation import Derivation

# Of the probability at each step that offers a favoured action.
_SHARE = 0.7


@dataclass(frozen=True)
class Hint:
    templates: tuple[str, ...]
    # The simple name of a class to throw.
    exception: str | None = None

    def favours(self, hole: Hole, action: Action) -> bool:
        if hole.label == "template":
            return action.name in self.templates
        return self.exception is not None and (
            action.label == "statement:throw"
            or (hole.label, action.label) == ("exception", "new")
            or (action.label == "type" and action.name == self.exception and hole.label != "caught-type")
        )


def hint_for(has_met_null: bool, extras: Extras) -> Hint | None:
    names = tuple(
        each.name
        for each in TEMPLATES
        if (each.can_throw if extras.exception else each.checks_for_null and has_met_null)
        or (each.follows_failure and extras.mismatches)
    )
    return Hint(names, extras.exception) if names else None


class Steered:
    def __init__(self, scorer: Scorer, hint: Hint) -> None:
        self._scorer, self._hint = scorer, hint

    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        steps = self._scorer.log_probabilities(derivations, masked)
        return [
            self._steered(each.pending[0], step, masked)
            for each, step in zip(derivations, steps, strict=True)
        ]

    def _steered(self, hole: Hole, step: LogProbabilities, masked: bool) -> LogProbabilities:
        favoured = np.array([self._hint.favours(hole, action) for action in hole.choices(masked)])
        if not favoured.any():
            return step
        among_favoured = np.where(favoured, step - np.logaddexp.reduce(step[favoured]), -np.inf)
        mixed: LogProbabilities = np.logaddexp(step + log(1 - _SHARE), among_favoured + log(_SHARE))
        return mixed
