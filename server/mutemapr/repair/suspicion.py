"""Fixes that pass the tests and are still likely to be wrong."""

from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import children, parse, part, text, unwrapped, walk
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.repair.candidate import Candidate

DELETES = "It only removes behaviour."
CONSTANT = "It makes a condition constant."
SWALLOWS = "It swallows an exception."
RANKED_DOWN = {DELETES, CONSTANT, SWALLOWS}

# Deleting a statement, and returning before the rest can run.
_DELETING_TEMPLATES = {"RBS1", "IMS2"}
# People do fix bugs by deleting a statement, far more often than in the other two ways.
_COSTS = {DELETES: 1.5, CONSTANT: 5.0, SWALLOWS: 5.0}
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
_CONNECTIVES = {"&&", "||"}


def ranking_cost(candidate: Candidate) -> float:
    return candidate.cost + sum(_COSTS[warning] for warning in warnings_of(candidate))


def warnings_of(candidate: Candidate) -> tuple[str, ...]:
    found = {DELETES} if all(edit.template in _DELETING_TEMPLATES for edit in candidate.edits) else set()
    for file, splices in candidate.splices.items():
        for member in filter(None, {file.member_at(splice.start) for splice in splices}):
            start, end = member.byte_range
            own = [
                Splice(s.start - start, s.end - start, s.text)
                for s in splices
                if start <= s.start <= s.end <= end
            ]
            before = file.data[start:end]
            found.update(_smells(spliced(before, own)) - _smells(before))
    return tuple(sorted(found))


def _smells(member: bytes) -> Counter[str]:
    return Counter(
        smell for node in walk(parse(b"class A {%s}" % member).root_node) for smell in _smells_at(node)
    )


def _smells_at(node: Node) -> Iterator[str]:
    if node.type == "catch_clause" and not any(each.type == "throw_statement" for each in walk(node)):
        yield SWALLOWS
    condition = node.child_by_field_name("condition")
    if (condition and _is_literal(condition)) or (node.type == "binary_expression" and _is_decided(node)):
        yield CONSTANT


def _is_decided(binary: Node) -> bool:
    operator = part(binary, "operator").type
    left, right = unwrapped(part(binary, "left")), unwrapped(part(binary, "right"))
    if operator in _CONNECTIVES:
        return _is_literal(left) or _is_literal(right) or _negates(left, right) or _negates(right, left)
    return operator in _COMPARISONS and (
        text(left) == text(right) or (_is_literal(left) and _is_literal(right))
    )


def _negates(one: Node, other: Node) -> bool:
    return text(one).startswith("!") and text(unwrapped(children(one)[0])) == text(other)


def _is_literal(node: Node) -> bool:
    node = unwrapped(node)
    if node.type == "unary_expression":
        return _is_literal(part(node, "operand"))
    return node.type in ("true", "false") or node.type.endswith("_literal")
