"""Java as plain text, for the work that is too frequent to afford a parse."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_LITERAL = rb'"""(?s:.*?)(?<!\\)"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\'[^\'\\\n]*(?:\\.[^\'\\\n]*)*\''
# The look-ahead lets the engine skip to the next quote or slash.
_LITERAL_OR_COMMENT = re.compile(
    rb"(?=[\"'/])(?:(" + _LITERAL + rb")|//[^\r\n]*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)"
)
_TOKEN = re.compile(rb"\w+|" + _LITERAL + rb"|\S")
_LITERAL_OR_BRACE = re.compile(rb"(?=[\"'{}])(?:" + _LITERAL + rb"|[{}])")
_AFTER_PARAMETERS = re.compile(rb"\)\s*(?:throws [\w\s.,]+)?$")
_WORD = re.compile(rb"[A-Za-z_]\w*")
_HEADER_LINE = re.compile(rb"^(?:import|package) [^;]*;", re.MULTILINE)


def bare(source: bytes) -> bytes:
    """Valid UTF-8 without comments, indentation, blank lines or carriage returns."""
    pieces = _LITERAL_OR_COMMENT.split(source.decode("utf-8-sig", errors="replace").encode())
    code = b"".join([b" " if piece is None else piece for piece in pieces])
    return b"\n".join(filter(None, map(bytes.strip, code.splitlines()))) + b"\n"


class Body(NamedTuple):
    header: int  # where the text that leads up to it starts
    start: int  # inside the braces
    end: int


def bodies(code: bytes) -> Iterator[Body]:
    """The outermost bodies of methods, and of whatever else has braces after parentheses, in bare code."""
    depth = header = start = 0
    for match in _LITERAL_OR_BRACE.finditer(code):
        if depth:
            depth += (match[0] == b"{") - (match[0] == b"}")
            if not depth:
                yield Body(header, start, match.start())
                header = match.start()
        elif match[0] == b"{":
            lead = code[header : match.start()]
            if _AFTER_PARAMETERS.search(lead) and b"record " not in lead:
                depth, start = 1, match.end()
            else:
                header = match.end()


def around(left_out: Iterable[Body], size: int) -> list[tuple[int, int]]:
    """The spans that remain of a text without these bodies."""
    edges = [0, *(edge for body in left_out for edge in (body.start, body.end)), size]
    return list(zip(edges[::2], edges[1::2], strict=True))


def without_bodies(code: bytes) -> bytes:
    """Bare code with its methods emptied. It parses several times faster, and changes less often."""
    return b"".join(code[start:end] for start, end in around(bodies(code), len(code)))


def without_imports(code: bytes) -> bytes:
    return _HEADER_LINE.sub(b"", code)


def tokens(code: bytes) -> list[bytes]:
    return _TOKEN.findall(code)


def words(code: bytes) -> set[bytes]:
    return set(_WORD.findall(code))
