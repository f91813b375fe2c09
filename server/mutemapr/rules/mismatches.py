"""The literals that the difference between an expected and an actual value points to."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_PIECE = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_NUMBER = re.compile(r"(-?\d[\d_]*(\.\d+)?)([lLfFdD]?)")
# Where a literal's own text stops: at a format specifier, or at a text block's line end, joined or not.
_GAP = re.compile(r"%[-+,#\d$.]*[a-zA-Z]|\{\d*\}|\\?[\r\n]+[ \t]*")
_MOST_HUNKS = 4  # with more, the values have little to do with each other
_LONGEST_HUNK = 30
_CONTEXT = 3  # characters


class Mismatch(NamedTuple):
    expected: str
    actual: str


class _Hunk(NamedTuple):
    """A place where the actual text has `old`, and should have `new`. All four are as in Java source."""

    before: str
    old: str
    new: str
    after: str


def missing_literals(mismatch: Mismatch) -> list[str]:
    """What the actual text lacks. Never a whole value, which would only teach the code its test."""
    hunks = () if _numbers(mismatch) else _hunks(mismatch)
    return [f'"{each.new}"' for each in hunks if each.new and (each.before or each.after)]


def corrections(literal: str, mismatch: Mismatch) -> list[str]:
    """What a literal would have to be, if it caused the mismatch."""
    if number := _NUMBER.fullmatch(literal):
        found = _corrected_numbers(Decimal(number[1]), mismatch)
        return [_written(each, bool(number[2])) + number[3] for each in found if number[2] or each % 1 == 0]
    if literal[0] == "'":
        swaps = (each.new for each in _hunks(mismatch) if each.old == literal[1:-1])
        return [f"'{each}'" for each in swaps if re.fullmatch(r"[^'\\]|\\.", each)]
    if literal[0] != '"':
        return []
    quote = '"""' if literal.startswith('"""') else '"'
    inner = literal[len(quote) : -len(quote)]
    texts = [each for hunk in _hunks(mismatch) for each in _corrected_texts(inner, hunk)]
    all_at_once = inner
    for hunk in _hunks(mismatch):
        all_at_once = next(_corrected_texts(all_at_once, hunk), all_at_once)
    return [quote + each + quote for each in dict.fromkeys([all_at_once, *texts]) if each != inner]


def _corrected_texts(inner: str, hunk: _Hunk) -> Iterator[str]:
    """Wherever it holds the old text with what stood beside it, as far as its own text reaches."""
    for found in re.finditer(f"(?={re.escape(hunk.old)})", inner):
        head, tail = inner[: found.start()], inner[found.start() + len(hunk.old) :]
        left, right = _GAP.split(head)[-1][-_CONTEXT:], _GAP.split(tail)[0][:_CONTEXT]
        agrees = hunk.before.endswith(left) and hunk.after.startswith(right)
        splits_an_escape = (len(head) - len(head.rstrip("\\"))) % 2
        if agrees and (left or right or hunk.old) and not splits_an_escape:
            yield head + hunk.new + tail


def _corrected_numbers(old: Decimal, mismatch: Mismatch) -> list[Decimal]:
    """As a summand, a factor or a divisor."""
    pairs = [_numbers(mismatch), *(_numbers(Mismatch(each.new, each.old)) for each in _hunks(mismatch))]
    found: list[Decimal] = []
    for expected, actual in filter(None, pairs):
        found += (old + expected - actual, old - expected + actual)
        found += (old * expected / actual, old * actual / expected) if actual and expected else ()
    return [
        each for each in dict.fromkeys(found) if each != old and abs(each) < 2**31 and each == round(each, 6)
    ]


def _written(number: Decimal, is_fraction: bool) -> str:
    digits = f"{number.normalize():f}"
    return f"{digits}.0" if is_fraction and "." not in digits else digits


def _numbers(mismatch: Mismatch) -> tuple[Decimal, Decimal] | None:
    try:
        expected, actual = map(Decimal, mismatch)
    except InvalidOperation:
        return None
    is_plain = all(each.is_finite() and abs(each.adjusted()) < 20 for each in (expected, actual))
    return (expected, actual) if is_plain else None


@lru_cache(maxsize=16)
def _hunks(mismatch: Mismatch) -> list[_Hunk]:
    new, old = (_PIECE.findall(each) for each in mismatch)
    changes = [each for each in SequenceMatcher(None, old, new, False).get_opcodes() if each[0] != "equal"]
    hunks = [
        _narrowed(_Hunk(*map(_escaped, (old[:i], old[i:j], new[k:m], old[j:]))), new[k:m])
        for _, i, j, k, m in (changes if len(changes) <= _MOST_HUNKS else ())
    ]
    return [each for each in hunks if max(len(each.old), len(each.new)) <= _LONGEST_HUNK]


def _narrowed(hunk: _Hunk, new: list[str]) -> _Hunk:
    """Two words that ran together lack only what stands between them."""
    first, between, last = map(_escaped, (new[:1], new[1:-1], new[-1:]))
    ran_together = between and first + last == hunk.old
    return _Hunk(hunk.before + first, "", between, last + hunk.after) if ran_together else hunk


def _escaped(pieces: list[str]) -> str:
    """JSON's escapes are Java's, and ASCII can be saved in any encoding."""
    return json.dumps("".join(pieces))[1:-1]
