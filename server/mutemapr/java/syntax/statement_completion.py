"""The ways in which a statement can end (JLS 14.22)."""

from typing import TypeAlias

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    BLOCKS,
    LOOPS,
    TRIES,
    child_of_type,
    children,
    is_switch_statement,
    part,
    text,
    unwrapped,
)

Outcomes: TypeAlias = frozenset[str]
"""`NORMAL`, and the jumps that leave the statement: "break", "continue outer" and the like."""

NORMAL = "normal"
_ONLY_NORMAL = frozenset({NORMAL})


class Completion:
    """Can also answer for a variant of the code, in which one statement is `optional` or `removed`."""

    def __init__(self, optional: Node | None = None, removed: Node | None = None) -> None:
        self._optional = optional
        self._known: dict[int, Outcomes] = {removed.id: _ONLY_NORMAL} if removed else {}

    def completes(self, statement: Node) -> bool:
        return NORMAL in self.outcomes(statement)

    def outcomes(self, statement: Node) -> Outcomes:
        if statement.id not in self._known:
            found = self._outcomes(statement)
            self._known[statement.id] = found | _ONLY_NORMAL if statement == self._optional else found
        return self._known[statement.id]

    def _outcomes(self, node: Node) -> Outcomes:
        kind = node.type
        if kind in BLOCKS or kind == "switch_block_statement_group":
            return self._sequence(children(node))
        if kind in ("return_statement", "throw_statement", "yield_statement"):
            return frozenset()
        if kind in ("break_statement", "continue_statement"):
            return frozenset({jump_of(node)})
        if kind == "if_statement":
            other = node.child_by_field_name("alternative")
            return self.outcomes(part(node, "consequence")) | (
                self.outcomes(other) if other else _ONLY_NORMAL
            )
        if kind in LOOPS:
            return self._loop(node)
        if kind == "labeled_statement":
            name = text(children(node)[0])
            return _absorbing(self.outcomes(node.children[-1]), f"break {name}")
        if kind == "switch_expression":
            return self._switch(node)
        if kind == "expression_statement" and _holds_switch_statement(node):
            return self.outcomes(children(node)[0])
        if kind in TRIES:
            return self._try(node)
        return self.outcomes(part(node, "body")) if kind == "synchronized_statement" else _ONLY_NORMAL

    def _sequence(self, statements: list[Node]) -> Outcomes:
        found = _ONLY_NORMAL
        for statement in statements:
            if NORMAL in found:
                found = found - _ONLY_NORMAL | self.outcomes(statement)
        return found

    def _loop(self, node: Node) -> Outcomes:
        body = self.outcomes(part(node, "body"))
        repeats = {NORMAL, "continue", *(f"continue {label}" for label in labels_of(node))}
        tests = node.type != "do_statement" or bool(body & repeats)
        return _absorbing(body - repeats, "break") | ({NORMAL} if tests and not is_endless(node) else set())

    def _switch(self, node: Node) -> Outcomes:
        cases = children(part(node, "body"))
        found = frozenset() if is_exhaustive(node) else _ONLY_NORMAL
        for case in cases:
            if case.type == "switch_rule":
                found |= self.outcomes(children(case)[-1])
            else:
                found |= self.outcomes(case) if case == cases[-1] else self.outcomes(case) - _ONLY_NORMAL
        return _absorbing(found, "break")

    def _try(self, node: Node) -> Outcomes:
        found = self.outcomes(part(node, "body")).union(
            *(self.outcomes(part(each, "body")) for each in catches(node))
        )
        cleanup = finally_block(node)
        last = self.outcomes(cleanup) if cleanup else _ONLY_NORMAL
        return found | (last - _ONLY_NORMAL) if NORMAL in last else last


def _absorbing(outcomes: Outcomes, jump: str) -> Outcomes:
    return outcomes - {jump} | _ONLY_NORMAL if jump in outcomes else outcomes


def _holds_switch_statement(statement: Node) -> bool:
    """A stray semicolon after a switch makes the grammar read an expression statement."""
    inner = children(statement)[0]
    return inner.type == "switch_expression" and is_switch_statement(inner)


def labels_of(statement: Node) -> list[str]:
    labels = []
    while (parent := statement.parent) is not None and parent.type == "labeled_statement":
        labels.append(text(children(parent)[0]))
        statement = parent
    return labels


def jump_of(statement: Node) -> str:
    return " ".join([statement.type.removesuffix("_statement"), *map(text, children(statement))])


def is_endless(loop: Node) -> bool:
    condition = loop.child_by_field_name("condition")
    return unwrapped(condition).type == "true" if condition else loop.type == "for_statement"


def is_exhaustive(switch: Node) -> bool:
    """For a statement: it has a default, or it has patterns and javac insists that they cover everything."""
    return any(
        token.type in ("default", "pattern", "null_literal")
        for case in children(part(switch, "body"))
        for label in case.children
        if label.type == "switch_label"
        for token in label.children
    )


def catches(statement: Node) -> list[Node]:
    return [child for child in statement.children if child.type == "catch_clause"]


def finally_block(statement: Node) -> Node | None:
    clause = child_of_type(statement, "finally_clause")
    return clause and child_of_type(clause, "block")
