"""A source file cut down to what the type checker reads of it from outside."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CLASSES, CONSTRUCTORS, FIELDS, modifiers_of, part
from mutemapr_training.corpus.text import words

_METHODS = CONSTRUCTORS | {"method_declaration", "annotation_type_element_declaration"}
_PARAMETER_NAME = re.compile(rb"(?<=\s)[a-z_]\w*(?=\s*[,)])")
_PARAMETER_NOISE = re.compile(rb"\bfinal\s|@\w+\s")
_NOT_CONSTANT = re.compile(rb"\w\s*\(|\bnew\b|[{}]|.;", re.DOTALL)


def stub_of(root: Node, with_private: bool = False) -> bytes:
    """Takes the tree of a file without comments. Bodies, annotations and unused imports go."""
    body = b"\n".join(_members(root, with_private))
    used = words(body) | {b"*"}
    header = [
        _code(node)
        for node in root.named_children
        if node.type == "package_declaration"
        or (node.type == "import_declaration" and _code(node).rstrip(b"; ").rpartition(b".")[2] in used)
    ]
    return b"\n".join([*header, body])


def _members(body: Node, with_private: bool) -> Iterator[bytes]:
    for node in body.named_children:
        kind = node.type
        if kind in CLASSES:
            inside = part(node, "body")
            yield _header(node, inside) + b"{"
            yield from _members(inside, with_private)
            yield b"}"
        elif kind == "enum_constant":
            yield _code(part(node, "name")) + b","
        elif kind == "enum_body_declarations":
            yield b";"
            yield from _members(node, with_private)
        # Without its private constructors a class would gain a default one.
        elif with_private or kind in CONSTRUCTORS or "private" not in modifiers_of(node):
            if kind in _METHODS:
                yield _method(node)
            elif kind in FIELDS:
                yield _field(node)


def _method(node: Node) -> bytes:
    body = node.child_by_field_name("body")
    signature = _PARAMETER_NAME.sub(b"a", _PARAMETER_NOISE.sub(b"", _header(node, body)))
    return signature + b"{}" if body else signature


def _field(node: Node) -> bytes:
    declarators = node.children_by_field_name("declarator")
    is_final = node.type == "constant_declaration" or "final" in modifiers_of(node)
    kept = (
        code if is_final and not _NOT_CONSTANT.search(code) else code.partition(b"=")[0].rstrip()
        for code in map(_code, declarators)
    )
    return _header(node, declarators[0]) + b" " + b",".join(kept) + b";"


def _header(node: Node, end: Node | None) -> bytes:
    """The declaration up to its child `end`, without annotations."""
    pieces = []
    for child in node.children:
        if child == end:
            break
        if child.type == "modifiers":
            pieces += [_code(modifier) for modifier in child.children if not modifier.is_named]
        else:
            pieces.append(_code(child))
    return b" ".join(pieces)


def _code(node: Node) -> bytes:
    return node.text or b""
