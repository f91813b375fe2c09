"""The plausible patches, likeliest first."""

from collections.abc import Iterable
from dataclasses import dataclass

from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.confirm.confirmer import Confirmation
from mutemapr.repair.confirm.last_word import Ruling
from mutemapr.repair.diagnose.wording import Sentence
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.grades import Grade, grade_of
from mutemapr.repair.rank.ranker import Evidence, PatchRanker, Standing

# Weak tests accept thousands. Past this many, a patch has to be likelier than one of the leaders.
_MOST_RIVALS = 200
_LEADERS = 20


@dataclass(eq=False)
class Nominee:
    evidence: Evidence
    standing: Standing
    # More tests are known than when it was judged.
    is_stale: bool = False
    is_tried: bool = False
    # Only one that holds.
    confirmation: Confirmation | None = None
    ruling: Ruling | None = None
    explanation: Sentence | None = None
    # With its answers to the calls that were put to the other fixes shown.
    compared: Behaviour | None = None

    @property
    def patch(self) -> Patch:
        return self.evidence.patch

    @property
    def behaviour(self) -> Behaviour:
        return self.compared or self.evidence.behaviour or Behaviour()

    @property
    def grade(self) -> Grade:
        return grade_of(self.standing.confidence)

    @property
    def is_verified(self) -> bool:
        return self.confirmation is not None and not self.still_failing

    @property
    def is_out(self) -> bool:
        return self.is_tried and not self.is_verified

    @property
    def still_failing(self) -> set[str]:
        return {name for each in (self.confirmation, self.ruling) if each for name in each.still_failing}

    @property
    def group(self) -> object:
        """Equal for those that behave alike."""
        behaviour = self.evidence.behaviour
        return (behaviour and behaviour.likeness) or self


class Nominees:
    def __init__(self, ranker: PatchRanker) -> None:
        self._ranker = ranker
        self.all: list[Nominee] = []
        self._ranked: list[Nominee] | None = None

    def nominee(self, evidence: Evidence) -> Nominee:
        """One that stands alone."""
        return Nominee(evidence, self._ranker.standings([evidence])[0])

    def has_room_for(self, patch: Patch) -> bool:
        return len(self.ranked) < _MOST_RIVALS or any(
            patch.cost < e.patch.cost for e in self.ranked[:_LEADERS]
        )

    def add(self, evidence: Evidence) -> None:
        self.all.append(self.nominee(evidence))
        self.rank_again()

    def rank_again(self) -> None:
        """Once one has new evidence, or is out."""
        self._ranked = None

    @property
    def ranked(self) -> list[Nominee]:
        """Less those that are out."""
        if self._ranked is None:
            rivals = [each for each in self.all if not each.is_out]
            for each, standing in zip(
                rivals, self._ranker.standings([e.evidence for e in rivals]), strict=True
            ):
                each.standing = standing
            self._ranked = sorted(rivals, key=lambda each: each.standing.order)
        return self._ranked

    def alike(self, nominee: Nominee) -> list[Nominee]:
        return [each for each in self.ranked if each is not nominee and each.group == nominee.group]


def first_of_each_group(nominees: Iterable[Nominee]) -> list[Nominee]:
    firsts: dict[object, Nominee] = {}
    for each in nominees:
        firsts.setdefault(each.group, each)
    return list(firsts.values())
