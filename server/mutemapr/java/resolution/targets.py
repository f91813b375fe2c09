"""The type that the place of an expression asks for (JLS 5.2 and 5.3)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mutemapr.java.syntax.nodes import CONSTRUCTORS, FUNCTIONS, children, is_switch_statement, part, unwrapped
from mutemapr.java.types.kinds import BOOLEAN, INT, OBJECT, UNKNOWN, VOID, ArrayType, Type
from mutemapr.java.types.naming import with_dimensions

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.context import Context
    from mutemapr.java.resolution.environment import Frame
    from mutemapr.java.types.symbols import Method


class Targets:
    """A target depends only on code around or before the expression, so no question leads back to itself."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._known: dict[int, Type | None] = {}

    def of(self, expression: Node) -> Type | None:
        """None if the place asks for no one type."""
        if expression.id not in self._known:
            self._known[expression.id] = self._find(expression, self._context.parent(expression))
        return self._known[expression.id]

    def function_of(self, node: Node) -> Method | None:
        """What a lambda or a method reference implements."""
        return self._context.members(node).function(self.of(node) or UNKNOWN)

    def result_of(self, frame: Frame) -> Type:
        """What a `return` has to give."""
        node = frame.node
        if frame.is_lambda:
            function = self.function_of(node)
            return function.result if function else UNKNOWN
        if node.type == "method_declaration":
            return with_dimensions(self._context.resolve(part(node, "type")), node)
        return VOID if node.type in CONSTRUCTORS else UNKNOWN

    def _find(self, node: Node, parent: Node) -> Type | None:
        context = self._context

        def plays(field: str) -> bool:
            return parent.child_by_field_name(field) == node

        match parent.type:
            case "argument_list":
                return context.calls.of(context.parent(parent)).target_of(node)
            case "switch_expression":
                return None
            case _ if plays("condition"):
                return BOOLEAN
            case "parenthesized_expression" | "ternary_expression":
                return self.of(parent)
            case "variable_declarator" | "resource" if plays("value"):
                declaration = parent if parent.type == "resource" else context.parent(parent)
                written = declaration.child_by_field_name("type")
                if written is None or written.text == b"var":
                    return None
                return with_dimensions(context.resolve(written), parent)
            case "assignment_expression" if plays("right") and part(parent, "operator").type == "=":
                return context.expressions.type_of(part(parent, "left"))
            case "return_statement" | "lambda_expression" if parent.type == "return_statement" or plays(
                "body"
            ):
                result = self.result_of(context.environment(node).frame)
                return None if result is VOID else result
            case "yield_statement" | "expression_statement":
                switch = self._switch_given(parent)
                return switch and self.of(switch)
            case "array_initializer":
                array = self.of(parent)
                return array.element if isinstance(array, ArrayType) else UNKNOWN
            case "array_creation_expression" if plays("value"):
                return context.expressions.type_of(parent)
            case "cast_expression" if unwrapped(node).type in FUNCTIONS:
                return context.resolve(part(parent, "type"))
            case "dimensions_expr" | "array_access" if not plays("array"):
                return INT
            case "assert_statement" | "guard":
                return BOOLEAN if children(parent)[0] == node else OBJECT
            case "switch_label":
                switch = context.parent(context.parent(context.parent(parent)))
                return context.expressions.type_of(part(switch, "condition"))
        return None

    def _switch_given(self, statement: Node) -> Node | None:
        """The switch expression that takes its value from the statement."""
        context = self._context
        node = context.parent(statement)
        if statement.type == "expression_statement":
            switch = context.parent(context.parent(node))
            return switch if node.type == "switch_rule" and not is_switch_statement(switch) else None
        while node.type != "program" and (node.type != "switch_expression" or is_switch_statement(node)):
            node = context.parent(node)
        return node if node.type == "switch_expression" else None
