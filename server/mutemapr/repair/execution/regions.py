"""The least code around a splice that can become a branch of an `if`, and still mean the same."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    BLOCKS,
    CLASSES,
    CONSTRUCTORS,
    children,
    is_delegation,
    is_statement,
    is_switch_statement,
    modifiers_of,
    part,
    text,
    walk,
)
from mutemapr.java.syntax.source import Splice

_TESTING = ("if_statement", "while_statement", "do_statement", "for_statement")
_CASE = "switch_block_statement_group"


class Region(NamedTuple):
    """Two regions are apart, or one is inside the other."""

    start: int
    end: int
    # If it is what follows the name in a declaration, that name. The value is then assigned apart.
    assigned: str = ""
    # Then it is no statement, and becomes an operand of `&&`.
    is_condition: bool = False


def variable_span(member: Node) -> tuple[int, int]:
    """The inside of its body, after any call of another constructor."""
    body = part(member, "body")
    delegation = member.type in CONSTRUCTORS and next(filter(is_delegation, children(body)), None)
    return (delegation.end_byte if delegation else body.start_byte + 1), body.end_byte - 1


class Regions:
    """Those of one method or constructor."""

    def __init__(self, member: Node) -> None:
        self._body, self._span = part(member, "body"), variable_span(member)
        self._around, self._condition = cache(self._region_around), cache(self._condition_around)

    def of(self, splices: Sequence[Splice]) -> dict[Region, tuple[Splice, ...]]:
        """Regions that are apart, each with its splices."""
        around = [self._region_of(each) for each in splices]
        found: dict[Region, tuple[Splice, ...]] = {}
        for splice, own in zip(splices, around, strict=True):
            holding = (each for each in around if each.start <= own.start and own.end <= each.end)
            outermost = max(holding, key=lambda each: each.end - each.start)
            found[outermost] = (*found.get(outermost, ()), splice)
        return found

    def _region_of(self, splice: Splice) -> Region:
        start, end = splice.start, splice.end
        if condition := self._condition(start, end):
            old, at = condition.text or b"", condition.start_byte
            if _is_one_expression(old[: start - at] + splice.text.encode() + old[end - at :]):
                return Region(*condition.byte_range, is_condition=True)
        return self._around(start, end, splice.text.rstrip().endswith((";", "}")))

    def _condition_around(self, start: int, end: int) -> Node | None:
        """A statement's own, so that its body need not be copied."""
        *_, owner = self._body, *filter(is_statement, self._nodes_around(start, end))
        condition = owner.child_by_field_name("condition") if owner.type in _TESTING else None
        if condition is None:
            return None
        condition = condition if owner.type == "for_statement" else children(condition)[0]
        # These decide what is reachable, what is assigned or what is in scope.
        matters = condition.type == "true" or any(
            each.type == "assignment_expression" for each in walk(condition)
        )
        is_inside = condition.start_byte <= start and end <= condition.end_byte
        return condition if is_inside and not (matters or _declares(owner)) else None

    def _region_around(self, start: int, end: int, is_whole_statement: bool) -> Region:
        *_, (block, done, last) = self._blocks_around(start, end)
        statements = [each for each in _statements_of(block) if each.start_byte >= done]
        for statement in statements:
            # A statement owns the blanks and comments before it, and the last one those after it too.
            stop = last if statement == statements[-1] else statement.end_byte
            if start < stop or end <= stop:
                if end > stop:
                    break
                if not _declares(statement):
                    return Region(done, stop)
                if start == end == statement.start_byte and is_whole_statement:
                    return Region(start, start)
                if name := _name_before_value(statement, start):
                    return Region(name.end_byte, stop, text(name))
                break
            done = stop
        return Region(done, last)  # the scope of whatever it declares

    def _blocks_around(self, start: int, end: int) -> Iterator[tuple[Node, int, int]]:
        """Outermost first, with where their statements may be."""
        for node in self._nodes_around(start, end):
            if node == self._body:
                yield node, *self._span
            elif node.type in BLOCKS and end < node.end_byte:
                yield node, node.start_byte + 1, node.end_byte - 1
            elif node.type == _CASE and not any(
                map(_declares, own := _statements_of(node))
            ):  # for later cases
                yield from (
                    (node, each.start_byte, node.end_byte) for each in own[:1] if each.start_byte <= start
                )

    def _nodes_around(self, start: int, end: int) -> Iterator[Node]:
        """From the body inwards, as far as any lambda, class or switch expression."""
        node: Node | None = self._body
        while node and node.type not in CLASSES | {"lambda_expression", "class_body"}:
            if node.type == "switch_expression" and not is_switch_statement(node):
                return
            yield node
            node = next(
                (each for each in children(node) if each.start_byte < start and end <= each.end_byte), None
            )


def _is_one_expression(code: bytes) -> bool:
    """A guard that is put before an `if` shows as a splice in its condition. It errs on the safe side."""
    depths = accumulate((byte == ord("(")) - (byte == ord(")")) for byte in code)
    return not re.search(rb"[;{}]|//", code) and min(depths, default=-1) >= 0


def _statements_of(block: Node) -> list[Node]:
    return [each for each in children(block) if each.type != "switch_label"]


def _declares(statement: Node) -> bool:
    """Whether the statements after it may see a name of its own."""
    return (
        statement.type in CLASSES
        or statement.type == "local_variable_declaration"
        or any(
            each.type == "record_pattern"
            or (each.type == "instanceof_expression" and each.child_by_field_name("name"))
            for each in walk(statement.child_by_field_name("condition") or statement)
        )
    )


def _name_before_value(statement: Node, changed_from: int) -> Node | None:
    """If `T x = value;` means the same as `T x; x = value;`, and the change leaves `T x =` alone."""
    declarators = statement.children_by_field_name("declarator")
    value = declarators[0].child_by_field_name("value") if len(declarators) == 1 else None
    if value is None or changed_from < value.start_byte or value.type == "array_initializer":
        return None
    may_be_constant = "final" in modifiers_of(statement) and not any(
        each.type in ("method_invocation", "object_creation_expression", "array_access")
        for each in walk(value)
    )
    is_inferred = text(part(statement, "type")) in ("var", "val")
    if may_be_constant or is_inferred or declarators[0].child_by_field_name("dimensions"):
        return None
    return part(declarators[0], "name")
