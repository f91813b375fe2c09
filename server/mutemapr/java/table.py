"""The code-info table of one member. Its parts fill themselves on demand, and call each other to do so."""

from __future__ import annotations

from tree_sitter import Node

from mutemapr.java.assignment import Assignments
from mutemapr.java.binding import Binding
from mutemapr.java.calls import Calls
from mutemapr.java.classes import ClassSymbol
from mutemapr.java.declarations import Declarations
from mutemapr.java.environment import Environment, Local
from mutemapr.java.exceptions import Exceptions
from mutemapr.java.expressions import Expressions
from mutemapr.java.index import Index
from mutemapr.java.laziness import exclusive, lazy
from mutemapr.java.meanings import Meanings
from mutemapr.java.members import Members
from mutemapr.java.naming import resolve
from mutemapr.java.paths import Paths
from mutemapr.java.targets import Targets
from mutemapr.java.types import Type

# Shared declarations remember each version of each member, so they are renewed now and then.
_EDITS_BEFORE_RENEWAL = 200


class Table:
    def __init__(self, member: Node, symbol: ClassSymbol, declarations: Declarations) -> None:
        self.member = member
        self.declarations = declarations
        self.unit = declarations.unit
        self.types = declarations.relations
        self.binding = Binding(member, symbol, declarations.findings_for(member, symbol))
        self.meanings = Meanings(self)
        self.expressions = Expressions(self)
        self.calls = Calls(self)
        self.targets = Targets(self)
        self.exceptions = Exceptions(self)

    @lazy
    def paths(self) -> Paths:
        return Paths(self)

    @lazy
    def assignments(self) -> Assignments:
        return Assignments(self.paths)

    def parent(self, node: Node) -> Node:
        """Tree-sitter finds a parent by descending from the root. The root is its own parent here."""
        return self.binding.parents.get(node.id) or node.parent or node

    def environment(self, node: Node) -> Environment:
        environments = self.binding.environments
        while node.id not in environments:
            node = node.parent or self.member
        return environments[node.id]

    def members(self, node: Node) -> Members:
        return self.declarations.members_for(self.environment(node).frame.symbol)

    def resolve(self, written: Node) -> Type:
        return resolve(written, self.environment(written))

    def point_before(self, node: Node) -> int:
        while node.id not in self.paths.before:
            node = node.parent or self.member
        return self.paths.before[node.id]

    @lazy
    def captured(self) -> set[Local]:
        """The locals that have to stay effectively final."""
        return {
            local
            for _, local, use in self.paths.reads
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
