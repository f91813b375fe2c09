"""Code as a row of tokens, for comparing it whatever its layout and comments."""

import re
from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from os.path import commonprefix

from tree_sitter import Node

from mutemapr.java.syntax.nodes import text

Tokens = tuple[str, ...]

_TOKEN = re.compile(
    r"//[^\r\n]*|/\*.*?\*/|\ufeff"
    r'|("""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\r\n])*"|\'(?:\\.|[^\'\\\r\n])*\''
    r"|[\w$]+|[<>=!+\-*/&|^%]=|&&|\|\||\+\+|--|->|::|\S)",
    re.DOTALL,
)


@lru_cache(4096)
def tokens(code: str) -> Tokens:
    return tuple(filter(None, _TOKEN.findall(code)))


def tokens_of(*nodes: Node) -> Tokens:
    return tuple(token for node in nodes for token in tokens(text(node)))


def similarity(one: Counter[str], other: Counter[str]) -> float:
    """Dice's coefficient."""
    return 2 * (one & other).total() / max(1, one.total() + other.total())


def distance(before: Tokens, after: Tokens) -> tuple[int, int]:
    """How many go, and how many come."""
    kept = sum(block.size for block in SequenceMatcher(None, before, after, False).get_matching_blocks())
    return len(before) - kept, len(after) - kept


def differing(before: str, after: str) -> list[str]:
    """Both, without the tokens that they share at either end."""
    one, other = tokens(before), tokens(after)
    head = len(commonprefix([one, other]))  # noqa: RUF071 - tokens, not paths
    tail = len(commonprefix([one[head:][::-1], other[head:][::-1]]))  # noqa: RUF071
    rows = ([each for each in _TOKEN.finditer(code) if each[1]] for code in (before, after))
    middles = (row[head : len(row) - tail] for row in rows)
    return [own[0].string[own[0].start() : own[-1].end()] if own else "" for own in middles]


def substituted(code: str, replacements: Mapping[Tokens, str], members_too: bool = False) -> str:
    """The longest row wins. Unless `members_too`, what follows a dot or is called stays."""
    found = [each for each in _TOKEN.finditer(code) if each[1]]
    words, pieces, done, at = tuple(each[1] for each in found), [], 0, 0
    rows = sorted(replacements, key=len, reverse=True)
    while at < len(words):
        row = next((each for each in rows if words[at : at + len(each)] == each), ())
        is_member = words[at - 1 : at] in ((".",), ("::",)) or words[at + len(row) :][:1] == ("(",)
        if row and (members_too or not is_member):
            pieces += [code[done : found[at].start()], replacements[row]]
            at += len(row) - 1
            done = found[at].end()
        at += 1
    return "".join([*pieces, code[done:]])
