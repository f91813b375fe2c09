"""What a repair found. Paths are absolute and lines count from 1."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.project.description import NotRun, Project
from mutemapr.repair.inputs import Inputs

Status = Literal["repaired", "already-passing", "partial", "not-repaired"]


@dataclass(frozen=True)
class Suspect:
    path: Path
    line: int
    score: float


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


@dataclass(frozen=True)
class PlacedEdit:
    path: Path
    line: int
    template: str
    title: str


@dataclass(frozen=True)
class FileChange:
    path: Path
    # From the project's root, as a diff has it.
    name: str
    before: str
    splices: tuple[Splice, ...]
    encoding: str

    @property
    def after(self) -> str:
        return spliced(self.before.encode(), self.splices).decode()


@dataclass(frozen=True)
class Repair:
    title: str
    score: float
    verified: bool
    tests_run: int
    tests_not_run: int
    turned_green: tuple[str, ...]
    still_failing: tuple[str, ...]
    warnings: tuple[str, ...]
    edits: tuple[PlacedEdit, ...]
    changes: tuple[FileChange, ...]
    tests_passed: int
    confirmed_by: Literal["jvm", "build"]

    @property
    def proof(self) -> str:
        """As "passes 8 tests; 2 still fail"."""
        passed = f"passes {self.tests_passed} test{'s' * (self.tests_passed != 1)}"
        count = len(self.still_failing)
        return passed + f"; {count} still fail{'s' * (count == 1)}" * bool(count)


@dataclass
class Stats:
    candidates: int = 0
    compiled: int = 0
    seconds: float = 0
    # Without the build, the runs on the unchanged code and the last confirmations.
    search_seconds: float = 0
    first_fix_seconds: float | None = None


@dataclass(frozen=True)
class Result:
    project: Project
    status: Status
    stats: Stats
    failures: tuple[Failure, ...] = ()
    # They open sockets or start processes.
    external_tests: tuple[str, ...] = ()
    # Set aside, because they both passed and failed on the same code.
    flaky_tests: tuple[str, ...] = ()
    suspicious: tuple[Suspect, ...] = ()
    fixes: tuple[Repair, ...] = ()
    notes: tuple[str, ...] = ()
    not_run: tuple[NotRun, ...] = ()
    # Of those that were asked for, on the unchanged code.
    tests_passed: int = 0
    inputs: Inputs | None = None

    def changed_input(self) -> Path | None:
        """A file that is no longer as it was tested."""
        return self.inputs.changed() if self.inputs else None

    @property
    def failing_tests(self) -> tuple[str, ...]:
        return tuple(each.test for each in self.failures)
