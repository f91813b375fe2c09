"""Questions about the flow of control and data, most of them about code that is not there yet."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.laziness import exclusive
from mutemapr.java.syntax.nodes import BLOCKS, children, is_delegation, is_switch_statement, results_of
from mutemapr.java.syntax.statement_completion import NORMAL, Completion
from mutemapr.java.table import Table
from mutemapr.java.types.kinds import VOID

_STATEMENT_LISTS = BLOCKS | {"switch_block_statement_group"}


class Edges(NamedTuple):
    control: list[tuple[Node, Node]]  # from a statement to those that may run next
    data: list[tuple[Node, Node]]  # from the name in a write to the reads that may see it


class Flow:
    def __init__(self, table_of: Callable[[Node], Table]) -> None:
        self._table_of = table_of
        self._skippable: dict[int, bool] = {}

    @exclusive
    def completes_normally(self, statement: Node) -> bool:
        return self._table_of(statement).binding.completion.completes(statement)

    @exclusive
    def may_be_skipped(self, statement: Node) -> bool:
        """Whether, if it ran only sometimes, no `return` and no first assignment would be missing.

        The variables that it declares do not count: whoever moves it has to take their uses along.
        """
        if statement.id not in self._skippable:
            table = self._table_of(statement)
            self._skippable[statement.id] = (
                not is_delegation(statement)
                and not any(
                    _must_not_complete(table, each) for each in _changed(table, statement, optional=True)
                )
                and table.assignments.survive_skipping(statement)
            )
        return self._skippable[statement.id]

    @exclusive
    def is_needed_jump(self, node: Node) -> bool:
        """Whether it holds the only `break` or `continue` by which some code is reached."""
        table = self._table_of(node)
        if not table.binding.completion.outcomes(node) - {NORMAL}:
            return False
        return any(
            table.binding.completion.completes(each) and _must_complete(table, each)
            for each in _changed(table, node, optional=False)
        )

    @exclusive
    def is_needed_thrower(self, node: Node) -> bool:
        """Whether it alone throws a checked exception that a `catch` around it names."""
        return self._table_of(node).exceptions.is_needed_thrower(node)

    @exclusive
    def edges(self, member: Node) -> Edges:
        """The pairs with both ends in the member, in source order."""
        table = self._table_of(member)
        span = range(member.start_byte, member.end_byte)

        def inside(pairs: Iterator[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
            kept = {(a.start_byte, b.start_byte): (a, b) for a, b in pairs}
            return [kept[a, b] for a, b in sorted(kept) if a in span and b in span]

        return Edges(inside(_control(table)), inside(table.assignments.dependences()))


def _control(table: Table) -> Iterator[tuple[Node, Node]]:
    graph = table.graph
    for start, statement in graph.entered.items():
        pending, seen = [start], set()
        while pending:
            for point in graph.successors[pending.pop()]:
                if point in graph.entered:
                    if graph.entered[point] != statement:
                        yield statement, graph.entered[point]
                elif point not in seen:
                    seen.add(point)
                    pending.append(point)


def _changed(table: Table, statement: Node, optional: bool) -> Iterator[Node]:
    """The statements around it whose normal completion changes if it is optional, or else removed."""
    now = table.binding.completion
    if optional and now.completes(statement):
        return
    variant = Completion(optional=statement) if optional else Completion(removed=statement)
    frame, node = table.environment(statement).frame.node, statement
    while node != frame and node.type != "program":
        if node.type == "switch_expression" and not is_switch_statement(node):
            return
        if now.completes(node) != variant.completes(node):
            yield node
        node = table.parent(node)


def _must_not_complete(table: Table, node: Node) -> bool:
    parent = table.parent(node)
    match parent.type:
        case "method_declaration":
            return table.targets.result_of(table.environment(node).frame) is not VOID
        case "lambda_expression":
            frame = table.environment(node).frame
            return bool(results_of(parent)) or table.targets.result_of(frame) is not VOID
        case "switch_rule":
            return not is_switch_statement(table.parent(table.parent(parent)))
        case "switch_block":
            return children(parent)[-1] == node and not is_switch_statement(table.parent(parent))
    # After `if (!(a instanceof B b)) return;` it is the jump that keeps `b` in scope.
    return parent.type == "if_statement" and parent.id in table.binding.after


def _must_complete(table: Table, node: Node) -> bool:
    parent = table.parent(node)
    if parent.type in _STATEMENT_LISTS:
        return children(parent)[-1] != node
    return parent.type == "static_initializer"
