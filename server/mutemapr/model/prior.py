"""Ranks actions by how often real fixes chose them when they were on offer. It is the model's baseline."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.model.search import LogProbabilities, Scorer
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.ingredients import Neighbourhood
from mutemapr.rules.precedence import OF_OPERATOR
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.template import Template

# The weight, in chosen actions, of the coarser estimate that a finer one starts from.
_SMOOTHING = 2.0
# What an action that was never counted is taken to be worth, beside the others of its kind.
_GUESSES = {"fit:no": 0.05, "fit:unknown": 0.5, "near": 0.3, "far": 0.05}
_TELLING_NAMES = {"null", "true", "false", "0", "1", "-1", "2", *OF_OPERATOR}


class Prior:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._rate = lru_cache(1 << 14)(self._rate_of)

    @staticmethod
    def count(derivations: Iterable[Derivation]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for derivation in derivations:
            for hole, chosen in derivation.steps:
                for action in hole.legal:
                    keys = _keys(derivation.place.around, hole, action)
                    counts.update(f"offered {key}" for key in keys)
                    counts.update(f"chosen {key}" for key in keys if action is chosen)
        return counts

    def knows(self, template: Template) -> bool:
        return f"offered template template:{template.name}" in self._counts

    def scorer(self, snapshot: Snapshot, statement: Node) -> Scorer:
        return _PriorScorer(self, Neighbourhood(snapshot, statement))

    def distribution(self, around: Neighbourhood, hole: Hole, actions: Sequence[Action]) -> LogProbabilities:
        sizes = Counter(action.label for action in actions)
        rates = np.empty(len(actions))
        for i, action in enumerate(actions):
            coarse, fine = _keys(around, hole, action)
            rates[i] = self._rate(
                coarse, fine, 1.0 if action.label == "end" else 1 / len(sizes) / sizes[action.label]
            )
        return np.log(rates / float(rates.sum()))

    def _rate_of(self, coarse: str, fine: str, guess: float) -> float:
        rate = self._refined(coarse, guess)
        for trait in fine.split():
            rate *= _GUESSES.get(trait, 1.0)
        return self._refined(fine, rate)

    def _refined(self, key: str, estimate: float) -> float:
        chosen, offered = self._counts.get(f"chosen {key}", 0), self._counts.get(f"offered {key}", 0)
        return (chosen + _SMOOTHING) / (offered + _SMOOTHING / estimate)


class _PriorScorer:
    def __init__(self, prior: Prior, around: Neighbourhood) -> None:
        self._prior = prior
        self._around = around

    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        holes = [derivation.pending[0] for derivation in derivations]
        for hole in holes:
            if (self, masked) not in hole.notes:
                hole.notes[self, masked] = self._prior.distribution(self._around, hole, hole.choices(masked))
        return [hole.notes[self, masked] for hole in holes]


def _keys(around: Neighbourhood, hole: Hole, action: Action) -> tuple[str, str]:
    """A coarse and a fine description of a choice. Neither holds a name or a string from the code."""
    coarse = f"{hole.label} {action.label}"
    if hole.label == "template":
        detail = around.statement.type
    elif action.name in _TELLING_NAMES:
        detail = action.name
    else:
        detail = _distance(around, action.name) if action.name and action.node is None else ""
    return coarse, " ".join((coarse, *action.traits, detail))


def _distance(around: Neighbourhood, name: str) -> str:
    if name in around.statement_words:
        return "statement"
    return "member" if name in around.own_words else "near" if name in around.words else "far"
