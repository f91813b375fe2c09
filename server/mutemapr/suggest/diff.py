"""A change to one file, as a patch."""

import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import takewhile
from operator import eq

from mutemapr.java.syntax.lines import with_line_feeds

_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # not `splitlines`, which also splits at form feeds


class LineMatcher(SequenceMatcher[str]):
    """It compares only what lies between the common head and tail, since most of a long file is the same."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._head = head = _leading(old, new)
        tail = _leading(old[head:][::-1], new[head:][::-1])
        self._tail = Match(len(old) - tail, len(new) - tail, tail)
        super().__init__(None, old[head : self._tail.a], new[head : self._tail.b])

    def get_matching_blocks(self) -> list[Match]:
        head = self._head
        between = (Match(a + head, b + head, size) for a, b, size in super().get_matching_blocks()[:-1])
        return [Match(0, 0, head), *between, self._tail]


def unified_diff(path: str, before: str, after: str) -> str:
    """`git apply` takes it."""
    hunks = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in _hunks(_LINE.findall(before), _LINE.findall(after))
    )
    return hunks and f"--- a/{path}\n+++ b/{path}\n{hunks}"


def diff_to_read(path: str, before: str, after: str) -> str:
    """To git, a file whose lines end at CR is all one line."""
    return unified_diff(path, *(with_line_feeds(each.encode()).decode() for each in (before, after)))


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for hunk in LineMatcher(old, new).get_grouped_opcodes():
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n"
        for kind, start, end, new_start, new_end in hunk:
            yield from ((" " if kind == "equal" else "-") + each for each in old[start:end])
            yield from ("+" + each for each in new[new_start:new_end] if kind != "equal")


def _range(start: int, end: int) -> str:
    """An empty one is named by the line before it."""
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"


def _leading(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
