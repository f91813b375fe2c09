"""The template that edits a method reference, or turns a lambda into one."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.resolution.binding import lambda_parameters
from mutemapr.java.syntax.nodes import FUNCTIONS, children, part, text
from mutemapr.java.types.generics import closed
from mutemapr.java.types.kinds import OBJECT, UNKNOWN, VOID
from mutemapr.java.types.symbols import Method
from mutemapr.rules import tails
from mutemapr.rules.constraints import Standing
from mutemapr.rules.functions import arrow, references
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.naming import parameter_names
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place
from mutemapr.templates.sites import choice, site, token
from mutemapr.templates.template import Site, Template


class Lambda(NamedTuple):
    names: tuple[str, ...]
    body: str


def as_lambda(place: Place, reference: Node) -> Lambda | None:
    """None if it is not known what it implements."""
    snapshot, grammar = place.snapshot, place.grammar_at(reference)
    function = snapshot.function_of(reference)
    if function is None:
        return None
    names = parameter_names(grammar.ingredients, function)[0]
    qualifier, name = children(reference)[0], text(reference.children[-1])
    type = snapshot.type_named_by(qualifier)
    methods = [each for each in (type and grammar.scope.methods_of(type)) or () if each.name == name]
    if name == "new":
        return Lambda(names, f"new {text(qualifier)}({', '.join(names)})")
    if type and names and any(not m.is_static and len(m.parameters) == len(names) - 1 for m in methods):
        return Lambda(names, f"{names[0]}.{name}({', '.join(names[1:])})")
    return Lambda(names, f"{text(qualifier)}.{name}({', '.join(names)})") if methods or not type else None


def edited_references(place: Place) -> Iterator[Site]:
    for node in place.of_type(*FUNCTIONS):
        function = place.snapshot.function_of(node)
        if function is None:
            continue
        other = choice("referred", partial(_other_references, place, node, function))
        yield site(place, "other-reference", node, token(node, other), "Use {0} instead of {subject}")
        spelled = as_lambda(place, node) if node.type == "method_reference" else None
        if spelled and function.result is not VOID:
            body = choice("referred-call", partial(_continued_call, place, node, function, spelled))
            rewrite = token(node, arrow(spelled.names), body)
            yield site(place, "spell-out", node, rewrite, "Use {0} instead of {subject}")


def _other_references(place: Place, node: Node, function: Method) -> Iterator[Action]:
    def means_the_same(action: Action) -> bool:
        if node.type == "method_reference":
            return action.parts == (text(node),)
        names = list(map(text, lambda_parameters(node)))
        calls = (f"{action.name}({', '.join(each)})" for each in (names, names[1:]))
        return text(part(node, "body")).rpartition(".")[2] in calls

    return (each for each in references(place.grammar_at(node), function) if not means_the_same(each))


def _continued_call(place: Place, node: Node, function: Method, spelled: Lambda) -> Iterator[Action]:
    """The call that the reference stands for, which has to go on."""
    grammar, result = place.grammar_at(node), closed(function.result)
    inside = grammar.in_lambda(spelled.names, function)
    type = next((each.type for each in references(grammar, function) if each.parts == (text(node),)), UNKNOWN)
    constraint = inside.assignable_to(OBJECT if result is UNKNOWN else result)
    more = Hole(
        "extension",
        partial(tails.continuations, inside, type, constraint, Standing.VALUE),
        is_expression=True,
    )
    yield Action(
        "copy", (spelled.body,), spelled.body, type, veto=Rule.VALUE_FITS.unless(type is not VOID), rest=more
    )


TEMPLATES = (Template(54, "MMR1", edited_references, edited_references, is_retyped=True),)
