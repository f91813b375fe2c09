"""Source files cut down to their signatures."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, CLASS_BODIES, CLASSES, COMMENTS, FIELDS, modifiers_of
from mutemapr.java.syntax.parsing import ParsedFile
from mutemapr.java.types.constants import is_constant

_CONTAINERS = (
    CLASSES
    | CLASS_BODIES
    | FIELDS
    | {
        "program",
        "method_declaration",
        "constructor_declaration",
        "compact_constructor_declaration",
        "modifiers",
    }
)
_DROPPED = COMMENTS | {"annotation", "marker_annotation", "static_initializer"}


def stub_of(data: bytes) -> bytes:
    """Drops bodies, comments, annotations, private methods and the initialisers that cannot be constants."""
    return re.sub(rb"\n\s+", b"\n", b" ".join(_pieces(ParsedFile.of(data).root)))


def _pieces(container: Node) -> Iterator[bytes]:
    for node in container.children:
        kind = node.type
        if kind in _DROPPED or (kind == "method_declaration" and "private" in modifiers_of(node)):
            continue
        if kind in _CONTAINERS:
            yield from _pieces(node)
        elif kind in BLOCKS:
            yield b"{}"
        elif kind == "enum_constant" or (
            kind == "variable_declarator" and not _may_be_constant(node, container)
        ):
            yield from (each.text or b"" for each in node.children if _is_declared_name(each, node))
        else:
            yield node.text or b""


def _is_declared_name(node: Node, declarator: Node) -> bool:
    return node.type == "dimensions" or node == declarator.child_by_field_name("name")


def _may_be_constant(declarator: Node, field: Node) -> bool:
    value = declarator.child_by_field_name("value")
    is_final = field.type == "constant_declaration" or "final" in modifiers_of(field)
    return is_final and value is not None and is_constant(value, lambda _: True)
