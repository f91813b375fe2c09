"""How types relate: subtyping, conversions and operators. Only a sure "no" is False."""

from collections.abc import Iterable
from functools import reduce

from mutemapr.java.laziness import exclusive
from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.generics import ANY, erase, is_free, substitute, upper_bound, variables_in
from mutemapr.java.types.inheritance import bindings_of
from mutemapr.java.types.kinds import (
    BOOLEAN,
    BYTE,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NULL,
    OBJECT,
    SHORT,
    STRING,
    UNKNOWN,
    VOID,
    Answer,
    ArrayType,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    Wildcard,
    boxed,
    is_integral,
    is_numeric,
    unboxed,
)
from mutemapr.java.types.unit import CompilationUnit

THROWABLE = ClassType("java.lang.Throwable")
_UNCHECKED = (ClassType("java.lang.RuntimeException"), ClassType("java.lang.Error"))
_ABOVE_ARRAYS = ("java.lang.Cloneable", "java.io.Serializable")
_WIDTHS: dict[Type, int] = {BYTE: 0, SHORT: 1, CHAR: 1, INT: 2, LONG: 3, FLOAT: 4, DOUBLE: 5}


class Relations:
    def __init__(self, unit: CompilationUnit[ClassSymbol]) -> None:
        self._unit = unit
        self._assignable: dict[tuple[Type, Type], Answer] = {}
        self._subtype: dict[tuple[Type, Type], Answer] = {}
        self._castable: dict[tuple[Type, Type], Answer] = {}

    def assignable(self, source: Type, target: Type) -> Answer:
        """With widening, boxing and unchecked conversion. A free variable may be anything in its bounds."""
        try:
            return self._assignable[source, target]
        except KeyError:
            answer = self._assignable[source, target] = self._converts(source, target)
            return answer

    @exclusive
    def _converts(self, source: Type, target: Type) -> Answer:
        if isinstance(target, Primitive) and not is_free(source):
            return self.is_subtype(unboxed(source), target)
        if source is VOID or target is VOID:
            return False
        return self.is_subtype(boxed(source), boxed(target))

    def is_subtype(self, source: Type, target: Type) -> Answer:
        """Assignability without boxing. Needs the lock."""
        if (source, target) not in self._subtype:
            self._subtype[source, target] = None  # for a question that leads back to itself
            self._subtype[source, target] = self._is_subtype(source, target)
        return self._subtype[source, target]

    def _is_subtype(self, source: Type, target: Type) -> Answer:
        if source is UNKNOWN or target is UNKNOWN:
            return None
        if source is target:
            return True
        if isinstance(source, Primitive) or isinstance(target, Primitive):
            return target is not CHAR and _WIDTHS.get(source, 9) < _WIDTHS.get(target, -1)
        if source is NULL or target is OBJECT:
            return True
        if isinstance(source, Wildcard) or isinstance(target, Wildcard):
            return self.is_subtype(upper_bound(source), upper_bound(target))
        if isinstance(target, TypeVariable) and target.is_free:
            return every(self.is_subtype(source, erase(bound)) for bound in target.bounds)
        if isinstance(source, TypeVariable):
            if source.is_free:
                return target is not NULL and self.castable(erase(source), erase(target))
            return some(self.is_subtype(bound, target) for bound in source.bounds)
        if isinstance(source, ArrayType):
            if not isinstance(target, ArrayType):
                return isinstance(target, ClassType) and target.name in _ABOVE_ARRAYS
            if isinstance(source.element, Primitive) or isinstance(target.element, Primitive):
                return None if UNKNOWN in (source.element, target.element) else False
            return self.is_subtype(source.element, target.element)
        return (
            isinstance(source, ClassType) and isinstance(target, ClassType) and self._extends(source, target)
        )

    def _extends(self, source: ClassType, target: ClassType) -> Answer:
        seen = self.as_supertype(source, target.name)
        symbol, above = self._unit.lookup(source.name), self._unit.lookup(target.name)
        if seen is None:
            ancestors = symbol.inherited.ancestors.values() if symbol else [source]
            if any(self._may_be_same_class(each, target) for each in ancestors):
                return None
            is_sure = (symbol and symbol.inherited.is_complete) or (above and above.is_final)
            return False if is_sure else None
        if len(seen.arguments) != len(target.arguments):
            return True
        variables = above.type_parameters if above else ()
        limits = (
            map(erase, variables)
            if len(variables) == len(seen.arguments)
            else [UNKNOWN] * len(seen.arguments)
        )
        return every(map(self._contains, target.arguments, seen.arguments, limits))

    def _may_be_same_class(self, one: ClassType, other: ClassType) -> bool:
        """A class that was not found may be known only by its simple name."""
        return one.simple_name == other.simple_name and not all(
            self._unit.lookup(each.name) for each in (one, other)
        )

    def _contains(self, wanted: Type, argument: Type, declared_bound: Type) -> Answer:
        if not isinstance(wanted, Wildcard):
            return self._same(argument, wanted)
        if wanted is ANY:
            return True
        if not isinstance(argument, Wildcard):
            lower, upper = (wanted.bound, argument) if wanted.is_super else (argument, wanted.bound)
            return self.is_subtype(lower, upper)
        if wanted.is_super:
            return argument.is_super and self.is_subtype(wanted.bound, argument.bound)
        bounds = [declared_bound] if argument.is_super else [argument.bound, declared_bound]
        return some(self.is_subtype(bound, wanted.bound) for bound in bounds)

    def _same(self, one: Type, other: Type) -> Answer:
        if one is UNKNOWN or other is UNKNOWN:
            return None
        if one is other:
            return True
        for variable, value in ((other, one), (one, other)):
            if is_free(variable):
                return isinstance(value, Wildcard) or self.is_subtype(value, variable)
        if isinstance(one, ClassType) and isinstance(other, ClassType):
            if one.name != other.name:
                return None if self._may_be_same_class(one, other) else False
            return len(one.arguments) == len(other.arguments) and every(
                map(self._same, one.arguments, other.arguments)
            )
        if isinstance(one, ArrayType) and isinstance(other, ArrayType):
            return self._same(one.element, other.element)
        if isinstance(one, Wildcard) and isinstance(other, Wildcard):
            return one.is_super == other.is_super and self._same(one.bound, other.bound)
        return False

    @exclusive
    def as_supertype(self, type: Type, name: str) -> ClassType | None:
        """`ArrayList<String>` seen as `java.lang.Iterable` is `Iterable<String>`."""
        if isinstance(type, TypeVariable):
            return next(filter(None, (self.as_supertype(bound, name) for bound in type.bounds)), None)
        if not isinstance(type, ClassType):
            return None
        if type.name == name:
            return type
        symbol = self._unit.lookup(type.name)
        ancestor = symbol.inherited.ancestors.get(name) if symbol else None
        if symbol is None or ancestor is None:
            return None
        bindings = bindings_of(symbol, type)
        if bindings is None:
            return ClassType(name)
        seen = substitute(ancestor, {**self.outer_bindings(symbol), **bindings})
        return seen if isinstance(seen, ClassType) else None

    def outer_bindings(self, symbol: ClassSymbol) -> dict[TypeVariable, Type]:
        """An inner class may mention outer type variables, whose values a `ClassType` does not keep."""
        bindings: dict[TypeVariable, Type] = {}
        while symbol.unit is not self._unit and symbol.outer and not symbol.is_static:
            symbol = symbol.outer
            bindings |= dict.fromkeys(symbol.type_parameters, UNKNOWN)
        return bindings

    def castable(self, source: Type, target: Type) -> Answer:
        try:
            return self._castable[source, target]
        except KeyError:
            answer = self._castable[source, target] = self._casts(source, target)
            return answer

    @exclusive
    def _casts(self, source: Type, target: Type) -> Answer:
        if source is VOID or target is VOID:
            return False
        if isinstance(source, Primitive):
            return (source in _WIDTHS and target in _WIDTHS) or self.assignable(source, target)
        if isinstance(target, Primitive):
            return some([self.assignable(source, target), self.is_subtype(boxed(target), erase(source))])
        lower, upper = upper_bound(source), upper_bound(target)
        if isinstance(lower, ArrayType) and isinstance(upper, ArrayType):
            if isinstance(lower.element, Primitive) or isinstance(upper.element, Primitive):
                return self.is_subtype(lower, upper)
            return self.castable(lower.element, upper.element)
        related = some(
            [self.is_subtype(erase(lower), erase(upper)), self.is_subtype(erase(upper), erase(lower))]
        )
        if not isinstance(lower, ClassType) or not isinstance(upper, ClassType):
            return related
        if related:
            return not (self._clash(lower, upper) or self._clash(upper, lower))
        one, other = self._unit.lookup(lower.name), self._unit.lookup(upper.name)
        if (
            one
            and other
            and (one.is_interface or other.is_interface)
            and not (one.is_final or other.is_final)
        ):
            return True
        return related

    def _clash(self, below: ClassType, above: ClassType) -> bool:
        """Whether they give one class provably different arguments, as `List<String>` and `List<Long>` do."""
        seen = self.as_supertype(below, above.name)
        return seen is not None and any(
            isinstance(one, ClassType)
            and isinstance(other, ClassType)
            and not any([*variables_in(one), *variables_in(other)])
            and self._same(one, other) is False
            for one, other in zip(seen.arguments, above.arguments, strict=False)
        )

    def binary(self, operator: str, left: Type, right: Type) -> Type | None:
        """The type of the result. None if javac surely refuses the operands."""
        if left is VOID or right is VOID:
            return None
        if operator == "+" and (STRING in (left, right) or UNKNOWN in (left, right)):
            return STRING if STRING in (left, right) else UNKNOWN
        booleans = unboxed(left) in (BOOLEAN, UNKNOWN) and unboxed(right) in (BOOLEAN, UNKNOWN)
        numbers = is_numeric(left) is not False and is_numeric(right) is not False
        integers = is_integral(left) is not False and is_integral(right) is not False
        if operator in ("==", "!="):
            if isinstance(left, Primitive) or isinstance(right, Primitive):
                return BOOLEAN if booleans or numbers or OBJECT in (left, right) else None
            return None if self.castable(left, right) is False else BOOLEAN
        if operator in ("&&", "||"):
            return BOOLEAN if booleans else None
        if operator in ("<", ">", "<=", ">="):
            return BOOLEAN if numbers else None
        if operator in ("<<", ">>", ">>>"):
            return promoted(left) if integers else None
        if operator in ("&", "|", "^") and not integers:
            return BOOLEAN if booleans else None
        return promoted(left, right) if numbers else None

    def is_checked(self, exception: Type) -> Answer:
        if exception is NULL or is_free(exception):
            return False
        is_unchecked = some(self.assignable(exception, root) for root in _UNCHECKED)
        return None if is_unchecked is None else not is_unchecked and self.assignable(exception, THROWABLE)

    @exclusive
    def is_generic(self, type: Type) -> bool:
        """Whether it is a known class with type parameters."""
        symbol = self._unit.lookup(type.name) if isinstance(type, ClassType) else None
        return symbol is not None and bool(symbol.type_parameters)

    def argument_bound(self, argument: Type, holder: Type) -> Type:
        """The upper bound of a type argument that `holder` has, or passes on to a supertype."""
        if not isinstance(argument, Wildcard):
            return argument
        if not argument.is_super and argument is not ANY:
            return argument.bound
        symbol = self._unit.lookup(holder.name) if isinstance(holder, ClassType) else None
        is_unbounded = symbol and all(each.bounds == (OBJECT,) for each in symbol.type_parameters)
        return OBJECT if is_unbounded else UNKNOWN

    def least_upper_bound(self, types: Iterable[Type]) -> Type:
        """The most telling single type in it. Needs the lock."""
        return reduce(self._common_supertype, dict.fromkeys(types))

    def _common_supertype(self, one: Type, other: Type) -> Type:
        one, other = boxed(one), boxed(other)
        if self.is_subtype(one, other):
            return other
        if self.is_subtype(other, one):
            return one
        first = upper_bound(one)
        symbol = self._unit.lookup(first.name) if isinstance(first, ClassType) else None
        if symbol is None or self.is_subtype(one, other) is None or self.is_subtype(other, one) is None:
            return OBJECT if isinstance(first, ArrayType) else UNKNOWN
        for above, _ in symbol.inherited.lineage:
            left, right = self.as_supertype(one, above.name), self.as_supertype(other, above.name)
            if left and right and above.access == "public" and (above.method_nodes or not above.is_interface):
                pairs = zip(left.arguments, right.arguments, strict=False)
                return ClassType(above.name, tuple(a if a is b else ANY for a, b in pairs))
            if left and right and above.unit.package == self._unit.package:
                return left if left is right else erase(left)
        return OBJECT


def promoted(*operands: Type) -> Type:
    """Numeric promotion."""
    primitives = [INT, *map(unboxed, operands)]
    return (
        max(primitives, key=_WIDTHS.__getitem__) if all(each in _WIDTHS for each in primitives) else UNKNOWN
    )


def every(answers: Iterable[Answer]) -> Answer:
    seen = set(answers)
    return False if False in seen else None if None in seen else True


def some(answers: Iterable[Answer]) -> Answer:
    seen = set(answers)
    return True if True in seen else None if None in seen else False
