"""Code that looks like a statement's, and how its names would read here."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import children, member_of, parse, statements
from mutemapr.rules.nearby import members_around, sub_words
from mutemapr.templates.place import Place
from mutemapr.templates.tokens import tokens

_LEAST_LIKENESS = 0.65
_FEWEST_TOKENS = 4  # `return x;` looks like too much
_MOST_TOKENS = 80
_MOST_DONORS = 4
_LARGEST_MEMBER = 8000  # bytes
_NAME = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|([A-Za-z_$][\w$]*)""")


class Donor(NamedTuple):
    likeness: float
    statement: Node
    names: Mapping[str, str]  # from its own to ours


def header_of(statement: Node) -> str:
    """Without the statements that it holds."""
    body = statement.child_by_field_name("consequence") or statement.child_by_field_name("body")
    return (
        (statement.text or b"")[: body.start_byte - statement.start_byte if body else None].decode().rstrip()
    )


@lru_cache(maxsize=64)
def _parsed_member(code: str) -> Node:
    return children(children(children(parse(b"class A {%s}" % code.encode()).root_node)[0])[-1])[0]


def similar_members(place: Place) -> list[Node]:
    """Those beside its own, and its namesakes elsewhere in the project."""
    members = [*members_around(member_of(place.statement)), *map(_parsed_member, place.around.extras.donors)]
    return [
        each for each in members if not each.has_error and each.end_byte - each.start_byte < _LARGEST_MEMBER
    ]


def donors(place: Place) -> list[Donor]:
    """The most alike first."""
    return sorted(_donors(place), key=lambda each: -each.likeness)[:_MOST_DONORS]


def _donors(place: Place) -> Iterator[Donor]:
    own = tokens(header_of(place.statement))
    if not _FEWEST_TOKENS <= len(own) <= _MOST_TOKENS:
        return
    matcher = SequenceMatcher(None, own, own, autojunk=False)
    for member in place.memo(similar_members):
        for other in statements(member):
            if other.type == place.statement.type and other != place.statement:
                matcher.set_seq1(theirs := tokens(header_of(other)))
                if matcher.quick_ratio() >= _LEAST_LIKENESS and matcher.ratio() >= _LEAST_LIKENESS:
                    yield Donor(matcher.ratio(), other, renaming(theirs, own))


def renaming(theirs: Sequence[bytes], own: Sequence[bytes]) -> dict[str, str]:
    """The names that stand in the same places of two similar runs of tokens."""
    matcher = SequenceMatcher(None, theirs[:_MOST_TOKENS], own[:_MOST_TOKENS], autojunk=False)
    pairs = (
        (one.decode(), another.decode())
        for kind, i, j, k, m in matcher.get_opcodes()
        if kind == "replace" and j - i == m - k
        for one, another in zip(theirs[i:j], own[k:m], strict=True)
    )
    return {a: b for a, b in pairs if a.isidentifier() and b.isidentifier()}


def adapted(known: Collection[str], code: str, names: Mapping[str, str]) -> str:
    """Where `width` is our `height`, `maxWidth` is our `maxHeight`, if we have one."""
    trades = {
        old: new
        for one, other in names.items()
        if len(sub_words(one)) == len(sub_words(other))
        for old, new in zip(sub_words(one), sub_words(other), strict=True)
        if old != new
    }

    def ours(found: re.Match[str]) -> str:
        name = found[0]
        if not found[1] or name in names or trades.keys().isdisjoint(sub_words(name)):
            return names.get(name, name)
        wanted = tuple(trades.get(word, word) for word in sub_words(name))
        alike = (each for each in known if sub_words(each) == wanted)
        return next((each for each in alike if each[0].isupper() == name[0].isupper()), name)

    return _NAME.sub(ours, code)
