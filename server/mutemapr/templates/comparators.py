"""The template that changes a comparator's direction, the order of its keys, or where it puts null."""

import re
from collections.abc import Iterator
from itertools import combinations

from tree_sitter import Node

from mutemapr.java.syntax.nodes import FUNCTIONS, arguments_of, name_of, part, text
from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.kinds import ClassType
from mutemapr.rules.ingredients import raw
from mutemapr.rules.precedence import PRIMARY
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.sites import at_once, operand, site, splice_at, token
from mutemapr.templates.template import Site, Template

_COMPARATOR = ClassType("java.util.Comparator")
_BY_KEY = re.compile(r"(comparing|thenComparing)(Int|Long|Double|)")


def _is_call(node: Node, *names: str) -> bool:
    return node.type == "method_invocation" and name_of(node) in names


def _key_of(place: Place, node: Node) -> Node | None:
    """The `k` of `comparing(k)` or `thenComparing(k)`."""
    if node.type != "method_invocation" or not _BY_KEY.fullmatch(name_of(node)):
        return None
    arguments = arguments_of(node)
    function = (
        place.snapshot.function_of(arguments[0]) if arguments and arguments[0].type in FUNCTIONS else None
    )
    return arguments[0] if function and len(function.parameters) == 1 else None


def changed_comparators(place: Place) -> Iterator[Site]:
    comparators = [each for each in place.values if raw(place.snapshot.type_of(each)) is _COMPARATOR]
    natural = [each for each in place.expressions if _is_call(each, "sorted") and not arguments_of(each)]
    spelling = (comparators or natural) and place.grammar.scope.spell(_COMPARATOR)
    if not spelling:
        return
    name, imports = spelling
    for call in natural:
        rewrite = token(part(call, "arguments"), f"({name}.reverseOrder())")
        found = site(place, "descending", call, rewrite, "Sort in descending order")
        found.imports = imports
        yield found
    yield from (_reversal(place, each) for each in comparators if not _is_call(user_of(each), "reversed"))
    keyed = {call: key for call in reversed(comparators) if (key := _key_of(place, call))}
    for call, key in keyed.items():
        for found in _other_orders(place, call, key, name):
            found.imports = imports
            yield found
    for one, other in combinations(keyed, 2):
        splices = [*_with_key_of(one, other), *_with_key_of(other, one)]
        if one.start_byte == other.start_byte and keyed[one].end_byte <= keyed[other].start_byte:
            rewrite = at_once(place, splices)
            yield site(
                place, "swap-keys", other, rewrite, "Compare by {subject} sooner", None, text(keyed[other])
            )


def _reversal(place: Place, comparator: Node) -> Site:
    if _is_call(comparator, "reversed"):
        rewrite = Rewrite(part(comparator, "object").end_byte, comparator.end_byte, ())
        return site(place, "unreverse", comparator, rewrite, "Do not reverse the order")
    rewrite = token(comparator, f"{operand(comparator, PRIMARY)}.reversed()")
    return site(place, "reverse", comparator, rewrite, "Reverse the order of {subject}")


def _other_orders(place: Place, call: Node, key: Node, comparator: str) -> Iterator[Site]:
    """Of one key alone."""
    verb, primitive = _parts_of_name(call)
    if len(arguments_of(call)) > 1:
        return
    orders = {"descending": (f"{comparator}.reverseOrder()", "Put the greatest {subject} first")}
    for end in () if primitive else ("First", "Last"):
        order = f"{comparator}.nulls{end}({comparator}.naturalOrder())"
        orders[f"nulls-{end.lower()}"] = order, f"Put a null {{subject}} {end.lower()}"
    for variant, (order, title) in orders.items():
        splices = [Splice(part(call, "name").start_byte, call.end_byte, f"{verb}({text(key)}, {order})")]
        wrapper = user_of(call).parent if user_of(call).type == "argument_list" else None
        # Around the comparator it is for null elements, and was meant for null keys.
        if variant != "descending" and wrapper and _is_call(wrapper, "nullsFirst", "nullsLast"):
            splices += [
                Splice(wrapper.start_byte, call.start_byte, ""),
                Splice(call.end_byte, wrapper.end_byte, ""),
            ]
        yield site(place, variant, call, at_once(place, splices), title, subject=text(key))


def _parts_of_name(call: Node) -> tuple[str, str]:
    found = _BY_KEY.fullmatch(name_of(call))
    assert found
    return found[1], found[2]


def _with_key_of(call: Node, other: Node) -> list[Splice]:
    name = _parts_of_name(call)[0] + _parts_of_name(other)[1]
    return [
        splice_at(part(call, "name"), name),
        splice_at(part(call, "arguments"), text(part(other, "arguments"))),
    ]


TEMPLATES = (Template(56, "MCO1", changed_comparators, changed_comparators, is_retyped=True, odds_if_new=2),)
