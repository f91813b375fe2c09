"""What is found out about a patch that someone else wrote, beside what any fix has."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from mutemapr.repair.diagnose.failure import Failure

TestChange = Literal["deleted", "disabled", "excluded", "weakened", "changed"]


class ChangedTest(NamedTuple):
    test: str
    change: TestChange
    # As it was, it does not pass on the patched code.
    hides_failure: bool


class NewTest(NamedTuple):
    test: str
    # Or does not compile.
    fails_without_patch: bool


class Remark(NamedTuple):
    path: Path
    # Of the patched file.
    line: int
    text: str


@dataclass(frozen=True)
class Review:
    compile_errors: tuple[str, ...] = ()
    broken_tests: tuple[str, ...] = ()
    # Of the tests that fail with it.
    failures: tuple[Failure, ...] = ()
    changed_tests: tuple[ChangedTest, ...] = ()
    new_tests: tuple[NewTest, ...] = ()
    # Hunks without which all tests pass too.
    unneeded_hunks: tuple[Remark, ...] = ()
    # Changed lines that can be changed again, and no test fails.
    unpinned_lines: tuple[Remark, ...] = ()

    @property
    def hides_failures(self) -> bool:
        return any(each.hides_failure for each in self.changed_tests)
