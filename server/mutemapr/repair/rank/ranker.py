"""Orders the patches that the tests cannot tell apart."""

from collections.abc import Sequence
from functools import partial
from math import log1p
from typing import NamedTuple

from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.generate.titles import title_of_last_resort
from mutemapr.repair.judge.verdict import Departures, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.checks import CHECKS, Check
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.regression.regression import MOST_TOKENS_OF_A_SLIP, Regression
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
    # Tokens of the change that turned the tests red.
    taken_back: int = 0
    departures: Departures | None = Departures()

    @property
    def is_doubtful(self) -> bool:
        return bool(self.doubts) or any(self.departures or ()) or self.taken_back > MOST_TOKENS_OF_A_SLIP

    @property
    def cost(self) -> float:
        """The lower, the better."""
        worth = WEIGHTS.other_failure_fixed * min(self.others_fixed, WEIGHTS.most_other_failures)
        warned = sum(WEIGHTS.warnings[code] for code in self.doubts)
        lost = WEIGHTS.token_taken_back * min(self.taken_back, WEIGHTS.most_tokens_taken_back)
        return self.prior_cost + warned + worth + lost + self._cost_of_departures

    @property
    def _cost_of_departures(self) -> float:
        if self.departures is None:
            return WEIGHTS.not_compared
        added, kept = map(log1p, self.departures)
        return WEIGHTS.departure_added * added + WEIGHTS.departure_kept * kept


class PatchRanker:
    def __init__(
        self,
        program: Program,
        history: History,
        failures: Sequence[Failure],
        regression: Regression | None = None,
    ) -> None:
        self._regression = regression
        green = regression.change.version if regression else None
        self._diff = partial(Diff, program=program, history=history, last_green=green, failures=failures)

    def features(self, verdict: Verdict) -> Features:
        patch = verdict.patch
        taken_back = self._regression.taken_back(patch) if self._regression else 0
        return Features(patch.cost, self._doubts(patch), verdict.others_fixed, taken_back, verdict.departures)

    def is_doubtful(self, patch: Patch) -> bool:
        return bool(self._doubts(patch))

    def title(self, patch: Patch) -> str:
        """Also several small edits can add up to an undoing."""
        if self._regression and self._regression.is_last_resort(patch):
            return title_of_last_resort(self._regression.change.program.files_in(patch))
        return patch.title

    def warnings(self, patch: Patch) -> tuple[Check, ...]:
        diff = self._diff(patch)
        return tuple(each for each in CHECKS if each.applies(diff))

    def _doubts(self, patch: Patch) -> tuple[str, ...]:
        """To take out what the user has just put in is no dodge."""
        diff = self._diff(patch)
        checks = (each for each in CHECKS if each.code in WEIGHTS.warnings and patch.origin != "history")
        return tuple(each.code for each in checks if each.applies(diff))
