"""What a class inherits. The tables live with the class, so all who share an index share them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, Protocol, TypeVar

from mutemapr.java.laziness import lazy
from mutemapr.java.types.generics import Bindings, erase, specialise, substitute, variables_in
from mutemapr.java.types.kinds import OBJECT, UNKNOWN, ClassType, Type, TypeVariable
from mutemapr.java.types.symbols import Method, Variable
from mutemapr.java.types.unit import Declared

# A library class outlives the projects whose types it gets parameterised with.
_REMEMBERED_PARAMETERISATIONS = 128
_OF_EVERY_OBJECT = {("equals", (OBJECT,)), ("hashCode", ()), ("toString", ())}


class Heir(Declared, Protocol):
    """What a class declares by itself, and where it keeps what it inherits."""

    is_interface: bool

    @property
    def type(self) -> ClassType: ...

    @property
    def type_parameters(self) -> tuple[TypeVariable, ...]: ...

    @property
    def supertypes(self) -> tuple[Type, ...]: ...

    @property
    def fields(self) -> Mapping[str, Variable]: ...

    @property
    def method_nodes(self) -> Mapping[str, object]: ...

    @property
    def inherited(self) -> Inheritance[Any]: ...

    def methods_named(self, name: str) -> list[Method]: ...


Symbol = TypeVar("Symbol", bound=Heir)


class Inheritance(Generic[Symbol]):
    """All in terms of the class's own type variables, unless a method takes a parameterised type."""

    def __init__(self, symbol: Symbol) -> None:
        self._symbol = symbol
        self._named: dict[str, list[Method]] = {}
        self._parameterised: dict[ClassType, list[Method]] = {}
        self.ancestors: dict[str, ClassType] = {symbol.name: symbol.type}
        self.is_complete = True  # whether every supertype could be found
        lineage = [symbol]
        for below in lineage:
            bindings = bindings_of(below, self.ancestors[below.name])
            for supertype in below.supertypes:
                if not isinstance(supertype, ClassType):
                    self.is_complete = False
                elif supertype.name not in self.ancestors:
                    seen = erase(supertype) if bindings is None else substitute(supertype, bindings)
                    assert isinstance(seen, ClassType)
                    self.ancestors[supertype.name] = seen
                    if above := below.unit.lookup(supertype.name):
                        lineage.append(above)
                    else:
                        self.is_complete = False
        # A class's method beats an interface's, but an interface may declare Object's methods again.
        lineage.sort(key=lambda each: (each.name == OBJECT.name, each.is_interface and each is not symbol))
        self.lineage = [
            (each, {} if each is symbol else bindings_of(each, self.ancestors[each.name])) for each in lineage
        ]

    def methods_named(self, name: str) -> list[Method]:
        if name not in self._named:
            found: dict[tuple[Type, ...], Method] = {}
            for above, bindings in self.lineage:
                for declared in above.methods_named(name):
                    if self._inherits(above, declared):
                        method = specialise(declared, bindings)
                        signature = tuple(map(erase, method.parameters))
                        earlier = found.get(signature)
                        if earlier is None or earlier.owner in above.inherited.ancestors:
                            found[signature] = method
            self._named[name] = list(found.values())
        return self._named[name]

    def _inherits(self, above: Symbol, method: Method) -> bool:
        if above is self._symbol:
            return True
        if self._symbol.is_interface and method.access != "public":
            return False
        return method.access != "private" and not (above.is_interface and method.is_static)

    @lazy
    def methods(self) -> list[Method]:
        names = {name: None for above, _ in self.lineage for name in above.method_nodes}
        return [method for name in names for method in self.methods_named(name)]

    def methods_of(self, type: ClassType) -> list[Method]:
        if type is self._symbol.type:
            return self.methods
        if type not in self._parameterised:
            if len(self._parameterised) >= _REMEMBERED_PARAMETERISATIONS:
                self._parameterised.clear()
            bindings = bindings_of(self._symbol, type)
            self._parameterised[type] = [specialise(method, bindings) for method in self.methods]
        return self._parameterised[type]

    @lazy
    def fields(self) -> dict[str, Variable]:
        nearest: dict[str, Variable] = {}
        for above, bindings in self.lineage:
            for name, field in above.fields.items():
                if name not in nearest and (above is self._symbol or field.access != "private"):
                    nearest[name] = specialise_field(field, bindings)
        return nearest

    @lazy
    def function(self) -> Method | None:
        """The one abstract method of a functional interface."""
        if not self._symbol.is_interface:
            return None
        abstract = [
            method
            for method in self.methods
            if method.is_abstract and (method.name, method.parameters) not in _OF_EVERY_OBJECT
        ]
        return abstract[0] if len(abstract) == 1 else None


def bindings_of(symbol: Heir, type: ClassType) -> Bindings | None:
    """What the class's type variables stand for in `type`. None if that is raw."""
    variables = symbol.type_parameters
    if variables and not type.arguments:
        return None
    if len(variables) != len(type.arguments):
        return dict.fromkeys(variables, UNKNOWN)
    return {
        variable: value
        for variable, value in zip(variables, type.arguments, strict=True)
        if variable is not value
    }


def specialise_field(field: Variable, bindings: Bindings | None) -> Variable:
    if field.is_static or (bindings is not None and not any(variables_in(field.type))):
        return field
    return field._replace(type=erase(field.type) if bindings is None else substitute(field.type, bindings))
