"""Two ways to compare Java code apart from its layout: loosely by tokens, and exactly by tree."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tree_sitter import Node

from mutemapr.java.syntax.nodes import COMMENTS, children, parse
from mutemapr.rules.precedence import operator_of

_TOKEN = re.compile(
    rb'//[^\r\n]*|/\*.*?\*/|(""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|[\w$\x80-\xff]+|[^\s(){}])',
    re.DOTALL,
)


def located_tokens(data: bytes, start: int, end: int) -> tuple[list[bytes], list[int]]:
    """Tokens with their offsets. Parentheses and braces are left out, since many of them are optional."""
    found = [match for match in _TOKEN.finditer(data, start, end) if match[1]]
    return [match[1] for match in found], [match.start() for match in found]


@lru_cache(maxsize=1 << 14)
def tokens(code: str) -> list[bytes]:
    return list(filter(None, _TOKEN.findall(code.encode())))


def common_length(one: Sequence[object], other: Sequence[object]) -> int:
    """Of the beginning that they share."""
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def shape(members: bytes) -> list[bytes]:
    """The tree of some class members, without comments and without parentheses or braces that do nothing."""
    found: list[bytes] = []
    pending: list[Node | bytes] = [parse(b"class A {%s\n}" % members).root_node]
    while pending:
        node = pending.pop()
        if isinstance(node, bytes):
            found.append(node)
        elif node.type in ("parenthesized_expression", "block") and len(inner := children(node)) == 1:
            pending += inner
        elif node.child_count == 0 or node.type == "string_literal":
            found += [] if node.type in COMMENTS else [node.text or b""]
        else:
            pending += [b"]", *reversed(operands(node)), b"["]
    return found


def operands(node: Node) -> list[Node]:
    """A chain of `&&` or of `||` is flat, however it is grouped."""
    operator = operator_of(node)
    if operator not in ("&&", "||"):
        return node.children
    flat, pending = [], [node]
    while pending:
        each = pending.pop()
        if each.type == "parenthesized_expression":
            pending += children(each)
        elif operator_of(each) == operator:
            pending += reversed(each.children)
        else:
            flat.append(each)
    return flat
