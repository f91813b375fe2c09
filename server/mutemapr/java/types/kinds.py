"""Java's types. Equal types are the same object, so hashing and comparing them costs next to nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from threading import RLock
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

Answer: TypeAlias = bool | None
"""Yes, no, or None for unknown."""

_interned: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_interning = RLock()


class _Interning(type):
    def __call__(cls, *values: object, **named: object) -> Any:
        known = None if named else _interned.get((cls, values))
        if known is None:
            fresh = super().__call__(*values, **named)
            with _interning:
                known = _interned.setdefault(fresh.__reduce__(), fresh)
                if not named:
                    _interned[cls, values] = known
        return known


class _Interned(metaclass=_Interning):
    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), tuple(vars(self).values())


@dataclass(frozen=True, eq=False)
class Primitive(_Interned):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class ClassType(_Interned):
    """`name` is qualified with dots. A class that cannot be found keeps the name that the source gives it."""

    name: str
    arguments: tuple[Type, ...] = ()

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    def __str__(self) -> str:
        return self.simple_name + (f"<{', '.join(map(str, self.arguments))}>" if self.arguments else "")


@dataclass(frozen=True, eq=False)
class ArrayType(_Interned):
    element: Type

    def __str__(self) -> str:
        return f"{self.element}[]"


@dataclass(frozen=True, eq=False)
class Wildcard(_Interned):
    """`? extends bound`, or `? super bound`. A plain `?` extends Object."""

    bound: Type
    is_super: bool = False

    def __str__(self) -> str:
        if self.is_super:
            return f"? super {self.bound}"
        return "?" if self.bound is OBJECT else f"? extends {self.bound}"


@dataclass(eq=False)
class TypeVariable:
    """One object for each declaration. A free one belongs to a method being called and awaits inference."""

    name: str
    is_free: bool = False
    # Set after construction, since bounds may mention the variable itself.
    bounds: tuple[Type, ...] = field(default_factory=lambda: (OBJECT,), repr=False)

    def __str__(self) -> str:
        return self.name


class Special(Enum):
    NULL = "null"
    UNKNOWN = "unknown"

    __hash__ = object.__hash__

    def __str__(self) -> str:
        return self.value


Type: TypeAlias = Primitive | ClassType | ArrayType | Wildcard | TypeVariable | Special

NULL = Special.NULL
UNKNOWN = Special.UNKNOWN
BOOLEAN = Primitive("boolean")
BYTE = Primitive("byte")
SHORT = Primitive("short")
CHAR = Primitive("char")
INT = Primitive("int")
LONG = Primitive("long")
FLOAT = Primitive("float")
DOUBLE = Primitive("double")
VOID = Primitive("void")
OBJECT: ClassType = ClassType("java.lang.Object")
STRING = ClassType("java.lang.String")

_BOXES: dict[Type, Type] = {
    BOOLEAN: ClassType("java.lang.Boolean"),
    BYTE: ClassType("java.lang.Byte"),
    SHORT: ClassType("java.lang.Short"),
    CHAR: ClassType("java.lang.Character"),
    INT: ClassType("java.lang.Integer"),
    LONG: ClassType("java.lang.Long"),
    FLOAT: ClassType("java.lang.Float"),
    DOUBLE: ClassType("java.lang.Double"),
}
_PRIMITIVES = {box: primitive for primitive, box in _BOXES.items()}
_INTEGRAL = frozenset({BYTE, SHORT, CHAR, INT, LONG})
_NUMERIC = _INTEGRAL | {FLOAT, DOUBLE}


def boxed(type: Type) -> Type:
    return _BOXES.get(type, type)


def unboxed(type: Type) -> Type:
    """The primitive in a box, or else the type itself."""
    return _PRIMITIVES.get(type.bounds[0] if isinstance(type, TypeVariable) else type, type)


def is_numeric(type: Type) -> Answer:
    return None if type is UNKNOWN else unboxed(type) in _NUMERIC


def is_integral(type: Type) -> Answer:
    return None if type is UNKNOWN else unboxed(type) in _INTEGRAL


def is_reference(type: Type) -> Answer:
    return None if type is UNKNOWN else not isinstance(type, Primitive)
