"""How the code around a member uses each token. Most of what a fix needs is written somewhere close by."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain, pairwise

from tree_sitter import Node

from mutemapr.java.syntax import text
from mutemapr.rules.nearby import members_around

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*|[\w$]+|[-+*/%&|^!<>=]+|[;{}])""",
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


class Usage:
    def __init__(self, member: Node) -> None:
        self._phrases = [
            phrase for other in members_around(member) for phrase in _member_phrases(text(other))
        ]
        self.counts = Counter(chain.from_iterable(self._phrases))
        self.pairs = Counter(chain.from_iterable(map(pairwise, self._phrases)))

    def echoes(self, statement: Node) -> dict[str, int]:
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
