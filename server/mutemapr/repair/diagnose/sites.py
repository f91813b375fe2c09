"""The expressions of a statement whose values can be observed without changing what the code means."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    BLOCKS,
    CLASS_BODIES,
    FIELDS,
    children,
    is_statement,
    modifiers_of,
    part,
    text,
    unwrapped,
    walk,
)
from mutemapr.repair.decoding.jobs import Statement

COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})

_OBSERVED = {"identifier", "field_access", "array_access", "method_invocation"} | {
    f"{kind}_expression" for kind in ("binary", "unary", "instanceof", "cast", "update", "assignment")
}
# The nodes whose children are values. With a field's name, only that one is.
_USES: dict[str, str | None] = {
    **dict.fromkeys(["argument_list", "array_access", "dimensions_expr", "return_statement"]),
    **dict.fromkeys(["binary_expression", "unary_expression", "parenthesized_expression"]),
    **dict.fromkeys(["variable_declarator", "cast_expression", "enhanced_for_statement"], "value"),
    **dict.fromkeys(["ternary_expression", "for_statement"], "condition"),
    **dict.fromkeys(["method_invocation", "field_access"], "object"),
    "assignment_expression": "right",
    "instanceof_expression": "left",
}
_CLOSED = BLOCKS | CLASS_BODIES | {"switch_block", "method_reference", "modifiers", "resource_specification"}
_TAKE_A_BOOLEAN = ("return_statement", "variable_declarator", "assignment_expression", "argument_list")
_MOST_SITES = 30
# Javac 8 takes twice as long for each further generic call around an expression.
_MOST_NESTED_CALLS = 3


class Site(NamedTuple):
    statement: Statement
    start: int
    end: int
    code: str
    # The start and the end of the site around it.
    outer: tuple[int, int] | None
    # If both its sides are sites.
    comparison: str | None
    # Of a comparison.
    is_side: bool
    is_literal: bool
    # Whether it decides a branch, or helps to.
    is_condition: bool


def own_nodes(statement: Node) -> Iterator[Node]:
    """Without the statements and classes inside it."""
    pending = [statement]
    while pending:
        yield (node := pending.pop())
        pending += (e for e in reversed(children(node)) if not (e.type in _CLOSED or is_statement(e)))


def sites_in(node: Node, statement: Statement) -> list[Site]:
    """Outer ones first."""
    found: dict[Node, Site] = {}
    # For each node, the site around it and how many calls have one.
    around: dict[Node | None, tuple[Node | None, int]] = {node.parent: (None, 0)}
    for each in own_nodes(node) if not _may_be_constant(node) else ():
        if each.parent not in around or _may_name_a_class(each):
            continue
        outer, calls = around[each.parent]
        calls += each.type == "method_invocation"
        is_too_deep = each.type == "method_invocation" and calls > _MOST_NESTED_CALLS
        if len(found) < _MOST_SITES and not is_too_deep and _is_observable(each):
            span = outer.byte_range if outer else None
            roles = _operator(each.parent or each) in COMPARISONS, _is_literal(each), _is_condition(each)
            found[each] = Site(statement, *each.byte_range, text(each), span, None, *roles)
            outer = each
        if not _is_literal(each):
            around[each] = None if each.type == "lambda_expression" else outer, calls
    return [
        site._replace(comparison=_operator(each))
        if _operator(each) in COMPARISONS and all(unwrapped(side) in found for side in children(each))
        else site
        for each, site in found.items()
    ]


def _may_be_constant(statement: Node) -> bool:
    """Then a `case` or an annotation may need it to stay one."""
    if statement.type != "local_variable_declaration" or "final" not in modifiers_of(statement):
        return statement.type in FIELDS
    declarators = statement.children_by_field_name("declarator")
    values = (value for each in declarators for value in each.children_by_field_name("value"))
    return not any(map(_names_a_variable, values))


def _names_a_variable(node: Node) -> bool:
    """Or a method. Constants are in capitals."""
    return any(each.type == "identifier" and text(each)[0].islower() for each in walk(node))


def _is_observable(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type not in _USES:
        return False
    if (field := _USES[parent.type]) and parent.child_by_field_name(field) != node:
        # A constant would give the whole of `? :` another type.
        is_branch = parent.type == "ternary_expression" and node.type in _OBSERVED
        return is_branch and _names_a_variable(node) and not _steers_scope(node)
    if node.type in ("true", "false"):
        return parent.type in _TAKE_A_BOOLEAN
    if _is_literal(node):  # elsewhere javac may narrow it
        is_number = node.type not in ("string_literal", "null_literal", "class_literal")
        return is_number and (parent.type == "argument_list" or _operator(parent) in COMPARISONS)
    is_link_of_chain = _operator(node) is not None and _operator(node) == _operator(parent)
    return node.type in _OBSERVED and not is_link_of_chain and not _steers_scope(node)


def _steers_scope(node: Node) -> bool:
    """A pattern's variable, or one that is assigned, is known only where javac sees the condition itself."""
    is_logical = _operator(node) in ("&&", "||") or text(node).startswith("!")
    return (is_logical or node.type == "instanceof_expression") and any(
        (is_logical and each.type == "assignment_expression")
        or (each.type == "instanceof_expression" and len(children(each)) > 2)
        or each.type == "record_pattern"
        for each in walk(node)
    )


def _may_name_a_class(node: Node) -> bool:
    if node.type not in ("identifier", "field_access") or node.parent is None:
        return False
    name = node if node.type == "identifier" else part(node, "field")
    return node.parent.child_by_field_name("object") == node and not text(name)[:1].islower()


def _is_condition(node: Node) -> bool:
    while (parent := node.parent) and (
        parent.type == "parenthesized_expression" or _operator(parent) in ("&&", "||") or _is_not(parent)
    ):
        node = parent
    return bool(parent and parent.child_by_field_name("condition") == node and "switch" not in parent.type)


def _is_not(node: Node) -> bool:
    return node.type == "unary_expression" and part(node, "operator").type == "!"


def _is_literal(node: Node) -> bool:
    if node.type == "unary_expression":
        node = part(node, "operand")
    return node.type in ("true", "false") or node.type.endswith("_literal")


def _operator(node: Node) -> str | None:
    return part(node, "operator").type if node.type == "binary_expression" else None
