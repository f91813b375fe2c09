"""The fields, methods and constructors that a type offers to code in some class (JLS 6.6)."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from mutemapr.java.resolution.environment import Environment
from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.generics import Bindings, erase, specialise, upper_bound
from mutemapr.java.types.inheritance import bindings_of, specialise_field
from mutemapr.java.types.kinds import INT, OBJECT, UNKNOWN, ArrayType, ClassType, Type, TypeVariable, Wildcard
from mutemapr.java.types.relations import Relations
from mutemapr.java.types.symbols import CONSTRUCTOR, Method, Variable

_Member = TypeVar("_Member", Method, Variable)

_LENGTH = Variable("length", INT, "field", is_final=True)


class Members:
    """As seen from the code of `viewer`. A list is None if the type itself is unknown."""

    def __init__(self, viewer: ClassSymbol, relations: Relations) -> None:
        self._unit = viewer.unit
        self._relations = relations
        self._viewers = list(classes_around(viewer))
        self._methods: dict[tuple[Type, str | None, bool], list[Method] | None] = {}
        self._fields: dict[tuple[Type, bool], dict[str, Variable] | None] = {}

    def methods(self, type: Type, name: str | None = None, *, is_own: bool = False) -> list[Method] | None:
        """`is_own` is for `super.` and for simple names, which reach protected members."""
        key = type, name, is_own
        if key not in self._methods:
            self._methods[key] = self._find_methods(type, name, is_own)
        return self._methods[key]

    def _find_methods(self, type: Type, name: str | None, is_own: bool) -> list[Method] | None:
        classes = self._classes_of(type)
        if classes is None:
            return None
        found: dict[tuple[object, ...], Method] = {}
        if isinstance(type, ArrayType) and name in (None, "clone"):
            found["clone",] = Method("clone", (), type)
        for symbol, seen in classes:
            for method in self._accessible(self._specialised(symbol, seen, name), None if is_own else seen):
                if method.name == "getClass" and not method.parameters:
                    method = method._replace(result=ClassType("java.lang.Class", (Wildcard(erase(type)),)))
                found.setdefault((method.name, *method.parameters), method)
        return list(found.values())

    def _specialised(self, symbol: ClassSymbol, type: ClassType, name: str | None) -> Iterable[Method]:
        bindings, inherited = self._bindings(symbol, type), symbol.inherited
        if name is None and bindings is not None and bindings == bindings_of(symbol, type):
            return inherited.methods_of(type)  # kept with the class, for every file that sees it
        return (
            specialise(method, bindings)
            if bindings is not None or self._is_erased_with(symbol, method)
            else method
            for method in (inherited.methods if name is None else inherited.methods_named(name))
        )

    def _is_erased_with(self, raw: ClassSymbol, member: Method | Variable) -> bool:
        """What a raw type inherits from a class that is not generic keeps its type arguments."""
        owner = self._unit.lookup(member.owner)
        return owner is None or owner is raw or bool(owner.type_parameters)

    def fields(self, type: Type, *, is_own: bool = False) -> dict[str, Variable] | None:
        if (type, is_own) not in self._fields:
            self._fields[type, is_own] = self._find_fields(type, is_own)
        return self._fields[type, is_own]

    def own_fields(self, around: ClassSymbol) -> dict[str, Variable]:
        """Those that a class around the code offers by simple name."""
        return self.fields(around.type, is_own=True) or {}

    def _find_fields(self, type: Type, is_own: bool) -> dict[str, Variable] | None:
        if isinstance(type, ArrayType):
            return {_LENGTH.name: _LENGTH}
        classes = self._classes_of(type)
        if classes is None:
            return None
        found: dict[str, Variable] = {}
        for symbol, seen in classes:
            bindings = self._bindings(symbol, seen)
            for field in self._accessible(symbol.inherited.fields.values(), None if is_own else seen):
                is_kept = bindings is None and not self._is_erased_with(symbol, field)
                found.setdefault(field.name, field if is_kept else specialise_field(field, bindings))
        return found

    def constructors(self, type: Type, *, infers: bool = False, is_own: bool = False) -> list[Method] | None:
        """With `infers`, as after `<>`: the class's type variables become those of each constructor."""
        symbol = self._unit.lookup(type.name) if isinstance(type, ClassType) else None
        if symbol is None or not isinstance(type, ClassType):
            return None if type is UNKNOWN or isinstance(type, ClassType) else []
        declared = list(self._accessible(symbol.constructors, None if is_own else OBJECT))
        if symbol.is_interface and is_own:  # for an anonymous class
            declared = [Method(CONSTRUCTOR, (), symbol.type, owner=symbol.name)]
        if not (infers and symbol.type_parameters):
            return [specialise(each, self._bindings(symbol, type))._replace(result=type) for each in declared]
        bindings = self._bindings(symbol, ClassType(symbol.name, symbol.free_parameters))
        return [
            each._replace(type_parameters=symbol.free_parameters + each.type_parameters)
            for each in (specialise(each, bindings) for each in declared)
        ]

    def function(self, type: Type) -> Method | None:
        """What a lambda of this type implements (JLS 9.9)."""
        symbol = self._unit.lookup(type.name) if isinstance(type, ClassType) else None
        if symbol is None or not isinstance(type, ClassType) or symbol.inherited.function is None:
            return None
        arguments = tuple(each.bound if isinstance(each, Wildcard) else each for each in type.arguments)
        return specialise(symbol.inherited.function, self._bindings(symbol, ClassType(type.name, arguments)))

    def knows_all(self, type: Type) -> bool:
        """False if it may inherit more members, from a class that cannot be found."""
        classes = self._classes_of(type)
        return classes is not None and all(symbol.inherited.is_complete for symbol, _ in classes)

    def can_name(self, symbol: ClassSymbol) -> bool:
        if symbol.access == "private":
            return list(classes_around(symbol))[-1].name == self._viewers[-1].name
        if symbol.access == "public" or symbol.unit.package == self._unit.package:
            return True
        owner = symbol.outer.name if symbol.outer and symbol.access == "protected" else ""
        return any(owner in viewer.inherited.ancestors for viewer in self._viewers)

    def _classes_of(self, type: Type) -> list[tuple[ClassSymbol, ClassType]] | None:
        if type is UNKNOWN or (isinstance(type, TypeVariable) and type.is_free):
            return None
        bounds = type.bounds if isinstance(type, TypeVariable) else (type,)
        found = []
        for bound in map(upper_bound, bounds):
            seen = OBJECT if isinstance(bound, ArrayType) else bound
            if isinstance(seen, ClassType) and (symbol := self._unit.lookup(seen.name)):
                found.append((symbol, seen))
            elif isinstance(seen, ClassType) or seen is UNKNOWN:
                return None
        return found

    def _bindings(self, symbol: ClassSymbol, type: ClassType) -> Bindings | None:
        bindings = bindings_of(symbol, type)
        return None if bindings is None else {**self._relations.outer_bindings(symbol), **bindings}

    def _accessible(self, members: Iterable[_Member], through: ClassType | None) -> Iterator[_Member]:
        return (each for each in members if each.access == "public" or self._can_use(each, through))

    def _can_use(self, member: Method | Variable, through: ClassType | None) -> bool:
        owner = self._unit.lookup(member.owner)
        if owner is None:
            return False
        if member.access == "private":
            return list(classes_around(owner))[-1].name == self._viewers[-1].name
        if owner.unit.package == self._unit.package:
            return True
        return member.access == "protected" and any(
            member.owner in viewer.inherited.ancestors
            and (member.is_static or through is None or self._relations.as_supertype(through, viewer.name))
            for viewer in self._viewers
        )


def classes_around(symbol: ClassSymbol) -> Iterator[ClassSymbol]:
    """The class itself, then outwards to its top-level class."""
    yield symbol
    if isinstance(symbol.enclosing, Environment):
        yield from classes_around(symbol.enclosing.frame.symbol)
    elif symbol.outer:
        yield from classes_around(symbol.outer)
