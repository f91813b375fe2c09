"""Templates that add, replace or move a stage of a chain of calls. Template 41 drops one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from tree_sitter import Node

from mutemapr.java.syntax.nodes import name_of, text, unwrapped
from mutemapr.java.types.kinds import STRING, ClassType
from mutemapr.rules.context import fits_in_place
from mutemapr.rules.holes import Action, Part
from mutemapr.rules.ingredients import raw
from mutemapr.rules.members import instance_calls
from mutemapr.rules.precedence import PRIMARY, precedence_of
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, user_of, with_parentheses
from mutemapr.templates.sites import choice, site
from mutemapr.templates.template import Site, Template

_PIPELINE = re.compile(r"java\.util\.(stream\.\w*Stream|Optional\w*|Comparator)")
_IDLE_STAGES = {"parallel", "sequential", "unordered", "onClose", "peek", "wait", "notify", "notifyAll"}
_LINE_BREAK = re.compile(r"(\r\n?|\n)[ \t]*$")
_FURTHEST_MOVE = 3


def _receiver(place: Place, node: Node) -> Node | None:
    """None unless it is a call on a value."""
    receiver = node.child_by_field_name("object") if node.type == "method_invocation" else None
    return receiver if receiver and unwrapped(receiver) in place.expressions else None


def _class_of(place: Place, node: Node) -> str:
    type = place.snapshot.type_of(node)
    return type.name if isinstance(type, ClassType) else ""


def _keeps_type(place: Place, call: Node) -> bool:
    receiver = _receiver(place, call)
    return receiver is not None and "" != _class_of(place, call) == _class_of(place, receiver)


def _links(place: Place) -> list[Node]:
    """The values that a stage may follow: streams, optionals, comparators, and those of a builder's chain."""
    return [
        node
        for node in place.expressions
        if precedence_of(node) == PRIMARY
        and (name := _class_of(place, node)) != STRING.name
        and (_PIPELINE.fullmatch(name) or _keeps_type(place, node) or _keeps_type(place, user_of(node)))
        and user_of(node).type != "assignment_expression"
        and node.type != "this"
    ]


def _dot(call: Node) -> int:
    return next(each.start_byte for each in call.children if each.type == ".")


def _stage(place: Place, call: Node) -> str:
    return place.snapshot.data[_dot(call) : call.end_byte].decode()


def _line_break(place: Place, call: Node) -> str:
    """Before its dot, where a chain has one stage on each line."""
    receiver = _receiver(place, call)
    found = receiver and _LINE_BREAK.search(place.snapshot.data[receiver.end_byte : _dot(call)].decode())
    return found[0] if found else ""


def _stages_after(place: Place, link: Node, suits: Callable[[Action], bool]) -> Iterator[Action]:
    for action in instance_calls(place.grammar_at(link), place.snapshot.type_of(link)):
        if action.name not in _IDLE_STAGES and suits(action):
            yield replace(action, label="stage")


def added_stages(place: Place) -> Iterator[Site]:
    def suits(link: Node, new: Action) -> bool:
        return raw(new.type) is raw(place.snapshot.type_of(link))

    for link in place.memo(_links):
        end = with_parentheses(link).end_byte
        stage = choice("stage", partial(_stages_after, place, link, partial(suits, link)))
        line_break = _line_break(place, user_of(link)) or _line_break(place, link)
        parts: tuple[Part, ...] = (line_break, stage) if line_break else (stage,)
        after = _stage(place, link) if _receiver(place, link) else text(link)
        yield site(
            place, "add-stage", link, Rewrite(end, end, parts), "Add {0} after {subject}", subject=after
        )


def replaced_stages(place: Place) -> Iterator[Site]:
    def suits(call: Node, new: Action) -> bool:
        return new.name != name_of(call) and fits_in_place(place.snapshot, call, new.type) is not False

    for call in place.of_type("method_invocation"):
        if (receiver := _receiver(place, call)) and unwrapped(receiver) in place.memo(_links):
            stage = choice("stage", partial(_stages_after, place, receiver, partial(suits, call)))
            rewrite, title = Rewrite(_dot(call), call.end_byte, (stage,)), "Use {0} instead of {subject}"
            yield site(place, "other-stage", call, rewrite, title, subject=_stage(place, call))


def _is_movable(place: Place, call: Node) -> bool:
    """The order of a builder's calls seldom matters, unless it is one of the JDK's."""
    receiver = _receiver(place, call)
    name = _class_of(place, receiver) if receiver else ""
    return bool(_PIPELINE.fullmatch(name)) or (name.startswith("java.") and _keeps_type(place, call))


def moved_stages(place: Place) -> Iterator[Site]:
    data = place.snapshot.data
    for first in place.of_type("method_invocation"):
        calls = [first]
        while len(calls) <= _FURTHEST_MOVE and _receiver(place, later := user_of(calls[-1])) == calls[-1]:
            calls.append(later)
            if not all(_is_movable(place, each) for each in calls):
                break
            stages = [_stage(place, each) for each in calls]
            gaps = [data[one.end_byte : _dot(other)].decode() for one, other in pairwise(calls)]
            orders = {"earlier": (stages[-1], *stages[:-1])}
            if len(calls) > 2:
                orders["later"] = (*stages[1:], stages[0])
            for variant, order in orders.items():
                code = "".join(gap + stage for gap, stage in zip(["", *gaps], order, strict=True))
                moved, passed = (later, first) if variant == "earlier" else (first, later)
                title = f"Move {{subject}} {'before' if moved == later else 'after'} `{name_of(passed)}`"
                rewrite = Rewrite(_dot(first), later.end_byte, (code,))
                yield site(place, f"{variant}-{len(gaps)}", moved, rewrite, title, None, _stage(place, moved))


def _dropped_stages(place: Place) -> Iterator[Site]:
    for call in place.of_type("method_invocation"):
        if call in place.memo(_links) and _keeps_type(place, call) and (receiver := _receiver(place, call)):
            yield site(place, "drop-stage", call, Rewrite(receiver.end_byte, call.end_byte, ()), "")


TEMPLATES = (
    Template(51, "ICS1", added_stages, _dropped_stages, is_retyped=True),
    Template(52, "MCS1", replaced_stages, replaced_stages, is_retyped=True),
    Template(53, "MCS2", moved_stages, moved_stages, is_retyped=True, odds_if_new=2),
)
