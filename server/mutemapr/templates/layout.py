"""Lays out new statements the way that the file does: its indentation, line ends and braces."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, COMMENTS, children
from mutemapr.rules.flow import STATEMENT_LISTS
from mutemapr.rules.holes import Part

_BLANKS = re.compile(rb"[ \t\f]*")
_LINE_REST = re.compile(rb"[ \t\f]*(\r\n?|\n)?")
_LINE_END = re.compile(rb"\r\n?|\n")
# One that no empty line follows.
_BREAK = r"(\n|\r(?!\n))%s(?![\r\n])"


class Rewrite(NamedTuple):
    start: int
    end: int
    parts: tuple[Part, ...]


class Layout:
    def __init__(self, data: bytes, statement: Node, *, stays_put: bool = False) -> None:
        self._data = data
        self._statement = statement
        line_end = _LINE_END.search(data, statement.start_byte)
        self.newline = line_end[0].decode() if line_end else "\n"
        self._unit, self._braces_alone = self._style()
        # The body of an `if` or a loop that has no braces gets them along with a second statement.
        self.is_lone = statement.parent is not None and statement.parent.type not in STATEMENT_LISTS
        self._moves_down = self.is_lone and not stays_put and not self._starts_line(statement)
        self._indent = self._indent_at(statement.start_byte) + self._unit * self._moves_down
        self.next_line = self.newline + self._indent
        self.deeper_line = self.next_line + self._unit

    def block(self, header: Sequence[Part], body: Sequence[Part]) -> tuple[Part, ...]:
        """`body` is laid out for the statement's own depth."""
        opening = f"{self.next_line if self._braces_alone else ' '}{{{self.next_line}{self._unit}"
        shifted = [self._deeper(each) if isinstance(each, str) else each for each in body]
        return (*header, opening, *shifted, f"{self.next_line}}}")

    def in_chain(self) -> "Layout":
        """For a new link in a chain of `else if`, which needs no braces around it."""
        return Layout(self._data, self._statement, stays_put=True)

    @property
    def after_brace(self) -> str:
        """What precedes `else` or `catch`."""
        return self.next_line if self._braces_alone else " "

    def code(self, first: Node, last: Node) -> str:
        """Statements with the comment that trails them, indented for the statement's own depth."""
        code = self._data[first.start_byte : self._end_of(last)].decode()
        indent = self._indent_at(first.start_byte)
        return re.sub(_BREAK % re.escape(indent), rf"\1{self._indent}", code)

    def contents(self, body: Node) -> str:
        """What a branch holds, comments too, without its braces."""
        inside = body.named_children if body.type in BLOCKS else [body]
        return self.code(inside[0], inside[-1]) if inside else ""

    def replace(self, parts: Sequence[Part], last: Node | None = None, first: Node | None = None) -> Rewrite:
        start, end = (first or self._statement).start_byte, self._end_of(last or self._statement)
        if not self.is_lone:
            return Rewrite(start, end, tuple(parts))
        outer = self.newline + self._indent.removesuffix(self._unit)
        before = self._statement.prev_sibling
        if before is None or before.type in COMMENTS:
            return Rewrite(start, end, ("{", self.next_line, *parts, outer, "}"))
        opening = outer if self._braces_alone else " "
        return Rewrite(before.end_byte, end, (opening, "{", self.next_line, *parts, outer, "}"))

    def before(self, parts: Sequence[Part]) -> Rewrite:
        first = self._statement
        if self.is_lone:
            return self.replace((*parts, self.next_line, self.code(first, first)))
        while (comment := first.prev_sibling) and comment.type in COMMENTS and self._starts_line(comment):
            first = comment
        return Rewrite(first.start_byte, first.start_byte, (*parts, self.next_line))

    def after(self, parts: Sequence[Part]) -> Rewrite:
        if self.is_lone:
            return self.replace((self.code(self._statement, self._statement), self.next_line, *parts))
        end = self._end_of(self._statement)
        return Rewrite(end, end, (self.next_line, *parts))

    def remove(self) -> Rewrite:
        """Takes the statement's line with it, unless something else is on that line."""
        start, end = self._statement.start_byte, self._statement.end_byte
        if self.is_lone:
            return Rewrite(start, end, ("{}",))
        rest = _LINE_REST.match(self._data, end)
        assert rest is not None
        if rest[1] and self._starts_line(self._statement):
            return Rewrite(self._line_start(start), rest.end(), ())
        return Rewrite(start, rest.start(1) if rest[1] else rest.end(), ())

    def between(self, first: Node, second: Node) -> str:
        return self._data[self._end_of(first) : second.start_byte].decode()

    def _end_of(self, statement: Node) -> int:
        comment = statement.next_sibling
        if (
            comment
            and comment.type in COMMENTS
            and not _LINE_END.search(self._data, statement.end_byte, comment.start_byte)
        ):
            statement = comment
        return statement.end_byte - self._data.endswith(b"\r", 0, statement.end_byte)

    def _deeper(self, code: str) -> str:
        return re.sub(_BREAK % "", rf"\1{self._unit}", code)

    def _line_start(self, offset: int) -> int:
        start = self._data.rfind(b"\n", 0, offset) + 1
        return max(start, self._data.rfind(b"\r", start, offset) + 1)

    def _indent_at(self, offset: int) -> str:
        blanks = _BLANKS.match(self._data, self._line_start(offset))
        return blanks[0].decode().replace("\f", "") if blanks else ""

    def _starts_line(self, node: Node) -> bool:
        return not self._data[self._line_start(node.start_byte) : node.start_byte].strip()

    def _style(self) -> tuple[str, bool]:
        """One step of indentation, and whether opening braces stand alone, as the closest block shows."""
        node = self._statement.parent
        while node is not None:
            if (
                node.type in BLOCKS | {"class_body"}
                and (inside := children(node))
                and self._starts_line(inside[0])
            ):
                outer, inner = self._indent_at(node.end_byte - 1), self._indent_at(inside[0].start_byte)
                if inner != outer and inner.startswith(outer):
                    return inner.removeprefix(outer), self._starts_line(node)
            node = node.parent
        return "    ", False
