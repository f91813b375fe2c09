"""The literals that an edit may write."""

import re
from collections import Counter

from mutemapr.java.types import BOOLEAN, CHAR, DOUBLE, FLOAT, INT, LONG, NULL, STRING, Type

_COMMON = ("null", "true", "false", "0", "1", "2", "-1", '""', "0L", "1.0", "0.0", "' '", '" "')
_ROUND_NUMBERS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 16, 20, 30, 32, 60, 64, 100, 128, 255, 256, 1000, 1024, -1)
_NEARBY_LIMIT = 40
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
    if literal.startswith('"') and not literal.startswith('"""') and "\\" not in literal:
        inner = literal[1:-1]
        texts = {"trimmed": inner.strip(), "lower": inner.lower(), "upper": inner.upper()}
        texts |= {"space-after": f"{inner} ", "space-before": f" {inner}"}
        texts |= {"last-dropped": inner[:-1], "first-dropped": inner[1:]}
        return {f'"{each}"': slip for slip, each in reversed(texts.items())}
    return {}
