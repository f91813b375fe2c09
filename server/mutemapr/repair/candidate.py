"""A possible fix. However many rounds made it, its splices are relative to the files as the user has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.repair.program import SourceFile
from mutemapr.repair.result import PlacedEdit
from mutemapr.suggest.fix import clashes
from mutemapr.templates.template import Edit


@dataclass(frozen=True)
class Change:
    """An edit, or several that overlap and so cannot be taken apart."""

    file: SourceFile
    splices: tuple[Splice, ...]
    edits: tuple[PlacedEdit, ...]
    # Minus the log of its probability.
    cost: float


@dataclass(frozen=True)
class Candidate:
    changes: tuple[Change, ...] = ()

    @property
    def cost(self) -> float:
        return sum(change.cost for change in self.changes)

    @property
    def edits(self) -> list[PlacedEdit]:
        return [edit for change in self.changes for edit in change.edits]

    @cached_property
    def splices(self) -> dict[SourceFile, tuple[Splice, ...]]:
        """In the order of the text. Two changes may need the same import."""
        found: dict[SourceFile, dict[Splice, None]] = {}
        for change in self.changes:
            found.setdefault(change.file, {}).update(dict.fromkeys(change.splices))
        return {file: tuple(sorted(each, key=lambda s: (s.start, s.end))) for file, each in found.items()}

    @property
    def key(self) -> int:
        return hash(frozenset(self.splices.items()))

    def data_of(self, file: SourceFile) -> bytes:
        return spliced(file.data, self.splices.get(file, ()))

    def saved_files(self) -> dict[Path, bytes]:
        return {file.path: file.saved(self.data_of(file)) for file in self.splices}

    def touches(self, file: SourceFile, start: int, end: int) -> bool:
        """Whether it changes those bytes of the original, or inserts beside them."""
        return any(each.start <= end and start <= each.end for each in self.splices.get(file, ()))

    def without(self, change: Change) -> "Candidate":
        return Candidate(tuple(each for each in self.changes if each is not change))

    def joined(self, changes: Iterable[Change]) -> "Candidate | None":
        """None if they touch what this one changes."""
        added = tuple(change for change in changes if change not in self.changes)
        for change in added:
            own = self.splices.get(change.file, ())
            if any(clashes(s, own) for s in change.splices if s.start >= change.file.header_end):
                return None
        return Candidate(self.changes + added)

    def then(self, file: SourceFile, edit: Edit, cost: float) -> "Candidate":
        """With an edit of the file as this candidate leaves it."""
        earlier = self.splices.get(file, ())
        splices, absorbed = _rebased(file.data, earlier, edit.splices) if earlier else (edit.splices, set())
        merged = [c for c in self.changes if c.file is file and not absorbed.isdisjoint(c.splices)]
        line = file.line_of(splices[-1].start) if earlier else edit.line
        change = Change(
            file,
            (*(splice for each in merged for splice in each.splices if splice not in absorbed), *splices),
            (
                *(e for each in merged for e in each.edits),
                PlacedEdit(file.path, line, edit.template, edit.title),
            ),
            cost + sum(each.cost for each in merged),
        )
        return Candidate((*(each for each in self.changes if each not in merged), change))

    def original_lines(self, file: SourceFile) -> list[int]:
        """At index n, the line of the original that line n stands for."""
        return [
            0,
            *(file.line_of(self._original_offset(file, at)) for at in Lines(self.data_of(file)).starts),
        ]

    def _original_offset(self, file: SourceFile, offset: int) -> int:
        """New text stands for the start of what it replaced."""
        shift = 0
        for splice in self.splices.get(file, ()):
            if offset < splice.start + shift:
                break
            if offset < splice.start + shift + len(splice.text.encode()):
                return splice.start
            shift += _growth(splice)
        return offset - shift


def _growth(splice: Splice) -> int:
    return len(splice.text.encode()) - (splice.end - splice.start)


def _rebased(
    data: bytes, earlier: Sequence[Splice], later: Sequence[Splice]
) -> tuple[tuple[Splice, ...], set[Splice]]:
    """The later splices relative to `data`, and the earlier ones that they have taken in by touching them."""
    spans: list[tuple[int, int, Splice, bool]] = [(each.start, each.end, each, True) for each in later]
    shift = 0
    for each in earlier:
        spans.append((each.start + shift, each.end + shift + _growth(each), each, False))
        shift += _growth(each)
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
        growth = sum(map(_growth, old))
        if new:
            rebased.append(
                Splice(start - shift, end - shift - growth, spliced(edited[start:end], new).decode())
            )
            absorbed.update(old)
        shift += growth
    return tuple(rebased), absorbed
