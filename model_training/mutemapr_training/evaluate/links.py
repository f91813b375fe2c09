"""Where real fixes at several places are lost, and how their places relate."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from mutemapr.model.sequel import with_sequel
from mutemapr.suggest.chains import choices_at
from mutemapr.suggest.ranking import Ranker
from mutemapr.templates.catalogue import DECLARATION
from mutemapr_training.corpus.dataset import Sample, Split, snapshot_of
from mutemapr_training.evaluate.trials import SHOWN, Target
from mutemapr_training.figures import Trial
from mutemapr_training.train.examples import Turn, faults_in_turn, sequel_to
from mutemapr_training.train.slices import Slice

_RELATIONS = (
    "a use of a new variable",
    "changed by the same template",
    "a guard or what it guards",
    "tied by a variable",
    "a call on the same object",
    "otherwise related",
)

_ranker = cache(Ranker)


@dataclass(frozen=True)
class Links:
    split: Split
    model: Path | None

    def __call__(self, part: Slice) -> list[Trial]:
        samples = (s for s in part.read() if (s.split, s.origin) == (self.split, "commit") and s.faults[1:])
        return [trial for sample in samples for trial in self._trials(sample)]

    def _trials(self, sample: Sample) -> Iterator[Trial]:
        turns = list(faults_in_turn(snapshot_of(sample), sample))
        is_expressible = len(turns) == len(sample.faults) and all(each.derivation for each in turns)
        yield "1. every edit is expressible", is_expressible
        if not is_expressible:
            return
        yield "2. of those, the first edit is among five", self._has_edit(turns[0], SHOWN)
        for turn, following in pairwise(turns):
            yield from self._further(turn, following)

    def _has_edit(self, turn: Turn, among: int) -> bool:
        assert turn.derivation
        target = Target(turn.snapshot, turn.statement, turn.fault, turn.derivation)
        choices = choices_at(_ranker(self.model), turn.snapshot, turn.statement, among + 1, turn.before)
        best = sorted(choices, key=lambda each: -each.probability)[:among]
        return any(target.is_met(each.edit.splices) for each in best)

    def _further(self, turn: Turn, following: Turn) -> Iterator[Trial]:
        """Given the human's edits so far."""
        assert turn.derivation
        derivation = with_sequel(turn.derivation, turn.edit, turn.before)
        (hole,) = derivation.pending
        right = sequel_to(turn, hole, following.statement)
        scorer = _ranker(self.model).scorer(turn.snapshot, turn.statement, earlier=turn.before)
        (scores,) = scorer.log_probabilities([derivation], True)
        _, *places = zip(scores, hole.actions, strict=True)
        yield "3. a further place is found first", max(places, key=lambda each: each[0])[1] is right
        yield "4. the edit there is decoded first", self._has_edit(following, 1)
        templates = [each.edit.actions[0].name for each in (turn, following)]
        relation = _relation(templates, set(right.traits if right else ()))
        yield from ((f"a further place is {each}", each == relation) for each in _RELATIONS)


def _relation(templates: list[str], traits: set[str]) -> str:
    """The first that holds."""
    holds = (
        templates[0] == DECLARATION,
        templates[0] == templates[1],
        bool(traits & {"inside", "around"}),
        bool(traits & {"reads-result", "sets-input", "has-new-name"}),
        "same-head" in traits,
        True,
    )
    return _RELATIONS[holds.index(True)]
