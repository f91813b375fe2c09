"""Lambdas and method references, for a hole that wants a functional interface."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from mutemapr.java.types.generics import closed
from mutemapr.java.types.kinds import (
    DOUBLE,
    INT,
    LONG,
    OBJECT,
    STRING,
    UNKNOWN,
    VOID,
    ClassType,
    Type,
    boxed,
    is_numeric,
)
from mutemapr.java.types.symbols import CONSTRUCTOR, Method
from mutemapr.rules.calls import reached
from mutemapr.rules.constraints import TypeConstraint
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Hole, Slot
from mutemapr.rules.ingredients import raw
from mutemapr.rules.naming import parameter_names
from mutemapr.rules.precedence import ANY
from mutemapr.rules.rule import Rule

_OBJECTS = ClassType("java.util.Objects")
_MATH = ClassType("java.lang.Math")
_NUMBERS = tuple(map(boxed, (INT, LONG, DOUBLE)))
_NOT_WORTH_REFERRING_TO = {"wait", "notify", "notifyAll", "finalize", "clone"}


def actions(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    for type in constraint.overloaded or (constraint.type,):
        if function := grammar.scope.function_of(type):
            yield from _implementations(grammar, type, function)


def _implementations(grammar: Grammar, type: Type, function: Method) -> Iterator[Action]:
    for names in parameter_names(grammar.ingredients, function):
        inside, result = grammar.in_lambda(names, function), closed(function.result)
        body = inside.effect() if result is VOID else inside.value(OBJECT if result is UNKNOWN else result)
        yield Action("lambda", (arrow(names), Slot(body)), type=type, precedence=ANY)
    referred = Hole("referred", partial(references, grammar, function))
    veto = Rule.HOLES_CAN_BE_FILLED.unless(referred.can_be_filled)
    yield Action("reference", type=type, veto=veto, rest=referred)


def arrow(names: Sequence[str]) -> str:
    return f"{names[0]} -> " if len(names) == 1 else f"({', '.join(names)}) -> "


def references(grammar: Grammar, function: Method) -> Iterator[Action]:
    """Those that fit, the likeliest kinds first."""
    scope, given = grammar.scope, tuple(map(closed, function.parameters))
    offer = partial(_references, grammar, function)
    if given and (spelling := scope.spell(raw(given[0]))):
        yield from offer("parameter", *spelling, _methods(grammar, given[0], is_static=False), given[1:])
    if not scope.is_static:
        yield from offer("own", "this", (), _methods(grammar, scope.this, is_static=False), given)
    for type in dict.fromkeys(map(raw, _holders(scope.this, given, closed(function.result)))):
        if spelling := scope.spell(type):
            created = [each._replace(result=type) for each in scope.constructors_of(type) or ()]
            yield from offer("class", *spelling, [*_methods(grammar, type, is_static=True), *created], given)
    for variable in grammar.ingredients.variables if given and UNKNOWN not in given else ():
        if not grammar.ingredients.reading_veto(variable):
            methods = _methods(grammar, variable.type, is_static=False)
            yield from offer("variable", variable.name, (), methods, given)


def _holders(this: Type, given: Sequence[Type], result: Type) -> Iterator[Type]:
    """The classes whose static methods and constructors are worth a look."""
    yield this
    yield from (boxed(each) for each in (*given, result) if isinstance(boxed(each), ClassType))
    if len(given) == 1:
        yield from (_OBJECTS, STRING, *(_NUMBERS if given[0] is STRING else ()))
    if given and is_numeric(given[0]) is not False:
        yield from (_MATH, *(_NUMBERS if given[0] is UNKNOWN else ()))


def _methods(grammar: Grammar, type: Type, *, is_static: bool) -> Sequence[Method]:
    methods = grammar.scope.methods_of(type) or ()
    return grammar.ingredients.around.shortlist(
        [m for m in methods if m.is_static == is_static and m.name not in _NOT_WORTH_REFERRING_TO]
    )


def _references(
    grammar: Grammar,
    function: Method,
    kind: str,
    qualifier: str,
    imports: tuple[str, ...],
    methods: Iterable[Method],
    arguments: Sequence[Type],
) -> Iterator[Action]:
    by_name: dict[str, list[Method]] = {}
    for each in methods:
        if len(each.parameters) == len(arguments):
            by_name.setdefault("new" if each.name == CONSTRUCTOR else each.name, []).append(each)
    for name, overloads in by_name.items():
        method = reached(grammar.snapshot, overloads, arguments)
        if method and can_implement(grammar, method, function):
            code = f"{qualifier}::{name}"
            yield Action(f"reference:{kind}", (code,), name, method.result, imports=imports)


def can_implement(grammar: Grammar, method: Method, function: Method) -> bool:
    """By its result and its exceptions."""
    types = grammar.types
    gives = function.result is VOID or types.assignable(method.result, function.result) is not False
    return gives and all(
        not types.is_checked(thrown) or any(types.assignable(thrown, each) for each in function.throws)
        for thrown in method.throws
    )
