"""What shows only in a finished edit: that it is idle, is ill-typed, or spoils a `case` label."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import FIELDS, children, name_of, parse, part, text, unwrapped, walk
from mutemapr.rules.precedence import operator_of
from mutemapr.templates.place import Place
from mutemapr.templates.retyping import adds_type_error, whole_extent
from mutemapr.templates.template import Edit
from mutemapr.templates.tokens import operands

_SELF_ASSIGNMENT = re.compile(rb"(?:^|[;{}()]|->|\belse)\s*([\w.]+)\s*=\s*\1\s*[;)]")


def is_worth_offering(place: Place, edit: Edit) -> bool:
    if _assigns_to_itself(place, edit) or _repeats_a_test(place, edit) or adds_type_error(place, edit):
        return False
    return not place.memo(_is_case_label) or _labels_stay_distinct(place, edit)


def _assigns_to_itself(place: Place, edit: Edit) -> bool:
    data, statement, change = place.snapshot.data, place.statement, edit.splices[-1]
    before, after = data[statement.start_byte : change.start], data[change.end : statement.end_byte]
    before, after = before[before.rfind(b";") + 1 :], after[: after.find(b";") + 1]
    old, new = before + data[change.start : change.end] + after, before + change.text.encode() + after
    return len(_SELF_ASSIGNMENT.findall(new)) > len(_SELF_ASSIGNMENT.findall(old))


def _repeats_a_test(place: Place, edit: Edit) -> bool:
    """As in `a || b || a`."""
    data, change = place.snapshot.data, edit.splices[-1]
    if edit.template != "MCE3":
        return False
    start, end = whole_extent(place.snapshot, change.start, change.end)
    repeats = _repeats(data[start : change.start] + change.text.encode() + data[change.end : end])
    return repeats > 0 and repeats > _repeats(data[start:end])


def _repeats(expression: bytes) -> int:
    root = parse(b"class A { Object a = %s; }" % expression).root_node
    chains = (operands(each) for each in walk(root) if operator_of(each) in ("&&", "||"))
    return sum(len(chain) - len({each.text for each in chain}) for chain in chains)


def _is_case_label(place: Place) -> bool:
    field = place.statement
    values = [each.child_by_field_name("value") for each in field.children_by_field_name("declarator")]
    is_constant = field.type in FIELDS and all(each and place.snapshot.is_constant(each) for each in values)
    return is_constant and any(_switches_on(field, place.snapshot.root))


def _switches_on(field: Node, root: Node) -> Iterator[list[Node]]:
    """The labels of each switch in the file that has one of the field's names among them."""
    names = set(map(name_of, field.children_by_field_name("declarator")))
    for block in (each for each in walk(root) if each.type == "switch_block"):
        labels = (each for case in children(block) for each in children(case) if each.type == "switch_label")
        constants = [each for label in labels for each in children(label)]
        if not names.isdisjoint(map(_simple, constants)):
            yield constants


def _labels_stay_distinct(place: Place, edit: Edit) -> bool:
    edited = place.snapshot.edited(edit.splices)
    values = {
        name_of(declarator): value
        for field in walk(edited.root)
        if field.type in FIELDS
        for declarator in field.children_by_field_name("declarator")
        if (value := declarator.child_by_field_name("value"))
    }

    def meaning(label: Node) -> str:
        for _ in values:  # no further, since constants may name each other
            label = _bare(values.get(_simple(label), label))
        return text(label)

    return all(
        all(edited.is_constant(values[name]) for name in values.keys() & map(_simple, labels))
        and len(set(map(meaning, labels))) == len(labels)
        for labels in _switches_on(place.statement, edited.root)
    )


def _bare(value: Node) -> Node:
    value = unwrapped(value)
    return _bare(part(value, "value")) if value.type == "cast_expression" else value


def _simple(name: Node) -> str:
    return text(name.child_by_field_name("field") or name)
