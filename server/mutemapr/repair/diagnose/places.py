"""Where the suspects of the first round stand in the user's code."""

from functools import cache

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import is_statement
from mutemapr.repair.decoding.jobs import Statement
from mutemapr.repair.diagnose.examination import Line
from mutemapr.repair.diagnose.sites import own_nodes
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.workspace.program import Program


class Places:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._snapshot = cache(lambda path: Snapshot(program.files[path].parsed))
        self._node, self._lines = cache(self._find), cache(self._lines_of)

    def node(self, suspect: Suspect) -> Node:
        return self._node(suspect.statement)

    def lines(self, suspect: Suspect) -> tuple[Line, ...]:
        """Those with code of its own."""
        return self._lines(suspect.statement)

    def probes(self, suspect: Suspect) -> tuple[range, ...]:
        first = self.program.files[suspect.statement.path].probes().start - 1
        return tuple(range(first + line, first + line + 1) for _, line in self.lines(suspect))

    def _find(self, statement: Statement) -> Node:
        node = self._snapshot(statement.path).statement_at(statement.start)
        assert node and is_statement(node)
        return node

    def _lines_of(self, statement: Statement) -> tuple[Line, ...]:
        file = self.program.files[statement.path]
        lines = {file.line_of(each.start_byte) for each in own_nodes(self._node(statement))}
        return tuple((file.path, line) for line in sorted(lines))
