"""A document's text, and the translation between byte offsets and LSP positions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from lsprotocol import types

from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.source import Splice

# By position encoding: its Python codec, and the bytes in one of its code units.
_CODE_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_BYTE_ORDER_MARK = "\ufeff".encode()


def encoded(text: str) -> bytes:
    """JSON can carry half of a surrogate pair. It becomes `?`, which is as wide in UTF-16."""
    return text.encode(errors="replace")


class Text:
    """Immutable. Lines end at CR, LF or CRLF only, as in LSP; pygls also ends them at form feeds."""

    def __init__(self, data: bytes, position_encoding: str, *, from_disk: bool = False) -> None:
        self.data = data
        self._position_encoding = position_encoding
        self._codec, self._unit = _CODE_UNITS[position_encoding]
        # Editors hide the byte order mark of a file that they load, so it takes up no column.
        self._first = len(_BYTE_ORDER_MARK) if from_disk and data.startswith(_BYTE_ORDER_MARK) else 0

    def changed(self, change: types.TextDocumentContentChangeEvent) -> Text:
        data = encoded(change.text)
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
            data = self.data[:start] + data + self.data[end:]
        return Text(data, self._position_encoding)

    def reads_as(self, other: Text) -> bool:
        """Equal apart from what an editor changes on loading: line ends and the byte order mark."""
        mine, theirs = (text.data.removeprefix(_BYTE_ORDER_MARK).splitlines() for text in (self, other))
        return mine == theirs

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        start, line = self._line(position.line)
        before = line.decode().encode(self._codec)[: position.character * self._unit]
        return start + len(before.decode(self._codec, "ignore").encode())

    def position(self, offset: int) -> types.Position:
        row = self._lines.line_of(offset) - 1
        before = self.data[self._line(row)[0] : offset].decode().encode(self._codec)
        return types.Position(row, len(before) // self._unit)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def code_on(self, row: int) -> tuple[int, int]:
        """The span of a line without the blanks around it. Rows count from 0."""
        start, line = self._line(row)
        start += len(line) - len(line.lstrip())
        return start, start + len(line.strip())

    def edits(self, splices: Iterable[Splice]) -> list[types.TextEdit]:
        ordered = sorted(splices, key=lambda splice: (splice.start, splice.end))
        return [types.TextEdit(self.range(splice.start, splice.end), splice.text) for splice in ordered]

    def _line(self, row: int) -> tuple[int, bytes]:
        start, end = self._lines.span(row + 1)
        start = max(start, self._first)
        return start, self.data[start:end].rstrip(b"\r\n")

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.data)
