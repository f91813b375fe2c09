"""One node of an outline."""

from dataclasses import dataclass

from tree_sitter import Node


@dataclass(slots=True)
class OutlineEntry:
    node: Node
    parent: int  # -1 at the root
    role: str  # what it is to its parent: "condition", "left", "arguments" ...
    name: str
    is_statement: bool
    ordinal: int  # how many statements have begun up to here
    end: int = 0  # one past its last descendant
