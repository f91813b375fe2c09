"""What a failing test expected and what it got, read from the message of its assertion."""

import re
from dataclasses import dataclass

from mutemapr.jvm.outcome import Outcome
from mutemapr.project.reports import ReportedTest

_MESSAGES = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"expected: ?[\w.@]*<(?P<expected>.*)> but was: ?[\w.@]*<(?P<actual>.*)>",  # JUnit
        r"expected \[(?P<expected>.*)\] but found \[(?P<actual>.*)\]",  # TestNG
        r"Expected: (?:is )?(?P<expected>.*)\n +but: was (?P<actual>.*)",  # Hamcrest
        r"expected *: (?P<expected>.*)\n *but was *: (?P<actual>.*)",  # AssertJ and Truth
    )
]
# JUnit 3 and 4 put brackets around the part of two strings that differs.
_MARKED = re.compile(r"(.*?)\[(.*)\](.*)", re.DOTALL)


@dataclass(frozen=True)
class Failure:
    test: str
    exception: str
    message: str
    expected: str | None
    actual: str | None

    def __str__(self) -> str:
        if self.expected is not None:
            return f"expected {self.expected}, but got {self.actual}"
        return ": ".join(filter(None, [self.exception.rpartition(".")[2], " ".join(self.message.split())]))


def failure_of(outcome: Outcome) -> Failure:
    return _failure(outcome.name, outcome.failure or "", outcome.message)


def reported_failure(test: ReportedTest) -> Failure:
    return _failure(test.full_name, test.exception, test.message)


def _failure(test: str, exception: str, message: str) -> Failure:
    message = message.replace("\r\n", "\n")
    found = next(filter(None, (pattern.search(message) for pattern in _MESSAGES)), None)
    values = [_unmarked(found[name], exception) for name in ("expected", "actual")] if found else [None, None]
    return Failure(test, exception, "" if message == "null" else message, *values)


def _unmarked(value: str, exception: str) -> str:
    if exception.endswith("ComparisonFailure"):
        return _MARKED.sub(r"\1\2\3", value)
    return re.sub(r'^<(.*)>$|^"(.*)"$', lambda match: match[1] or match[2] or "", value.strip())
