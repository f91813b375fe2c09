"""The code around a statement. Most of what a fix needs is written somewhere close by."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain

from tree_sitter import Node, Query, QueryCursor

from mutemapr.java.syntax.nodes import CLASS_BODIES, COMMENTS, JAVA, children, member_of, text

_NEIGHBOURS = 12  # members on either side, so that the cost does not grow with the file
_REACH = 300  # syntax nodes on either side, for the same reason
_CALLS = Query(JAVA, "(method_invocation object: (_)) @call")
_SUB_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_TOKEN = re.compile(
    r'''//[^\r\n]*|/\*.*?\*/|""".*?"""'''
    r"""|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d(?:[eE][-+]\d|[\w.])*|[\w$]+)""",
    re.DOTALL,
)


def members_around(member: Node) -> list[Node]:
    """The member and its closest siblings, without the half-typed ones."""
    siblings = children(member.parent) if member.parent else [member]
    sound = [each for each in siblings if each == member or not each.has_error]
    own = sound.index(member)
    return sound[max(0, own - _NEIGHBOURS) : own + _NEIGHBOURS + 1]


@lru_cache(maxsize=1024)
def words_of(code: str) -> Counter[str]:
    """How often each name and literal occurs. The result is shared: do not change it."""
    return Counter(filter(None, _TOKEN.findall(code)))


@lru_cache(maxsize=1 << 15)
def sub_words(name: str) -> tuple[str, ...]:
    """`maxHTTPSize` is max, http, size."""
    return tuple(word.lower() for word in _SUB_WORD.findall(name))


def words_around(node: Node) -> Counter[str]:
    counts: Counter[str] = Counter()
    for member in members_around(member_of(node)):
        counts.update(words_of(text(member)))
    return counts


def calls_around(statement: Node) -> list[Node]:
    """The calls on a receiver in the members around it, closest first."""
    found = (
        QueryCursor(_CALLS).captures(each).get("call", []) for each in members_around(member_of(statement))
    )
    return sorted(
        chain.from_iterable(found),
        key=lambda call: (abs(call.start_byte - statement.start_byte), call.end_byte),
    )


def nodes_around(statement: Node) -> list[Node]:
    """The closest nodes of the statement's member, closest first. Nested classes are left out."""
    before: list[Node] = []
    after: list[Node] = []
    pending = [member_of(statement)]
    while pending and len(after) < _REACH:
        node = pending.pop()
        if node.type not in COMMENTS and node.type not in CLASS_BODIES and "annotation" not in node.type:
            (before if node.start_byte < statement.start_byte else after).append(node)
            pending += reversed(node.named_children)
    ranked = [*enumerate(after), *enumerate(reversed(before[-_REACH:]))]
    return [node for _, node in sorted(ranked, key=lambda pair: pair[0])]
