"""Reaching definitions. With "no value yet" as one more definition, they give definite assignment too."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from mutemapr.java.paths import START, Key, Paths

if TYPE_CHECKING:
    from tree_sitter import Node


class Assignments:
    """A state is a set of definitions, kept as bits: one for each write, then one for each blank variable."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        blank = dict.fromkeys([*(each.key for each in paths.blanks), *sorted(paths.blank_fields)])
        self._blank = {key: 1 << (len(paths.writes) + number) for number, key in enumerate(blank)}
        self._written: dict[Key, int] = defaultdict(int)
        for number, write in enumerate(paths.writes):
            self._written[write.key] |= 1 << number
        # The definitions that a point ends, and the one that it makes.
        self._effects = {each.point: (self._all(each.key), self._blank[each.key]) for each in paths.blanks}
        for number, write in enumerate(paths.writes):
            self._effects[write.point] = self._all(write.key), 1 << number
        self._arriving = [0] * len(paths.successors)
        # The extra bit is in every state that can be reached, so that even an empty one spreads.
        self._arriving[START] = sum(self._blank.values()) | 1 << (len(paths.writes) + len(blank))
        self._spread(self._arriving, START)
        self.reassigned = {
            write.key for write in paths.writes if self._arriving[write.point] & self._written[write.key]
        } - {each.key for each in paths.writes if self._is_only_declared(each.key)}

    def _is_only_declared(self, key: Key) -> bool:
        """The variable of a pattern or a for-each loop is a new one in each round."""
        return key not in self._blank and self._written[key].bit_count() == 1

    def _all(self, key: Key) -> int:
        return self._written[key] | self._blank.get(key, 0)

    def _leaving(self, point: int, arriving: list[int]) -> int:
        ended, made = self._effects.get(point, (0, 0))
        return arriving[point] and arriving[point] & ~ended | made

    def _spread(self, arriving: list[int], first: int) -> None:
        successors = self._paths.successors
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
        paths = self._paths
        if statement.id not in paths.after or not self._blank:
            return True
        arriving, after = list(self._arriving), paths.after[statement.id]
        arriving[after] |= self._leaving(paths.before[statement.id], arriving)
        self._spread(arriving, after)
        span = range(*statement.byte_range)
        own = {each.key for each in paths.blanks if each.node.start_byte in span}
        needs = [(each.point, each.key) for each in paths.reads if each.key not in own]
        needs += [(paths.end, key) for key in paths.blank_fields]
        return not any(
            arriving[point] & ~self._arriving[point] & self._blank.get(key, 0) for point, key in needs
        )

    def dependences(self) -> Iterator[tuple[Node, Node]]:
        """From each write to the reads that may see its value."""
        for read in self._paths.reads:
            state = self._arriving[read.point] & self._written[read.key]
            while state:
                lowest = state & -state
                yield self._paths.writes[lowest.bit_length() - 1].node, read.node
                state ^= lowest
