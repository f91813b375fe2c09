"""Templates that turn an integer division into a floating-point one."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import part, text, unwrapped
from mutemapr.java.types.kinds import DOUBLE, FLOAT, is_integral, is_numeric
from mutemapr.rules.context import fits_in_place
from mutemapr.rules.precedence import PRODUCT, UNARY, operator_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import expression, operand, reduction, site, token
from mutemapr.templates.template import Site, Sites, Template

_TITLE = "Divide without rounding in {subject}"


def _divisions(place: Place) -> Iterator[tuple[Node, Node, Node]]:
    for node in place.of_type("binary_expression"):
        if operator_of(node) == "/":
            yield node, unwrapped(part(node, "left")), unwrapped(part(node, "right"))


def _sites(rewrites: Callable[[Node, Node, Node], dict[str, Rewrite]]) -> Sites:
    def sites(place: Place) -> Iterator[Site]:
        snapshot = place.snapshot
        for node, dividend, divisor in _divisions(place):
            if is_integral(snapshot.type_of(node)) is False:
                continue
            veto = Rule.DIVISOR_IS_NUMERIC.unless(is_numeric(snapshot.type_of(divisor)))
            veto = veto or Rule.DIVIDEND_IS_NUMERIC.unless(is_numeric(snapshot.type_of(dividend)))
            for variant, rewrite in rewrites(node, dividend, divisor).items():
                fits = fits_in_place(snapshot, node, FLOAT if variant == "float" else DOUBLE)
                yield site(place, variant, node, rewrite, _TITLE, veto or Rule.VALUE_FITS.unless(fits))

    return sites


def _widened(node: Node) -> dict[str, Rewrite]:
    if text(node).isdigit():
        return {"double": token(node, f"{text(node)}.0"), "float": token(node, f"{text(node)}f")}
    return {
        type: expression(node, [f"({type}) ", operand(node, UNARY)], UNARY) for type in ("double", "float")
    }


def _reciprocal(node: Node, dividend: Node, divisor: Node) -> dict[str, Rewrite]:
    code = f"(1.0 / {operand(divisor, UNARY)}) * {operand(dividend, UNARY)}"
    return {"double": expression(node, [code], PRODUCT)}


def _narrowed(side: int) -> Sites:
    def sites(place: Place) -> Iterator[Site]:
        for division in _divisions(place):
            node = division[side]
            if node.type == "cast_expression" and text(part(node, "type")) in ("double", "float"):
                yield reduction(place, "round", node, part(node, "value"), "")
            elif (whole := text(node).removesuffix(".0").removesuffix("f")).isdigit():
                yield site(place, "round", node, token(node, whole), "")

    return sites


def _plain_divisions(place: Place) -> Iterator[Site]:
    for node in place.of_type("binary_expression"):
        factor = unwrapped(part(node, "left"))
        if operator_of(node) == "*" and operator_of(factor) == "/" and text(part(factor, "left")) == "1.0":
            code = f"{operand(unwrapped(part(node, 'right')), PRODUCT)} / {text(part(factor, 'right'))}"
            yield site(place, "round", node, expression(node, [code], PRODUCT), "")


TEMPLATES = (
    Template(21, "MIDO1", _sites(lambda _, dividend, divisor: _widened(divisor)), _narrowed(2)),
    Template(22, "MIDO2", _sites(lambda _, dividend, divisor: _widened(dividend)), _narrowed(1)),
    Template(23, "MIDO3", _sites(_reciprocal), _plain_divisions),
)
