"""Which tests `--test` means. Its patterns are those of Maven's -Dtest."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from mutemapr.errors import UserError
from mutemapr.jvm.outcome import Outcome

_WILDCARDS = {"**.": r"(?:.*\.)?", "**": ".*", "*": r"[^.]*", "?": "."}


def targeted(patterns: Sequence[str], outcomes: Sequence[Outcome]) -> list[Outcome]:
    """All of them if there is no pattern."""
    listed = [
        each.strip() for text in patterns for each in ([text] if "%regex[" in text else text.split(","))
    ]
    includes = [_Pattern(each) for each in listed if each and not each.startswith("!")]
    excludes = [_Pattern(each[1:]) for each in listed if each.startswith("!")]
    for pattern in includes:
        if not any(map(pattern.matches, outcomes)):
            raise UserError(f"No test matches {pattern.text}. {_hint(pattern.text, outcomes)}")
    return [
        outcome
        for outcome in outcomes
        if (not includes or any(each.matches(outcome) for each in includes))
        and not any(each.matches(outcome) for each in excludes)
    ]


class _Pattern:
    def __init__(self, text: str) -> None:
        self.text = text
        self._is_regex = text.startswith("%regex[") and text.endswith("]")
        owner, _, methods = (text[len("%regex[") : -1] if self._is_regex else text).partition("#")
        if not self._is_regex:
            dotted = re.sub(r"\.(java|class)$", "", owner).replace("/", ".") or "*"
            owner = rf"(?:.*[.$])?{_translated(dotted)}(?:\$.*)?"
            methods = "|".join(_translated(each).replace("[^.]", ".") for each in methods.split("+"))
        try:
            self._owner = re.compile(owner or ".*")
            self._methods = re.compile(rf"(?:{methods or '.*'})(?:\[.*)?", re.DOTALL)
        except re.error as error:
            raise UserError(f"The pattern {text} is no regular expression: {error}.") from error

    def matches(self, outcome: Outcome) -> bool:
        owner, _, method = outcome.name.partition("#")
        names = [owner, outcome.test.entry]
        if self._is_regex:
            names = [name.replace(".", "/") + ".class" for name in names]
        # When a class's set-up fails, none of its methods is heard of.
        return any(map(self._owner.fullmatch, names)) and (
            not method or bool(self._methods.fullmatch(method))
        )


def _translated(pattern: str) -> str:
    return "".join(
        _WILDCARDS.get(part) or re.escape(part) for part in re.split(r"(\*\*\.|\*\*|\*|\?)", pattern)
    )


def _hint(pattern: str, outcomes: Sequence[Outcome]) -> str:
    short = {re.sub(r"^[^#]*\.", "", outcome.name).partition("[")[0] for outcome in outcomes}
    names = sorted(short if "#" in pattern else {name.partition("#")[0] for name in short})
    close = get_close_matches(re.sub(r"^[^#]*\.", "", pattern), names, 1)
    return f"Did you mean {close[0]}?" if close else f"Give --test a name such as {names[0]}."
