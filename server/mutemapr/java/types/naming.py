"""From a type as it is written to the type that it names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from mutemapr.java.syntax.nodes import child_of_type, children, part, text
from mutemapr.java.types.kinds import (
    OBJECT,
    UNKNOWN,
    ArrayType,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    Wildcard,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.types.unit import CompilationUnit

_PRIMITIVES = frozenset({"integral_type", "floating_point_type", "boolean_type", "void_type"})
TYPE_NODES = _PRIMITIVES | {
    "type_identifier",
    "scoped_type_identifier",
    "generic_type",
    "array_type",
    "annotated_type",
}


class Names(Protocol):
    """A place where simple type names have a meaning."""

    @property
    def unit(self) -> CompilationUnit[Any]: ...

    def find_type(self, name: str) -> Type | None: ...


class TypeParameters:
    """The type variables of a class or method, in front of the names around it."""

    def __init__(self, variables: Sequence[TypeVariable], outer: Names) -> None:
        self.unit = outer.unit
        self._variables = {variable.name: variable for variable in variables}
        self._outer = outer

    def find_type(self, name: str) -> Type | None:
        return self._variables.get(name) or self._outer.find_type(name)


def declare_type_parameters(
    declaration: Node, outer: Names, is_free: bool = False
) -> tuple[TypeVariable, ...]:
    parameters = declaration.child_by_field_name("type_parameters")
    if parameters is None:
        return ()
    declared = {
        TypeVariable(text(name), is_free): child_of_type(node, "type_bound")
        for node in children(parameters)
        if (name := child_of_type(node, "type_identifier"))
    }
    names = TypeParameters(list(declared), outer)
    for variable, bound in declared.items():
        if bound is not None:
            variable.bounds = tuple(resolve(node, names) for node in children(bound))
            if _is_own_bound(variable):
                variable.bounds = (OBJECT,)
    return tuple(declared)


def _is_own_bound(variable: TypeVariable) -> bool:
    """`T extends T` is illegal, and would make every walk up the bounds endless."""
    bound = variable.bounds[0]
    while isinstance(bound, TypeVariable) and bound is not variable:
        bound = bound.bounds[0]
    return bound is variable or variable in variable.bounds


def resolve(node: Node, names: Names) -> Type:
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        name = text(node)
        return UNKNOWN if name == "var" else resolve_name(name.split("."), names)
    if kind in _PRIMITIVES:
        return Primitive(text(node))
    if kind == "generic_type":
        base, arguments = children(node)
        raw = resolve(base, names)
        if not isinstance(raw, ClassType):
            return UNKNOWN
        return ClassType(raw.name, tuple([resolve(each, names) for each in children(arguments)]))
    if kind == "array_type":
        return with_dimensions(resolve(part(node, "element"), names), node)
    if kind == "scoped_type_identifier":
        return resolve_name(_segments(node), names)
    if kind == "annotated_type":
        return resolve(children(node)[-1], names)
    if kind == "wildcard":
        bounds = [each for each in node.named_children if each.type in TYPE_NODES]
        bound = resolve(bounds[0], names) if bounds else OBJECT
        is_super = child_of_type(node, "super") is not None
        return OBJECT if is_super and bound is OBJECT else Wildcard(bound, is_super)
    return UNKNOWN


def resolve_name(segments: Sequence[str], names: Names) -> Type:
    first, *rest = segments
    # Looking for a class named `java` or `org` would load classes for nothing.
    found = None if len(rest) > 1 and first.islower() else names.find_type(first)
    if found is None:
        while rest and not first.rpartition(".")[2][:1].isupper():
            first += "." + rest.pop(0)
        found = ClassType(first)
    for segment in rest:
        if not isinstance(found, ClassType):
            return UNKNOWN
        outer = names.unit.lookup(found.name)
        member = outer and outer.member_class(segment)
        found = ClassType(member.name if member else f"{found.name}.{segment}")
    return found


def _segments(node: Node) -> list[str]:
    if node.type == "type_identifier":
        return [text(node)]
    if node.type in ("scoped_type_identifier", "generic_type"):
        return [segment for child in node.named_children for segment in _segments(child)]
    return []


def with_dimensions(type: Type, node: Node) -> Type:
    """Adds the brackets that follow a type, or a declared name as in `int row[]`."""
    for dimensions in node.children_by_field_name("dimensions"):
        for token in dimensions.children:
            if token.type == "[":
                type = ArrayType(type)
    return type


def parameter_nodes(parameters: Node) -> list[Node]:
    return [
        each for each in parameters.named_children if each.type in ("formal_parameter", "spread_parameter")
    ]


def parameter_name(parameter: Node) -> Node:
    return part(child_of_type(parameter, "variable_declarator") or parameter, "name")


def parameter_type(parameter: Node, names: Names) -> Type:
    if parameter.type == "spread_parameter":
        return ArrayType(resolve(next(each for each in parameter.children if each.type in TYPE_NODES), names))
    return with_dimensions(resolve(part(parameter, "type"), names), parameter)


def thrown_types(declaration: Node, names: Names) -> tuple[Type, ...]:
    clause = child_of_type(declaration, "throws")
    return tuple(resolve(each, names) for each in children(clause)) if clause else ()
