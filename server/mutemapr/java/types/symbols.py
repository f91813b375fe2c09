"""Variables and methods, as seen from a place in the code."""

from typing import Literal, NamedTuple, TypeAlias

from mutemapr.java.types.kinds import Type, TypeVariable

Access: TypeAlias = Literal["public", "protected", "package", "private"]

CONSTRUCTOR = "<init>"


class Variable(NamedTuple):
    name: str
    type: Type
    kind: Literal["local", "parameter", "field"]
    is_static: bool = False
    is_final: bool = False
    declaration: int | None = None  # the offset of the name, for locals and parameters
    owner: str = ""  # the qualified name of the class, for fields
    access: Access = "public"


class Method(NamedTuple):
    """A method, or a constructor: that is named `CONSTRUCTOR`, and its result is its class."""

    name: str
    parameters: tuple[Type, ...]  # the last is an array type if `is_varargs`
    result: Type
    throws: tuple[Type, ...] = ()
    is_static: bool = False
    is_varargs: bool = False
    type_parameters: tuple[TypeVariable, ...] = ()
    owner: str = ""
    is_abstract: bool = False
    access: Access = "public"
