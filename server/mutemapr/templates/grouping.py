"""The template that moves the parenthesis of a call or a cast past an operator."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import arguments_of, part, unwrapped
from mutemapr.rules.precedence import OF_OPERATOR, PRIMARY, UNARY, operator_of, right_of
from mutemapr.templates.place import Place
from mutemapr.templates.sites import expression, operand, site
from mutemapr.templates.template import Site, Template

_ARITHMETIC = ("+", "-", "*", "/", "%", "<<")


def _enclosed(place: Place, node: Node) -> Iterator[tuple[Node, int]]:
    """The operands that a call or a cast applies to, each with the precedence that it needs there."""
    if node.type == "cast_expression":
        yield part(node, "value"), UNARY
    elif node.type == "method_invocation":
        receiver = node.child_by_field_name("object")
        if receiver and unwrapped(receiver) in place.expressions:
            yield receiver, PRIMARY
        if len(arguments := arguments_of(node)) == 1:
            yield arguments[0], 0


def _around(node: Node, inner: Node, code: str) -> str:
    whole = node.text or b""
    return (
        whole[: inner.start_byte - node.start_byte]
        + code.encode()
        + whole[inner.end_byte - node.start_byte :]
    ).decode()


def _is_arithmetic(node: Node) -> bool:
    return node.type == "binary_expression" and operator_of(node) in _ARITHMETIC


def moved_parentheses(place: Place) -> Iterator[Site]:
    for node in place.values:
        yield from _widened(place, node) if _is_arithmetic(node) else _narrowed(place, node)


def _widened(place: Place, binary: Node) -> Iterator[Site]:
    """`a + b.trim()` becomes `(a + b).trim()`, and `abs(a) - b` becomes `abs(a - b)`."""
    operator = operator_of(binary)
    for side, level in (("left", OF_OPERATOR[operator]), ("right", right_of(operator))):
        applied = part(binary, side)
        for inner, needed in _enclosed(place, applied):
            code = _around(binary, applied, operand(unwrapped(inner), level))
            code = _around(applied, inner, f"({code})" if needed else code)
            rewrite = expression(binary, [code], UNARY if needed == UNARY else PRIMARY)
            yield site(place, f"widen-{side}", binary, rewrite, "Regroup as {0}")


def _narrowed(place: Place, applied: Node) -> Iterator[Site]:
    """`(double) (a / b)` becomes `(double) a / b`."""
    for inner, needed in _enclosed(place, applied):
        binary = unwrapped(inner)
        for side in ("left", "right") if _is_arithmetic(binary) else ():
            kept = part(binary, side)
            code = _around(binary, kept, _around(applied, inner, operand(unwrapped(kept), needed)))
            rewrite = expression(applied, [code], OF_OPERATOR[operator_of(binary)])
            yield site(place, f"narrow-{side}", applied, rewrite, "Regroup as {0}")


TEMPLATES = (Template(62, "MO5", moved_parentheses, moved_parentheses, is_retyped=True, odds_if_new=0.15),)
