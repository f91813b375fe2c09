"""A class as it is declared, whether in the project, in a stub of a library or inside a method."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mutemapr.java.laziness import lazy
from mutemapr.java.syntax.nodes import (
    CLASSES,
    FIELDS,
    child_of_type,
    children,
    modifiers_of,
    name_of,
    part,
    text,
)
from mutemapr.java.types.inheritance import Inheritance
from mutemapr.java.types.kinds import OBJECT, STRING, ArrayType, ClassType, Type, TypeVariable
from mutemapr.java.types.lombok import generated_members
from mutemapr.java.types.naming import (
    Names,
    TypeParameters,
    declare_type_parameters,
    parameter_name,
    parameter_nodes,
    parameter_type,
    resolve,
    thrown_types,
    with_dimensions,
)
from mutemapr.java.types.symbols import CONSTRUCTOR, Access, Method, Variable
from mutemapr.java.types.unit import CompilationUnit

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = ("method_declaration", "annotation_type_element_declaration")
_IMPLICIT_SUPERTYPES = {
    "record_declaration": ClassType("java.lang.Record"),
    "annotation_type_declaration": ClassType("java.lang.annotation.Annotation"),
}


class ClassSymbol:
    """Everything is read on first use. Nothing here depends on positions or on method bodies, so a symbol
    stays valid across edits inside them.

    `node` is a declaration, the body of an anonymous class, or the root of a compact source file.
    """

    def __init__(self, name: str, node: Node, enclosing: Names, base: Type | None = None) -> None:
        self.name: str = name
        self.node = node
        self.unit: CompilationUnit[ClassSymbol] = enclosing.unit
        self.enclosing = enclosing
        self.outer = enclosing if isinstance(enclosing, ClassSymbol) else None
        self.base = base  # what an anonymous class extends or implements
        self.is_interface: bool = node.type in ("interface_declaration", "annotation_type_declaration")
        self.is_enum = node.type == "enum_declaration"
        self.is_record = node.type == "record_declaration"
        modifiers = modifiers_of(node)
        in_interface = self.outer is not None and self.outer.is_interface
        self.access: Access = _access(modifiers, in_interface)
        self.is_abstract = self.is_interface or "abstract" in modifiers
        self.is_final = self.is_enum or self.is_record or "final" in modifiers
        self.is_static = (
            self.is_interface or self.is_enum or self.is_record or in_interface or "static" in modifiers
        )
        self._found: dict[str, Type | None] = {}
        self._is_reading_header = False
        self._methods: dict[str, list[Method]] = {}
        self.constants: dict[str, bool] = {}  # which fields are known to be constants, or not to be

    @lazy
    def type_parameters(self) -> tuple[TypeVariable, ...]:
        return declare_type_parameters(self.node, self.enclosing)

    @lazy
    def free_parameters(self) -> tuple[TypeVariable, ...]:
        """Copies of the type parameters, to be inferred at a `<>`."""
        return declare_type_parameters(self.node, self.enclosing, is_free=True)

    @lazy
    def type(self) -> ClassType:
        """The type of `this`."""
        return ClassType(self.name, self.type_parameters)

    @lazy
    def inherited(self) -> Inheritance[ClassSymbol]:
        return Inheritance(self)

    @lazy
    def supertypes(self) -> tuple[Type, ...]:
        """The direct ones, the superclass first. For an interface that is Object."""
        if self.name == OBJECT.name:
            return ()
        if isinstance(self.base, ClassType):
            symbol = self.unit.lookup(self.base.name)
            return (OBJECT, self.base) if symbol and symbol.is_interface else (self.base,)
        self._is_reading_header = True
        try:
            return tuple(self._declared_supertypes())
        finally:
            self._is_reading_header = False

    def _declared_supertypes(self) -> Iterator[Type]:
        names = TypeParameters(self.type_parameters, self.enclosing)
        if superclass := self.node.child_by_field_name("superclass"):
            yield resolve(children(superclass)[0], names)
        elif self.is_enum:
            yield ClassType("java.lang.Enum", (self.type,))
        else:
            yield self.base or _IMPLICIT_SUPERTYPES.get(self.node.type, OBJECT)
        if clause := child_of_type(
            self.node, "extends_interfaces" if self.is_interface else "super_interfaces"
        ):
            yield from (resolve(each, names) for each in children(children(clause)[0]))

    @lazy
    def members(self) -> list[Node]:
        declared = members_of(self.node)
        is_processed = self.unit.imports_lombok and self.node.type in CLASSES
        return declared + generated_members(self.node, declared) if is_processed else declared

    @lazy
    def nested(self) -> dict[str, ClassSymbol]:
        return {
            name_of(node): ClassSymbol(f"{self.name}.{name_of(node)}", node, self)
            for node in self.members
            if node.type in CLASSES
        }

    def nested_classes(self) -> dict[str, ClassSymbol]:
        """For `Declared`: mypy does not see through `lazy` where it checks a type variable's bound."""
        return self.nested

    def nested_for(self, declaration: Node) -> ClassSymbol:
        """In broken code two classes share a name, and then `nested` knows the members of only one."""
        name = name_of(declaration)
        return self.nested.get(name) or ClassSymbol(f"{self.name}.{name}", declaration, self)

    def member_class(self, name: str) -> ClassSymbol | None:
        """A nested class, declared or inherited."""
        pending = [self]
        for symbol in pending:
            found = symbol.nested.get(name)
            if found and (symbol is self or found.access != "private"):
                return found
            for supertype in () if symbol._is_reading_header else symbol.supertypes:
                above = symbol.unit.lookup(supertype.name) if isinstance(supertype, ClassType) else None
                if above and above not in pending:
                    pending.append(above)
        return None

    def find_type(self, name: str) -> Type | None:
        if name not in self._found:
            variable = next((each for each in self.type_parameters if each.name == name), None)
            member = self.member_class(name)
            self._found[name] = variable or (
                ClassType(member.name) if member else self.enclosing.find_type(name)
            )
        return self._found[name]

    @lazy
    def components(self) -> list[tuple[str, Type]]:
        """The names and types in a record's header."""
        nodes = parameter_nodes(part(self.node, "parameters")) if self.is_record else []
        return [(text(parameter_name(node)), parameter_type(node, self)) for node in nodes]

    @lazy
    def declarators(self) -> dict[str, tuple[Node, Node]]:
        """For each declared field, its declaration and its own part of that."""
        return {
            name_of(declarator): (node, declarator)
            for node in self.members
            if node.type in FIELDS or node.type == "local_variable_declaration"
            for declarator in node.children_by_field_name("declarator")
        }

    @lazy
    def fields(self) -> dict[str, Variable]:
        fields = [
            Variable(*each, "field", False, True, None, self.name, "private") for each in self.components
        ]
        fields += [
            Variable(name_of(node), self.type, "field", True, True, None, self.name)
            for node in self.members
            if node.type == "enum_constant"
        ]
        for name, (node, declarator) in self.declarators.items():
            modifiers = modifiers_of(node) | ({"static", "final"} if self.is_interface else set())
            type = with_dimensions(resolve(part(node, "type"), self), declarator)
            access = _access(modifiers, self.is_interface)
            fields.append(
                Variable(
                    name, type, "field", "static" in modifiers, "final" in modifiers, None, self.name, access
                )
            )
        return {field.name: field for field in fields}

    @lazy
    def method_nodes(self) -> dict[str, list[Node]]:
        nodes: dict[str, list[Node]] = {}
        for node in self.members:
            if node.type in _METHODS:
                nodes.setdefault(name_of(node), []).append(node)
        for name in ("values", "valueOf") if self.is_enum else dict(self.components):
            nodes.setdefault(name, [])
        return nodes

    def methods_named(self, name: str) -> list[Method]:
        """The declared ones, with those that enums and records get for free."""
        if name not in self.method_nodes:
            return []
        if name not in self._methods:
            declared = [self._method(node, name) for node in self.method_nodes[name]]
            self._methods[name] = _with_implicit(declared, self._implicit_method(name))
        return self._methods[name]

    def _implicit_method(self, name: str) -> Method | None:
        if self.is_enum and name == "values":
            return Method(name, (), ArrayType(self.type), is_static=True, owner=self.name)
        if self.is_enum and name == "valueOf":
            return Method(name, (STRING,), self.type, is_static=True, owner=self.name)
        component = dict(self.components).get(name)
        return Method(name, (), component, owner=self.name) if component else None

    @lazy
    def constructors(self) -> list[Method]:
        declared = [
            self._method(node, CONSTRUCTOR) for node in self.members if node.type == "constructor_declaration"
        ]
        if self.is_interface or (declared and not self.is_record):
            return declared
        parameters = tuple(type for _, type in self.components)
        is_varargs = (
            self.is_record and child_of_type(part(self.node, "parameters"), "spread_parameter") is not None
        )
        implicit = Method(
            CONSTRUCTOR, parameters, self.type, (), False, is_varargs, (), self.name, False, self.access
        )
        return _with_implicit(declared, implicit)

    def _method(self, node: Node, name: str) -> Method:
        modifiers = modifiers_of(node)
        variables = declare_type_parameters(node, self, is_free=True)
        names: Names = TypeParameters(variables, self) if variables else self
        listed = node.child_by_field_name("parameters")
        parameters = parameter_nodes(listed) if listed else []
        return Method(
            name,
            tuple([parameter_type(each, names) for each in parameters]),
            self.type if name == CONSTRUCTOR else with_dimensions(resolve(part(node, "type"), names), node),
            thrown_types(node, names),
            is_static="static" in modifiers,
            is_varargs=bool(parameters) and parameters[-1].type == "spread_parameter",
            type_parameters=variables,
            owner=self.name,
            is_abstract="abstract" in modifiers
            or (self.is_interface and not modifiers & {"default", "static", "private"}),
            access=_access(modifiers, self.is_interface),
        )


def members_of(declaration: Node) -> list[Node]:
    members = children(declaration.child_by_field_name("body") or declaration)
    if members and members[-1].type == "enum_body_declarations":
        members[-1:] = children(members[-1])
    return members


def _with_implicit(declared: list[Method], implicit: Method | None) -> list[Method]:
    if implicit is None or any(each.parameters == implicit.parameters for each in declared):
        return declared
    return [implicit, *declared]


def _access(modifiers: frozenset[str], in_interface: bool) -> Access:
    if "private" in modifiers:
        return "private"
    if in_interface or "public" in modifiers:
        return "public"
    return "protected" if "protected" in modifiers else "package"
