"""The template that tests for null inside an expression, where no new statement is needed."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import part, text, unwrapped
from mutemapr.java.types.kinds import BOOLEAN, unboxed
from mutemapr.rules.flow import binds_names
from mutemapr.rules.holes import Hole, Part, Slot
from mutemapr.rules.precedence import AND, OR, RELATION, TERNARY
from mutemapr.rules.rule import Rule
from mutemapr.templates import conditions, wrapping
from mutemapr.templates.guards import nullable_values
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.sites import expression, operand, site
from mutemapr.templates.template import Site, Template

_DEREFERENCED = {"method_invocation": "object", "field_access": "object", "array_access": "array"}


def _is_at_risk(node: Node) -> bool:
    """Whether null would be trouble here: it is dereferenced, or passed on."""
    user = user_of(node)
    holder = user.child_by_field_name(_DEREFERENCED[user.type]) if user.type in _DEREFERENCED else None
    return user.type == "argument_list" or (holder is not None and unwrapped(holder) == node)


def null_safe_values(place: Place) -> Iterator[Site]:
    at_risk = [each for each in place.values if _is_at_risk(each) and each.type != "this"]
    for node in place.values:
        inside = [
            each for each in at_risk if node.start_byte <= each.start_byte < each.end_byte <= node.end_byte
        ]
        if not inside or node.type == "lambda_expression" or binds_names(place.snapshot, node):
            continue
        grammar = place.grammar_at(node)
        tested = Slot(Hole("nullable", partial(nullable_values, place, grammar, inside)), RELATION)
        other = Slot(grammar.expression(grammar.in_place_of(node, Rule.VALUE_FITS)), TERNARY)
        shapes: dict[str, tuple[tuple[Part, ...], int, str]] = {
            "null-first": ((" == null ? ", other, " : ", operand(node, TERNARY)), TERNARY, "Use {1}"),
            "null-last": ((" != null ? ", operand(node, TERNARY), " : ", other), TERNARY, "Use {1}"),
        }
        if unboxed(place.snapshot.type_of(node)) is BOOLEAN or node in place.memo(conditions.tests):
            shapes = {
                "null-false": ((" != null && ", operand(node, AND)), AND, "Use `false`"),
                "null-true": ((" == null || ", operand(node, OR)), OR, "Use `true`"),
            }
        for variant, (parts, level, order) in shapes.items():
            title = f"{order} for {{subject}} when {{0}} is null"
            yield site(place, variant, node, expression(node, (tested, *parts), level), title)


def _unsafe_values(place: Place) -> Iterator[Site]:
    for each in (*conditions.dropped_operands(place), *wrapping.unwrappings(place)):
        node = each.node
        if node and node.type in ("binary_expression", "ternary_expression"):
            test = part(node, "left" if node.type == "binary_expression" else "condition")
            if text(unwrapped(test)).endswith("= null") and not each.label.endswith("left"):
                yield each


TEMPLATES = (Template(50, "INPC6", null_safe_values, _unsafe_values, checks_for_null=True),)
