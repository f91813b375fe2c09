"""A file's syntax tree, free of error nodes, and how it follows an edit."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate

from tree_sitter import Node, Parser, Tree

from mutemapr.errors import UserError
from mutemapr.java.syntax.lines import with_line_feeds
from mutemapr.java.syntax.nodes import BLOCKS, JAVA, child_of_type, is_member
from mutemapr.java.syntax.recovery import (
    CLASS_OPENING,
    COMMENT_OR_LITERAL,
    blank,
    punctuation,
    recovered,
    recovered_member,
)
from mutemapr.java.syntax.source import MAX_BYTES

MAX_NESTING = 500

_STEPS = {**dict.fromkeys(b"([{", 1), **dict.fromkeys(b")]}", -1)}
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in _STEPS)


@dataclass(frozen=True)
class ParsedFile:
    data: bytes
    readable: bytes  # what the parser was given: `data`, with its errors recovered from
    tree: Tree
    same_declarations: bool = (
        False  # only the inside of one body differs from the file that it was edited from
    )

    @staticmethod
    def of(data: bytes) -> ParsedFile:
        check_limits(data, data)
        return _parsed(data, None)

    @property
    def root(self) -> Node:
        return self.tree.root_node

    def edited(self, data: bytes) -> ParsedFile:
        """Gives the tree that `of` would give."""
        start, old_end, _ = _difference(self.data, data)
        member = outermost_member(self.root, start)
        body = member and _body_of(member)
        if member is None or body is None or not body.start_byte < start <= old_end < body.end_byte:
            check_limits(data, data)
            return _parsed(data, self)
        end = member.end_byte + len(data) - len(self.data)
        check_limits(data, data[member.start_byte : end])
        # Recovering this member alone spares the parser its slow error recovery over the rest of the file.
        piece = recovered_member(with_line_feeds(data), member.start_byte, CLASS_OPENING)
        readable = self.readable[: member.start_byte] + piece + self.readable[member.end_byte :]
        stays_apart = member.start_byte + len(piece) == end and (
            self._is_sound_around(member)
            or punctuation(data[member.start_byte : end]) == punctuation(member.text or b"")
        )
        result = _read(data, readable, self) if stays_apart else None
        if result is None or result.root.has_error:
            result = _parsed(data, self)
        after = outermost_member(result.root, body.start_byte)
        same_declarations = (
            after is not None
            and after.byte_range == (member.start_byte, end)
            and result.readable[: body.start_byte + 1] == self.readable[: body.start_byte + 1]
            and result.readable[end:] == self.readable[member.end_byte :]
        )
        return ParsedFile(data, result.readable, result.tree, same_declarations)

    def _is_sound_around(self, member: Node) -> bool:
        """Where other broken code ends may depend on the brackets of this member."""
        data = with_line_feeds(self.data)
        start, end = member.byte_range
        return self.readable[:start] == data[:start] and self.readable[end:] == data[end:]


def outermost_member(root: Node, offset: int) -> Node | None:
    """The member of a top-level or member class that holds the offset."""
    node = root
    while (child := node.first_child_for_byte(offset)) is not None and child.start_byte <= offset:
        if is_member(child, node):
            return child
        if child.child_count == 0:
            break
        node = child
    return None


def _body_of(member: Node) -> Node | None:
    body = (
        member
        if member.type == "block"
        else member.child_by_field_name("body") or child_of_type(member, "block")
    )
    return body if body is not None and body.type in BLOCKS else None


def _parsed(data: bytes, previous: ParsedFile | None) -> ParsedFile:
    readable = with_line_feeds(data)  # the grammar ends a comment only at a line feed
    result = _read(data, readable, previous)
    if result.root.has_error:
        readable = recovered(readable)
        result = _read(data, readable, previous)
    if result.root.has_error:
        for node in _read(data, readable, None).root.children:
            if node.has_error:
                start, end = node.byte_range
                readable = readable[:start] + blank(readable[start:end]) + readable[end:]
        result = _read(data, readable, None)
    return _read(data, blank(data), None) if result.root.has_error else result


def _read(data: bytes, readable: bytes, previous: ParsedFile | None) -> ParsedFile:
    source = data if readable == data else bytearray(readable)
    if previous is None:
        tree = Parser(JAVA).parse(source)
    else:
        start, old_end, new_end = _difference(previous.readable, readable)
        old = previous.tree.copy()
        points = _point(readable, start), _point(previous.readable, old_end), _point(readable, new_end)
        old.edit(start, old_end, new_end, *points)
        tree = Parser(JAVA).parse(source, old)
    if isinstance(source, bytearray):
        source[: len(data)] = data  # nodes take their text from this buffer, and it should be the user's
    return ParsedFile(data, data if source is data else readable, tree)


def _point(data: bytes, offset: int) -> tuple[int, int]:
    return data.count(b"\n", 0, offset), offset - data.rfind(b"\n", 0, offset) - 1


def _difference(old: bytes, new: bytes) -> tuple[int, int, int]:
    """Where the two start to differ, and where each has stopped."""
    shorter = min(len(old), len(new))
    prefix = suffix = 0
    for step in (1 << power for power in reversed(range(shorter.bit_length()))):
        if prefix + step <= shorter and old.startswith(new[prefix : prefix + step], prefix):
            prefix += step
    for step in (1 << power for power in reversed(range(shorter.bit_length()))):
        end = len(new) - suffix
        if prefix + suffix + step <= shorter and old.endswith(new[end - step : end], 0, len(old) - suffix):
            suffix += step
    return prefix, len(old) - suffix, len(new) - suffix


def check_limits(data: bytes, changed: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise UserError(f"The file is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    if _nesting(changed) > MAX_NESTING < _nesting(_code_of(changed)):
        raise UserError(f"Brackets in the file are nested deeper than the limit of {MAX_NESTING}.")


def _code_of(text: bytes) -> bytes:
    return re.sub(COMMENT_OR_LITERAL, b"", with_line_feeds(text), flags=re.DOTALL)


def _nesting(text: bytes) -> int:
    return max(accumulate(map(_STEPS.__getitem__, text.translate(None, _NOT_BRACKETS))), default=0)
