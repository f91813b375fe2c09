"""The kind of edit that a patch makes, and whether that suits the failure, as features for the ranker."""

from collections import Counter
from collections.abc import Iterable
from math import log1p

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, part, text
from mutemapr.java.syntax.tokens import tokens
from mutemapr.repair.diagnose.expected_exception import expected_exception
from mutemapr.repair.rank.diff import Diff


def shape_of(diff: Diff) -> dict[str, float]:
    before, after = (_tokens(each) for each in (diff.before, diff.after))
    gone, come = before - after, after - before
    has_crashed = any((each.failure or "").endswith("NullPointerException") for each in diff.failing)
    checks_null, throws = diff.adds(_is_null_check), diff.adds(lambda node: node.type == "throw_statement")
    features = {
        "further_edits": log1p(max(0, len(diff.patch.edits) - 1)),
        "tokens_removed": log1p(gone.total()),
        "only_operators": not any(each[0].isalnum() or each[0] in "\"'_$" for each in (*gone, *come)),
        "adds_clause": bool(come["&&"] or come["||"]) and not checks_null,
        "removes_call": diff.removes(lambda node: node.type in CALLS),
        "leaves_name_unused": bool(_unused(diff.after) - _unused(diff.before)),
        "checks_the_null": checks_null and has_crashed,
        "throws_as_expected": throws and expected_exception(diff.failing, diff.program) is not None,
    }
    return {name: float(value) for name, value in features.items()}


def _tokens(nodes: Iterable[Node]) -> Counter[str]:
    return Counter(token for each in nodes if each.type == "program" for token in tokens(text(each)))


def _is_null_check(node: Node) -> bool:
    return node.type == "binary_expression" and "null_literal" in (
        part(node, e).type for e in ("left", "right")
    )


def _unused(nodes: list[Node]) -> set[str]:
    uses = Counter(text(each) for each in nodes if each.type == "identifier")
    declarations = (each for each in nodes if each.type in ("formal_parameter", "variable_declarator"))
    return {name for each in declarations if uses[name := text(part(each, "name"))] == 1}
