"""Templates that keep a value and build on it, or take away what was built on it."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, arguments_of, children, part, text, unwrapped
from mutemapr.java.types.kinds import DOUBLE, LONG, VOID, ClassType, is_numeric
from mutemapr.java.types.symbols import Method
from mutemapr.rules import tails
from mutemapr.rules.calls import reached
from mutemapr.rules.constraints import Standing
from mutemapr.rules.flow import binds_names
from mutemapr.rules.holes import Action, Hole, Slot
from mutemapr.rules.ingredients import raw
from mutemapr.rules.precedence import UNARY, operator_of, precedence_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place, is_literal
from mutemapr.templates.sites import (
    constant_condition_veto,
    expression,
    needed_at,
    only,
    operand,
    reduction,
    site,
)
from mutemapr.templates.template import Site, Template

# Each with the names of its methods that wrap a value, if not all do.
_HELPERS = {
    **{ClassType(f"java.lang.{name}"): "" for name in ("Math", "String")},
    **{ClassType(f"java.util.{name}"): "" for name in ("Objects", "Arrays", "Collections")},
    **{ClassType(f"java.util.{name}"): "copyOf" for name in ("List", "Set", "Map")},
    ClassType("java.util.regex.Pattern"): "quote",
    ClassType("java.util.regex.Matcher"): "quoteReplacement",
}
_COPIES = [ClassType(f"java.util.{name}") for name in ("ArrayList", "HashSet", "HashMap")]


def _growable(place: Place) -> list[Node]:
    """Values that mean the same inside something larger."""
    return [
        node
        for node in place.values
        if node.type not in ("lambda_expression", "method_reference", "null_literal", "true", "false")
        and not binds_names(place.snapshot, node)
    ]


def wrapping_calls(place: Place) -> Iterator[Site]:
    for node in place.memo(_growable):
        inner = {"wrap": node} if not is_literal(node) else {}
        if _is_wrapper(place, node):
            inner["rewrap"] = unwrapped(arguments_of(node)[0])
        for variant, value in inner.items():
            wrapper = Slot(Hole("wrapper", partial(_wrappers, place, node, value)), needed_at(node))
            yield site(place, variant, node, expression(node, [wrapper]), "Use {0} instead of {subject}")


def _is_wrapper(place: Place, node: Node) -> bool:
    """A call of one of the helpers."""
    method = place.snapshot.method_of(node) if len(arguments_of(node)) == 1 else None
    return method is not None and method.is_static and ClassType(method.owner) in _HELPERS


def _wrappers(place: Place, replaced: Node, node: Node) -> Iterator[Action]:
    snapshot, grammar = place.snapshot, place.grammar_at(node)
    constraint, type, code = (
        grammar.in_place_of(replaced, Rule.VALUE_FITS),
        snapshot.type_of(node),
        text(node),
    )

    def calls(methods: list[Method], prefix: str, imports: tuple[str, ...] = ()) -> Iterator[Action]:
        by_name: dict[str, list[Method]] = {}
        for each in methods:
            if len(each.parameters) == 1 and each.result is not VOID:
                by_name.setdefault(each.name, []).append(each)
        for name, overloads in by_name.items():
            method = reached(snapshot, overloads, [type])
            veto = (
                (constraint.veto(method.result) or grammar.ingredients.throwing_veto(method))
                if method
                else Rule.GENERATED_ARGUMENT_FITS
            )
            result = (method or overloads[0]).result
            traits = ("helper" if prefix else "own", constraint.fit(result))
            yield Action(
                "method", (f"{prefix}{name}({code})",), name, result, None, traits, veto, imports=imports
            )

    if is_numeric(type) and (result := snapshot.types.binary("+", type, type)):
        for name in ("max", "min"):
            other = Slot(grammar.value(result, "bound", Rule.GENERATED_ARGUMENT_FITS))
            for side, parts in (("first", (code, ", ", other)), ("last", (other, ", ", code))):
                yield Action(
                    "bound",
                    (f"Math.{name}(", *parts, ")"),
                    name,
                    result,
                    None,
                    (side,),
                    constraint.veto(result),
                )
        for wider in (LONG, DOUBLE):
            if wider is not type:
                cast = (f"({wider}) ", operand(node, UNARY))
                yield Action("cast", cast, str(wider), wider, veto=constraint.veto(wider), precedence=UNARY)
    for collection in _COPIES if node == replaced and snapshot.types.is_generic(raw(type)) else ():
        spelling = grammar.scope.spell(collection)
        if spelling and reached(snapshot, grammar.scope.constructors_of(collection) or (), [type]):
            copy, veto = (f"new {spelling[0]}<>({code})",), constraint.veto(collection)
            yield Action("type", copy, spelling[0], collection, veto=veto, imports=spelling[1])
    for helper, name in _HELPERS.items():
        if spelling := grammar.scope.spell(helper):
            statics = [
                m for m in grammar.scope.methods_of(helper) or () if m.is_static and name in ("", m.name)
            ]
            yield from calls(statics, f"{spelling[0]}.", spelling[1])
    yield from calls([each for each in grammar.ingredients.methods if grammar.scope.is_reachable(each)], "")


def unwrappings(place: Place) -> Iterator[Site]:
    """A call, cast, operator or `? :` gives way to one of its operands."""
    for node in place.values:
        kept: dict[str, Node | None] = {}
        if node.type in CALLS:
            kept = {f"argument-{i}": each for i, each in enumerate(arguments_of(node)[:3])}
            kept["receiver"] = node.child_by_field_name("object")
        elif node.type == "binary_expression" and operator_of(node) not in ("&&", "||"):
            kept = {side: part(node, side) for side in ("left", "right")}
        elif node.type == "ternary_expression":
            kept = {side: part(node, side) for side in ("consequence", "alternative")}
        elif node.type in ("cast_expression", "update_expression") or operator_of(node) in ("-", "~"):
            kept = {"operand": children(node)[-1]}
        for variant, inner in kept.items():
            if inner is not None and unwrapped(inner) in place.memo(_growable):
                yield reduction(place, f"keep-{variant}", node, inner, "Use {0} instead of {subject}")


def extensions(place: Place) -> Iterator[Site]:
    """The value stays, and a call, field, index or operator is added to it."""
    for node in place.memo(_growable):
        grammar, type = place.grammar_at(node), place.snapshot.type_of(node)
        constraint = grammar.in_place_of(node, Rule.VALUE_FITS)
        more = Hole(
            "extension",
            partial(tails.continuations, grammar, type, constraint, Standing.VALUE),
            constraint.type,
            is_expression=True,
        )
        # The site writes the value itself, so that the hole has something to continue.
        rewrite = expression(node, [text(node)])
        found = site(
            place,
            "extend",
            node,
            rewrite,
            "Use {0} instead of {subject}",
            constant_condition_veto(place, node),
        )
        found.rest, found.precedence, found.needs = more, precedence_of(node), needed_at(node)
        yield found


TEMPLATES = (
    Template(40, "MWC1", wrapping_calls, only(unwrappings, lambda site: "argument" in site.label)),
    Template(41, "MUC1", unwrappings, lambda place: [*wrapping_calls(place), *extensions(place)]),
    Template(
        43, "MEX2", extensions, only(unwrappings, lambda site: site.label.endswith(("receiver", "left")))
    ),
)
