"""Spellings that mean just what the edit language writes, so that a real fix with one is recognised."""

import re
from collections.abc import Callable

_NAME = rb"[\w.]+(?:\(\)[\w.]*)*"
_EMPTY_CATCH = rb"catch ?\((?:final )?([\w.]+) \w+ ?\)(\s*\{\s*\})"
_SYNONYMS = [
    (re.compile(pattern), usual)
    for pattern, usual in (
        (rb"(new [\w.]+) ?<[\w\s,.?<>\[\]]+> ?\(", rb"\1<>("),
        (rb"\bnull ?([=!]=) ?(%s)(?=\s*[)&|?;])" % _NAME, rb"\2 \1 null"),
        (_EMPTY_CATCH, rb"catch (\1 ignored)\2"),
        (rb"\bfinal ([\w.<>\[\],? ]+ \w+ ?[=)])", rb"\1"),
        (rb"(Collections\.)<[\w\s,.?<>\[\]]+> ?(empty\w+)", rb"\1\2"),
    )
]


def in_usual_spelling(fixed: bytes, faulty: bytes) -> bytes:
    """Respells what the fix adds: type arguments, `null == x`, `final`, the name in an empty `catch`."""

    def respelled(usual: bytes) -> Callable[[re.Match[bytes]], bytes]:
        return lambda match: match[0] if match[0] in faulty else match.expand(usual)

    for pattern, usual in _SYNONYMS:
        if len(pattern.findall(fixed)) > len(pattern.findall(faulty)):
            fixed = pattern.sub(respelled(usual), fixed)
    return fixed
