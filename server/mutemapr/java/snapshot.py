"""One version of a file, and all that can be known about its code."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from mutemapr.java.flow_queries import Flow
from mutemapr.java.laziness import exclusive, lazy
from mutemapr.java.resolution.environment import Environment, Local
from mutemapr.java.resolution.errors import is_ill_typed
from mutemapr.java.scope import Scope
from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.nodes import CALLS, COMMENTS, is_statement
from mutemapr.java.syntax.parsing import ParsedFile
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.java.table import Table, Tables
from mutemapr.java.types.generics import is_free
from mutemapr.java.types.index import Index
from mutemapr.java.types.kinds import UNKNOWN, Type
from mutemapr.java.types.relations import Relations
from mutemapr.java.types.symbols import Method, Variable

_NOT_CODE = COMMENTS | {"{", "}"}


class Snapshot:
    """Immutable. Nothing is analysed until it is asked for, and then only the member in question.

    Offsets count bytes of `data`, lines count from 1, and the nodes passed in must be those of `root`.
    """

    def __init__(self, source: str | ParsedFile, index: Index | None = None) -> None:
        self._parsed = ParsedFile.of(source.encode(errors="replace")) if isinstance(source, str) else source
        self.index = index or Index()
        self.data = self._parsed.data
        self.root = self._parsed.root
        self._tables = Tables(self.root, self.index)
        self._scopes: dict[tuple[object, ...], Scope] = {}
        self.flow = Flow(self._tables.of)

    def edited(self, splices: Iterable[Splice]) -> Snapshot:
        """Parses only what changed. After an edit inside a body, all that is known of the rest is kept."""
        parsed = self._parsed.edited(spliced(self.data, splices))
        result = Snapshot(parsed, self.index)
        if parsed.same_declarations:
            result._tables.inherit(self._tables)
        return result

    @property
    def types(self) -> Relations:
        return self._tables.declarations.relations

    @lazy
    def lines(self) -> Lines:
        return Lines(self.data)

    def line_of(self, offset: int) -> int:
        return self.lines.line_of(offset)

    def statement_at(self, offset: int) -> Node | None:
        """The innermost one that holds the offset."""
        node, found = self.root, None
        while (
            node.child_count and (child := node.first_child_for_byte(offset)) and child.start_byte <= offset
        ):
            node = child
            found = node if is_statement(node) else found
        return found

    def statements_on(self, line: int) -> list[Node]:
        """Those with code of their own on the line, in source order. Braces and comments are not code."""
        start, end = self.lines.span(line)
        found: dict[Node, None] = {}
        pending: list[tuple[Node, Node | None]] = [(self.root, None)]
        while pending:
            node, owner = pending.pop()
            owner = node if is_statement(node) else owner
            if node.child_count:
                pending += [
                    (each, owner) for each in node.children if each.start_byte < end and each.end_byte > start
                ]
            elif owner and node.type not in _NOT_CODE:
                found[owner] = None
        return sorted(found, key=lambda each: each.start_byte)

    @exclusive
    def type_of(self, expression: Node) -> Type:
        """`UNKNOWN` for lambdas, method references and all that is no expression."""
        type = self._tables.of(expression).expressions.type_of(expression)
        return UNKNOWN if is_free(type) else type

    @exclusive
    def expected_type(self, expression: Node) -> Type | None:
        """The type that its place asks for, if it asks for one."""
        return self._tables.of(expression).targets.of(expression)

    @exclusive
    def function_of(self, node: Node) -> Method | None:
        """What a lambda or a method reference implements."""
        return self._tables.of(node).targets.function_of(node)

    @exclusive
    def is_ill_typed(self, expression: Node) -> bool:
        """Whether javac surely refuses it in its place, whatever is inside it."""
        return is_ill_typed(self._tables.of(expression), expression)

    @exclusive
    def resolve(self, written: Node) -> Type:
        return self._tables.of(written).resolve(written)

    @exclusive
    def type_named_by(self, node: Node) -> Type | None:
        """The class, if what looks like a variable or a field access is the name of one."""
        return self._tables.of(node).names.type_named_by(node)

    @exclusive
    def variable_of(self, node: Node) -> Variable | None:
        """The variable that an identifier or a field access uses or declares. None for any other node."""
        return self._tables.of(node).names.variable(node)

    @exclusive
    def uses_of(self, variable: Variable) -> list[Node]:
        """The reads and writes of a local or a parameter, without its declaration."""
        if variable.declaration is None:
            return []
        table = self._tables.at(variable.declaration)
        local: Local | None = table.binding.declared.get(variable.declaration)
        named = table.binding.identifiers.get(variable.name.encode(), [])
        uses = [each for each in named if local and each != local.node and table.names.of(each) is local]
        return sorted(uses, key=lambda each: each.start_byte)

    @exclusive
    def is_constant(self, expression: Node) -> bool:
        return self._tables.of(expression).names.is_constant(expression)

    @exclusive
    def method_of(self, call: Node) -> Method | None:
        """The method or constructor that it reaches, after inference. None if that is not certain."""
        return self._tables.of(call).calls.of(call).method if call.type in CALLS else None

    @exclusive
    def is_generic_call(self, call: Node) -> bool:
        return self._tables.of(call).calls.of(call).is_generic

    @exclusive
    def candidates_of(self, call: Node) -> list[Method] | None:
        """All constructors of its class, or all methods of its receiver. None if that is unknown."""
        found = self._tables.of(call).calls.of(call)
        return self.scope_at(call).methods if found.has_simple_name else found.candidates

    @exclusive
    def thrown_by(self, node: Node) -> frozenset[Type]:
        """The exceptions that are known to escape it and may be checked."""
        return self._tables.of(node).exceptions.thrown_by(node) - {UNKNOWN}

    @exclusive
    def scope_at(self, node: Node) -> Scope:
        """Just before the node. Points where the same things can be done share one `Scope`."""
        table = self._tables.of(node)
        return self._scope(table, table.environment(node), table.point_before(node))

    @exclusive
    def scope_after(self, statement: Node) -> Scope:
        table = self._tables.of(statement)
        environment = table.binding.after.get(statement.id) or table.environment(statement)
        point = table.graph.after.get(statement.id)
        return self._scope(table, environment, table.point_before(statement) if point is None else point)

    def _scope(self, table: Table, environment: Environment, point: int) -> Scope:
        visible = {local for level, _ in environment.outwards() for local in level.locals}
        relevant = visible | table.graph.blank_fields
        unassigned = table.assignments.unassigned_at(point) & relevant
        untouched = table.assignments.untouched_at(point) & unassigned
        key = environment, unassigned, untouched
        if key not in self._scopes:
            self._scopes[key] = Scope(table, environment, unassigned, untouched)
        return self._scopes[key]
