"""Reaching definitions. With "no value yet" as one more definition, they give definite assignment too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from mutemapr.java.flow.control_flow import START, ControlFlowGraph, Key

if TYPE_CHECKING:
    from tree_sitter import Node


class Assignments:
    """A state is a set of definitions, kept as bits: one for each write, then one for each blank variable."""

    def __init__(self, graph: ControlFlowGraph) -> None:
        self._graph = graph
        blank = dict.fromkeys([*(each.key for each in graph.blanks), *sorted(graph.blank_fields)])
        self._blank = {key: 1 << (len(graph.writes) + number) for number, key in enumerate(blank)}
        self._written: dict[Key, int] = defaultdict(int)
        for number, write in enumerate(graph.writes):
            self._written[write.key] |= 1 << number
        # The definitions that a point ends, and the one that it makes.
        self._effects = {each.point: (self._all(each.key), self._blank[each.key]) for each in graph.blanks}
        for number, write in enumerate(graph.writes):
            self._effects[write.point] = self._all(write.key), 1 << number
        self._arriving = [0] * len(graph.successors)
        # The extra bit is in every state that can be reached, so that even an empty one spreads.
        self._arriving[START] = sum(self._blank.values()) | 1 << (len(graph.writes) + len(blank))
        self._spread(self._arriving, START)
        self.reassigned = {
            write.key for write in graph.writes if self._arriving[write.point] & self._written[write.key]
        } - {each.key for each in graph.writes if self._is_only_declared(each.key)}

    def _is_only_declared(self, key: Key) -> bool:
        """The variable of a pattern or a for-each loop is a new one in each round."""
        return key not in self._blank and self._written[key].bit_count() == 1

    def _all(self, key: Key) -> int:
        return self._written[key] | self._blank.get(key, 0)

    def _leaving(self, point: int, arriving: list[int]) -> int:
        ended, made = self._effects.get(point, (0, 0))
        return arriving[point] and arriving[point] & ~ended | made

    def _spread(self, arriving: list[int], first: int) -> None:
        successors = self._graph.successors
        pending = [first]
        while pending:
            point = heappop(pending)
            state = self._leaving(point, arriving)
            for following in successors[point]:
                if state & ~arriving[following]:
                    arriving[following] |= state
                    heappush(pending, following)

    def unassigned_at(self, point: int) -> frozenset[Key]:
        """The variables that are not definitely assigned."""
        state = self._leaving(point, self._arriving)
        return frozenset(key for key, bit in self._blank.items() if state & bit)

    def untouched_at(self, point: int) -> frozenset[Key]:
        """The variables that are definitely unassigned."""
        state = self._leaving(point, self._arriving)
        return frozenset(key for key in self._blank if not state & self._written[key])

    def survive_skipping(self, statement: Node) -> bool:
        """Whether all that is read stays definitely assigned, given a way around the statement."""
        graph = self._graph
        if statement.id not in graph.after or not self._blank:
            return True
        arriving, after = list(self._arriving), graph.after[statement.id]
        arriving[after] |= self._leaving(graph.before[statement.id], arriving)
        self._spread(arriving, after)
        span = range(*statement.byte_range)
        own = {each.key for each in graph.blanks if each.node.start_byte in span}
        needs = [(each.point, each.key) for each in graph.reads if each.key not in own]
        needs += [(graph.end, key) for key in graph.blank_fields]
        return not any(
            arriving[point] & ~self._arriving[point] & self._blank.get(key, 0) for point, key in needs
        )

    def dependences(self) -> Iterator[tuple[Node, Node]]:
        """From each write to the reads that may see its value."""
        for read in self._graph.reads:
            state = self._arriving[read.point] & self._written[read.key]
            while state:
                lowest = state & -state
                yield self._graph.writes[lowest.bit_length() - 1].node, read.node
                state ^= lowest
