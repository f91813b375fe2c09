"""The type that the place of an expression asks for (JLS 5.2 and 5.3)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mutemapr.java.naming import with_dimensions
from mutemapr.java.syntax import CONSTRUCTORS, FUNCTIONS, children, is_switch_statement, part, unwrapped
from mutemapr.java.types import BOOLEAN, INT, OBJECT, UNKNOWN, VOID, ArrayType, Type

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.environment import Frame
    from mutemapr.java.symbols import Method
    from mutemapr.java.table import Table


class Targets:
    """A target depends only on code around or before the expression, so no question leads back to itself."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._known: dict[int, Type | None] = {}

    def of(self, expression: Node) -> Type | None:
        """None if the place asks for no one type."""
        if expression.id not in self._known:
            self._known[expression.id] = self._find(expression, self._table.parent(expression))
        return self._known[expression.id]

    def function_of(self, node: Node) -> Method | None:
        """What a lambda or a method reference implements."""
        return self._table.members(node).function(self.of(node) or UNKNOWN)

    def result_of(self, frame: Frame) -> Type:
        """What a `return` has to give."""
        node = frame.node
        if frame.is_lambda:
            function = self.function_of(node)
            return function.result if function else UNKNOWN
        if node.type == "method_declaration":
            return with_dimensions(self._table.resolve(part(node, "type")), node)
        return VOID if node.type in CONSTRUCTORS else UNKNOWN

    def _find(self, node: Node, parent: Node) -> Type | None:
        table = self._table

        def plays(field: str) -> bool:
            return parent.child_by_field_name(field) == node

        match parent.type:
            case "argument_list":
                return table.calls.of(table.parent(parent)).target_of(node)
            case "switch_expression":
                return None
            case _ if plays("condition"):
                return BOOLEAN
            case "parenthesized_expression" | "ternary_expression":
                return self.of(parent)
            case "variable_declarator" | "resource" if plays("value"):
                declaration = parent if parent.type == "resource" else table.parent(parent)
                written = declaration.child_by_field_name("type")
                if written is None or written.text == b"var":
                    return None
                return with_dimensions(table.resolve(written), parent)
            case "assignment_expression" if plays("right") and part(parent, "operator").type == "=":
                return table.expressions.type_of(part(parent, "left"))
            case "return_statement" | "lambda_expression" if parent.type == "return_statement" or plays(
                "body"
            ):
                result = self.result_of(table.environment(node).frame)
                return None if result is VOID else result
            case "yield_statement" | "expression_statement":
                switch = self._switch_given(parent)
                return switch and self.of(switch)
            case "array_initializer":
                array = self.of(parent)
                return array.element if isinstance(array, ArrayType) else UNKNOWN
            case "array_creation_expression" if plays("value"):
                return table.expressions.type_of(parent)
            case "cast_expression" if unwrapped(node).type in FUNCTIONS:
                return table.resolve(part(parent, "type"))
            case "dimensions_expr" | "array_access" if not plays("array"):
                return INT
            case "assert_statement" | "guard":
                return BOOLEAN if children(parent)[0] == node else OBJECT
            case "switch_label":
                switch = table.parent(table.parent(table.parent(parent)))
                return table.expressions.type_of(part(switch, "condition"))
        return None

    def _switch_given(self, statement: Node) -> Node | None:
        """The switch expression that takes its value from the statement."""
        table = self._table
        node = table.parent(statement)
        if statement.type == "expression_statement":
            switch = table.parent(table.parent(node))
            return switch if node.type == "switch_rule" and not is_switch_statement(switch) else None
        while node.type != "program" and (node.type != "switch_expression" or is_switch_statement(node)):
            node = table.parent(node)
        return node if node.type == "switch_expression" else None
