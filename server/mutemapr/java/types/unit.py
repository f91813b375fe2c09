"""A file's package, imports and classes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

from mutemapr.java.laziness import lazy
from mutemapr.java.syntax.nodes import CLASSES, child_of_type, name_of, text, walk
from mutemapr.java.types.kinds import ClassType, Type

if TYPE_CHECKING:
    from tree_sitter import Node

# `import module java.base` reaches more packages, but these hold nearly all that programs use.
_BASE_MODULE = [
    f"java.{package}"
    for package in (
        *("io", "math", "net", "nio", "nio.charset", "nio.file", "text", "time", "time.format", "util"),
        *("util.concurrent", "util.concurrent.atomic", "util.function", "util.regex", "util.stream"),
    )
]


class Declared(Protocol):
    """What a file has to know of a class. The class in turn looks up names in its file."""

    name: str

    @property
    def unit(self) -> CompilationUnit[Any]: ...

    @property
    def access(self) -> str: ...

    def nested_classes(self) -> Mapping[str, Self]: ...

    def member_class(self, name: str) -> Self | None: ...


Symbol = TypeVar("Symbol", bound=Declared)


class CompilationUnit(Generic[Symbol]):
    def __init__(
        self,
        root: Node,
        declare: Callable[[str, Node, Self], Symbol],
        elsewhere: Callable[[str], Symbol | None],
    ) -> None:
        self.package = ""
        self.imports: dict[str, str] = {}  # simple name -> qualified name
        self.on_demand: list[str] = []
        self.static_imports: dict[str, list[str]] = {}  # member -> classes
        self.static_on_demand: list[str] = []
        self.top_level: dict[str, Symbol] = {}
        self.implicit: Symbol | None = None  # the class around a compact source file
        self._elsewhere = elsewhere
        self._found: dict[str, Type | None] = {}
        self._classes: dict[str, Symbol | None] = {}
        for node in root.named_children:
            if node.type == "package_declaration":
                self.package = _dotted_name(node)
            elif node.type == "import_declaration":
                self._import(node)
            elif node.type in CLASSES:
                self.top_level[name_of(node)] = declare(self.qualified(name_of(node)), node, self)
        if not self.package and child_of_type(root, "method_declaration"):
            self.implicit = declare("Main$", root, self)
            self.top_level = {self.implicit.name: self.implicit}
            self.on_demand += _BASE_MODULE
        self.on_demand.append("java.lang")
        for symbol in self.top_level.values():
            self.register(symbol)

    def _import(self, node: Node) -> None:
        name = _dotted_name(node)
        owner, _, simple = name.rpartition(".")
        is_static = child_of_type(node, "static") is not None
        if text(node).split()[1:2] == ["module"]:
            self.on_demand += _BASE_MODULE if name in ("java.base", "java.se") else [name]
        elif child_of_type(node, "asterisk"):
            (self.static_on_demand if is_static else self.on_demand).append(name)
        elif is_static:
            self.static_imports.setdefault(simple, []).append(owner)
        else:
            self.imports[simple] = name

    @property
    def unit(self) -> Self:
        return self

    @lazy
    def imports_lombok(self) -> bool:
        return any(name.partition(".")[0] == "lombok" for name in (*self.imports.values(), *self.on_demand))

    def qualified(self, simple_name: str) -> str:
        return f"{self.package}.{simple_name}" if self.package else simple_name

    def register(self, symbol: Symbol) -> None:
        self._classes[symbol.name] = symbol

    def lookup(self, name: str) -> Symbol | None:
        """The class of this qualified name. The file's own text wins over what is saved elsewhere."""
        if name not in self._classes:
            self._classes[name] = self._own(name) or self._elsewhere(name)
        return self._classes[name]

    def _own(self, name: str) -> Symbol | None:
        known = self._classes.get(name)
        if known is not None:
            return known if known.unit is self else None
        outer_name, _, simple = name.rpartition(".")
        outer = self._own(outer_name) if outer_name else None
        return outer.nested_classes().get(simple) if outer else None

    def find_type(self, name: str) -> Type | None:
        if name not in self._found:
            self._found[name] = next(map(ClassType, self._meanings(name)), None)
        return self._found[name]

    def _meanings(self, name: str) -> Iterator[str]:
        if name in self.top_level:
            yield self.top_level[name].name
        if name in self.imports:
            yield self.imports[name]
        yield from self._nested_in(self.static_imports.get(name, []), name)
        if self.lookup(self.qualified(name)):
            yield self.qualified(name)
        for container in self.on_demand:
            symbol = self.lookup(f"{container}.{name}")
            if symbol and (symbol.access == "public" or symbol.unit.package == self.package):
                yield symbol.name
        yield from self._nested_in(self.static_on_demand, name)

    def _nested_in(self, owners: list[str], name: str) -> Iterator[str]:
        for owner in filter(None, map(self.lookup, owners)):
            if member := owner.member_class(name):
                yield member.name

    def static_owners(self, member: str) -> Iterator[Symbol]:
        """The classes that a static import may bring this member from."""
        return filter(None, map(self.lookup, self.static_imports.get(member, []) + self.static_on_demand))

    def statically_imported(self) -> Iterator[tuple[Symbol, str | None]]:
        """Each class with the name of the member, or None for all."""
        named = [(owner, name) for name, owners in self.static_imports.items() for owner in owners]
        for owner, name in [*named, *((owner, None) for owner in self.static_on_demand)]:
            if symbol := self.lookup(owner):
                yield symbol, name

    @lazy
    def declared(self) -> list[Symbol]:
        """The file's classes and their member classes."""
        symbols = list(self.top_level.values())
        for symbol in symbols:
            symbols += symbol.nested_classes().values()
        return symbols


def _dotted_name(declaration: Node) -> str:
    name = child_of_type(declaration, "scoped_identifier") or child_of_type(declaration, "identifier")
    return ".".join(text(each) for each in walk(name) if each.type == "identifier") if name else ""
