"""One or more edits that are offered, and applied, as one."""

from dataclasses import dataclass

from mutemapr.java.syntax.source import Splice, clashes
from mutemapr.templates.template import Edit


@dataclass(frozen=True)
class Fix:
    score: float
    edits: tuple[Edit, ...]  # the one at the chosen statement first
    splices: tuple[Splice, ...]  # all relative to the snapshot

    @property
    def title(self) -> str:
        others = len(self.edits) - 1
        return self.edits[0].title + (f", and {others} related place{'s' * (others > 1)}" if others else "")

    @staticmethod
    def of(score: float, edit: Edit) -> "Fix":
        return Fix(score, (edit,), edit.splices)

    def joined(self, edit: Edit, score: float) -> "Fix | None":
        """With one more edit of the same snapshot; None if the two clash."""
        new = [splice for splice in edit.splices if splice not in self.splices]
        if edit.splices[-1] not in new or any(clashes(each, self.splices) for each in new):
            return None
        return Fix(score, (*self.edits, edit), (*self.splices, *new))
