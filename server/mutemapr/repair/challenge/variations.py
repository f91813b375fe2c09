"""Calls that differ from a test's in one argument: a neighbour, a bound, an empty value or null."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from tree_sitter import Node

from mutemapr.java.syntax.nodes import FIELDS, children, text, walk
from mutemapr.jvm.steps import Call, Operand

T = TypeVar("T")

STRING, CHARACTER, BOOLEAN = "java.lang.String", "java.lang.Character", "java.lang.Boolean"
BITS = {"java.lang.Byte": 8, "java.lang.Short": 16, "java.lang.Integer": 32, "java.lang.Long": 64}
FRACTIONS = ("java.lang.Float", "java.lang.Double")
PRIMITIVES = ("boolean", "char", "byte", "short", "int", "long", "float", "double")

_MOST_CONSTANTS = 4
_LARGEST_BOUND = 1_000_000  # it may become the size of an array


class Constants(NamedTuple):
    """Those of the changed code. Its bounds are likely to be among them."""

    numbers: tuple[int, ...] = ()
    texts: tuple[str, ...] = ()

    @staticmethod
    def of(members: Iterable[Node]) -> "Constants":
        numbers: list[int] = []
        texts = []
        for node in (each for member in members for each in _with_fields(member)):
            if node.type == "decimal_integer_literal":
                numbers.append(int(text(node).replace("_", "").rstrip("lL")))
            elif node.type in ("string_literal", "character_literal") and 2 < len(text(node)) < 8:
                with suppress(UnicodeError):
                    texts.append(text(node)[1:-1].encode("latin-1").decode("unicode_escape"))
        bounds = (each for each in dict.fromkeys(numbers) if 1 < each <= _LARGEST_BOUND)
        return Constants(tuple(bounds)[:_MOST_CONSTANTS], tuple(dict.fromkeys(texts))[:_MOST_CONSTANTS])


def variations_of(call: Call, constants: Constants) -> Iterator[Call]:
    """The arguments take turns, those of the last step first."""
    places = [
        (at, place)
        for at, step in reversed(list(enumerate(call)))
        for place in range(not step.is_static, len(step.operands))
    ]
    return in_turn(_varied_at(call, at, place, constants) for at, place in places)


def in_turn(rows: Iterable[Iterable[T]]) -> Iterator[T]:
    return (each for turn in zip_longest(*rows) for each in turn if each is not None)


def _varied_at(call: Call, at: int, place: int, constants: Constants) -> Iterator[Call]:
    step = call[at]
    operand, declared = step.operands[place], (step.parameters or ())[place - (not step.is_static)]
    others = [*_others(operand, constants), *[Operand()] * (declared not in PRIMITIVES)]
    others += [Operand(type=STRING, text=e) for e in ("", "a") if operand == Operand() and declared == STRING]
    for other in (each for each in dict.fromkeys(others) if each != operand):
        operands = (*step.operands[:place], other, *step.operands[place + 1 :])
        yield (*call[:at], step._replace(operands=operands), *call[at + 1 :])


def _others(operand: Operand, constants: Constants) -> Iterator[Operand]:
    if (elements := operand.elements) is None:
        yield from (operand._replace(text=each) for each in _texts(operand, constants))
        return
    for each in (elements[:-1], elements[1:], elements[::-1], (), elements[:1], elements + elements[-1:]):
        yield operand._replace(elements=each)
    holds_objects = len(operand.type or "") > len("[I")
    for at in {0, len(elements) - 1} if elements else ():
        for other in [*_others(elements[at], constants)][:3] + [Operand()] * holds_objects:
            yield operand._replace(elements=(*elements[:at], other, *elements[at + 1 :]))


def _texts(operand: Operand, constants: Constants) -> Iterable[str]:
    value = operand.text or ""
    if operand.type in BITS:
        number, limit = int(value), 1 << (BITS[operand.type] - 1)
        near = [bound + shift for bound in constants.numbers for shift in (0, -1, 1)]
        numbers = [number + 1, number - 1, 0, *near[:3], 2 * number, -number, 1, -1, *near[3:], number // 2]
        return (str(each) for each in numbers if -limit <= each < limit)
    if operand.type in FRACTIONS:
        real = float(value)
        reals = [real + 1, real - 0.5, 0.0, -real, 2 * real, *map(float, constants.numbers)]
        return (repr(each) for each in reals if math.isfinite(each) and abs(each) < 1e30)
    if operand.type == CHARACTER:
        return [chr(ord(value) ^ 1), *(each[0] for each in constants.texts), " ", "a", "0"]
    if operand.type == STRING:
        own = [form for each in constants.texts for form in (value + each, each + value, each)]
        changed = value[:-1] + chr(ord(value[-1:] or "`") ^ 1)
        return [
            value[:-1],
            value[1:],
            "",
            changed,
            *own[:3],
            value.swapcase(),
            value * 2,
            f"{value} ",
            *own[3:],
        ]
    return [str(value != "true").lower()] if operand.type == BOOLEAN else ()


def _with_fields(member: Node) -> Iterator[Node]:
    """Its nodes, and those of the fields beside it that it names."""
    yield from (nodes := list(walk(member)))
    names = {text(each) for each in nodes if each.type == "identifier"}
    for field in (each for each in children(member.parent or member) if each.type in FIELDS):
        if any(text(each) in names for each in walk(field) if each.type == "identifier"):
            yield from walk(field)
