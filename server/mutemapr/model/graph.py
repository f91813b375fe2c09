"""What the encoder reads: a window of a member's outline, with typed edges in both directions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from tree_sitter import Node

from mutemapr.model.earlier import Earlier
from mutemapr.model.features import Bag, Ids, bucket
from mutemapr.model.outline import Link, Outline

MAX_NODES = 128
EDGE_KINDS = 2 * len(Link) + 1  # each link both ways, and a loop on every node
LATER_FAULT = "fault:later"

_MAX_FRAME = 24  # nodes spent on the signature and on what encloses the window
_SPAN = MAX_NODES - _MAX_FRAME


@dataclass(frozen=True)
class Graph:
    rows: dict[int, int]  # position in the outline -> node of the graph
    nodes: list[Bag]
    edges: Ids  # (edges, 3): source, target, kind


def marked_graph(
    outline: Outline,
    marked: int,
    resemblance: Mapping[str, int],
    later_faults: Sequence[Node],
    earlier: Earlier | None,
) -> Graph:
    """The window around the statement at position `marked`, with what is repaired before and after it."""
    entries = outline.entries
    statement = entries[marked]
    context = _SPAN - min(statement.end - marked, _SPAN // 2)
    window = _window(outline, marked - context * 3 // 5)
    later = _ordinals(outline, later_faults)
    edited = _ordinals(outline, map(outline.snapshot.statement_at, earlier.places if earlier else ()))
    own_names = {
        entry.name for entry in entries[marked : statement.end] if entry.ordinal == statement.ordinal
    }

    def marks(position: int) -> Bag:
        entry = entries[position]
        bag = [f"distance:{bucket(entry.ordinal - statement.ordinal)}"]
        if position == marked:
            bag.append("mark:statement")
        elif marked < position < statement.end:
            bag.append("mark:own" if entry.ordinal == statement.ordinal else "mark:nested")
        elif position < marked < entry.end:
            bag.append("mark:encloses")
        if entry.ordinal in later:
            bag.append(LATER_FAULT)
        if entry.ordinal in edited:
            bag.append("earlier:here")
        if earlier:
            bag += earlier.marks_of(entry.name)
        if entry.name and entry.name in own_names:
            bag.append(f"shared:{resemblance.get(entry.name, 0)}")
        return tuple(bag)

    return _graph(outline, window, [outline.features(position) + marks(position) for position in window])


def location_windows(outline: Outline) -> list[range]:
    """Overlapping ranges of positions that cover the member."""
    size = len(outline.entries)
    if size <= MAX_NODES:
        return [range(size)]
    return [range(start, start + _SPAN) for start in (*range(0, size - _SPAN, _SPAN * 3 // 4), size - _SPAN)]


def unmarked_graph(outline: Outline, span: range) -> tuple[Graph, list[int]]:
    """One of the location windows, and the positions of the statements that it scores."""
    window = _window(outline, span.start)
    graph = _graph(outline, window, [(*outline.features(position), "mark:none") for position in window])
    return graph, [position for position in span if outline.entries[position].is_statement]


def _ordinals(outline: Outline, statements: Iterable[Node | None]) -> set[int]:
    return {outline.entries[at].ordinal for at in map(outline.position_of, statements) if at is not None}


def _window(outline: Outline, start: int) -> list[int]:
    entries = outline.entries
    if len(entries) <= MAX_NODES:
        return list(range(len(entries)))
    start = max(0, min(start, len(entries) - _SPAN))
    ancestors = []
    position = start
    while (position := entries[position].parent) > 0:
        ancestors.append(position)
    signature = [position for position in range(1, min(start, _MAX_FRAME)) if not entries[position].ordinal]
    frame = [0, *ancestors[: _MAX_FRAME // 2], *signature][:_MAX_FRAME]
    return sorted({*frame, *range(start, start + _SPAN)})


def _graph(outline: Outline, window: list[int], nodes: list[Bag]) -> Graph:
    rows = {position: row for row, position in enumerate(window)}
    edges = [(row, row, EDGE_KINDS - 1) for row in range(len(window))]
    for source, target, link in outline.links:
        if source in rows and target in rows:
            edges += ((rows[source], rows[target], 2 * link), (rows[target], rows[source], 2 * link + 1))
    return Graph(rows, nodes, np.array(edges, np.int64))
