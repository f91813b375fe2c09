"""Type errors that are certain. Whatever is unknown counts as right."""

from tree_sitter import Node

from mutemapr.java.resolution import functions
from mutemapr.java.resolution.context import Context
from mutemapr.java.syntax.nodes import CALLS, FUNCTIONS, part
from mutemapr.java.types.generics import closed
from mutemapr.java.types.kinds import INT, VOID


def is_ill_typed(context: Context, node: Node) -> bool:
    """Of this one node, whatever is inside it."""
    if node.type in FUNCTIONS:
        return functions.is_ill_typed(context, node)
    if node.type in CALLS and context.calls.of(node).is_refused:
        return True
    type_of = context.expressions.type_of
    if node.type == "binary_expression":
        left, right = (closed(type_of(part(node, side))) for side in ("left", "right"))
        if context.types.binary(part(node, "operator").type, left, right) is None:
            return True
    target = context.targets.of(node)
    if target is None or target is VOID or (type_of(node) is INT and context.names.is_constant(node)):
        return False
    return context.types.assignable(type_of(node), target) is False
