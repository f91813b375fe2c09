"""One or more edits that are offered, and applied, as one."""

from dataclasses import dataclass, replace

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.source import Splice, clashes, rebased
from mutemapr.templates.template import Edit

_MOST_SPELT_OUT = 3  # edits in a title. More are always repetitions


@dataclass(frozen=True)
class Fix:
    score: float
    edits: tuple[Edit, ...]  # the one at the chosen statement first
    splices: tuple[Splice, ...]  # all relative to the snapshot, as the edits' lines are

    @property
    def title(self) -> str:
        first, *others = self.edits
        if not others:
            return first.title
        is_repeated = len({(each.template, each.splices[-1].text) for each in self.edits}) == 1
        if not is_repeated and len(self.edits) <= _MOST_SPELT_OUT:
            further = (f"on line {each.line}, {each.title[0].lower()}{each.title[1:]}" for each in others)
            return "; ".join([first.title, *further])
        *lines, last = map(str, sorted({each.line for each in others}))
        where = f"lines {', '.join(lines)} and {last}" if lines else f"line {last}"
        return f"{first.title}, and likewise on {where}"

    @staticmethod
    def of(score: float, edit: Edit) -> "Fix":
        return Fix(score, (edit,), edit.splices)

    def joined(self, edit: Edit, score: float) -> "Fix | None":
        """With one more edit of the same snapshot; None if the two clash."""
        new = [splice for splice in edit.splices if splice not in self.splices]
        if edit.splices[-1] not in new or any(clashes(each, self.splices) for each in new):
            return None
        return Fix(score, (*self.edits, edit), (*self.splices, *new))

    def then(self, snapshot: Snapshot, edited: Snapshot, edit: Edit, score: float) -> "Fix":
        """With one more edit, of what this fix has made of the snapshot."""
        own = sorted(self.splices, key=lambda each: (each.start, each.end))
        new, absorbed = rebased(snapshot.data, own, edit.splices)
        offset, _ = edited.lines.span(edit.line)
        for each in own:
            if offset >= each.start:
                offset = max(each.start, offset - each.growth)
        edits = (*self.edits, replace(edit, line=snapshot.line_of(offset)))
        return Fix(score, edits, (*(each for each in own if each not in absorbed), *new))
