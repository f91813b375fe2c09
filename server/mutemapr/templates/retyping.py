"""Types a finished edit again. Its holes cannot foresee what inference makes of the code around them."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import BLOCKS, CALLS, CLASS_BODIES, FUNCTIONS, ancestors
from mutemapr.java.types.generics import is_open
from mutemapr.templates.catalogue import BY_NAME
from mutemapr.templates.place import Place, is_expression
from mutemapr.templates.template import Edit

_FUNCTION_ACTIONS = ("lambda", "reference")


def adds_type_error(place: Place, edit: Edit) -> bool:
    """It costs a new table of the member, so it is only done where the holes may have been wrong."""
    needs_inference = any(each.label in _FUNCTION_ACTIONS or is_open(each.type) for each in edit.actions)
    if not (BY_NAME[edit.template].is_retyped or needs_inference or place.memo(_is_inferred)):
        return False
    *imports, change = edit.splices
    start, end = whole_extent(place.snapshot, change.start, change.end)
    shift = sum(each.growth for each in imports)
    errors = _errors(place.snapshot.edited(edit.splices), start + shift, end + shift + change.growth)
    return errors > 0 and errors > _errors(place.snapshot, start, end)


def _is_inferred(place: Place) -> bool:
    return bool(place.of_type(*FUNCTIONS)) or any(map(place.snapshot.is_generic_call, place.of_type(*CALLS)))


def whole_extent(snapshot: Snapshot, start: int, end: int) -> tuple[int, int]:
    """Widened to the whole expressions at its ends."""
    for node in filter(
        None, (snapshot.root.descendant_for_byte_range(at, at) for at in (max(start - 1, 0), end))
    ):
        for outer in (node, *ancestors(node)):
            if outer.type in BLOCKS | CLASS_BODIES:
                break
            if is_expression(outer) and outer.type != "switch_expression":
                start, end = min(start, outer.start_byte), max(end, outer.end_byte)
    return start, end


def _errors(snapshot: Snapshot, start: int, end: int) -> int:
    return sum(_is_refused(snapshot, node) for node in _nodes_within(snapshot.root, start, end))


def _nodes_within(root: Node, start: int, end: int) -> Iterator[Node]:
    pending = [root.descendant_for_byte_range(start, end) or root]
    while pending:
        node = pending.pop()
        if start <= node.start_byte and node.end_byte <= end:
            yield node
        pending += (each for each in node.named_children if each.start_byte < end and each.end_byte > start)


def _is_refused(snapshot: Snapshot, node: Node) -> bool:
    if node.type in CALLS or node.type == "throw_statement":
        scope = snapshot.scope_at(node)
        if any(scope.handles(each) is False for each in snapshot.thrown_by(node)):
            return True
    return node.is_error or (is_expression(node) and snapshot.is_ill_typed(node))
