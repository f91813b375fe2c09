"""The other values that are worth trying at a site."""

from collections.abc import Iterator
from contextlib import suppress
from math import isfinite

from mutemapr.jvm.values import EVERY_TIME, Intervention, Values
from mutemapr.repair.diagnose.failure import Failure

_LAST_FLIPPED = 6
_LAST_CHANGED = 2
_BITS = {"int": 31, "long": 63}


def interventions_at(site: int, values: Values, failure: Failure) -> list[Intervention]:
    """The likeliest first. What went wrong was mostly evaluated last, or in an unusual way."""
    latest = values.evaluations[::-1]
    is_repeated = values.total > 1
    if values.type == "boolean":
        firsts = {trait: each for each in latest for trait in each.traits}.values()
        chosen = [*latest[:1], *firsts, *latest[:_LAST_FLIPPED]]
        found = [Intervention(site, each.number, _negated(each.value)) for each in chosen]
        fixed = ("true", "false") if {"true", "false"} <= values.traits else ()
        found[1:1] = [Intervention(site, EVERY_TIME, each) for each in (None, *fixed) if is_repeated]
        return list(dict.fromkeys(found))
    found = [
        Intervention(site, each.number, other)
        for each in latest[:_LAST_CHANGED]
        for other in _others(values.type, each.value, failure)
    ]
    if is_repeated and values.type in _BITS:
        found[1:1] = [Intervention(site, EVERY_TIME, shift=shift) for shift in (1, -1)]
    return list(dict.fromkeys(found))


def _negated(value: str) -> str:
    return "false" if value == "true" else "true"


def _others(type: str | None, value: str, failure: Failure) -> Iterator[str]:
    if type == "String" and failure.expected is not None and value == f'"{failure.actual}"':
        yield failure.expected
    elif type in _BITS and value.lstrip("-").isdecimal():
        number = int(value)
        others = [number + 1, number - 1, 0, -number]
        with suppress(ValueError):
            others.insert(0, number + int(failure.expected or "") - int(failure.actual or ""))
        yield from (str(each) for each in others if each != number and abs(each) < 1 << _BITS[type])
    elif type == "double" and value == failure.actual:
        with suppress(ValueError):
            if isfinite(expected := float(failure.expected or "")):
                yield repr(expected)
