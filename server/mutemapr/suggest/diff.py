"""A change to one file, as a patch."""

import re
from difflib import unified_diff as _unified_diff
from itertools import takewhile
from operator import eq

from mutemapr.java.syntax.lines import with_line_feeds

_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # not `splitlines`, which also splits at form feeds
_START = re.compile(r"(?<=[-+])\d+")
_CONTEXT = 3


def unified_diff(path: str, before: str, after: str) -> str:
    """`git apply` takes it."""
    old, new = _LINE.findall(before), _LINE.findall(after)
    # Comparing costs far more than skipping, and most of a long file is the same.
    same = _leading(old, new)
    head, tail = (max(0, each - _CONTEXT) for each in (same, _leading(old[same:][::-1], new[same:][::-1])))
    old, new = (each[head : len(each) - tail] for each in (old, new))
    return "".join(_moved(line, head) for line in _unified_diff(old, new, f"a/{path}", f"b/{path}"))


def _leading(one: list[str], other: list[str]) -> int:
    """How many lines are the same in both."""
    return sum(takewhile(bool, map(eq, one, other)))


def _moved(line: str, skipped: int) -> str:
    if line.startswith("@@"):
        return _START.sub(lambda start: str(int(start[0]) + skipped), line)
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def diff_to_read(path: str, before: str, after: str) -> str:
    """To git, a file whose lines end at CR is all one line."""
    return unified_diff(path, *(with_line_feeds(each.encode()).decode() for each in (before, after)))
