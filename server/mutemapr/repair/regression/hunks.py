"""The differences between two syntax trees: hunks within hunks, from a file down to a token."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, CLASS_BODIES, CLASSES, COMMENTS, CONSTRUCTORS, parse
from mutemapr.java.syntax.source import Splice
from mutemapr.java.syntax.tokens import Tokens, similarity, tokens, tokens_of

STATEMENT_LISTS = BLOCKS | {"switch_block_statement_group"}
MEMBER_LISTS = (CLASS_BODIES - {"enum_body"}) | {"program"}
_IN_ANY_ORDER = CLASSES | CONSTRUCTORS | {"method_declaration", "import_declaration"}
_LEAST_SIMILARITY = 0.4
_MOST_COMPARISONS = 10_000
_BYTES_AROUND = 120


class Text(NamedTuple):
    """A version of a file."""

    path: Path
    data: bytes

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="replace")

    def around(self, splice: Splice) -> tuple[Tokens, Tokens]:
        """Some tokens on either side."""
        head = self.between(max(0, splice.start - _BYTES_AROUND), splice.start)
        return tokens(head), tokens(self.between(splice.end, splice.end + _BYTES_AROUND))

    def indent_at(self, offset: int) -> str:
        start = max(self.data.rfind(b"\n", 0, offset), self.data.rfind(b"\r", 0, offset)) + 1
        line = self.between(start, offset)
        return line[: len(line) - len(line.lstrip(" \t"))]


@dataclass(frozen=True, eq=False)
class Hunk:
    """Siblings that others have replaced. One of the two rows may be empty."""

    before: Text
    after: Text
    old: tuple[Node, ...]
    new: tuple[Node, ...]
    # Of the new ones.
    parent: Node
    # Where it would begin, if there are none.
    gap: int

    @staticmethod
    def of_file(before: Text, after: Text) -> "Hunk":
        root = parse(after.data).root_node
        return Hunk(before, after, (parse(before.data).root_node,), (root,), root, 0)

    @staticmethod
    def of_nodes(before: Text, after: Text, old: Node, new: Node) -> "Hunk":
        return Hunk(before, after, (old,), (new,), new.parent or new, new.start_byte)

    @property
    def is_pair(self) -> bool:
        return len(self.old) == len(self.new) == 1 and self.old[0].type == self.new[0].type

    @cached_property
    def size(self) -> int:
        """In tokens."""
        return len(tokens_of(*self.old, *self.new))

    @cached_property
    def undoing(self) -> Splice:
        """What comes or goes by itself takes the blanks and comments before it along."""
        if not self.old:
            return Splice(*_with_blanks(self.new), "")
        first = self.old[0].start_byte
        code = self.before.between(*((first, self.old[-1].end_byte) if self.new else _with_blanks(self.old)))
        if not self.new:
            indent = self.after.indent_at(_neighbour(self.parent, self.gap))
            is_listed = self.parent.type in STATEMENT_LISTS
            code = reindented(code, self.before.indent_at(first), indent) if is_listed else code
            return Splice(self.gap, self.gap, code)
        start = self.new[0].start_byte
        code = reindented(code, self.before.indent_at(first), self.after.indent_at(start))
        return Splice(start, self.new[-1].end_byte, code)

    @cached_property
    def parts(self) -> list["Hunk"]:
        """Undoing all of them undoes it. None if it cannot be split."""
        if self.is_pair:
            is_whole = self.new[0].type.endswith("_literal") or not self.new[0].child_count
            return [] if is_whole and self.new[0].type != "program" else list(self._inner())
        # Replaced statements stay together, since to bring back just some would do their work twice.
        is_list = (
            self.parent.type in STATEMENT_LISTS
            and len(self.old or self.new) > 1
            and not (self.old and self.new)
        )
        return self._singles(self.old, self.new, self.parent, self.gap) if is_list else []

    def descendants(self) -> Iterator["Hunk"]:
        """Itself too."""
        pending = [self]
        while pending:
            yield (hunk := pending.pop())
            pending += reversed(hunk.parts)

    def _inner(self) -> Iterator["Hunk"]:
        parent = self.new[0]
        old, new = ([e for e in node.children if e.type not in COMMENTS] for node in (self.old[0], parent))
        partners = _partners(old, new, may_cross=parent.type in MEMBER_LISTS)
        taken, gap, following = set(partners.values()), parent.start_byte if new else 0, 0
        for is_paired, group in groupby([*range(len(old)), None], lambda at: at is None or at in partners):
            own = list(group)
            lost = () if is_paired else tuple(old[at] for at in own if at is not None)
            for at in own if is_paired else [None]:
                if parent.type in MEMBER_LISTS:
                    yield from self._singles(lost, (), parent, gap)
                else:
                    end = next((n for n in range(following, len(new)) if n in taken), len(new))
                    if lost or end > following:
                        yield Hunk(self.before, self.after, lost, tuple(new[following:end]), parent, gap)
                    following = end
                if at is not None:
                    partner = new[partners[at]]
                    if tokens_of(old[at]) != tokens_of(partner):
                        yield Hunk.of_nodes(self.before, self.after, old[at], partner)
                    gap, following = end_of_trail(partner), partners[at] + 1
        if parent.type in MEMBER_LISTS:
            yield from self._singles((), [e for at, e in enumerate(new) if at not in taken], parent, gap)

    def _singles(self, old: Iterable[Node], new: Iterable[Node], parent: Node, gap: int) -> list["Hunk"]:
        sides = [*(((each,), ()) for each in old), *(((), (each,)) for each in new)]
        return [Hunk(self.before, self.after, *each, parent, gap) for each in sides]


def reindented(code: str, old: str, new: str) -> str:
    return re.sub(rf"(?<=[\r\n]){re.escape(old)}(?![\r\n])", new, code)


def end_of_trail(node: Node) -> int:
    """A comment on its last line belongs to it."""
    after = node.next_sibling
    is_remark = after is not None and after.type in COMMENTS and after.start_point.row == node.end_point.row
    return after.end_byte if after and is_remark else node.end_byte


def _with_blanks(row: Sequence[Node]) -> tuple[int, int]:
    """Those before it. For a first child, those after it."""
    earlier, later = row[0].prev_sibling, row[-1].next_sibling
    while earlier and earlier.type in COMMENTS:
        earlier = earlier.prev_sibling
    if earlier:
        return end_of_trail(earlier), end_of_trail(row[-1])
    return row[0].start_byte, later.start_byte if later else row[-1].end_byte


def _neighbour(parent: Node, gap: int) -> int:
    """The start of a statement beside the gap."""
    inside = parent.named_children or [parent]
    return next((each for each in inside if each.start_byte >= gap), inside[-1]).start_byte


def _partners(old: Sequence[Node], new: Sequence[Node], may_cross: bool) -> dict[int, int]:
    """By their places: the equal ones, and then the likest. Only what may stand in any order crosses."""
    before, after = ([tokens_of(each) for each in side] for side in (old, new))
    blocks = SequenceMatcher(None, before, after, False).get_matching_blocks()
    partners = {a + n: b + n for a, b, size in blocks for n in range(size)}
    taken = set(partners.values())
    lost = {at: Counter(each) for at, each in enumerate(before) if at not in partners}
    added = {at: Counter(each) for at, each in enumerate(after) if at not in taken}
    pairs = product(lost, added) if len(lost) * len(added) <= _MOST_COMPARISONS else ()
    scores = {
        (a, b): similarity(lost[a], added[b]) + _is_namesake(old[a], new[b])
        for a, b in pairs
        if old[a].type == new[b].type
    }
    for a, b in sorted(scores, key=scores.__getitem__, reverse=True):
        is_free = scores[a, b] >= _LEAST_SIMILARITY and a not in partners and b not in taken
        is_loose = may_cross and old[a].type in _IN_ANY_ORDER
        if is_free and (is_loose or all((a < c) == (b < d) for c, d in partners.items())):
            partners[a] = b
            taken.add(b)
    return partners


def _is_namesake(old: Node, new: Node) -> bool:
    one, other = (each.child_by_field_name("name") for each in (old, new))
    return one is not None and other is not None and one.text == other.text
