"""A possible fix, as plain data. However many rounds made it, it is relative to the user's own text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.source import Splice, clashes, difference, digest, is_import, rebased

Origin = Literal["template", "transplant", "history", "given"]


class PlacedEdit(NamedTuple):
    path: Path
    line: int
    template: str
    title: str


class Change(NamedTuple):
    """An edit, or several that overlap and so cannot be taken apart."""

    path: Path
    splices: tuple[Splice, ...]
    edits: tuple[PlacedEdit, ...] = ()
    # Minus the log of our belief in it.
    cost: float = 0.0
    # The change that this belief takes for granted.
    follows: "Change | None" = None


@dataclass(frozen=True, eq=False)
class Patch:
    """Two that make the same splices are equal. A file that does not exist counts as an empty one."""

    changes: tuple[Change, ...] = ()
    origin: Origin = "template"

    @staticmethod
    def between(before: Mapping[Path, bytes], after: Mapping[Path, bytes]) -> "Patch":
        """Both are UTF-8."""
        changes = (
            Change(path, (splice,))
            for path, data in after.items()
            for splice in _splices_between(before.get(path, b""), data)
        )
        return Patch(tuple(changes), "given")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Patch) and self.splices == other.splices

    def __hash__(self) -> int:
        return self.key

    @cached_property
    def key(self) -> int:
        """The same in every process."""
        spans = sorted(
            (str(path), [(s.start, s.end, s.text) for s in own]) for path, own in self.splices.items()
        )
        return digest(ascii(spans).encode())

    @cached_property
    def splices(self) -> dict[Path, tuple[Splice, ...]]:
        """In the order of the text. Two changes may need the same import."""
        found: dict[Path, dict[Splice, None]] = {}
        for change in self.changes:
            found.setdefault(change.path, {}).update(dict.fromkeys(change.splices))
        return {path: tuple(sorted(each, key=lambda s: (s.start, s.end))) for path, each in found.items()}

    @property
    def cost(self) -> float:
        """Trimming away a change does not make those that follow from it any likelier."""
        trimmed = {e.follows for e in self.changes if e.follows and e.follows not in self.changes}
        return sum(change.cost for change in (*self.changes, *trimmed))

    @property
    def edits(self) -> list[PlacedEdit]:
        return sorted((edit for change in self.changes for edit in change.edits), key=lambda edit: edit[:2])

    @property
    def title(self) -> str:
        return "; ".join(dict.fromkeys(edit.title for edit in self.edits))

    def touches(self, path: Path, start: int, end: int) -> bool:
        """Whether it changes those bytes of the original, or inserts beside them."""
        return any(each.start <= end and start <= each.end for each in self.splices.get(path, ()))

    def without(self, change: Change) -> "Patch":
        return Patch(tuple(each for each in self.changes if each is not change), self.origin)

    def joined(self, changes: Iterable[Change]) -> "Patch | None":
        """None if they touch what this one changes."""
        added = tuple(change for change in changes if change not in self.changes)
        for change in added:
            own = self.splices.get(change.path, ())
            if any(clashes(each, own) for each in change.splices if not is_import(each)):
                return None
        return Patch(self.changes + added, self.origin)

    def union(self, other: "Patch") -> "Patch | None":
        """It is a template's only if both are."""
        both = self.joined(other.changes)
        return both and Patch(both.changes, other.origin if self.origin == "template" else self.origin)

    def then(self, later: Change, original: bytes, lines: Lines) -> "Patch":
        """With a change of the file as this patch leaves it."""
        path = later.path
        splices, absorbed = rebased(original, self.splices.get(path, ()), later.splices)
        merged = [
            each for each in self.changes if each.path == path and not absorbed.isdisjoint(each.splices)
        ]
        line = lines.line_of(splices[-1].start)
        change = Change(
            path,
            (*(splice for each in merged for splice in each.splices if splice not in absorbed), *splices),
            (*(e for each in merged for e in each.edits), *(e._replace(line=line) for e in later.edits)),
            later.cost + sum(each.cost for each in merged),
            None if later.follows in merged else later.follows,
        )
        return Patch((*(each for each in self.changes if each not in merged), change), self.origin)


def _splices_between(before: bytes, after: bytes) -> Iterator[Splice]:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old))]
    for kind, first, end, new_first, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal" and (lines := b"".join(old[first:end])) != (
            now := b"".join(new[new_first:new_end])
        ):
            inner = difference(lines, now)
            yield Splice(starts[first] + inner.start, starts[first] + inner.end, inner.text)
