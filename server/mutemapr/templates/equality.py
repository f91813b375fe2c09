"""Templates about what counts as equal: which fields do, and whether values or identities are compared."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    BLOCKS,
    arguments_of,
    children,
    member_of,
    name_of,
    part,
    text,
    unwrapped,
    walk,
)
from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.kinds import NULL, ArrayType, ClassType, Primitive, is_reference
from mutemapr.java.types.symbols import Variable
from mutemapr.rules.nearby import words_of
from mutemapr.rules.precedence import EQUALITY, PRIMARY, UNARY, operator_of
from mutemapr.templates.layout import Layout
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.sites import at_once, expression, operand, site, splice_at
from mutemapr.templates.template import Site, Template

_IDENTITY_METHODS = ("equals", "hashCode", "compareTo")
_OBJECTS, _ARRAYS = ClassType("java.util.Objects"), ClassType("java.util.Arrays")
_DECIMAL = ClassType("java.math.BigDecimal")
_MOST_FIELDS = 12


def _is_identity_method(member: Node) -> bool:
    return (
        member.type == "method_declaration" and name_of(member) in _IDENTITY_METHODS and not member.has_error
    )


class _Method:
    """One of `equals`, `hashCode` and `compareTo`, as a list of terms that each deal with one field."""

    def __init__(self, place: Place, node: Node, fields: Sequence[Variable]) -> None:
        self._place, self.name = place, name_of(node)
        self.body = node.child_by_field_name("body") or node
        self.fields = [each for each in fields if each.name in words_of(text(self.body))]
        self._terms = {field: term for field in self.fields if (term := self._term_for(field))}

    def _term_for(self, field: Variable) -> Node | None:
        """The largest part that is about this field alone."""
        for node in walk(self.body):
            words = words_of(text(node)) if _is_term(node) else ()
            if [each for each in self.fields if each.name in words] == [field]:
                return node
        return None

    def adding(self, new: Variable) -> list[Splice] | None:
        """None if it has no term to follow."""
        if new in self.fields:
            return []
        terms = sorted(self._terms.items(), key=lambda pair: (pair[0].type is new.type, pair[1].start_byte))
        if not terms:
            return None
        old, term = terms[-1]
        user, code = user_of(term), _renamed(text(term), old, new)
        end = max(
            each.end_byte
            for each in self._terms.values()
            if each.parent == term.parent or user.type == "binary_expression" == user_of(each).type
        )
        if user.type == "argument_list":
            return [Splice(end, end, f", {code}")]
        if user.type in BLOCKS:
            next_line = Layout(self._place.snapshot.data, term).next_line
            return [Splice(term.end_byte, term.end_byte, next_line + code)] if _are_alike(old, new) else None
        joint = operator_of(user) or "&&"
        other = re.search(rf"(\w+)\.{old.name}\b(?<!this\.{old.name})", text(term))
        if not _are_alike(old, new):
            if not other or joint != "&&":
                return None
            pair = new.name, f"{other[1]}.{new.name}"
            code = (
                " == ".join(pair) if isinstance(new.type, Primitive) else f"Objects.equals({', '.join(pair)})"
            )
        return [Splice(end, end, f" {joint} {code}")]

    def dropping(self, old: Variable) -> list[Splice] | None:
        term = self._terms.get(old)
        if term is None or len(self.fields) == 1:
            return None if old in self.fields else []
        before, after = term.prev_named_sibling, term.next_named_sibling
        if before:
            return [Splice(before.end_byte, term.end_byte, "")]
        return [Splice(term.start_byte, after.start_byte, "")] if after else None

    def replacing(self, old: Variable, new: Variable) -> list[Splice] | None:
        if new in self.fields or not _are_alike(old, new):
            return None
        return [
            splice_at(each, new.name)
            for each in walk(self.body)
            if each.type == "identifier" and text(each) == old.name
        ]


def _is_term(node: Node) -> bool:
    parent = node.parent
    if parent is None or parent.type in BLOCKS:
        return node.type in ("if_statement", "expression_statement")
    if parent.type == "argument_list":
        return parent.parent is not None and text(parent.parent).partition("(")[0].endswith("hash")
    is_test = parent.type == "return_statement" and name_of(member_of(node)) == "equals"
    return (is_test or operator_of(parent) in ("&&", "||")) and operator_of(node) not in ("&&", "||")


def _are_alike(one: Variable, other: Variable) -> bool:
    return one.type is other.type or all(isinstance(each.type, ClassType) for each in (one, other))


def _renamed(code: str, old: Variable, new: Variable) -> str:
    return re.sub(rf"\b{re.escape(old.name)}\b", new.name, code)


def other_identities(place: Place) -> Iterator[Site]:
    member = member_of(place.statement)
    if not _is_identity_method(member) or member.parent is None:
        return
    scope = place.grammar.scope
    fields = [each for each in scope.fields_of(scope.this) or () if not each.is_static]
    fields = [each for each in fields if "hash" not in each.name.lower()][:_MOST_FIELDS]  # no cache of it
    methods = [_Method(place, each, fields) for each in children(member.parent) if _is_identity_method(each)]

    def together(
        variant: str, title: str, subject: str, changes: Sequence[list[Splice] | None]
    ) -> Iterator[Site]:
        # An order may well go by other fields than equality does.
        is_whole = all(
            each is not None or m.name == "compareTo" for m, each in zip(methods, changes, strict=True)
        )
        changed = [f"`{method.name}`" for method, each in zip(methods, changes, strict=True) if each]
        splices = [splice for each in changes for splice in each or ()]
        if is_whole and splices:
            found = site(
                place,
                variant,
                place.statement,
                at_once(place, splices),
                f"{title} {' and '.join(changed)}",
                None,
                subject,
            )
            spelling = scope.spell(_OBJECTS)
            found.imports = (
                spelling[1] if spelling and any("Objects." in each.text for each in splices) else ()
            )
            yield found

    for field in fields:
        yield from together(
            "add-field", "Add {subject} to", field.name, [each.adding(field) for each in methods]
        )
        yield from together(
            "drop-field", "Leave {subject} out of", field.name, [each.dropping(field) for each in methods]
        )
    for old, new in permutations(fields, 2):
        changes = [each.replacing(old, new) for each in methods]
        yield from together("other-field", f"Use `{new.name}` instead of {{subject}} in", old.name, changes)


def other_comparisons(place: Place) -> Iterator[Site]:
    for node in place.values:
        is_call = node.type == "method_invocation" and name_of(node) == "equals"
        receiver = node.child_by_field_name("object") if is_call else None
        if receiver and unwrapped(receiver) in place.expressions and len(arguments_of(node)) == 1:
            yield from _comparisons(place, node, receiver, arguments_of(node)[0])
        elif node.type == "binary_expression" and operator_of(node) in ("==", "!="):
            yield from _comparisons(place, node, part(node, "left"), part(node, "right"))


def _comparisons(place: Place, node: Node, left: Node, right: Node) -> Iterator[Site]:
    types = [place.snapshot.type_of(each) for each in (left, right)]
    if NULL in types or not all(map(is_reference, types)) or "this" in (left.type, right.type):
        return
    sign, receiver, argument = (
        "!" * (operator_of(node) == "!="),
        operand(left, PRIMARY),
        text(unwrapped(right)),
    )
    helper = place.grammar.scope.spell(_ARRAYS if isinstance(types[0], ArrayType) else _OBJECTS)
    if helper:
        rewrite = expression(
            node,
            [f"{sign}{helper[0]}.equals({text(unwrapped(left))}, {argument})"],
            UNARY if sign else PRIMARY,
        )
        found = site(place, "by-helper", node, rewrite, "Use {0} instead of {subject}")
        found.imports = helper[1]
        yield found
    if types[0] is _DECIMAL is types[1]:
        rewrite = expression(node, [f"{receiver}.compareTo({argument}) {'!=' if sign else '=='} 0"], EQUALITY)
        yield site(place, "by-order", node, rewrite, "Use {0} instead of {subject}")
    elif node.type == "binary_expression" and not isinstance(types[0], ArrayType):
        rewrite = expression(node, [f"{sign}{receiver}.equals({argument})"], UNARY if sign else PRIMARY)
        yield site(place, "by-value", node, rewrite, "Use {0} instead of {subject}")


def _identity_tests(place: Place) -> Iterator[Site]:
    for call in place.of_type("method_invocation"):
        receiver, arguments = call.child_by_field_name("object"), arguments_of(call)
        if name_of(call) == "equals" and receiver and call in place.values:
            left, right = [receiver, *arguments][-2:]
            code = f"{operand(left, UNARY)} == {operand(right, UNARY)}"
            yield site(place, "by-identity", call, expression(call, [code], EQUALITY), "")


TEMPLATES = (
    Template(70, "MEQ1", other_identities, other_identities, is_retyped=True, odds_if_new=2),
    Template(71, "MEQ2", other_comparisons, _identity_tests, is_retyped=True, odds_if_new=0.3),
)
