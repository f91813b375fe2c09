"""The process that makes quick fixes."""

import gc
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from tree_sitter import Node

from mutemapr.children.channel import answer_jobs, take_standard_streams
from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.java.syntax.source import difference
from mutemapr.lsp.children.classes import ProjectClasses
from mutemapr.lsp.children.jobs import Question, Suggestion
from mutemapr.suggest.suggester import Suggester

# Old snapshots are cycles that hold syntax trees, whose size the collector cannot see.
_JOBS_PER_FULL_COLLECTION = 100


class Analyst:
    """Keeps the snapshot of the file last asked about, and no other, so memory stays flat."""

    def __init__(self) -> None:
        self.suggester = lru_cache(maxsize=2)(Suggester)
        self._classes: ProjectClasses | None = None
        self._last: tuple[str, Snapshot] | None = None
        # The server asks ahead of the user, who may then ask the same.
        self._suggestions = lru_cache(maxsize=1)(_suggestions)

    def answer(self, question: Question) -> list[Suggestion]:
        suggester = self.suggester(question.model)
        snapshot = self._snapshot(question)
        return self._suggestions(
            suggester, snapshot, tuple(_statements_at(snapshot, question.cursor)), question.top
        )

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


def _suggestions(
    suggester: Suggester, snapshot: Snapshot, chosen: Sequence[Node], top: int
) -> list[Suggestion]:
    fixes = suggester.quick_fixes(snapshot, chosen, top) if chosen else []
    return [Suggestion(fix.title, fix.splices) for fix in fixes]


def _statements_at(snapshot: Snapshot, cursor: int | None) -> list[Node]:
    """The statement under the cursor; between the statements of a line, all of them."""
    if cursor is None:
        everywhere = list(statements(snapshot.root))
        return everywhere[len(everywhere) // 2 :][:1]
    on_line = snapshot.statements_on(snapshot.line_of(cursor))
    under = snapshot.statement_at(cursor)
    return [under] if under is not None and under in on_line else on_line


def main() -> None:
    streams = take_standard_streams()
    gc.disable()  # it runs after each answer instead, when nobody waits
    analyst = Analyst()
    with suppress(UserError):  # the user is told on asking for a quick fix
        analyst.suggester(None)
    gc.freeze()

    def after_answer(number: int) -> None:
        gc.collect(0 if number % _JOBS_PER_FULL_COLLECTION else 2)

    answer_jobs(streams, lambda question, _report, _cancel: analyst.answer(question), after_answer)


if __name__ == "__main__":
    main()
