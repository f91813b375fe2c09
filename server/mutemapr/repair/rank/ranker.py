"""Orders the patches that the tests cannot tell apart."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.checks import CHECKS, Check
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.weights import WEIGHTS
from mutemapr.repair.workspace.history import History
from mutemapr.repair.workspace.program import Program


class Features(NamedTuple):
    """All that a patch's rank depends on."""

    # Of its statements and its edits.
    prior_cost: float
    # The codes of the warnings that count against it.
    doubts: tuple[str, ...]
    others_fixed: int

    @property
    def cost(self) -> float:
        """The lower, the better."""
        worth = WEIGHTS.other_failure_fixed * min(self.others_fixed, WEIGHTS.most_other_failures)
        return self.prior_cost + sum(WEIGHTS.warnings[code] for code in self.doubts) + worth


class PatchRanker:
    def __init__(self, program: Program, history: History, failures: Sequence[Failure]) -> None:
        self._diff = partial(Diff, program=program, history=history, failures=failures)

    def features(self, patch: Patch, others_fixed: int = 0) -> Features:
        diff = self._diff(patch)
        doubts = (each.code for each in CHECKS if each.code in WEIGHTS.warnings and each.applies(diff))
        return Features(patch.cost, tuple(doubts), others_fixed)

    def is_doubtful(self, patch: Patch) -> bool:
        return bool(self.features(patch).doubts)

    def warnings(self, patch: Patch) -> tuple[Check, ...]:
        diff = self._diff(patch)
        return tuple(each for each in CHECKS if each.applies(diff))
