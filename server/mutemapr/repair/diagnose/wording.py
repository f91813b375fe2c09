"""Observed values, code and tests in a sentence."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from mutemapr.jvm.outcome import Outcome
from mutemapr.project.reports import without_arguments
from mutemapr.repair.diagnose.sites import Site

# How a value appears.
Show = Callable[[str], str]

_LONGEST_CODE = 60
_LONGEST_VALUE = 40
_MOST_OPERANDS = 3
_NO_STRING = re.compile(r"-?\d{1,19}(\.\d{1,20}(E-?\d+)?)?|true|false|null")


class Sentence(NamedTuple):
    text: str
    # For what leaves the machine. A test's data may be secret.
    without_strings: str


def sentences(write: Callable[[Show], Iterable[str]]) -> tuple[Sentence, ...]:
    return tuple(Sentence(*each) for each in zip(write(str), write(_hidden), strict=True))


def literal(text: str, is_string: bool = False) -> str:
    """Text from a failure's message, as the worker would show such a value."""
    if _NO_STRING.fullmatch(text) and not is_string:
        return text
    return json.dumps(cut(text, _LONGEST_VALUE), ensure_ascii=not text.isprintable())


def code(source: str) -> str:
    return f"`{cut(' '.join(source.split()), _LONGEST_CODE)}`"


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def test_name(test: Outcome) -> str:
    """Without its arguments."""
    return code(without_arguments(test.name).rpartition("#")[2].rpartition(".")[2])


def with_operands(site: Site | None, operands: Mapping[int, str], sites: Sequence[Site], show: Show) -> str:
    """As ", with `a` being 1 and `b` 2". Empty if they would tell nothing."""
    named = {code(sites[n].code): value for n, value in sorted(operands.items()) if not sites[n].is_literal}
    values = list(named.values())
    if site and site.comparison and len(values) == 2 and values[0] == values[1] and " " not in values[0]:
        return f", with both {show(values[0])}"
    parts = [f"{name} {'being ' * (not at)}{show(value)}" for at, (name, value) in enumerate(named.items())]
    is_negation = site and site.code.startswith("!") and len(parts) == 1
    return f", with {joined(parts[:_MOST_OPERANDS])}" if parts and not is_negation else ""


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def which_time(number: int, total: int) -> str:
    """As " the 2nd of 5 times". Empty if it ran once."""
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    place = {total: "last", 1: "first", 2: "second"}.get(number, f"{number}{suffix}")
    return f" the {place} of {total} times" * (total > 1)


def _hidden(value: str) -> str:
    return {'"': "a string", "'": "a character"}.get(value[:1], value)
