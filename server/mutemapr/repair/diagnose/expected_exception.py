"""The exception that a failing test waited for in vain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import TRIES, ancestors, children, text
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.workspace.program import Program, SourceFile

# As `expected =`, `expectedExceptions =` and `assertThrows` word it.
_MESSAGE = re.compile(r"\b(?:[Ee]xpected|should have thrown)\b.{0,80}?\b([A-Z]\w*Exception)\b")
_EXCEPTION = re.compile(r"\w+Exception\b")
_GIVES_UP = re.compile(r"\b(fail|throw|printStackTrace)\b")


def expected_exception(failing: Sequence[Outcome], program: Program) -> str | None:
    """Its simple name. Where the tests differ, that of most."""
    names = Counter(name for test in failing if (name := next(_expected_by(test, program), None)))
    return max(names, key=names.__getitem__, default=None)


def _expected_by(test: Outcome, program: Program) -> Iterator[str]:
    yield from _MESSAGE.findall(test.message)
    for frame in test.frames:
        path, _, line = frame.rpartition(":")
        if file := program.test_file(path):
            yield from _caught_at(file, int(line))
            return


def _caught_at(file: SourceFile, line: int) -> Iterator[str]:
    """By a `try` around that line, or just before it, whose `catch` sets the flag that is asserted."""
    statement = next(iter(Snapshot(file.parsed).statements_on(line)), None)
    nearby = [statement, statement.prev_named_sibling, *ancestors(statement)] if statement else []
    for node in (each for each in nearby if each and each.type in TRIES):
        for parameter, body in (children(each) for each in children(node) if each.type == "catch_clause"):
            if not _GIVES_UP.search(text(body)):
                yield from _EXCEPTION.findall(text(parameter))
