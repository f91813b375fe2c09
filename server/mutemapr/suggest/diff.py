"""A change to one file, as a patch."""

import re
from difflib import unified_diff as _unified_diff

from mutemapr.java.syntax.lines import with_line_feeds

_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # not `splitlines`, which also splits at form feeds


def unified_diff(path: str, before: str, after: str) -> str:
    """`git apply` takes it."""
    lines = _unified_diff(_LINE.findall(before), _LINE.findall(after), f"a/{path}", f"b/{path}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def diff_to_read(path: str, before: str, after: str) -> str:
    """To git, a file whose lines end at CR is all one line."""
    return unified_diff(path, *(with_line_feeds(each.encode()).decode() for each in (before, after)))
