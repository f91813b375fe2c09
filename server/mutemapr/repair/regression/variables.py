"""Local variables by syntax alone, since old code has no types: it may not compile any more."""

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CLASSES, CONSTRUCTORS, FIELDS, LOOPS, ancestors, text, walk
from mutemapr.repair.regression.hunks import STATEMENT_LISTS

_DECLARATIONS = CLASSES | {
    *("method_declaration", "enum_constant", "variable_declarator", "formal_parameter"),
    *("catch_formal_parameter", "enhanced_for_statement", "resource", "instanceof_expression"),
}
_SCOPES = {
    *(*STATEMENT_LISTS, *LOOPS, *CONSTRUCTORS, *FIELDS),
    *("method_declaration", "lambda_expression", "catch_clause", "try_with_resources_statement"),
}
_NAMED_OTHERWISE = CLASSES | CONSTRUCTORS | {"method_invocation", "method_declaration"}


def is_declared_name(node: Node) -> bool:
    if node.type != "identifier" or (parent := node.parent) is None:
        return False
    if parent.type in _DECLARATIONS:
        return parent.child_by_field_name("name") == node
    return parent.type == "inferred_parameters" or parent.child_by_field_name("parameters") == node


def is_variable(node: Node) -> bool:
    """A simple name that stands for no method and follows no dot."""
    if node.type != "identifier" or (parent := node.parent) is None:
        return False
    if node.prev_sibling and node.prev_sibling.type in (".", "::"):
        return False
    return parent.type not in _NAMED_OTHERWISE or parent.child_by_field_name("name") != node


def declared_in(*nodes: Node) -> list[Node]:
    return [each for node in nodes for each in walk(node) if is_declared_name(each) and is_variable(each)]


def visible_at(declared: list[Node], offset: int) -> list[str]:
    """The nearest first."""
    earlier = (each for each in reversed(declared) if each.end_byte <= offset)
    scopes = ((each, next((a for a in ancestors(each) if a.type in _SCOPES), each)) for each in earlier)
    return [text(each) for each, scope in scopes if offset <= scope.end_byte]
