"""The template that widens a number's type, and with it those of the declarations that get its value."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import FIELDS, children, member_of, name_of, part, text, unwrapped, walk
from mutemapr.java.syntax.source import Splice
from mutemapr.rules.flow import assigned_in
from mutemapr.rules.nearby import members_around
from mutemapr.rules.precedence import operator_of
from mutemapr.templates.place import Place, is_target, user_of
from mutemapr.templates.sites import at_once, site, splice_at
from mutemapr.templates.template import Site, Template

_WIDER = {
    "byte": ["int"],
    "short": ["int"],
    "int": ["long", "double"],
    "long": ["double"],
    "float": ["double"],
}
_ARITHMETIC = ("+", "-", "*", "/", "%")
_MOST_DECLARATIONS = 6


def _declaration_of(snapshot: Snapshot, name: Node) -> Node | None:
    """Of a local variable, or of a field close by."""
    variable = snapshot.variable_of(name)
    if variable is None or variable.kind == "parameter":
        return None
    if variable.declaration is not None:
        declarator = snapshot.root.descendant_for_byte_range(variable.declaration, variable.declaration)
        found = declarator and declarator.parent and declarator.parent.parent
        return found if found and found.type == "local_variable_declaration" else None
    fields = (each for each in members_around(member_of(name)) if each.type in FIELDS)
    return next((each for each in fields if variable.name in map(name_of, _declarators(each))), None)


def _declarators(declaration: Node) -> list[Node]:
    return declaration.children_by_field_name("declarator")


def _reads(snapshot: Snapshot, declaration: Node) -> Iterator[Node]:
    if declaration.type == "method_declaration":
        return
    names = set(map(name_of, _declarators(declaration)))
    member = member_of(declaration)
    for code in members_around(member) if declaration.type in FIELDS else [member]:
        for node in walk(code):
            name = node.child_by_field_name("field") if node.type == "field_access" else node
            is_named = name and name.type == "identifier" and text(name) in names
            if is_named and _declaration_of(snapshot, node) == declaration and not is_target(node):
                yield node


def _receiver_of(snapshot: Snapshot, value: Node) -> Node | None:
    """The declaration that a value flows into, through arithmetic."""
    user = user_of(value)
    is_branch = user.type == "ternary_expression" and unwrapped(part(user, "condition")) != value
    if is_branch or operator_of(user) in _ARITHMETIC:
        return _receiver_of(snapshot, user)
    if user.type == "assignment_expression":
        return _declaration_of(snapshot, unwrapped(part(user, "left")))
    if user.type == "variable_declarator":
        return user.parent
    return member_of(user) if user.type == "return_statement" else None


def _with_followers(snapshot: Snapshot, first: Node) -> list[Node]:
    """Those of the same type that its value reaches."""
    found, written = [first], text(part(first, "type"))
    for declaration in found:
        for each in filter(None, (_receiver_of(snapshot, read) for read in _reads(snapshot, declaration))):
            type = each.child_by_field_name("type")
            if each not in found and type and text(type) == written and len(found) < _MOST_DECLARATIONS:
                found.append(each)
    return found


def _with_first_factor_as(declaration: Node, type: str | None) -> list[Splice]:
    """`long n = a * b` overflows all the same, unless `a` is cast."""
    value = _declarators(declaration)[0].child_by_field_name("value")
    if value is None or operator_of(value) not in ("*", "/"):
        return []
    while value.type == "binary_expression":
        value = part(value, "left")
    bare = part(value, "value") if value.type == "cast_expression" else value
    return [Splice(value.start_byte, bare.start_byte, f"({type}) " if type else "")]


def _declarations(place: Place) -> Iterator[Node]:
    """That the statement is, or assigns to."""
    statement = place.statement
    if statement.type == "expression_statement" and not statement.has_error:
        targets = assigned_in(children(statement)[0])
        yield from filter(None, (_declaration_of(place.snapshot, each) for each in targets))
    elif _declarators(statement) and not statement.has_error:
        yield statement


def _retypings(place: Place, others: dict[str, list[str]]) -> Iterator[Site]:
    for first in _declarations(place):
        for type in others.get(text(part(first, "type")), ()):
            changed = _with_followers(place.snapshot, first)
            splices = [splice_at(part(each, "type"), type) for each in changed]
            splices += _with_first_factor_as(first, type if others is _WIDER else None)
            if len(splices) > 1 or first != place.statement or first.type in FIELDS:
                title = f"Declare {{subject}}{' and what gets its value' * (len(changed) > 1)} as `{type}`"
                subject = name_of(_declarators(first)[0])
                yield site(
                    place, f"to-{type}", place.statement, at_once(place, splices), title, None, subject
                )


TEMPLATES = (
    Template(
        67,
        "MDT3",
        lambda place: _retypings(place, _WIDER),
        lambda place: _retypings(place, {"long": ["int"], "double": ["int", "float"]}),
        is_retyped=True,
        odds_if_new=0.15,
    ),
)
