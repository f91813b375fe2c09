"""What the search has learnt of each suspect: one whose edits change the failure is more suspect."""

from collections import Counter
from collections.abc import Mapping

from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.repair.decoding.jobs import Statement
from mutemapr.repair.diagnose.suspect import Signs
from mutemapr.repair.judge.verdict import Kind, Verdict, progress

_SIGNS = {
    Kind.PASSES_SOME: "edit_passes",
    Kind.GETS_FURTHER: "edit_gets_further",
    Kind.FAILS_DIFFERENTLY: "edit_changes_failure",
}


class EditRecord:
    """Of single edits of the user's own text. The scheduler's thread owns it."""

    def __init__(self, targets: Mapping[Test, Outcome]) -> None:
        self._targets = targets
        self._effects: dict[Statement, Counter[Kind]] = {}

    def hear(self, statement: Statement, verdict: Verdict) -> None:
        if verdict.outcomes:
            self._effects.setdefault(statement, Counter())[progress(self._targets, verdict.outcomes)] += 1

    def effects(self, statement: Statement) -> Counter[Kind]:
        """On the failing tests, whatever else an edit broke."""
        return self._effects.get(statement, Counter())

    def signs(self, statement: Statement) -> Signs:
        best = max(self.effects(statement), default=Kind.FAILS)
        return {_SIGNS[best]: 1} if best in _SIGNS else {}
