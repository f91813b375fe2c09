"""Local variables by syntax alone, since old code has no types: it may not compile any more."""

from collections import defaultdict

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
    return [text(each) for each in reversed(declared) if offset in _scope(each)]


def unbound(member: Node) -> set[str]:
    """The variables that it uses where it has declared none of that name."""
    names, scopes = list(filter(is_variable, walk(member))), defaultdict(list)
    for each in filter(is_declared_name, names):
        scopes[each.text].append(_scope(each))
    return {text(each) for each in names if not any(each.end_byte in own for own in scopes[each.text])}


def _scope(name: Node) -> range:
    around = next((each for each in ancestors(name) if each.type in _SCOPES), name)
    return range(name.end_byte, around.end_byte + 1)
