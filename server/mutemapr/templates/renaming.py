"""The template that changes one wrong name at all its uses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import part, text, walk
from mutemapr.rules.holes import Action
from mutemapr.templates.calls import method_actions
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, is_target
from mutemapr.templates.sites import at_once, choice, site, splice_at
from mutemapr.templates.template import Site, Template
from mutemapr.templates.values import variable_actions

_NAMES = {"identifier": None, "field_access": "field", "method_invocation": "name"}
_MOST_USES = 12
_REACH = 3000  # bytes


def _name_in(node: Node) -> Node:
    field = _NAMES[node.type]
    return part(node, field) if field else node


def _is_use_like(place: Place, node: Node, first: Node) -> bool:
    if node.type != first.type or _name_in(node).text != _name_in(first).text or not node.parent:
        return False
    if node in map(node.parent.child_by_field_name, ("name", "field", "parameters")):
        return False
    if node.parent.type == "inferred_parameters":
        return False
    snapshot = place.snapshot
    if node.type == "method_invocation":
        return snapshot.type_of(node) is snapshot.type_of(first)
    return snapshot.variable_of(node) == snapshot.variable_of(first)


def renamings(place: Place) -> Iterator[Site]:
    """In the statement, and from there to the end of its block."""
    statement = place.statement
    firsts: dict[object, Node] = {}
    for node in place.of_type(*_NAMES):
        firsts.setdefault((node.type, _name_in(node).text), node)
    onwards = [
        each
        for each in place.siblings
        if each.start_byte - statement.start_byte >= 0 and each.end_byte - statement.start_byte < _REACH
    ]
    named = [node for each in onwards for node in walk(each) if node.type in _NAMES]
    for first in firsts.values():
        uses = [node for node in named if _is_use_like(place, node, first)]
        own = [each for each in uses if each.end_byte <= statement.end_byte]
        extents = {len(uses): ("onwards", uses), len(own): ("statement", own)}
        for count, (extent, chosen) in extents.items():
            if 1 < count <= _MOST_USES:
                yield _renaming(place, extent, first, chosen)


def _variables(place: Place, first: Node, uses: Sequence[Node]) -> Iterator[Action]:
    """They have to suit the first use, and the first that writes."""
    old = text(_name_in(first))
    written = next(filter(is_target, uses), None)
    vetoes = {each.name: each.veto for each in variable_actions(place, written, old)} if written else {}
    for action in variable_actions(place, first, old):
        yield replace(action, veto=action.veto or vetoes.get(action.name))


def _renaming(place: Place, extent: str, first: Node, uses: Sequence[Node]) -> Site:
    names = sorted(map(_name_in, uses), key=lambda each: each.start_byte)
    old = text(names[0])
    others: Callable[[], Iterable[Action]] = partial(_variables, place, first, uses)
    if first.type == "method_invocation":
        others = partial(method_actions, place, first)

    def actions() -> Iterator[Action]:
        for action in others():
            if action.type is place.snapshot.type_of(first):
                yield replace(
                    action, parts=at_once(place, [splice_at(each, action.name) for each in names]).parts
                )

    label = "other-method" if first.type == "method_invocation" else "other-variable"
    rewrite = Rewrite(names[0].start_byte, names[-1].end_byte, (choice(label, actions),))
    title = f"Use {{name}} instead of {{subject}}, in all {len(names)} places"
    return site(place, f"rename-{extent}", first, rewrite, title, subject=old)


TEMPLATES = (Template(68, "MV3", renamings, renamings, is_retyped=True, odds_if_new=0.15),)
