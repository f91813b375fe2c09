"""Turns text that the grammar rejects into text of the same length that it accepts.

The parser's own error recovery lets one half-typed method swallow the rest of its class. Here each member is
cut out and tried alone, and only the lines that spoil it are blanked.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from mutemapr.java.syntax.nodes import parse

COMMENT_OR_LITERAL = rb'''//[^\n]*|/\*.*?\*/|"""(?:[^\\]|\\.)*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*\''''
CLASS_OPENING = b"class C{"

_PUNCTUATION = re.compile(COMMENT_OR_LITERAL + rb"|(?P<mark>[{}();])", re.DOTALL)
_GAP = re.compile(rb"(?:\s+|//[^\n]*|/\*.*?\*/|\xef\xbb\xbf)*+", re.DOTALL)
_CLASS_HEADER = re.compile(
    rb"""(?:@(?!interface\b)[\w.]+\s*(?:\((?:[^()"]++|"(?:[^"\\\n]|\\.)*"|\([^()]*\))*+\))?\s*|//[^\n]*\s*
           |(?:public|protected|private|abstract|static|final|sealed|non-sealed|strictfp)\s+)*+
        (?P<named>(?P<keyword>class|enum|@?interface|record(?=\s+[^\s(<]+\s*[(<]))\s+[\w$\x80-\xff]+)
        (?:[^{};/]++|//[^\n]*|/\*.*?\*/)*+\{""",
    re.DOTALL | re.VERBOSE,
)
_LINE = re.compile(rb"^([ \t\f]*)(\S[^\n]*)", re.MULTILINE)
_ANNOTATION_LINES = re.compile(rb"(?:@[\w.]+(?:\([^\n]*\))?[ \t\r]*\n\s*)+(?=[\w<])")
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_TO_BRACES = bytes(byte if byte in b"{}" else ord(" ") for byte in range(256))
_MOST_SUSPECTS = 12

# Valid Java that tree-sitter-java 0.23 cannot read, and what to put in place of the group.
_NEWER_SYNTAX = [
    (re.compile(pattern), filler)
    for pattern, filler in (
        (rb"\bimport\s+(module)\s+\w", b" "),
        (rb"\b(?:case|,)\s*(final)\s+[\w.<>\[\]?, ]+?(?:->|:|\bwhen\b)", b" "),
        (rb"\b_((?:\s*,\s*[\w.<>\[\]?]+\s+_)+)\s*(?:->|:|when\b)", b" "),
        (rb"((?:@[\w.]+\s*(?:\([^()]*\))?\s*)+)\.\.\.", b" "),
        (rb"\b(?:case|instanceof)\s+((?:\w+\.)+)\w+\s*\(", b"Q"),
        (rb"[(,]\s*((?:\w+\.)+)[A-Z]\w*\s*\((?=[\w.<>\[\]]+\s+\w+\s*[,)])", b"Q"),
        (rb"[;}](?:\s|//[^\n]*)*(s)uper\s*\(", b"$"),
        (rb"[;}](?:\s|//[^\n]*)*(t)his\s*\(", b"$"),
    )
]


def recovered(data: bytes) -> bytes:
    """The whole file. Braces that are missing at its end are added after it."""
    result = bytearray(data)
    openings = [b""]  # what to put before a member, to try it alone, in each class that is open
    position = 0
    while (position := _skip_gap(data, position)) < len(data):
        if data[position] == ord("}"):
            piece = b"}" if len(openings) > 1 else b" "
            openings = openings[:-1] or openings
        elif header := _CLASS_HEADER.match(data, position):
            piece = _recovered_header(header)
            openings.append(CLASS_OPENING if header["keyword"] == b"record" else header["keyword"] + b" C{")
        else:
            piece = recovered_member(data, position, openings[-1])
            if openings[-1] == b"enum C{" and piece.rstrip().endswith(b";"):
                openings[-1] = CLASS_OPENING
        result[position : position + len(piece)] = piece
        position += len(piece)
    return bytes(result) + b"\n}" * (len(openings) - 1)


def recovered_member(data: bytes, start: int, opening: bytes) -> bytes:
    """The member that begins at `start`. Its brackets say where it ends, or else its indentation."""
    end = _end_by_brackets(data, start)
    if end and (data[end - 1] != ord("}") or _indent_at(data, end - 1) == _indent_at(data, start)):
        member = _respelled(data[start:end], opening)
        if _first_error(member, opening) is None:
            return member
    if end is None or b"\n" in data[start:end]:
        end = _end_by_layout(data, start)
    member = _respelled(data[start:end], opening)
    return next(
        (each for each in _attempts(member, opening) if _first_error(each, opening) is None), blank(member)
    )


def punctuation(code: bytes) -> bytes:
    """The marks by which members are cut apart."""
    return b"".join(_PUNCTUATION.findall(code))


def blank(text: bytes) -> bytes:
    return text.translate(_TO_SPACES)


def _skip_gap(data: bytes, position: int) -> int:
    gap = _GAP.match(data, position)
    return gap.end() if gap else position


def _recovered_header(header: re.Match[bytes]) -> bytes:
    if _first_error(header[0] + b"}", b"") is None:
        return header[0]
    name = (
        header["named"].replace(b"record", b"class ", 1)
        if header["keyword"] == b"record"
        else header["named"]
    )
    before = header.start("named") - header.start()
    return blank(header[0][:before]) + name + blank(header[0][before + len(name) : -1]) + b"{"


@lru_cache(maxsize=2048)
def _first_error(member: bytes, opening: bytes) -> int | None:
    node = parse(opening + member + b"\n}" if opening else member).root_node
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_byte - len(opening)


def _respelled(member: bytes, opening: bytes) -> bytes:
    if _first_error(member, opening) is None:
        return member
    result = bytearray(member)
    for pattern, filler in _NEWER_SYNTAX:
        for match in pattern.finditer(member):
            result[match.start(1) : match.end(1)] = blank(match[1]).replace(b" ", filler)
    return bytes(result)


def _attempts(member: bytes, opening: bytes) -> Iterator[bytes]:
    """The member with less and less of it left."""
    yield member
    error = _first_error(member, opening) or 0
    lines = list(_LINE.finditer(member))
    nearest = sorted(lines, key=lambda line: max(line.start() - error, error - line.end(), 0))
    body = member.find(b"{")
    suspects = (line for line in [*_unpaired(lines), *nearest] if line.start() > body or len(line[1]) > 0)
    for line in islice(suspects, _MOST_SUSPECTS):
        for rest in {line[0].translate(_TO_BRACES): None, blank(line[0]): None}:
            yield member[: line.start()] + rest + member[line.end() :]
    if body >= 0:
        emptied = blank(member[body + 1 :]).replace(b" ", b"}", 1)
        yield member[: body + 1] + emptied
        yield member[:body] + b";" + blank(emptied)
    if len(lines) > 1:
        yield blank(lines[0][0]) + member[lines[0].end() :]


def _unpaired(lines: list[re.Match[bytes]]) -> list[re.Match[bytes]]:
    """The lines whose brace has no partner at the same indentation."""
    unclosed: dict[bytes, re.Match[bytes]] = {}
    unpaired = []
    for line in lines[1:-1]:
        opener = unclosed.pop(line[1], None)
        if line[2].startswith(b"}") != (opener is not None):
            unpaired.append(opener or line)
        if line[2].rstrip().endswith(b"{"):
            unclosed[line[1]] = line
    return [*unpaired, *unclosed.values()]


def _end_by_brackets(data: bytes, start: int) -> int | None:
    braces = parentheses = 0
    for token in _PUNCTUATION.finditer(data, start):
        mark = token["mark"]
        if mark is None:
            continue
        braces += (mark == b"{") - (mark == b"}")
        if braces < 0:  # the last constants of an enum need no semicolon
            return start + len(data[start : token.start()].rstrip())
        if braces == 0:
            parentheses += (mark == b"(") - (mark == b")")
            following = _skip_gap(data, token.end())
            goes_on = mark == b"}" and data[following : following + 1] in (b";", b",", b".", b"[")
            if mark in b";}" and parentheses <= 0 and not goes_on:
                return token.end()
    return None


def _end_by_layout(data: bytes, start: int) -> int:
    indent = _indent_at(data, start)
    annotations = _ANNOTATION_LINES.match(data, start)
    end = data.find(b"\n", annotations.end() if annotations else start) % (len(data) + 1)
    for line in _LINE.finditer(data, end):
        depth = len(line[1].expandtabs(4))
        closes = line[2].startswith(b"}")
        if depth == indent and closes:
            return line.start() + len(line[0].rstrip())
        if (depth == indent and not line[2].startswith((b"{", b")"))) or (depth < indent and closes):
            break
        end = line.end()
    return end


def _indent_at(data: bytes, position: int) -> int:
    line = _LINE.match(data, data.rfind(b"\n", 0, position) + 1, position + 1)
    return len(line[1].expandtabs(4)) if line else 0
