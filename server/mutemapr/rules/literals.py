"""The literals that an edit may write."""

import re
from collections import Counter
from collections.abc import Iterator

from mutemapr.java.types.kinds import BOOLEAN, CHAR, DOUBLE, FLOAT, INT, LONG, NULL, STRING, Type

_COMMON: tuple[str, ...] = (
    "null",
    "true",
    "false",
    "0",
    "1",
    "2",
    "-1",
    '""',
    "0L",
    "1.0",
    "0.0",
    "' '",
    '" "',
)
_COMMON += ('"UTF-8"', '"/"', '"."', '","', '"\\n"', "1L", "10", "100", "1000", "0xFF")
_MARKS = (*"/.,:;-_=*?#$%&+()[]{}<>|@ ", "\\n", "\\r", "\\t", "\\\\")
CHARACTERS = tuple(f"'{mark}'" for mark in _MARKS)
_ROUND_NUMBERS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 16, 20, 30, 32, 60, 64, 100, 128, 255, 256, 1000, 1024, -1)
_NEARBY_LIMIT = 40
_LONGEST_WORD = 20
_CHARACTER = re.compile(r"\\u+\w{4}|\\[0-7]+|\\.|.")
_DECIMAL = re.compile(r"(0|[1-9]\d{0,8})(\.0*)?([lLfFdD]?)")

_KEYWORDS: dict[str, Type] = {"null": NULL, "true": BOOLEAN, "false": BOOLEAN}


def literal_type(word: str) -> Type | None:
    """None if the word is no literal."""
    if word[0] in "\"'":
        return STRING if word[0] == '"' else CHAR
    number = word.lstrip("-.").lower()
    if not number[:1].isdigit():
        return _KEYWORDS.get(word)
    if number.endswith("l"):
        return LONG
    if number.startswith(("0x", "0b")) or word.lstrip("-").replace("_", "").isdigit():
        return INT
    return FLOAT if number.endswith("f") else DOUBLE


def usual_literals(own: Counter[str], around: Counter[str]) -> list[str]:
    """Everyday literals, then those of the member, then the commonest of its neighbours."""
    ranked = [*own, *(word for word, _ in around.most_common())]
    nearby = [word for word in dict.fromkeys(ranked) if literal_type(word)]
    return list(dict.fromkeys([*_COMMON, *nearby[:_NEARBY_LIMIT]]))


def variations(literal: str) -> dict[str, str]:
    """Literals that are a typical slip away from this one, each with the name of the slip."""
    if number := _DECIMAL.fullmatch(literal):
        value, suffix = int(number[1]), (number[2] or "") + number[3]
        near = {"next": value + 1, "previous": value - 1, "double": value * 2, "tenfold": value * 10}
        near |= {"half": value // 2, "tenth": value // 10, "negative": -value}
        values = [*(("round", each) for each in _ROUND_NUMBERS), *reversed(near.items())]
        found = {f"{each}{suffix}": slip for slip, each in values if abs(each) < 2**31}
        return found | {f"{value}{other}": "retyped" for other in ("", "L", ".0", "f", ".0f", "d")}
    if literal.startswith("'"):
        return dict.fromkeys(CHARACTERS, "mark") | (
            {} if '"' in literal else {f'"{literal[1:-1]}"': "retyped"}
        )
    if literal.startswith('"') and not literal.startswith('"""'):
        return {f'"{each}"': slip for slip, each in _texts(_CHARACTER.findall(literal[1:-1]))}
    return {}


def _texts(characters: list[str]) -> Iterator[tuple[str, str]]:
    """The likelier slips come last."""
    inner = "".join(characters)
    for mark in _MARKS:
        yield from (("mark-after", inner + mark), ("mark-before", mark + inner))
    for at in range(1, min(len(characters) - 1, _LONGEST_WORD)):
        yield "inner-dropped", "".join(characters[:at] + characters[at + 1 :])
    yield from (("last-dropped", "".join(characters[:-1])), ("first-dropped", "".join(characters[1:])))
    yield from (("space-after", f"{inner} "), ("space-before", f" {inner}"), ("trimmed", inner.strip(" ")))
    if "\\" not in inner:
        yield from (
            ("capital", inner[:1].swapcase() + inner[1:]),
            ("lower", inner.lower()),
            ("upper", inner.upper()),
        )
