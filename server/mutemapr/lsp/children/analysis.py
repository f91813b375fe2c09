"""The process that makes quick fixes."""

import gc
from contextlib import suppress
from functools import lru_cache

import numpy as np
from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.java.syntax.source import Splice
from mutemapr.lsp.children.channel import answer_jobs, take_standard_streams
from mutemapr.lsp.children.classes import ProjectClasses
from mutemapr.lsp.children.jobs import Question, Suggestion
from mutemapr.suggest.suggester import Suggester

# At Python's default of 700, a request sets off collections that walk every cached class.
_ALLOCATIONS_PER_COLLECTION = 50_000


class Analyst:
    """Keeps the snapshot of the file last asked about, and no other, so memory stays flat."""

    def __init__(self) -> None:
        self.suggester = lru_cache(maxsize=2)(Suggester)
        self._classes: ProjectClasses | None = None
        self._last: tuple[str, Snapshot] | None = None

    def answer(self, question: Question) -> list[Suggestion]:
        suggester = self.suggester(question.model)
        snapshot = self._snapshot(question)
        chosen = _statements_at(snapshot, question.cursor)
        fixes = suggester.quick_fixes(snapshot, chosen, question.top) if chosen else []
        return [Suggestion(fix.title, fix.splices) for fix in fixes]

    def _snapshot(self, question: Question) -> Snapshot:
        context, data = question.context, question.data
        self._classes = self._classes.moved_to(context) if self._classes else ProjectClasses(context)
        uri, snapshot = self._last or (None, None)
        if snapshot is None or uri != context.uri or snapshot.index is not self._classes.index:
            snapshot = Snapshot(data.decode(), self._classes.index)
        elif snapshot.data != data:
            snapshot = snapshot.edited([difference(snapshot.data, data)])
        self._last = context.uri, snapshot
        return snapshot


def _statements_at(snapshot: Snapshot, cursor: int | None) -> list[Node]:
    """The statement under the cursor; between the statements of a line, all of them."""
    if cursor is None:
        everywhere = list(statements(snapshot.root))
        return everywhere[len(everywhere) // 2 :][:1]
    on_line = snapshot.statements_on(snapshot.line_of(cursor))
    under = snapshot.statement_at(cursor)
    return [under] if under is not None and under in on_line else on_line


def difference(old: bytes, new: bytes) -> Splice:
    """One splice, of whole characters, that turns `old` into `new`."""
    before, after = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    start = _common_length(before, after)
    while _is_inside_character(new, start):
        start -= 1
    tail = _common_length(before[start:][::-1], after[start:][::-1])
    while _is_inside_character(new, len(new) - tail):
        tail -= 1
    return Splice(start, len(old) - tail, new[start : len(new) - tail].decode())


def _common_length(first: np.ndarray, second: np.ndarray) -> int:
    length = min(len(first), len(second))
    return int(np.append(first[:length] != second[:length], True).argmax())


def _is_inside_character(data: bytes, offset: int) -> bool:
    return offset < len(data) and data[offset] & 0xC0 == 0x80


def main() -> None:
    streams = take_standard_streams()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    analyst = Analyst()
    with suppress(UserError):  # the user is told on asking for a quick fix
        analyst.suggester(None)
    gc.freeze()
    answer_jobs(streams, lambda question, _report, _cancel: analyst.answer(question))


if __name__ == "__main__":
    main()
