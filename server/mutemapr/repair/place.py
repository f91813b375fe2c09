"""A statement under suspicion."""

from dataclasses import dataclass

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.repair.program import SourceFile
from mutemapr.suggest.steering import Hint


@dataclass(frozen=True)
class Place:
    file: SourceFile
    snapshot: Snapshot
    statement: Node
    ochiai: float
    # Its share of the suspicion, and so of the search.
    weight: float = 1.0
    # Whether the snapshot holds a partial fix. Statements that it leaves alone come from the original.
    is_edited: bool = False
    # Slow candidates are tried later, though they are no less likely.
    slowness: float = 1.0
    hint: Hint | None = None

    @property
    def line(self) -> int:
        return self.snapshot.line_of(self.statement.start_byte)
