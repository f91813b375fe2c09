"""How the code around a member uses each token. Most of what a fix needs is written somewhere close by."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import text
from mutemapr.rules.nearby import members_around, sub_words

_TOKEN = re.compile(
    r'''//[^\r\n]*|/\*.*?\*/|""".*?"""'''
    r"""|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*|[\w$]+|[-+*/%&|^!<>=]+|[;{}])""",
    re.DOTALL,
)
_ENDS = frozenset(";{}")

Phrase = tuple[str, ...]


def phrases(code: str) -> tuple[Phrase, ...]:
    """The names, literals and operators of each simple statement or header."""
    found: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token in _ENDS:
            found.append([])
        elif token:
            found[-1].append(token)
    return tuple(tuple(phrase) for phrase in found if phrase)


_member_phrases = lru_cache(maxsize=512)(phrases)


@lru_cache(maxsize=1 << 14)
def _patterns(name: str) -> list[tuple[Phrase, str]]:
    """The name with each of its sub-words blanked in turn, and that word. Only names of one case match."""
    words = sub_words(name) if name.isidentifier() else ()
    case = "upper" if name[0].isupper() else "lower"
    return [((case, *words[:at], "", *words[at + 1 :]), word) for at, word in enumerate(words)]


class Namesake(NamedTuple):
    """A name that differs from another in one sub-word."""

    name: str
    gained: str
    lost: str


class Usage:
    def __init__(self, member: Node) -> None:
        self._phrases = [
            phrase for other in members_around(member) for phrase in _member_phrases(text(other))
        ]
        self.counts = Counter(chain.from_iterable(self._phrases))
        self.pairs = Counter(chain.from_iterable(map(pairwise, self._phrases)))

    @cached_property
    def nullable(self) -> set[str]:
        """The names that are compared with null, or set to it."""
        return {
            name
            for phrase in self._phrases
            if "null" in phrase
            for name, operator, value in zip(phrase, phrase[1:], phrase[2:], strict=False)
            if value == "null" and operator in ("==", "!=", "=")
        }

    def namesakes(self, name: str) -> Iterator[Namesake]:
        for pattern, lost in _patterns(name):
            for other, gained in self._by_pattern.get(pattern, ()):
                if gained != lost:
                    yield Namesake(other, gained, lost)

    @cached_property
    def _by_pattern(self) -> dict[Phrase, list[tuple[str, str]]]:
        found = defaultdict(list)
        for name in self.counts:
            for pattern, word in _patterns(name):
                found[pattern].append((name, word))
        return found

    def resemblance(self, statement: Node) -> dict[str, int]:
        """For each token, how much the most similar other statement with it resembles this one: 1 to 5."""
        own = next(iter(phrases(text(statement))), ())
        tokens = set(own)
        others = list(self._phrases)
        if own in others:
            others.remove(own)
        ranked = sorted(
            (5 * shared // len(tokens.union(phrase)), phrase)
            for phrase in others
            if (shared := len(tokens.intersection(phrase))) > 1
        )
        return {token: level for level, phrase in ranked if level for token in phrase}
