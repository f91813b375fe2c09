"""The template that negates a predicate, or changes for how many elements it has to hold."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import FUNCTIONS, arguments_of, name_of, part, text, unwrapped
from mutemapr.java.types.kinds import BOOLEAN, ClassType
from mutemapr.rules.flow import binds_names
from mutemapr.rules.functions import arrow
from mutemapr.rules.ingredients import raw
from mutemapr.rules.precedence import PRIMARY, UNARY, operator_of
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.references import as_lambda
from mutemapr.templates.sites import expression, operand, site, token
from mutemapr.templates.template import Site, Template

_PREDICATE = ClassType("java.util.function.Predicate")
_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "Objects::isNull": "Objects::nonNull"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
# Whether the call is negated, and its name.
_MEANINGS = {
    "some": [(False, "anyMatch"), (True, "noneMatch")],
    "none": [(False, "noneMatch"), (True, "anyMatch")],
    "all": [(False, "allMatch")],
    "not-all": [(True, "allMatch")],
}


def _negated(place: Place, predicate: Node) -> str | None:
    """None if it is no predicate, or has no plain opposite."""
    code, snapshot = text(predicate), place.snapshot
    if predicate.type not in FUNCTIONS:
        if raw(snapshot.type_of(predicate)) is not _PREDICATE or user_of(predicate).type != "argument_list":
            return None
        is_not = predicate.type == "method_invocation" and name_of(predicate) == "not"
        return text(arguments_of(predicate)[0]) if is_not else f"{operand(predicate, PRIMARY)}.negate()"
    function = snapshot.function_of(predicate)
    if function is None or function.result is not BOOLEAN:
        return None
    if predicate.type == "method_reference":
        spelled = as_lambda(place, predicate)
        return _OPPOSITES.get(code) or (f"{arrow(spelled.names)}!{spelled.body}" if spelled else None)
    body = part(predicate, "body")
    return None if body.type == "block" else code.removesuffix(text(body)) + _opposite(place, unwrapped(body))


def _opposite(place: Place, test: Node) -> str:
    if operator_of(test) == "!":
        return text(unwrapped(part(test, "operand")))
    if operator_of(test) in _OPPOSITES and not binds_names(place.snapshot, test):
        return f"{text(part(test, 'left'))} {_OPPOSITES[operator_of(test)]} {text(part(test, 'right'))}"
    return f"!{operand(test, PRIMARY)}"


def changed_predicates(place: Place) -> Iterator[Site]:
    for node in place.values:
        if opposite := _negated(place, node):
            yield site(place, "negate", node, token(node, opposite), "Negate {subject}")
        if node.type == "method_invocation" and name_of(node) in ("anyMatch", "noneMatch", "allMatch"):
            yield from _other_quantifiers(place, node)


def _other_quantifiers(place: Place, call: Node) -> Iterator[Site]:
    data, name = place.snapshot.data, part(call, "name")
    is_negated = operator_of(user_of(call)) == "!"
    whole = user_of(call) if is_negated else call
    head, tail = (
        data[call.start_byte : name.start_byte].decode(),
        data[name.end_byte : call.end_byte].decode(),
    )
    for meaning, spellings in _MEANINGS.items():
        if (is_negated, text(name)) not in spellings:
            negates, other = spellings[0]
            rewrite = expression(whole, ["!" * negates + head + other + tail], UNARY if negates else PRIMARY)
            title = f"Test `{'!' * negates}{other}` instead of {{subject}}"
            yield site(place, meaning, call, rewrite, title, subject="!" * is_negated + text(name))


TEMPLATES = (Template(55, "MPR1", changed_predicates, changed_predicates, is_retyped=True, odds_if_new=2),)
