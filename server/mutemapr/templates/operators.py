"""Templates that change an operator, its grouping or the order of its operands."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import arguments_of, children, name_of, part, text, unwrapped
from mutemapr.java.types.kinds import CHAR, INT, STRING, Answer, Type, is_numeric, unboxed
from mutemapr.rules.context import can_assign, fits_in_place, is_narrowed
from mutemapr.rules.flow import binds_names
from mutemapr.rules.holes import Action
from mutemapr.rules.precedence import OF_OPERATOR, PRIMARY, SUM, grouped, operator_of, right_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place, is_effect, is_literal
from mutemapr.templates.sites import choice, expression, operand, reduction, site, token
from mutemapr.templates.template import Site, Template

_CLASSES = [
    operators.split()
    for operators in (
        "== != < <= > >=",
        "&& ||",
        "+ - * / %",
        "& | ^ && ||",
        "<< >> >>>",
        "= += -= *= /= %= &= |= ^= <<= >>= >>>=",
        "++ --",
    )
]


def _operator_token(node: Node) -> Node | None:
    if node.type == "update_expression":
        return next(child for child in node.children if not child.is_named)
    return part(node, "operator") if node.type in ("binary_expression", "assignment_expression") else None


def replaced_operators(place: Place) -> Iterator[Site]:
    for node in place.expressions:
        if old := _operator_token(node):
            rewrite = token(
                old, choice(f"operator-for:{old.type}", partial(_other_operators, place, node, old.type))
            )
            yield site(place, "operator", node, rewrite, f"Change `{old.type}` to {{0}} in {{subject}}")


def _other_operators(place: Place, node: Node, old: str) -> Iterator[Action]:
    for new in dict.fromkeys(new for members in _CLASSES if old in members for new in members if new != old):
        yield Action(f"operator:{new}", (new,), veto=_operator_veto(place, node, new))


def _operator_veto(place: Place, node: Node, operator: str) -> Rule | None:
    snapshot = place.snapshot
    if node.type == "update_expression":
        return None
    left, right = (snapshot.type_of(part(node, side)) for side in ("left", "right"))
    if node.type == "assignment_expression":
        target = snapshot.variable_of(part(node, "left"))
        if target and (target.is_final or not snapshot.scope_at(node).is_readable(target)):
            return Rule.ASSIGNED_BEFORE_USE
        return Rule.OPERANDS_FIT.unless(can_assign(snapshot, operator, left, right))
    if operator_of(node) in ("&&", "||") and binds_names(snapshot, node):
        return Rule.NAME_IN_SCOPE
    return Rule.OPERANDS_FIT.unless(_stays_typed(place, node, snapshot.types.binary(operator, left, right)))


def _stays_typed(place: Place, node: Node, result: Type | None) -> Answer:
    return result is not None and (
        result is place.snapshot.type_of(node) or fits_in_place(place.snapshot, node, result)
    )


def regroupings(place: Place) -> Iterator[Site]:
    """`a + b * c` becomes `(a + b) * c`, and back."""
    snapshot = place.snapshot
    for node in place.of_type("binary_expression"):
        outer = operator_of(node)
        for side in ("left", "right"):
            inner = unwrapped(part(node, side))
            if inner.type != "binary_expression" or (operator_of(inner) == outer and outer not in ("-", "/")):
                continue
            near, far = unwrapped(part(inner, "left")), unwrapped(part(inner, "right"))
            other = unwrapped(part(node, "right" if side == "left" else "left"))
            top = operator_of(inner)
            pair, single = ((far, other), near) if side == "left" else ((other, near), far)
            code = f"{operand(pair[0], OF_OPERATOR[outer])} {outer} {operand(pair[1], right_of(outer))}"
            paired, alone = (
                snapshot.types.binary(outer, *map(snapshot.type_of, pair)),
                snapshot.type_of(single),
            )
            if side == "left":
                halves = operand(single, OF_OPERATOR[top]), grouped(code, OF_OPERATOR[outer], right_of(top))
                result = paired and snapshot.types.binary(top, alone, paired)
            else:
                halves = grouped(code, OF_OPERATOR[outer], OF_OPERATOR[top]), operand(single, right_of(top))
                result = paired and snapshot.types.binary(top, paired, alone)
            code = f" {top} ".join(halves)
            veto = Rule.OPERANDS_FIT.unless(_stays_typed(place, node, result))
            veto = veto or Rule.NAME_IN_SCOPE.unless(not binds_names(snapshot, node))
            rewrite = expression(node, [code], OF_OPERATOR[top])
            yield site(place, f"regroup-{side}", node, rewrite, "Regroup as {subject}", veto, code)


def swapped_operands(place: Place) -> Iterator[Site]:
    """Where the order matters: `a - b`, `a && b`, the branches of `? :`, and `a.equals(b)`."""
    snapshot = place.snapshot
    for node in place.expressions:
        operator, veto = operator_of(node), None
        joins = operator == "+" and snapshot.type_of(node) is STRING
        if node.type == "binary_expression" and (joins or operator in ("-", "/", "%", "&&", "||")):
            left, right = part(node, "left"), part(node, "right")
            code = f"{operand(right, OF_OPERATOR[operator])} {operator} {operand(left, right_of(operator))}"
            veto = Rule.NAME_IN_SCOPE.unless(not binds_names(snapshot, node))
        elif node.type == "ternary_expression":
            condition, first, second = children(node)
            code = f"{text(condition)} ? {text(second)} : {text(first)}"
            veto = Rule.NAME_IN_SCOPE.unless(not binds_names(snapshot, condition))
        elif receiver := _symmetric_receiver(place, node):
            argument = unwrapped(arguments_of(node)[0])
            code = f"{operand(argument, PRIMARY)}.{name_of(node)}({text(receiver)})"
            veto = Rule.OPERANDS_FIT.unless(fits_in_place(snapshot, receiver, snapshot.type_of(argument)))
            veto = veto or Rule.OPERANDS_FIT.unless(
                fits_in_place(snapshot, argument, snapshot.type_of(receiver))
            )
        else:
            continue
        yield site(place, "swap", node, token(node, code), "Swap the order: {subject}", veto, code)


def _symmetric_receiver(place: Place, node: Node) -> Node | None:
    if node.type != "method_invocation" or len(arguments_of(node)) != 1 or is_effect(node):
        return None
    receiver = node.child_by_field_name("object")
    if receiver not in place.expressions or receiver is None:
        return None
    is_alike = place.snapshot.type_of(receiver) is place.snapshot.type_of(arguments_of(node)[0])
    return receiver if is_alike or name_of(node).startswith("equals") else None


def off_by_ones(place: Place) -> Iterator[Site]:
    snapshot = place.snapshot
    for node in place.values:
        type = snapshot.type_of(node)
        if is_literal(node) or not is_numeric(type) or _is_off_by_one(node):
            continue
        result = snapshot.types.binary("+", type, INT)
        fits = (
            unboxed(type) is not CHAR
            and _stays_typed(place, node, result)
            and not is_narrowed(snapshot, node)
        )
        for variant, sign, title in (
            ("plus", "+", "Add 1 to {subject}"),
            ("minus", "-", "Subtract 1 from {subject}"),
        ):
            rewrite = expression(node, [operand(node, SUM), f" {sign} 1"], SUM)
            yield site(place, variant, node, rewrite, title, Rule.VALUE_FITS.unless(fits))
    for node in filter(_is_off_by_one, place.values):
        yield reduction(
            place, "exact", node, part(node, "left"), f"Remove the `{operator_of(node)} 1` in {{subject}}"
        )


def _is_off_by_one(node: Node) -> bool:
    return (
        node.type == "binary_expression"
        and operator_of(node) in ("+", "-")
        and text(part(node, "right")) == "1"
    )


TEMPLATES = (
    Template(30, "MO1", replaced_operators, replaced_operators),
    Template(31, "MO2", regroupings, regroupings),
    Template(38, "MOB1", off_by_ones, off_by_ones),
    Template(45, "MO4", swapped_operands, swapped_operands),
)
