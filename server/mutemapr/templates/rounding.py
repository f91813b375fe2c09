"""The template that rounds an integer division another way."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import part, text, unwrapped
from mutemapr.java.types.kinds import INT, is_integral, unboxed
from mutemapr.rules.precedence import PRIMARY, PRODUCT, SUM, UNARY, operator_of
from mutemapr.templates.place import Place
from mutemapr.templates.sites import expression, operand, site
from mutemapr.templates.template import Site, Template

_ROUNDED = (
    re.compile(r"Math\.floorDiv\((.+), ([\w.]+)\)"),
    re.compile(r"\((.+) \+ ([\w.]+) - 1\) / \2"),
)


def _is_integer(place: Place, node: Node, operator: str) -> bool:
    is_binary = node.type == "binary_expression" and operator_of(node) == operator
    return is_binary and bool(is_integral(place.snapshot.type_of(node)))


def other_roundings(place: Place) -> Iterator[Site]:
    for node in place.of_type("binary_expression"):
        left, right = unwrapped(part(node, "left")), unwrapped(part(node, "right"))
        pair, divisor = f"{text(left)}, {text(right)}", operand(right, UNARY)
        ways: dict[str, tuple[str, int, str]] = {}
        if _is_integer(place, node, "/"):
            rounded = f"Math.round((double) {operand(left, UNARY)} / {divisor})"
            is_int = unboxed(place.snapshot.type_of(node)) is INT
            ways = {
                "up": (f"({operand(left, SUM)} + {divisor} - 1) / {divisor}", PRODUCT, "Round {subject} up"),
                "nearest": ("(int) " * is_int + rounded, UNARY, "Round {subject} to the nearest"),
                "down": (f"Math.floorDiv({pair})", PRIMARY, "Round {subject} down below zero too"),
            }
        elif _is_integer(place, node, "%"):
            ways["modulus"] = f"Math.floorMod({pair})", PRIMARY, "Keep {subject} from being negative"
        elif operator_of(node) == "*" and _is_integer(place, left, "/"):
            code = f"{text(part(left, 'left'))} * {divisor} / {text(part(left, 'right'))}"
            ways["divide-last"] = code, PRODUCT, "Multiply before dividing in {subject}"
        for variant, (code, precedence, title) in ways.items():
            yield site(place, variant, node, expression(node, [code], precedence), title)


def _truncations(place: Place) -> Iterator[Site]:
    for node in place.values:
        for found in filter(None, (each.fullmatch(text(node)) for each in _ROUNDED)):
            dividend = found[1] if found[1].isidentifier() else f"({found[1]})"
            yield site(place, "truncate", node, expression(node, [f"{dividend} / {found[2]}"], PRODUCT), "")


TEMPLATES = (Template(63, "MRD1", other_roundings, _truncations, is_retyped=True, odds_if_new=0.15),)
