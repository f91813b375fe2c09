"""Java as plain text, for the work that is too frequent to afford a parse."""

import re

_LITERAL = rb'"""(?s:.*?)(?<!\\)"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\'[^\'\\\n]*(?:\\.[^\'\\\n]*)*\''
# The look-ahead lets the engine skip to the next quote or slash.
_LITERAL_OR_COMMENT = re.compile(
    rb"(?=[\"'/])(?:(" + _LITERAL + rb")|//[^\r\n]*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)"
)
_TOKEN = re.compile(rb"\w+|" + _LITERAL + rb"|\S")
_WORD = re.compile(rb"[A-Za-z_]\w*")
_HEADER_LINE = re.compile(rb"^(?:import|package) [^;]*;", re.MULTILINE)


def bare(source: bytes) -> bytes:
    """Valid UTF-8 without comments, indentation, blank lines or carriage returns."""
    pieces = _LITERAL_OR_COMMENT.split(source.decode("utf-8-sig", errors="replace").encode())
    code = b"".join([b" " if piece is None else piece for piece in pieces])
    return b"\n".join(filter(None, map(bytes.strip, code.splitlines()))) + b"\n"


def without_imports(code: bytes) -> bytes:
    return _HEADER_LINE.sub(b"", code)


def tokens(code: bytes) -> list[bytes]:
    return _TOKEN.findall(code)


def words(code: bytes) -> set[bytes]:
    return set(_WORD.findall(code))
