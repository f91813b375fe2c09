"""Ant-style path patterns, in which Maven and Gradle both write their includes and excludes."""

import re
from dataclasses import dataclass
from functools import cache

from mutemapr.errors import UserError

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True)
class PathFilter:
    """Admits what matches an include (anything, if there is none) and no exclude."""

    includes: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()

    def admits(self, path: str) -> bool:
        included = not self.includes or any(regex_of(pattern).fullmatch(path) for pattern in self.includes)
        return included and not any(regex_of(pattern).fullmatch(path) for pattern in self.excludes)


EVERYTHING = PathFilter()


@cache
def regex_of(pattern: str) -> re.Pattern[str]:
    if pattern.startswith("%regex[") and pattern.endswith("]"):
        try:
            return re.compile(pattern.removeprefix("%regex[").removesuffix("]"))
        except re.error as error:
            raise UserError(f"The pattern {pattern} is no regular expression: {error}.") from error
    if pattern.endswith("/"):
        pattern += "**"
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", pattern)
    return re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts))
