"""Constant expressions (JLS 15.29)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from mutemapr.java.syntax.nodes import children, part, text
from mutemapr.java.types.kinds import STRING, ClassType, Primitive
from mutemapr.java.types.naming import resolve_name

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.types.classes import ClassSymbol
    from mutemapr.java.types.symbols import Variable

_OPERATIONS = frozenset(f"{kind}_expression" for kind in ("binary", "unary", "ternary", "parenthesized"))
_CASTS = frozenset({"boolean", "byte", "short", "char", "int", "long", "float", "double", "String"})


def is_constant(expression: Node, is_constant_name: Callable[[Node], bool]) -> bool:
    pending = [expression]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _OPERATIONS:
            pending += children(node)
        elif kind == "cast_expression" and text(part(node, "type")) in _CASTS:
            pending.append(part(node, "value"))
        elif kind in ("identifier", "field_access"):
            if not is_constant_name(node):
                return False
        elif kind in ("null_literal", "class_literal") or not kind.endswith(("_literal", "true", "false")):
            return False
    return True


def can_be_constant(variable: Variable) -> bool:
    return variable.is_final and (isinstance(variable.type, Primitive) or variable.type is STRING)


def is_constant_field(field: Variable | None, viewer: ClassSymbol) -> bool:
    owner = viewer.unit.lookup(field.owner) if field and can_be_constant(field) else None
    if field is None or owner is None or field.name not in owner.declarators:
        return False
    if field.name not in owner.constants:
        owner.constants[field.name] = False  # for a field that is defined by itself
        value = owner.declarators[field.name][1].child_by_field_name("value")
        owner.constants[field.name] = value is not None and is_constant(
            value, lambda name: is_constant_field(_field_named(name, owner), owner)
        )
    return owner.constants[field.name]


def _field_named(node: Node, inside: ClassSymbol) -> Variable | None:
    *qualifier, name = "".join(text(node).split()).split(".")
    if qualifier:
        type = resolve_name(qualifier, inside)
        owners = [inside.unit.lookup(type.name)] if isinstance(type, ClassType) else []
    else:
        owners = [inside]
        while owners[-1]:
            owners.append(owners[-1].outer)
        owners += inside.unit.static_owners(name)
    return next((field for owner in owners if owner and (field := owner.inherited.fields.get(name))), None)
