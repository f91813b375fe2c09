"""Calls and field accesses. Each argument is a hole of its parameter's type, which is rule 7."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from mutemapr.java.types.inference import instantiated
from mutemapr.java.types.kinds import UNKNOWN, ClassType, Type
from mutemapr.java.types.symbols import CONSTRUCTOR, Method, Variable
from mutemapr.rules.calls import spread
from mutemapr.rules.constraints import Standing, TypeConstraint
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Part, Slot, SoFar
from mutemapr.rules.ingredients import raw
from mutemapr.rules.rule import Rule

_EXTRA_VARARGS = 3
_FUNCTIONS = {
    ClassType(f"java.util.{each}") for each in ("Comparator", "stream.Collector", "function.Predicate")
}


def of_value(
    grammar: Grammar, constraint: TypeConstraint, type: Type, standing: Standing
) -> Iterator[Action]:
    yield from grammar.fitted(constraint, Standing.CALL, instance_calls, type)
    fields = _fields_of(grammar, type, is_static=False)
    for field, action in zip(fields, _fields(grammar, constraint, fields), strict=True):
        if standing is Standing.UNDER_CONSTRUCTION:
            action.veto = action.veto or grammar.ingredients.blank_field_veto(field)
        yield action


def without_receiver(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    return grammar.fitted(constraint, Standing.CALL, _calls_in_scope, grammar.scope.this)


def of_super(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    return grammar.fitted(constraint, Standing.CALL, _super_calls, grammar.scope.superclass)


def of_class(grammar: Grammar, constraint: TypeConstraint, type: Type) -> Iterator[Action]:
    # Only its target tells what the `x` of `Comparator.comparing(x -> ...)` is.
    is_factory = any(_makes_function(each, constraint.type) for each in grammar.scope.methods_of(type) or ())
    wanted = constraint.type if is_factory else UNKNOWN
    yield from grammar.fitted(constraint, Standing.CALL, _static_calls, type, wanted)
    yield from _fields(grammar, constraint, _fields_of(grammar, type, is_static=True))
    literal = ClassType("java.lang.Class", (type,))
    yield Action(
        "class-literal", (SoFar(), ".class"), "class", literal, rest=grammar.tail(literal, constraint)
    )


def constructors(grammar: Grammar, constraint: TypeConstraint, type: Type) -> Iterator[Action]:
    return grammar.fitted(constraint, Standing.CALL, _constructor_calls, type)


def diamond(grammar: Grammar, type: Type) -> str:
    return "<>" if grammar.snapshot.types.is_generic(type) else ""


def _or_guessed(grammar: Grammar, type: Type, methods: Sequence[Method] | None) -> Sequence[Method]:
    """Where the class or one above it is missing, any method that is called nearby may be one of its own."""
    if methods is not None and grammar.scope.knows_all_of(type):
        return methods
    known = {method.name for method in methods or ()}
    guesses = (Method(name, (UNKNOWN,) * arity, UNKNOWN) for name, arity in grammar.ingredients.around.calls)
    return [*(methods or ()), *(guess for guess in guesses if guess.name not in known)]


def instance_calls(grammar: Grammar, type: Type) -> Iterator[Action]:
    methods = _or_guessed(grammar, type, grammar.scope.methods_of(type))
    return _calls(grammar, [each for each in methods if not each.is_static])


def _calls_in_scope(grammar: Grammar, _: Type) -> Iterator[Action]:
    return _calls(grammar, grammar.ingredients.methods, has_receiver=False)


def _super_calls(grammar: Grammar, superclass: Type) -> Iterator[Action]:
    methods = _or_guessed(grammar, superclass, grammar.scope.super_methods)
    return _calls(grammar, [each for each in methods if not each.is_static and not each.is_abstract])


def _makes_function(method: Method, wanted: Type) -> bool:
    return method.is_static and raw(wanted) in _FUNCTIONS and raw(method.result) is raw(wanted)


def _static_calls(grammar: Grammar, type: Type, wanted: Type) -> Iterator[Action]:
    methods = grammar.scope.methods_of(type)
    statics = methods and [
        instantiated(each, (), wanted, grammar.types) if _makes_function(each, wanted) else each
        for each in methods
        if each.is_static
    ]
    return _calls(grammar, _or_guessed(grammar, type, statics))


def _constructor_calls(grammar: Grammar, type: Type) -> Iterator[Action]:
    known = grammar.scope.constructors_of(type)
    guessed = [Method(CONSTRUCTOR, (UNKNOWN,) * arity, type) for arity in range(3)]
    return _calls(grammar, [each._replace(result=type) for each in (guessed if known is None else known)])


def _calls(grammar: Grammar, methods: Sequence[Method], has_receiver: bool = True) -> Iterator[Action]:
    """Overloads that differ in their last parameter alone, like those of `append`, make one action."""
    groups: dict[tuple[str, Type, tuple[Type, ...], int, Rule | None], list[Type]] = defaultdict(list)
    for method in grammar.ingredients.around.shortlist(methods):
        veto = grammar.ingredients.throwing_veto(method)
        if not has_receiver and not grammar.scope.is_reachable(method):
            veto = Rule.INSTANCE_AT_HAND
        for parameters in _parameter_lists(method):
            groups[method.name, method.result, parameters[:-1], len(parameters), veto] += parameters[-1:]
    for (name, result, leading, arity, veto), lasts in groups.items():
        parts: list[Part] = [SoFar()] if has_receiver else []
        parts.append("(" if name == CONSTRUCTOR else f".{name}(" if has_receiver else f"{name}(")
        for parameter in leading:
            parts += (Slot(grammar.argument((parameter,))), ", ")
        if arity:
            parts.append(Slot(grammar.argument(tuple(dict.fromkeys(lasts)))))
        yield Action(
            "constructor" if name == CONSTRUCTOR else "method",
            (*parts, ")"),
            "" if name == CONSTRUCTOR else name,
            result,
            traits=(f"arity:{min(arity, 4)}",),
            veto=veto,
        )


def _parameter_lists(method: Method) -> Iterator[tuple[Type, ...]]:
    yield method.parameters
    if method.is_varargs:
        fewest = len(method.parameters) - 1
        yield from (spread(method, fewest + extra) or () for extra in range(_EXTRA_VARARGS + 1))


def _fields_of(grammar: Grammar, type: Type, *, is_static: bool) -> Sequence[Variable]:
    fields = [each for each in grammar.scope.fields_of(type) or () if each.is_static == is_static]
    return grammar.ingredients.around.shortlist(fields)


def _fields(grammar: Grammar, constraint: TypeConstraint, fields: Iterable[Variable]) -> Iterator[Action]:
    for field in fields:
        standing = Standing.VALUE if field.is_final else Standing.TARGET
        yield Action(
            "field",
            (SoFar(), f".{field.name}"),
            field.name,
            field.type,
            traits=(constraint.fit(field.type),),
            veto=constraint.dead_end(field.type, standing),
            rest=grammar.tail(field.type, constraint, standing),
        )
