"""A member's syntax tree, flattened and without what is only layout. Graphs are windows onto it."""

from collections import Counter, defaultdict
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from math import log2

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import is_statement, text
from mutemapr.model.clues import Clues
from mutemapr.model.entry import OutlineEntry
from mutemapr.model.features import Bag, bucket, name_features, type_features
from mutemapr.model.usage import Usage

# Leaving out braces and parentheses also keeps a model from telling mutants by them.
_TRANSPARENT = frozenset(
    {
        "block",
        "constructor_body",
        "switch_block",
        "parenthesized_expression",
        "argument_list",
        "formal_parameters",
    }
)
_IGNORED = frozenset(
    {"modifiers", "line_comment", "block_comment", "type_arguments", "type_parameters", "dimensions"}
)
_EXPRESSIONS = ("_expression", "_literal", "_access", "_invocation", "identifier", "this", "true", "false")


class Link(IntEnum):
    CHILD = 0
    SIBLING = 1
    CONTROL = 2
    DATA = 3
    SAME_NAME = 4


class Outline:
    def __init__(self, snapshot: Snapshot, member: Node) -> None:
        self.snapshot = snapshot
        self.member = member
        self.entries: list[OutlineEntry] = []  # in pre-order
        self.occurrences: dict[str, list[int]] = defaultdict(list)
        self.usage = Usage(member)
        self._positions: dict[int, int] = {}
        self._features: dict[int, Bag] = {}
        self._flatten()
        self._own_sizes = Counter(entry.ordinal for entry in self.entries)
        self.clues = Clues(snapshot, self.entries, self.occurrences, self.usage)

    def position_of(self, node: Node | None) -> int | None:
        """The entry that stands for a node; None outside the member."""
        while node is not None and node.id not in self._positions:
            node = node.parent
        return None if node is None else self._positions[node.id]

    def features(self, position: int) -> Bag:
        if position not in self._features:
            self._features[position] = self._describe(position)
        return self._features[position]

    @cached_property
    def links(self) -> list[tuple[int, int, Link]]:
        links = []
        last_child: dict[int, int] = {}
        for position, entry in enumerate(self.entries[1:], 1):
            links.append((entry.parent, position, Link.CHILD))
            if entry.parent in last_child:
                links.append((last_child[entry.parent], position, Link.SIBLING))
            last_child[entry.parent] = position
        for positions in self.occurrences.values():
            links += [(a, b, Link.SAME_NAME) for a, b in pairwise(positions)]
        flow = self.snapshot.flow.edges(self.member)
        for link, pairs in ((Link.CONTROL, flow.control), (Link.DATA, flow.data)):
            ends = ((self.position_of(source), self.position_of(target)) for source, target in pairs)
            links += sorted((a, b, link) for a, b in ends if a is not None and b is not None)
        return links

    @cached_property
    def _standing(self) -> dict[int, Bag]:
        """How each statement compares with the member's others, which a window may not show."""
        lengths: Counter[int] = Counter()
        for entry in self.entries:
            lengths[entry.ordinal] += len(entry.name) + 2
        del lengths[0]
        return {
            ordinal: (
                f"length:{min(round(3 * log2(length)), 27)}",
                f"longer:{bucket(rank)}",
                f"length-fifth:{5 * rank // len(lengths)}",
                f"from-end:{bucket(len(lengths) - ordinal)}",
            )
            for rank, (ordinal, length) in enumerate(lengths.most_common())
        }

    def _flatten(self) -> None:
        ordinal = 0
        pending = [(self.member, -1, "member")]
        while pending:
            node, parent, role = pending.pop()
            if node.type in _TRANSPARENT and parent >= 0:
                position = parent
                children = [(child, position, role) for child in node.named_children]
            else:
                position = len(self.entries)
                name, parts = _split(node)
                starts_statement = is_statement(node)
                ordinal += starts_statement
                self.entries.append(
                    OutlineEntry(node, parent, role, name, starts_statement, ordinal, position + 1)
                )
                if name:
                    self.occurrences[name].append(position)
                children = [(child, position, field) for child, field in parts]
            self._positions[node.id] = position
            pending += [child for child in reversed(children) if child[0].type not in _IGNORED]
        for entry in reversed(self.entries[1:]):
            above = self.entries[entry.parent]
            above.end = max(above.end, entry.end)

    def _describe(self, position: int) -> Bag:
        entry = self.entries[position]
        node, kind = entry.node, entry.node.type
        bag = [f"kind:{kind}", f"role:{entry.role}", f"size:{bucket(entry.end - position)}"]
        if entry.is_statement:
            bag += (f"own-size:{bucket(self._own_sizes[entry.ordinal])}", f"ordinal:{bucket(entry.ordinal)}")
            bag += self._standing[entry.ordinal]
        if kind == "update_expression":
            bag += [f"operator:{child.type}" for child in node.children if not child.is_named]
        elif (operator := node.child_by_field_name("operator")) is not None:
            bag.append(f"operator:{operator.type}")
        if entry.name:
            bag += name_features(entry.name)
            bag.append(f"uses:{bucket(len(self.occurrences[entry.name]))}")
            bag.append(f"nearby:{bucket(self.usage.counts[entry.name])}")
        if kind.endswith(_EXPRESSIONS) and kind != "type_identifier":
            bag += type_features(self.snapshot.type_of(node))
        if kind in ("identifier", "field_access") and (variable := self.snapshot.variable_of(node)):
            bag.append(f"variable:{variable.kind}{'+final' * variable.is_final}")
        return (*bag, *self.clues.of(position))


def _split(node: Node) -> tuple[str, list[tuple[Node, str]]]:
    """A node's own name, and its other children with their roles. A call and its name are one entry."""
    if node.type.endswith(("_literal", "_type", "identifier")) or node.type in ("this", "true", "false"):
        return text(node).partition("<")[0] if node.type == "generic_type" else text(node), []
    name, parts = "", []
    for index, child in enumerate(node.named_children):
        role = node.field_name_for_named_child(index) or "part"
        if role in ("name", "field") and child.type == "identifier":
            name = text(child)
        else:
            parts.append((child, role))
    return name, parts
