"""Slips in the small languages that strings hold: formats, date patterns, regular expressions, text blocks.

The patterns match Java source, so one backslash of a regular expression is two here.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

_MOST_PLACES = 8  # for each kind of slip in one string


class Slip(NamedTuple):
    name: str
    pattern: str
    replacements: Sequence[str]


_SPECIFIER = r"(?:\d+\$)?[-#+0,(]*\d*(?:\.\d+)?[a-zA-Z]"
_OPENING = r"(?<!%)(%(?:\d+\$)?)"
FORMAT = (
    Slip("percent", rf"(?<!%)%(?!%|{_SPECIFIER})", ["%%"]),
    Slip("percent", rf"(%{_SPECIFIER})(?!%)", [r"\1%%"]),
    Slip("conversion", rf"{_OPENING}([-#+0,(]*\d*)[sdfxX]", [rf"\1\2{each}" for each in "sdfxX"]),
    Slip("precision", rf"{_OPENING}([-#+0,(]*\d*)(?:\.\d+)?[fsd]", [rf"\1\2.{each}f" for each in range(5)]),
    Slip("flag", rf"{_OPENING}[-0]?([1-9]\d*)", [r"\1\2", r"\1-\2", r"\g<1>0\2"]),
    Slip("flag", rf"{_OPENING}[,+]?(\d*(?:\.\d+)?[df])", [r"\1\2", r"\1,\2", r"\1+\2"]),
    Slip("width", rf"{_OPENING}(?:0?\d)?([dxX])", [r"\1\2", *(rf"\g<1>0{each}\2" for each in (2, 3, 4))]),
    Slip("line-end", r"%n|\\n", ["%n", r"\\n", ""]),
)
DATE = (
    *(
        Slip("letter", rf"(?<!{one}){one * size}(?!{one})", [other * size])
        for letters in ("yY", "mM", "dD", "hHk", "sS")
        for one, other in permutations(letters, 2)
        for size in range(1, 5)
    ),
    Slip("length", r"([a-zA-Z])\1*", [r"\1" * size for size in range(1, 5)]),
)
_ATOM = r"(?:\\\\[a-zA-Z.]|\]|\)|(?<!\\)\.)"
_UNESCAPED = r"(?<!\\\\)"
REGULAR_EXPRESSION = (
    Slip("escape", rf"{_UNESCAPED}(?<!\[)([.|$^?*+(){{\[])", [r"\\\\\1"]),
    Slip("unescape", r"\\\\([.|$^?*+(){\[])", [r"\1"]),
    Slip("quantifier", rf"{_UNESCAPED}(?<!\()(?:[*+?]|\{{\d+(?:,\d*)?\}})", ["*", "+", "?", ""]),
    Slip("quantifier", rf"({_ATOM}|^.$)(?![*+?{{])", [r"\1+", r"\1*", r"\1?"]),
    Slip("bound", r"\{(\d+)(?:,(\d*))?\}", [r"{\1}", r"{\1,}", r"{1,\1}"]),
    Slip("reluctant", rf"{_UNESCAPED}([*+])\??", [r"\1", r"\1?"]),
    Slip("class", r"\\\\[dwsDWS]", [*(rf"\\\\{each}" for each in "dwsDWS"), "."]),
    Slip("class", r"(?<!a-z)A-Z(?!a-z)|(?<!A-Z)a-z(?!A-Z)", ["a-z", "A-Z", "a-zA-Z", "A-Za-z", r"\g<0>0-9"]),
    Slip("class", rf"{_UNESCAPED}\[\^?", ["[", "[^"]),
    Slip("blank", r"^ $", [r"\\\\s+"]),
    Slip("blank", r"^([,;:=]|\\\\\|)$", [r"\1\\\\s*", r"\\\\s*\1\\\\s*"]),
    Slip("line-end", r"^\\n$", [r"\\\\R", r"\\r?\\n"]),
    Slip("anchor", r"^\^?", ["", "^"]),
    Slip("anchor", rf"{_UNESCAPED}\$$|(?<!\$)$", ["", "$"]),
    Slip("sign", r"(?<!-\?)\\\\d", [r"-?\g<0>"]),
    Slip("case", r"^(?!\(\?i\))", ["(?i)"]),
)
_BREAK = r"(?:\r\n?|\n)"
TEXT_BLOCK = (
    Slip("last-line-end", rf"(?<=\S){_BREAK}[ \t]*\Z", [""]),
    Slip("last-line-end", rf"({_BREAK}[ \t]*)([^\r\n]*\S)\Z", [r"\1\2\1"]),
    Slip("joined-lines", rf"(?<=[^\s\\])({_BREAK})", [r"\\\1", r" \\\1"]),
    Slip("split-lines", rf" ?\\({_BREAK})", [r"\1"]),
    Slip("trailing-space", rf"(?<=\S) ( *{_BREAK})", [r"\\s\1"]),
)


def near_misses(inner: str, slips: Sequence[Slip]) -> Iterator[tuple[str, str]]:
    """What stands between the quotes, with a slip mended at one place or at all, and the slip's name."""
    for name, pattern, replacements in slips:
        places = list(re.finditer(pattern, inner))[:_MOST_PLACES]
        for replacement in replacements if places else ():
            for each in places:
                yield name, inner[: each.start()] + each.expand(replacement) + inner[each.end() :]
            yield name, re.sub(pattern, replacement, inner)
