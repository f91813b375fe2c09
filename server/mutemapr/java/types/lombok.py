"""The members that Lombok adds to a class, written out as source. `lombok.config` is not read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    FIELDS,
    child_of_type,
    children,
    modifiers_of,
    name_of,
    parse,
    part,
    text,
)
from mutemapr.java.types.naming import parameter_name, parameter_nodes

_LOGGERS = {
    "Slf4j": "org.slf4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "Log": "java.util.logging.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
}
_LEVELS = {"PRIVATE": "private", "PROTECTED": "protected", "PACKAGE": "", "NONE": None}

# The text of each annotation's arguments, by its simple name.
_Annotations = dict[str, str]


class _Field(NamedTuple):
    name: str
    type: str
    modifiers: frozenset[str] = frozenset()
    is_initialised: bool = False
    annotations: _Annotations = {}  # noqa: RUF012 - never changed

    @property
    def is_static(self) -> bool:
        return "static" in self.modifiers

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


def generated_members(declaration: Node, members: list[Node]) -> list[Node]:
    """Nodes of a tree of their own. What the class declares itself is not generated."""
    source = " ".join(_Class(declaration, members).generated())
    body = parse(f"class A {{ {source} }}".encode()).root_node.children[0].child_by_field_name("body")
    declared = set(map(_signature, members))
    return [each for each in (children(body) if body else ()) if _signature(each) not in declared]


class _Class:
    def __init__(self, declaration: Node, members: list[Node]) -> None:
        self._name = name_of(declaration)
        self._annotations = _annotations(declaration)
        self._constructors = [each for each in members if each.type == "constructor_declaration"]
        self._fields = [field for each in members if each.type in FIELDS for field in _fields(each)]
        if declaration.type == "record_declaration":
            self._fields += _parameters(declaration)
        generics = declaration.child_by_field_name("type_parameters")
        self._generics = text(generics) if generics else ""
        variables = (
            (child_of_type(each, "type_identifier") for each in children(generics)) if generics else ()
        )
        self._arguments = f"<{', '.join(map(text, filter(None, variables)))}>" if generics else ""
        self._type = self._name + self._arguments

    def generated(self) -> Iterator[str]:
        for annotation in self._annotations.keys() & _LOGGERS:
            yield f"private static final {_LOGGERS[annotation]} log = null;"
        for field in self._fields:
            yield from self._accessors(field)
        own = [each for each in self._fields if not each.is_static]
        settable = [each for each in own if not (self._is_final(each) and each.is_initialised)]
        yield from self._creators(settable)
        if self._annotations.keys() & {"Builder", "SuperBuilder"}:
            yield from self._builder(settable, self._annotations)
        for constructor in self._constructors:
            if "Builder" in (annotations := _annotations(constructor)):
                yield from self._builder(_parameters(constructor), annotations)

    def _is_final(self, field: _Field) -> bool:
        return "final" in field.modifiers or ("Value" in self._annotations and not field.is_static)

    def _accessors(self, field: _Field) -> Iterator[str]:
        annotations = field.annotations if field.is_static else self._annotations | field.annotations
        style = (self._annotations | field.annotations).get("Accessors", "")
        is_fluent = _is_on(style, "fluent")
        is_flag = field.type == "boolean"
        stem = re.sub(r"^is(?=[A-Z])", "", field.name) if is_flag else field.name
        stem = stem[:1].upper() + stem[1:]
        static = "static" * field.is_static
        if (access := _access(annotations, "Getter", "Data", "Value")) is not None:
            name = field.name if is_fluent else ("is" if is_flag else "get") + stem
            yield f"{access} {static} {field.type} {name}() {{}}"
        if (access := _access(annotations, "Setter", "Data")) is not None and not self._is_final(field):
            result = self._type if (is_fluent or _is_on(style, "chain")) and not static else "void"
            yield f"{access} {static} {result} {field.name if is_fluent else 'set' + stem}({field}) {{}}"
        if (access := _access(annotations, "With")) is not None:
            yield f"{access} {self._type} with{stem}({field}) {{}}"

    def _creators(self, settable: list[_Field]) -> Iterator[str]:
        required = [
            each
            for each in settable
            if not each.is_initialised and (self._is_final(each) or "NonNull" in each.annotations)
        ]
        kinds = {"NoArgsConstructor": [], "RequiredArgsConstructor": required, "AllArgsConstructor": settable}
        if not self._constructors and not self._annotations.keys() & kinds:
            kinds |= {"Builder": settable, "Value": settable} | (
                {} if "Builder" in self._annotations else {"Data": required}
            )
        for annotation, fields in kinds.items():
            if (access := _access(self._annotations, annotation)) is not None:
                parameters = ", ".join(map(str, fields))
                factory = re.search(r'static\w+\s*=\s*"(\w+)"', self._annotations[annotation])
                if factory:
                    yield f"{access} static {self._generics} {self._type} {factory[1]}({parameters}) {{}}"
                access = "private" if factory else "" if annotation == "Builder" else access
                yield f"{access} {self._name}({parameters}) {{}}"

    def _builder(self, fields: list[_Field], annotations: _Annotations) -> Iterator[str]:
        name = f"{self._name}Builder"
        type = name + self._arguments
        setters = " ".join(f"public {type} {each.name}({each}) {{}}" for each in fields)
        yield f"public static class {name}{self._generics} {{ {setters} public {self._type} build() {{}} }}"
        yield f"public static {self._generics} {type} builder() {{}}"
        if _is_on(annotations.get("Builder", ""), "toBuilder"):
            yield f"public {type} toBuilder() {{}}"


def _annotations(declaration: Node) -> _Annotations:
    modifiers = child_of_type(declaration, "modifiers")
    found = (each for each in (children(modifiers) if modifiers else ()) if each.type.endswith("annotation"))
    return {name_of(each).rpartition(".")[2]: text(each).partition("(")[2] for each in found}


def _fields(declaration: Node) -> Iterator[_Field]:
    for each in declaration.children_by_field_name("declarator"):
        dimensions = each.child_by_field_name("dimensions")
        type = text(part(declaration, "type")) + (text(dimensions) if dimensions else "")
        is_initialised = each.child_by_field_name("value") is not None
        yield _Field(
            name_of(each), type, modifiers_of(declaration), is_initialised, _annotations(declaration)
        )


def _parameters(declaration: Node) -> list[_Field]:
    nodes = parameter_nodes(part(declaration, "parameters"))
    typed = (each for each in nodes if each.type == "formal_parameter")
    return [_Field(text(parameter_name(each)), text(part(each, "type"))) for each in typed]


def _access(annotations: _Annotations, *names: str) -> str | None:
    """The modifier that the first of them asks for; None if nothing is generated."""
    arguments = next((annotations[name] for name in names if name in annotations), None)
    if arguments is None:
        return None
    return next((modifier for level, modifier in _LEVELS.items() if level in arguments), "public")


def _is_on(arguments: str, name: str) -> bool:
    return re.search(rf"\b{name}\s*=\s*true", arguments) is not None


def _signature(member: Node) -> object:
    """Lombok goes by a method's name and its number of parameters."""
    if member.type == "method_declaration":
        return name_of(member), len(parameter_nodes(part(member, "parameters")))
    return name_of(member) if member.type == "class_declaration" else member
