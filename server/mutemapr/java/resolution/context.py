"""What the resolvers of one member share. A call's type rests on its arguments' and theirs on the call, so
each resolver knows the others only by the questions that it asks of them."""

from typing import Protocol

from tree_sitter import Node

from mutemapr.java.resolution.binding import Binding
from mutemapr.java.resolution.declarations import Declarations
from mutemapr.java.resolution.environment import Environment
from mutemapr.java.resolution.members import Members
from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.kinds import Type
from mutemapr.java.types.naming import resolve
from mutemapr.java.types.symbols import Method, Variable


class KnowsNames(Protocol):
    def variable(self, node: Node) -> Variable | None: ...

    def type_named_by(self, node: Node) -> Type | None: ...

    def is_constant(self, expression: Node) -> bool: ...


class KnowsExpressions(Protocol):
    def type_of(self, node: Node) -> Type: ...

    def early_type_of(self, node: Node) -> Type: ...

    def receiver_of(self, access: Node) -> Type: ...


class ResolvedCall(Protocol):
    @property
    def result(self) -> Type: ...

    @property
    def early_result(self) -> Type: ...

    @property
    def is_generic(self) -> bool: ...

    @property
    def is_refused(self) -> bool: ...

    def target_of(self, argument: Node) -> Type: ...


class KnowsCalls(Protocol):
    def of(self, node: Node) -> ResolvedCall: ...


class KnowsTargets(Protocol):
    def of(self, expression: Node) -> Type | None: ...

    def function_of(self, node: Node) -> Method | None: ...


class Context:
    names: KnowsNames
    expressions: KnowsExpressions
    calls: KnowsCalls
    targets: KnowsTargets

    def __init__(self, member: Node, symbol: ClassSymbol, declarations: Declarations) -> None:
        self.member = member
        self.declarations = declarations
        self.unit = declarations.unit
        self.types = declarations.relations
        self.binding = Binding(member, symbol, declarations.findings_for(member, symbol))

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
