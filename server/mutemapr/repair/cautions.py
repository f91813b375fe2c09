"""Signs that the test is what is wrong, and not the code. They rank no fix down."""

import re
from collections.abc import Iterator, Sequence

from mutemapr.java.syntax.nodes import name_of, parse, text, walk
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.history import LAST_COMMIT, UNCOMMITTED, History
from mutemapr.repair.program import SourceFile
from mutemapr.repair.result import Failure

COPIES = "It copies the value that a test expects."
UNDOES_UNCOMMITTED = "It undoes a change that you have not committed. If that was meant, update the test."
UNDOES_COMMIT = "It undoes a change of the last commit. If that was meant, update the test."
REMOVES_CHECK = "It removes a throw or a validation."

_VALIDATION = re.compile(r"(assert|check|ensure|require|validate|verify)([A-Z].*)?|notNull|notEmpty|notBlank")
# Code is full of these, whatever its tests say.
_EVERYDAY_VALUES = {"", "0", "1", "-1", "true", "false", "null"}


def cautions_of(candidate: Candidate, failures: Sequence[Failure], history: History) -> tuple[str, ...]:
    expected = {_value(each.expected or "") for each in failures} - _EVERYDAY_VALUES
    return tuple(
        dict.fromkeys(each for file in candidate.splices for each in _in(file, candidate, expected, history))
    )


def _in(file: SourceFile, candidate: Candidate, expected: set[str], history: History) -> Iterator[str]:
    (old_values, old_checks), (values, checks) = _inventory(file.data), _inventory(candidate.data_of(file))
    if any(values.count(each) > old_values.count(each) for each in expected):
        yield COPIES
    if checks < old_checks:
        yield REMOVES_CHECK
    edited = [Candidate((each,)).data_of(file) for each in candidate.changes if each.file is file]
    for revision, caution in ((UNCOMMITTED, UNDOES_UNCOMMITTED), (LAST_COMMIT, UNDOES_COMMIT)):
        if any(history.is_undone_by(file, after, revision) for after in edited):
            yield caution
            break


def _inventory(data: bytes) -> tuple[list[str], int]:
    """The values of its literals, and how many throws and validations it has."""
    values, checks = [], 0
    for node in walk(parse(data).root_node):
        if node.type.endswith("_literal"):
            is_negative = node.parent is not None and text(node.parent) == f"-{text(node)}"
            values.append(_value("-" * is_negative + text(node)))
        checks += node.type in ("throw_statement", "assert_statement") or (
            node.type == "method_invocation" and bool(_VALIDATION.fullmatch(name_of(node)))
        )
    return values, checks


def _value(literal: str) -> str:
    """As a message shows it, with one spelling for each number."""
    if number := re.fullmatch(r"(-?\d[\d_]*(?:\.\d*)?)[lLfFdD]?", literal):
        digits = number[1].replace("_", "")
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return literal.strip("\"'")
