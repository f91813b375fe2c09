"""Signs that a plausible patch is wrong, or that the test is. Each reads a diff, whoever wrote it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    arguments_of,
    children,
    is_statement,
    name_of,
    part,
    text,
    unwrapped,
    walk,
)
from mutemapr.java.syntax.source import without_blanks
from mutemapr.repair.diagnose.failure import failure_of
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.workspace.history import BEFORE_HEAD, HEAD

_JUMPS = {"return_statement", "break_statement", "continue_statement"}
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
_EQUALITY_TESTS = {"equals", "equalsIgnoreCase", "contentEquals", "startsWith", "endsWith", "contains"}
_CONNECTIVES = {"&&", "||"}
_VALIDATION = re.compile(r"(assert|check|ensure|require|validate|verify)([A-Z].*)?|notNull|notEmpty|notBlank")
# Code is full of these, whatever its tests say.
_EVERYDAY_VALUES = {"", "0", "1", "-1", "true", "false", "null"}


class Check(NamedTuple):
    # Scripts rely on it.
    code: str
    message: str
    applies: Callable[[Diff], bool]


def _only_removes(diff: Diff) -> bool:
    """It takes statements away, or leaves before the rest can run."""
    before, after = _statements(diff.before), _statements(diff.after)
    removed, added = before - after, after - before
    return bool(removed) != bool(added) and all(kind in _JUMPS for kind, _ in added)


def _statements(nodes: Iterable[Node]) -> Counter[tuple[str, bytes]]:
    """A compound one stands for its header."""
    found: Counter[tuple[str, bytes]] = Counter()
    for node in filter(is_statement, nodes):
        bodies = [node.child_by_field_name(each) for each in ("body", "consequence", "alternative")]
        header = (each for each in node.children if each not in bodies and each.type != "else")
        found[node.type, without_blanks(b"".join(each.text or b"" for each in header))] += 1
    return found


def _copies_expected_value(diff: Diff) -> bool:
    expected = {_value(failure_of(each).expected or "") for each in diff.failing} - _EVERYDAY_VALUES
    return diff.adds(lambda node: node.type.endswith("_literal") and _value_of(node) in expected)


def _makes_special_case(diff: Diff) -> bool:
    """It tests for equality with a value that a failing test has, and that its own code did not."""

    def values(nodes: Iterable[Node]) -> set[str]:
        return {_value_of(each) for each in nodes if each.type.endswith("_literal")}

    def is_tested_for(node: Node) -> bool:
        if node.type == "binary_expression" and part(node, "operator").type in ("==", "!="):
            sides = children(node)
        else:
            is_test = node.type == "method_invocation" and name_of(node) in _EQUALITY_TESTS
            sides = [*node.children_by_field_name("object"), *arguments_of(node)] if is_test else []
        return any(not own.isdisjoint(values(walk(each))) for each in sides if _is_literal(each))

    own = values(diff.failing_code) - values(diff.before) - _EVERYDAY_VALUES
    return bool(own) and diff.adds(is_tested_for)


def _undoes_uncommitted(diff: Diff) -> bool:
    recent = diff.last_green if diff.last_green and diff.last_green.is_recent else None
    return any(map(diff.restores_a_member_of, (recent, diff.history.version(HEAD))))


def _undoes_last_commit(diff: Diff) -> bool:
    return not _undoes_uncommitted(diff) and diff.restores_a_member_of(diff.history.version(BEFORE_HEAD))


def _undoes_older_commit(diff: Diff) -> bool:
    is_told = _undoes_uncommitted(diff) or _undoes_last_commit(diff)
    return not is_told and diff.restores_a_member_of(diff.last_green)


def _is_validation(node: Node) -> bool:
    return node.type in ("throw_statement", "assert_statement") or (
        node.type == "method_invocation" and bool(_VALIDATION.fullmatch(name_of(node)))
    )


def _swallows(node: Node) -> bool:
    return node.type == "catch_clause" and not any(each.type == "throw_statement" for each in walk(node))


def _is_constant_condition(node: Node) -> bool:
    condition = node.child_by_field_name("condition")
    return bool(condition and _is_literal(condition)) or (
        node.type == "binary_expression" and _is_decided(node)
    )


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


def _value_of(literal: Node) -> str:
    is_negative = literal.parent is not None and text(literal.parent) == f"-{text(literal)}"
    return _value("-" * is_negative + text(literal))


def _value(literal: str) -> str:
    """As a message shows it, with one spelling for each number."""
    if number := re.fullmatch(r"(-?\d[\d_]*(?:\.\d*)?)[lLfFdD]?", literal):
        digits = number[1].replace("_", "")
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return literal.strip("\"'")


CHECKS = (
    Check(
        "constant-condition", "It makes a condition constant.", lambda diff: diff.adds(_is_constant_condition)
    ),
    Check("only-removes", "It only removes behaviour.", _only_removes),
    Check("swallows-exception", "It swallows an exception.", lambda diff: diff.adds(_swallows)),
    Check("copies-expected-value", "It copies the value that a test expects.", _copies_expected_value),
    Check(
        "removes-validation", "It removes a throw or a validation.", lambda diff: diff.removes(_is_validation)
    ),
    Check("special-case", "It makes a special case of a value from the failing test.", _makes_special_case),
    Check(
        "unreachable-code",
        "It leaves code that no test and no call that was tried reaches any more.",
        lambda diff: diff.behaviour.strands_code,
    ),
    Check(
        "breaks-equality",
        "It breaks the contract of `equals` and `hashCode`.",
        lambda diff: diff.behaviour.breaks_equality,
    ),
    Check(
        "undoes-uncommitted",
        "It undoes a change that you have not committed. If that was meant, update the test.",
        _undoes_uncommitted,
    ),
    Check(
        "undoes-last-commit",
        "It undoes a change of the last commit. If that was meant, update the test.",
        _undoes_last_commit,
    ),
    Check(
        "undoes-older-commit",
        "It undoes a change of an earlier commit. If that was meant, update the test.",
        _undoes_older_commit,
    ),
)
# The others put the test in doubt, and not the fix.
DODGES = tuple(each.code for each in CHECKS if not each.code.startswith("undoes"))
