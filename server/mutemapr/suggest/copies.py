"""A wrong expression is often written twice in a row, as in `a.get(HOUR) == b.get(HOUR)`."""

from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, children, part, walk
from mutemapr.java.syntax.source import Splice
from mutemapr.suggest.siblings import Twin
from mutemapr.templates.place import is_target
from mutemapr.templates.template import Edit

_COPIED = ("identifier", "field_access", "array_access", "method_invocation")
_MOST_COPIES = 3


def at_copies(statement: Node, twins: Sequence[Twin], edit: Edit) -> Edit | None:
    """The edit, made at each copy of its expression close by."""
    node, last = edit.actions[0].node if edit.actions else None, edit.splices[-1]
    if not (node and node.type in _COPIED and node.start_byte <= last.start <= last.end <= node.end_byte):
        return None
    copies = [each for code in _close_code(statement, twins) for each in walk(code) if _is_copy(each, node)]
    if not 0 < len(copies) <= _MOST_COPIES:
        return None
    shifts = [copy.start_byte - node.start_byte for copy in copies]
    more = [Splice(last.start + shift, last.end + shift, last.text) for shift in shifts]
    title = f"{edit.title}, in all {len(copies) + 1} places"
    return replace(edit, title=title, splices=tuple(sorted([*edit.splices, *more])))


def _close_code(statement: Node, twins: Sequence[Twin]) -> list[Node]:
    """The statement, the look-alikes beside it, and the condition that it is the only statement under."""
    beside = (statement.prev_named_sibling, statement.next_named_sibling)
    owner = statement.parent
    if owner and owner.type in BLOCKS and children(owner) == [statement]:
        owner = owner.parent
    conditions = [part(owner, "condition")] if owner and owner.type == "if_statement" else []
    return [statement, *(twin.statement for twin in twins if twin.statement in beside), *conditions]


def _is_copy(other: Node, node: Node) -> bool:
    if other == node or (other.type, other.text) != (node.type, node.text) or not other.parent:
        return False
    is_name = other in map(other.parent.child_by_field_name, ("name", "field"))
    return not is_name and is_target(other) == is_target(node)
