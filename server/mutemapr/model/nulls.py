"""What a member's null tests say about each expression where it stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import children, part, text
from mutemapr.rules.precedence import operator_of

_JUMPS = frozenset({"return_statement", "throw_statement", "break_statement", "continue_statement"})


class NullTests:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self._tests: dict[str, list[Node]] = defaultdict(list)
        for node in nodes:
            if node.type == "binary_expression" and operator_of(node) in ("==", "!="):
                sides = part(node, "left"), part(node, "right")
                for tested, other in (sides, sides[::-1]):
                    if other.type == "null_literal":
                        self._tests[text(tested)].append(node)

    def state_of(self, expression: Node) -> str | None:
        """Whether it is null, where a test has settled that. Else where the first test of it is."""
        tests = [test for test in self._tests.get(text(expression), ()) if test != expression.parent]
        for test in tests:
            for outcome in (True, False):
                if any(expression.start_byte in span for span in _settled(test, outcome)):
                    return "null" if outcome == (operator_of(test) == "==") else "present"
        if not tests:
            return None
        return "tested-earlier" if tests[0].start_byte < expression.start_byte else "tested-later"


def _settled(test: Node, outcome: bool) -> Iterator[range]:
    """The stretches of code that run only if the test had this outcome."""
    while (parent := test.parent) is not None:
        operator = operator_of(parent)
        if parent.child_by_field_name("condition") == test:
            yield from _branches(parent, outcome)
            return
        if operator == "!":
            outcome = not outcome
        elif operator == ("&&" if outcome else "||"):
            yield range(test.end_byte, parent.end_byte)
        elif parent.type != "parenthesized_expression":
            return
        test = parent


def _branches(decision: Node, outcome: bool) -> Iterator[range]:
    if decision.type == "do_statement":
        return
    then = decision.child_by_field_name("consequence") or decision.child_by_field_name("body")
    otherwise = decision.child_by_field_name("alternative")
    taken, other = (then, otherwise) if outcome else (otherwise, then)
    if taken:
        yield range(*taken.byte_range)
    if other and decision.type == "if_statement" and decision.parent and _leaves(other):
        yield range(decision.end_byte, decision.parent.end_byte)


def _leaves(branch: Node) -> bool:
    last = children(branch)[-1:] if branch.type == "block" else [branch]
    return any(statement.type in _JUMPS for statement in last)
