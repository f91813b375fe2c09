"""Chooses among methods of one name (JLS 15.12.2)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from mutemapr.java.types.generics import erase, is_free
from mutemapr.java.types.kinds import UNKNOWN, Answer, ArrayType, Primitive, Type
from mutemapr.java.types.relations import Relations, every
from mutemapr.java.types.symbols import Method

Argument: TypeAlias = Type | Callable[[Type], Answer]
"""Its type, or for a lambda or method reference, a test of the parameter."""


class Choice(NamedTuple):
    method: Method
    parameters: tuple[Type, ...]  # one for each argument


def choose(methods: Sequence[Method], arguments: Sequence[Argument], relations: Relations) -> list[Choice]:
    """All that the call may reach. There are several only when unknown types leave that open."""
    fixed = [Choice(each, each.parameters) for each in methods if len(each.parameters) == len(arguments)]
    spread = [
        Choice(each, _spread(each, len(arguments)))
        for each in methods
        if each.is_varargs and len(each.parameters) <= len(arguments) + 1
    ]
    possible: dict[Choice, None] = {}
    for choices, may_box in ((fixed, False), (fixed, True), (spread, True)):
        answers = {each: _takes(each, arguments, may_box, relations) for each in choices}
        sure = [each for each, answer in answers.items() if answer]
        doubtful = [each for each, answer in answers.items() if answer is None]
        possible |= dict.fromkeys(
            each
            for each in sure + doubtful
            if not any(_beats(other, each, relations) for other in sure if other is not each)
        )
        if sure:
            break
    return list(possible)


def by_arity(methods: Sequence[Method], count: int) -> list[Choice]:
    """For a call that no method seems to take."""
    return [
        Choice(each, _spread(each, count) if each.is_varargs else each.parameters)
        for each in methods
        if len(each.parameters) == count or (each.is_varargs and len(each.parameters) <= count + 1)
    ]


def _spread(method: Method, count: int) -> tuple[Type, ...]:
    *fixed, last = method.parameters
    return (*fixed, *[last.element if isinstance(last, ArrayType) else UNKNOWN] * (count - len(fixed)))


def _takes(choice: Choice, arguments: Sequence[Argument], may_box: bool, relations: Relations) -> Answer:
    def fits(argument: Argument, parameter: Type) -> Answer:
        if callable(argument):
            return argument(parameter)
        if may_box:
            return relations.assignable(argument, parameter)
        return not (is_free(argument) and isinstance(parameter, Primitive)) and relations.is_subtype(
            argument, parameter
        )

    return every(map(fits, arguments, choice.parameters))


def _beats(one: Choice, other: Choice, relations: Relations) -> bool:
    return _is_as_specific(one, other, relations) and not _is_as_specific(other, one, relations)


def _is_as_specific(one: Choice, other: Choice, relations: Relations) -> bool:
    pairs = list(zip(one.parameters, other.parameters, strict=True))
    if one.method.is_varargs and other.method.is_varargs and len(one.method.parameters) > len(pairs):
        pairs.append((_spread(one.method, len(pairs) + 1)[-1], _spread(other.method, len(pairs) + 1)[-1]))
    return all(below is above or relations.is_subtype(erase(below), erase(above)) for below, above in pairs)
