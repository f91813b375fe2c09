"""Scores edits and statements, with the model and the frequency prior together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import log
from pathlib import Path

import numpy as np
from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, statements
from mutemapr.model.bundle import Bundle
from mutemapr.model.earlier import Earlier
from mutemapr.model.prior import Prior
from mutemapr.model.search import LogProbabilities, Scorer, search
from mutemapr.model.sequel import END, SEQUEL
from mutemapr.model.session import Model
from mutemapr.rules.ingredients import Extras
from mutemapr.suggest.steering import Hint, Steered
from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.template import Edit

# The prior keeps within reach what the model is wrongly sure against, and actions newer than the bundle.
_PRIOR_SHARE = 0.15


class Ranker:
    def __init__(self, model: Path | None = None, prior_only: bool = False) -> None:
        self._model = None if prior_only else Model(model)
        counts = self._model.prior_counts if self._model else Bundle.open(model).tables()[1]
        self._prior = Prior(counts)
        self.knows_sequels = f"chosen {SEQUEL} {END}" in counts  # or else each of its fixes has one edit
        self._new_templates = {
            each.name: log(each.odds_if_new) for each in TEMPLATES if not self._prior.knows(each)
        }
        self.device = self._model.device if self._model else "cpu"
        self.fault_scores = lru_cache(maxsize=8)(self._fault_scores)

    def scorer(
        self,
        snapshot: Snapshot,
        statement: Node,
        later_faults: Sequence[Node] = (),
        hint: Hint | None = None,
        earlier: Earlier | None = None,
    ) -> Scorer:
        scorer = self._prior.scorer(snapshot, statement)
        if self._model:
            learnt = self._model.scorer(snapshot, statement, later_faults, earlier)
            scorer = learnt if earlier else _Mixture(learnt, scorer)  # the prior cannot see an earlier edit
        scorer = _Reweighted(scorer, self._new_templates)
        return Steered(scorer, hint) if hint else scorer

    def edits(
        self,
        snapshot: Snapshot,
        statement: Node,
        later_faults: Sequence[Node] = (),
        masked: bool = True,
        hint: Hint | None = None,
    ) -> Iterator[tuple[float, Edit]]:
        """Distinct edits with their log probabilities, best first. Each is computed when it is asked for."""
        scorer = self.scorer(snapshot, statement, later_faults, hint)
        start = Derivation.start(snapshot, statement, Extras(hint.exception if hint else None))
        yield from search(start, scorer, masked)

    def fault_score(self, snapshot: Snapshot, statement: Node) -> float:
        """How likely it is to be the faulty statement of its member."""
        return self.fault_scores(snapshot, member_of(statement)).get(statement.start_byte, 0.0)

    def _fault_scores(self, snapshot: Snapshot, member: Node) -> dict[int, float]:
        if self._model:
            return self._model.fault_scores(snapshot, member)
        starts = [each.start_byte for each in statements(member)]
        return {start: 1 / len(starts) for start in starts}


class _Mixture:
    def __init__(self, model: Scorer, prior: Scorer) -> None:
        self._model, self._prior = model, prior

    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        learnt, counted = (each.log_probabilities(derivations, masked) for each in (self._model, self._prior))
        return [
            np.logaddexp(one + log(1 - _PRIOR_SHARE), other + log(_PRIOR_SHARE))
            for one, other in zip(learnt, counted, strict=True)
        ]


class _Reweighted:
    def __init__(self, scorer: Scorer, log_odds: Mapping[str, float]) -> None:
        self._scorer, self._log_odds = scorer, log_odds

    def log_probabilities(self, derivations: Sequence[Derivation], masked: bool) -> list[LogProbabilities]:
        steps = self._scorer.log_probabilities(derivations, masked)
        for at, hole in enumerate(each.pending[0] for each in derivations):
            if hole.label == "template":
                step = steps[at] + [self._log_odds.get(each.name, 0) for each in hole.choices(masked)]
                steps[at] = step - np.logaddexp.reduce(step)
        return steps
