"""The conditions in a member, and how to write two as one."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import part, text, unwrapped, walk
from mutemapr.java.syntax.tokens import tokens

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_CONNECTIVES = ("&&", "||")


def conditions_in(member: Node) -> list[Node]:
    """Those that decide a branch, their operands, and whatever a lambda or a method may give as one."""
    found = []
    for node in walk(member):
        found += node.children_by_field_name("condition")
        if (operator := _operator(node)) in _CONNECTIVES:
            found += [node, part(node, "left"), part(node, "right")]
        elif operator in _OPPOSITES or operator == "!" or node.type == "instanceof_expression":
            found.append(node)
        elif node.type == "lambda_expression" and part(node, "body").type != "block":
            found.append(part(node, "body"))
        elif node.type == "return_statement" and any(text(t) == "boolean" for t in member.children):
            found += node.named_children[:1]
    return list(dict.fromkeys(map(unwrapped, found)))


def negated(condition: Node) -> str:
    if (operator := _operator(condition)) == "!":
        return text(unwrapped(part(condition, "operand")))
    if operator in _OPPOSITES:
        return f"{text(part(condition, 'left'))} {_OPPOSITES[operator]} {text(part(condition, 'right'))}"
    return f"!({text(condition)})" if condition.type.endswith("_expression") else f"!{text(condition)}"


def joined(present: Node, other: str) -> Iterator[str]:
    """To take the place of the present one: the other before and after it, with either connective."""
    around = _operator(present.parent) if present.parent else None
    for connective in _CONNECTIVES:
        one, two = (
            f"({each})" if _binds_looser(each, connective) else each for each in (other, text(present))
        )
        for both in (f"{one} {connective} {two}", f"{two} {connective} {one}"):
            yield both if around in (None, connective, "||") else f"({both})"


def _binds_looser(code: str, connective: str) -> bool:
    depth = 0
    for token in tokens(code):
        depth += (token == "(") - (token == ")")
        if not depth and (token == "?" or (token == "||" and connective == "&&")):
            return True
    return False


def _operator(node: Node) -> str | None:
    operator = node.child_by_field_name("operator")
    return operator.type if operator and node.type != "assignment_expression" else None
