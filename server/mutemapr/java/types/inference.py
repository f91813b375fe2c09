"""Infers the type arguments of a generic call. A small part of JLS 18 that says "unknown" for the rest."""

from collections.abc import Sequence

from mutemapr.java.laziness import exclusive
from mutemapr.java.types.generics import ANY, Bindings, is_free, is_open, specialise, variables_in
from mutemapr.java.types.kinds import (
    NULL,
    OBJECT,
    UNKNOWN,
    VOID,
    ArrayType,
    ClassType,
    Type,
    TypeVariable,
    Wildcard,
    boxed,
)
from mutemapr.java.types.relations import Relations
from mutemapr.java.types.symbols import Method


class _Bounds:
    def __init__(self) -> None:
        # Dictionaries as ordered sets, so that the outcome is the same in every run.
        self.exact: dict[Type, None] = {}
        self.lower: dict[Type, None] = {}
        self.upper: dict[Type, None] = {}
        self.is_obscured = False  # by a bound that could not be worked out


class Inference:
    """A `pattern` is a type from the method's signature. Free variables in the other types mean "any"."""

    def __init__(self, variables: Sequence[TypeVariable], relations: Relations) -> None:
        self._relations = relations
        self._bounds = {variable: _Bounds() for variable in variables}

    def passes(self, value: Type, pattern: Type) -> None:
        """A value of this type is given where the pattern is wanted."""
        if value is NULL or value is VOID or is_free(value) or not self.mentions(pattern):
            return
        value = self._relations.argument_bound(value, UNKNOWN)
        if value is UNKNOWN:
            self.obscure(pattern)
        elif isinstance(pattern, TypeVariable):
            self._bounds[pattern].lower[boxed(value)] = None
        elif isinstance(pattern, ArrayType) and isinstance(value, ArrayType):
            self.passes(value.element, pattern.element)
        elif isinstance(pattern, ClassType):
            seen = self._relations.as_supertype(boxed(value), pattern.name)
            if seen is None or len(seen.arguments) != len(pattern.arguments):
                self.obscure(pattern)
                return
            for argument, wanted in zip(seen.arguments, pattern.arguments, strict=True):
                if not isinstance(wanted, Wildcard):
                    self._equals(wanted, argument)
                elif not wanted.is_super:
                    self.passes(self._relations.argument_bound(argument, value), wanted.bound)
                else:
                    self.gives(wanted.bound, argument.bound if isinstance(argument, Wildcard) else argument)

    def gives(self, pattern: Type, target: Type) -> None:
        """A value of the pattern's type is given where the target is wanted."""
        if target is NULL or target is UNKNOWN or is_free(target) or not self.mentions(pattern):
            return
        if isinstance(pattern, TypeVariable):
            self._bounds[pattern].upper[boxed(target)] = None
        elif isinstance(pattern, ArrayType) and isinstance(target, ArrayType):
            self.gives(pattern.element, target.element)
        elif isinstance(target, ClassType) and (seen := self._relations.as_supertype(pattern, target.name)):
            for argument, wanted in zip(seen.arguments, target.arguments, strict=False):
                if not isinstance(wanted, Wildcard):
                    self._equals(argument, wanted)
                elif wanted is not ANY:
                    inner = argument.bound if isinstance(argument, Wildcard) else argument
                    if wanted.is_super:
                        self.passes(wanted.bound, inner)
                    else:
                        self.gives(inner, wanted.bound)

    def _equals(self, pattern: Type, type: Type) -> None:
        if type is UNKNOWN:
            self.obscure(pattern)
        elif isinstance(pattern, TypeVariable):
            if pattern in self._bounds and not is_free(type):
                self._bounds[pattern].exact[type] = None
        elif isinstance(pattern, ClassType) and isinstance(type, ClassType):
            for inner, argument in zip(pattern.arguments, type.arguments, strict=False):
                self._equals(inner, argument)
        elif isinstance(pattern, ArrayType) and isinstance(type, ArrayType):
            self._equals(pattern.element, type.element)
        elif isinstance(pattern, Wildcard) and isinstance(type, Wildcard):
            self._equals(pattern.bound, type.bound)

    def obscure(self, pattern: Type) -> None:
        for variable in variables_in(pattern):
            if variable in self._bounds:
                self._bounds[variable].is_obscured = True

    def mentions(self, pattern: Type) -> bool:
        return any(each in self._bounds for each in variables_in(pattern))

    def solution(self, *, from_above: bool = True) -> Bindings:
        """Leaves out the variables without bounds, and unless `from_above`, those with upper bounds alone."""
        for variable, bounds in self._bounds.items():  # as in `<T, C extends Collection<T>>`
            for declared in variable.bounds:
                if variable not in variables_in(declared):
                    for type in [*bounds.exact, *bounds.lower]:
                        self.passes(type, declared)
        solved = {each: self._solved(each, from_above) for each in self._bounds}
        return {variable: type for variable, type in solved.items() if type}

    def _solved(self, variable: TypeVariable, from_above: bool) -> Type | None:
        bounds, is_subtype = self._bounds[variable], self._relations.is_subtype
        if bounds.exact:
            exact = min(bounds.exact, key=_vagueness)
            if not is_open(exact) or not bounds.lower:
                return exact
        if bounds.is_obscured:
            return UNKNOWN
        if bounds.lower:
            clearest = min(map(_vagueness, bounds.lower))
            lower = [each for each in bounds.lower if _vagueness(each) == clearest]
            lower += [each for each in bounds.lower if not any(is_subtype(each, other) for other in lower)]
            merged = self._relations.least_upper_bound(lower)
            return next((each for each in bounds.upper if is_subtype(merged, each) is False), merged)
        if not from_above or not bounds.upper:
            return None
        upper = [*bounds.upper, *(each for each in variable.bounds if not self.mentions(each))]
        least = next((one for one in upper if all(is_subtype(one, other) for other in upper)), UNKNOWN)
        return None if least is OBJECT else least


@exclusive
def instantiated(method: Method, arguments: Sequence[Type], target: Type, relations: Relations) -> Method:
    """As far as its first arguments and the target of its result tell."""
    if not method.type_parameters:
        return method
    inference = Inference(method.type_parameters, relations)
    inference.gives(method.result, target)
    for argument, pattern in zip(arguments, method.parameters, strict=False):
        inference.passes(argument, pattern)
    return specialise(method, inference.solution())


def _vagueness(type: Type) -> int:
    return sum(each.is_free for each in variables_in(type))
