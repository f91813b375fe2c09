"""Substitution and erasure. These need no look-ups."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from mutemapr.java.types.kinds import (
    NULL,
    OBJECT,
    UNKNOWN,
    ArrayType,
    ClassType,
    Type,
    TypeVariable,
    Wildcard,
)
from mutemapr.java.types.symbols import Method

Bindings: TypeAlias = Mapping[TypeVariable, Type]

ANY = Wildcard(OBJECT)


def substitute(type: Type, bindings: Bindings, is_output: bool = True) -> Type:
    """Replaces type variables.

    A wildcard is not captured. It becomes its upper bound where a value comes out, and its lower bound (or
    the type of `null`) where one goes in, which accepts the same programs without unwritable types.
    """
    if isinstance(type, ClassType):
        if not type.arguments:
            return type
        return ClassType(type.name, tuple([_argument(each, bindings, is_output) for each in type.arguments]))
    if isinstance(type, TypeVariable):
        value = bindings.get(type, type)
        if not isinstance(value, Wildcard):
            return value
        if not is_output:
            return value.bound if value.is_super else NULL
        if value.is_super or value is ANY:
            declared = type.bounds[0]
            return substitute(declared, {each: bindings.get(each, ANY) for each in variables_in(declared)})
        return value.bound
    if isinstance(type, ArrayType):
        element = substitute(type.element, bindings, is_output)
        return NULL if element is NULL else ArrayType(element)
    return _argument(type, bindings, is_output) if isinstance(type, Wildcard) else type


def _argument(argument: Type, bindings: Bindings, is_output: bool) -> Type:
    if isinstance(argument, Wildcard):
        bound = substitute(argument.bound, bindings, is_output != argument.is_super)
        return ANY if bound is NULL and argument.is_super else Wildcard(bound, argument.is_super)
    if isinstance(argument, TypeVariable):
        value = bindings.get(argument, argument)
        return UNKNOWN if isinstance(value, Wildcard) and not is_output else value
    if any(isinstance(bindings.get(each), Wildcard) for each in variables_in(argument)):
        return Wildcard(substitute(argument, bindings)) if is_output else UNKNOWN
    return substitute(argument, bindings, is_output)


def variables_in(type: Type) -> Iterator[TypeVariable]:
    if isinstance(type, TypeVariable):
        yield type
    elif isinstance(type, ClassType):
        for argument in type.arguments:
            yield from variables_in(argument)
    elif isinstance(type, ArrayType):
        yield from variables_in(type.element)
    elif isinstance(type, Wildcard):
        yield from variables_in(type.bound)


def is_free(type: Type) -> bool:
    return isinstance(type, TypeVariable) and type.is_free


def is_open(type: Type) -> bool:
    """Whether some part of it still awaits inference."""
    return any(each.is_free for each in variables_in(type))


def closed(type: Type) -> Type:
    """Gives up on the parts that await inference."""
    free = {each: UNKNOWN for each in variables_in(type) if each.is_free}
    return substitute(type, free) if free else type


def upper_bound(type: Type) -> Type:
    """The class or array type behind type variables and wildcards."""
    while isinstance(type, TypeVariable | Wildcard):
        type = type.bounds[0] if isinstance(type, TypeVariable) else OBJECT if type.is_super else type.bound
    return type


def erase(type: Type) -> Type:
    type = upper_bound(type)
    if isinstance(type, ArrayType):
        return ArrayType(erase(type.element))
    return ClassType(type.name) if isinstance(type, ClassType) and type.arguments else type


def specialise(method: Method, bindings: Bindings | None) -> Method:
    """The method as a member of a parameterised type, or of a raw type if there are no bindings."""
    if bindings is None:
        if method.is_static:
            return method
        return method._replace(
            parameters=tuple(map(erase, method.parameters)),
            result=erase(method.result),
            throws=tuple(map(erase, method.throws)),
            type_parameters=(),
        )
    if not bindings:
        return method
    variables = tuple(each for each in method.type_parameters if each not in bindings)
    if any(inner in bindings for each in variables for bound in each.bounds for inner in variables_in(bound)):
        copies = {each: TypeVariable(each.name, is_free=True) for each in variables}
        bindings = {**bindings, **copies}
        for original, copy in copies.items():
            copy.bounds = tuple(substitute(bound, bindings) for bound in original.bounds)
        variables = tuple(copies.values())
    return method._replace(
        parameters=tuple([substitute(each, bindings, is_output=False) for each in method.parameters]),
        result=substitute(method.result, bindings),
        throws=tuple([substitute(each, bindings) for each in method.throws]),
        type_parameters=variables,
    )
