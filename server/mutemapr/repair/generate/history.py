"""The old code as a source of patches. What takes much of the user's work back is held for last."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from math import inf

from mutemapr.java.syntax.nodes import FIELDS, name_of, parse, text, walk
from mutemapr.java.syntax.source import Splice, difference, spliced_part
from mutemapr.java.syntax.tokens import distance, tokens
from mutemapr.jvm.outcome import Test
from mutemapr.repair.execution.schema import fits
from mutemapr.repair.generate.restorations import restorations
from mutemapr.repair.generate.source import Candidate, Round
from mutemapr.repair.generate.templates import Templates
from mutemapr.repair.generate.titles import title_of, title_of_move
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Change, Patch, PlacedEdit
from mutemapr.repair.regression.change import undoing
from mutemapr.repair.regression.regression import Regression
from mutemapr.repair.regression.variables import declared_in, unbound
from mutemapr.repair.weights import WEIGHTS
from mutemapr.repair.workspace.program import SourceFile

TEMPLATE = "history"
_MOST_PATCHES = 800
_MOST_PARTIAL_FIXES = 6
_OF_A_KIND = 3
_JOINED_WITH_EACH = 200


class OldCode:
    name = "history"
    share = 2.0

    def __init__(self, first: Round, regression: Regression, templates: Templates, patience: float) -> None:
        """The last resort comes after that many seconds, or when no other edit is left."""
        self._round, self._regression, self._templates = first, regression, templates
        self._due = time.monotonic() + patience
        self.spent = 0
        members = (each.node for side in regression.members for each in side)
        self._locals = {text(each) for each in declared_in(*members)}
        self._fields_of = cache(_fields_of)
        undoings = self._undoings()
        patches = sorted(dict.fromkeys(self._patches(undoings)), key=self._turn)
        self._queue = [each for each in patches if not regression.is_last_resort(each)]
        self._best = self._queue[:_JOINED_WITH_EACH]
        self._partial_fixes: Counter[frozenset[Test]] = Counter()
        self._last_resorts = [each for each in undoings if regression.is_last_resort(each)]

    @property
    def is_waiting(self) -> bool:
        return bool(self._queue or self._last_resorts)

    def take(self, count: int) -> list[Candidate]:
        if time.monotonic() > self._due or (not self._queue and self._templates.next_turn == inf):
            self._queue, self._last_resorts = self._last_resorts + self._queue, []
        taken = list(filter(self._is_well_formed, self._queue[:count]))
        del self._queue[:count]
        self.spent += len(taken)
        return [Candidate(each, self._round, self.name) for each in taken]

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        """Of two slips, one may hide the other. So the first partial fixes get the best edits on top."""
        if verdict.kind != Kind.PASSES_SOME or len(verdict.patch.changes) > 1:
            return
        if (
            self._partial_fixes[verdict.green] < _OF_A_KIND
            and self._partial_fixes.total() < _MOST_PARTIAL_FIXES
        ):
            self._partial_fixes[verdict.green] += 1
            self._queue += filter(None, map(verdict.patch.union, self._best))

    def _is_well_formed(self, patch: Patch) -> bool:
        """Most guesses are not, and javac is slow to say so."""
        bodies = self._round.program.bodies_changed_by(patch) or ()
        for file, member in {(file, member) for file, member, _ in bodies}:
            own = (splice for f, m, splice in bodies if (f, m) == (file, member))
            root = parse(b"class A {%s}" % spliced_part(file.data, *member.byte_range, own)).root_node
            if root.has_error > member.has_error or (unbound(root) & self._locals) - self._fields_of(file):
                return False
        return True

    def _turn(self, patch: Patch) -> float:
        return patch.cost + WEIGHTS.token_taken_back * self._regression.taken_back(patch)

    def _patches(self, undoings: Sequence[Patch]) -> Iterator[Patch]:
        """Beside a slip in moved code there may be others, which the culprits already pin down."""
        yield from undoings
        groups = self._regression.by_member
        small = filter(None, (self._patch(undoing(own), 0) for own in groups if len(groups) > 1))
        others = [e for e in small if fits(e, self._round.program) and not self._regression.is_last_resort(e)]
        for file, splices, doubt, _ in restorations(self._regression)[:_MOST_PATCHES]:
            if (patch := self._patch(Patch((Change(file.path, splices),)), doubt)) and patch not in undoings:
                yield patch
                yield reduce(lambda both, other: both.union(other) or both, others, patch)

    def _undoings(self) -> list[Patch]:
        """Of the culprits. As a last resort also of their whole members, which may read better."""
        change, culprits = self._regression.change, self._regression.culprits
        members = change.closure(map(change.holding, culprits), change.hunks)
        least, whole = (self._patch(undoing(each), 0) for each in (culprits, members))
        return [*filter(None, [whole if whole and self._regression.is_last_resort(whole) else None, least])]

    def _patch(self, plain: Patch, doubt: float) -> Patch | None:
        """None if it changes nothing, or a file that may not be edited."""
        files, changes = self._round.program.files, []
        for path, splices in plain.splices.items():
            if (file := files.get(path)) is None or file.first_probe is None:
                return None
            if not (change := _change(file, splices, doubt)):
                return None
            changes.append(change)
        return Patch(tuple(changes), "history")


def _change(file: SourceFile, splices: Sequence[Splice], doubt: float) -> Change | None:
    splices = [each for each in splices if tokens(_replaced(file, each)) != tokens(each.text)]
    if not splices:
        return None
    versions = [(tokens(_replaced(file, each)), tokens(each.text)) for each in splices]
    is_move = len(versions) == 2 and versions[0] == versions[1][::-1]
    size = 1 if is_move else sum(distance(*each)[1] for each in versions)
    titles = [title_of_move(file, splices)] * 2 if is_move else [title_of(file, each) for each in splices]
    least = tuple(_shrunk(file.data, each) for each in splices)
    lines = (file.line_of(each.start) + each.text.startswith(("\r", "\n")) for each in least)
    edits = (PlacedEdit(file.path, line, TEMPLATE, title) for line, title in zip(lines, titles, strict=True))
    cost = WEIGHTS.restoration + WEIGHTS.doubt_of_restoration * doubt + WEIGHTS.token_restored * size
    return Change(file.path, least, tuple(edits), cost)


def _fields_of(file: SourceFile) -> set[str]:
    """Inherited ones too, as far as it uses them."""
    fields = (each for each in walk(file.parsed.root) if each.type in FIELDS)
    declared = {name_of(each) for field in fields for each in field.children_by_field_name("declarator")}
    return declared | unbound(file.parsed.root)


def _replaced(file: SourceFile, splice: Splice) -> str:
    return file.data[splice.start : splice.end].decode()


def _shrunk(data: bytes, splice: Splice) -> Splice:
    inner = difference(data[splice.start : splice.end], splice.text.encode())
    return Splice(splice.start + inner.start, splice.start + inner.end, inner.text)
