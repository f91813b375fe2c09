"""The code-info table of one member. It holds what its code stands for, and its flow."""

from __future__ import annotations

from tree_sitter import Node

from mutemapr.java.flow.assignment import Assignments
from mutemapr.java.flow.control_flow import ControlFlowGraph
from mutemapr.java.flow.exceptions import Exceptions
from mutemapr.java.laziness import exclusive, lazy
from mutemapr.java.resolution.declarations import Declarations
from mutemapr.java.resolution.environment import Local
from mutemapr.java.resolution.resolver import Resolver
from mutemapr.java.types.index import Index

# Shared declarations remember each version of each member, so they are renewed now and then.
_EDITS_BEFORE_RENEWAL = 200


class Table(Resolver):
    @lazy
    def exceptions(self) -> Exceptions:
        return Exceptions(self, lambda local: local in self.assignments.reassigned)

    @lazy
    def graph(self) -> ControlFlowGraph:
        return ControlFlowGraph(self)

    @lazy
    def assignments(self) -> Assignments:
        return Assignments(self.graph)

    def point_before(self, node: Node) -> int:
        while node.id not in self.graph.before:
            node = node.parent or self.member
        return self.graph.before[node.id]

    @lazy
    def captured(self) -> set[Local]:
        """The locals that have to stay effectively final."""
        return {
            local
            for _, local, use in self.graph.reads
            if isinstance(local, Local)
            and (
                self.environment(use).frame is not self.environment(local.node).frame
                or (self.parent(use).type == "resource" and self.parent(use).named_child_count == 1)
            )
        }


class Tables:
    """The tables of a file's members, each made when it is first needed."""

    def __init__(self, root: Node, index: Index) -> None:
        self._root = root
        self._index = index
        self._tables: dict[int, Table] = {}
        self._last: Table | None = None

    @lazy
    def declarations(self) -> Declarations:
        return Declarations(self._root, self._index)

    @exclusive
    def inherit(self, earlier: Tables) -> None:
        """From a version of the file that differs only inside a body."""
        shared = earlier.declarations
        if shared.edits_served < _EDITS_BEFORE_RENEWAL:
            shared.edits_served += 1
            vars(self)["declarations"] = shared

    def of(self, node: Node) -> Table:
        last = self._last
        return last if last and node.id in last.binding.environments else self.at(node.start_byte)

    def at(self, offset: int) -> Table:
        member, symbol = self.declarations.member_at(self._root, offset)
        if member.id not in self._tables:
            self._tables[member.id] = Table(member, symbol, self.declarations)
        self._last = self._tables[member.id]
        return self._last
