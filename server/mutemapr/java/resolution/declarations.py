"""All that is known of a file apart from positions. Snapshots that differ only inside bodies share it."""

from hashlib import blake2b

from tree_sitter import Node

from mutemapr.java.resolution.binding import Findings
from mutemapr.java.resolution.members import Members
from mutemapr.java.syntax.nodes import CLASS_BODIES, CLASSES, name_of
from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.index import Index
from mutemapr.java.types.relations import Relations
from mutemapr.java.types.unit import CompilationUnit


class Declarations:
    def __init__(self, root: Node, index: Index) -> None:
        self.unit: CompilationUnit[ClassSymbol] = CompilationUnit(root, ClassSymbol, index.lookup)
        self.relations = Relations(self.unit)
        self.edits_served = 0
        # Code outside any class is seen as if it were in one.
        self._outermost = self.unit.implicit or ClassSymbol("Main$", root, self.unit)
        self._members: dict[ClassSymbol, Members] = {}
        self._findings: dict[tuple[str, str], Findings] = {}

    def members_for(self, viewer: ClassSymbol) -> Members:
        if viewer not in self._members:
            self._members[viewer] = Members(viewer, self.relations)
        return self._members[viewer]

    def findings_for(self, member: Node, symbol: ClassSymbol) -> Findings:
        digest = blake2b(member.text or b"", digest_size=8).hexdigest()
        if (symbol.name, digest) not in self._findings:
            self._findings[symbol.name, digest] = Findings(digest)
        return self._findings[symbol.name, digest]

    def member_at(self, root: Node, offset: int) -> tuple[Node, ClassSymbol]:
        """The outermost member that holds the offset, and its class. Between members, the next piece."""
        node, symbol = root, self._outermost
        while (child := node.first_child_for_byte(offset)) is not None:
            if child.type in CLASSES:
                top_level = self.unit.top_level.get(name_of(child)) if node == root else None
                symbol = top_level or symbol.nested_for(child)
            elif child.type not in CLASS_BODIES:
                return child, symbol
            node = child
        return node.children[-1] if node.child_count else node, symbol
