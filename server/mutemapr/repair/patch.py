"""A possible fix, as plain data. However many rounds made it, it is relative to the user's own text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.source import Splice, clashes, difference, digest, spliced

Origin = Literal["template", "given"]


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
        return sum(change.cost for change in self.changes)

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

    def then(self, later: Change, original: bytes, lines: Lines) -> "Patch":
        """With a change of the file as this patch leaves it."""
        path = later.path
        splices, absorbed = _rebased(original, self.splices.get(path, ()), later.splices)
        merged = [
            each for each in self.changes if each.path == path and not absorbed.isdisjoint(each.splices)
        ]
        line = lines.line_of(splices[-1].start)
        change = Change(
            path,
            (*(splice for each in merged for splice in each.splices if splice not in absorbed), *splices),
            (*(e for each in merged for e in each.edits), *(e._replace(line=line) for e in later.edits)),
            later.cost + sum(each.cost for each in merged),
        )
        return Patch((*(each for each in self.changes if each not in merged), change), self.origin)


def is_import(splice: Splice) -> bool:
    """Whether it adds one, and does nothing else."""
    return splice.start == splice.end and re.fullmatch(r"\s*import [\w$.]+;\s*", splice.text) is not None


def _splices_between(before: bytes, after: bytes) -> Iterator[Splice]:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old))]
    for kind, first, end, new_first, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal" and (lines := b"".join(old[first:end])) != (
            now := b"".join(new[new_first:new_end])
        ):
            inner = difference(lines, now)
            yield Splice(starts[first] + inner.start, starts[first] + inner.end, inner.text)


def _rebased(
    data: bytes, earlier: Sequence[Splice], later: Sequence[Splice]
) -> tuple[tuple[Splice, ...], set[Splice]]:
    """The later splices relative to `data`, and the earlier ones that they have taken in by touching them."""
    spans: list[tuple[int, int, Splice, bool]] = [(each.start, each.end, each, True) for each in later]
    shift = 0
    for each in earlier:
        spans.append((each.start + shift, each.end + shift + each.growth, each, False))
        shift += each.growth
    clusters: list[list[tuple[int, int, Splice, bool]]] = []
    for span in sorted(spans, key=lambda span: span[:2]):
        if not clusters or span[0] > max(end for _, end, _, _ in clusters[-1]):
            clusters.append([])
        clusters[-1].append(span)

    edited = spliced(data, earlier)
    rebased, absorbed, shift = [], set(), 0
    for cluster in clusters:
        start, end = cluster[0][0], max(span[1] for span in cluster)
        old = [splice for _, _, splice, is_later in cluster if not is_later]
        new = [Splice(s.start - start, s.end - start, s.text) for _, _, s, is_later in cluster if is_later]
        growth = sum(each.growth for each in old)
        if new:
            rebased.append(
                Splice(start - shift, end - shift - growth, spliced(edited[start:end], new).decode())
            )
            absorbed.update(old)
        shift += growth
    return tuple(rebased), absorbed
