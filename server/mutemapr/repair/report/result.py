"""What a repair found. Paths are absolute and lines count from 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.project.description import NotRun, Project
from mutemapr.repair.challenge.questions import Question, SideEffect
from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.diagnose.wording import Sentence
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.patch import Origin, PlacedEdit
from mutemapr.repair.rank.grades import Grade, Requirement, meets
from mutemapr.repair.report.review import Review
from mutemapr.repair.workspace.encoding import saved
from mutemapr.repair.workspace.inputs import Inputs

Status = Literal["repaired", "already-passing", "partial", "not-repaired"]
# Why the search ended.
Stopped = Literal["settled", "timeout", "exhausted", "cancelled"]


@dataclass(frozen=True)
class SuspiciousLine:
    path: Path
    line: int
    ochiai: float
    # Its share of the suspicion.
    belief: float
    source: str = ""
    # As Cart.total.
    method: str = ""
    why: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Frame:
    """Of a stack trace."""

    path: Path
    line: int
    source: str
    method: str


@dataclass(frozen=True)
class FailureGroup:
    """Failures that seem to have one cause."""

    tests: tuple[str, ...]
    # Indices into the suspicious lines, the best first.
    suspicious: tuple[int, ...]


@dataclass(frozen=True)
class Culprit:
    """A part of the user's change that turns the tests red."""

    path: Path
    line: int
    # From the code without it to the code as it is.
    diff: str


@dataclass(frozen=True)
class FileChange:
    path: Path
    # From the project's root, as a diff has it.
    name: str
    before: str
    splices: tuple[Splice, ...]
    encoding: str
    irregular: bytes | None = None

    @property
    def old_bytes(self) -> bytes:
        return saved(self.before, (), self.encoding, self.irregular)

    @property
    def new_bytes(self) -> bytes:
        return saved(self.before, self.splices, self.encoding, self.irregular)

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
    # By their codes.
    warnings: dict[str, str]
    edits: tuple[PlacedEdit, ...]
    changes: tuple[FileChange, ...]
    tests_passed: int
    confirmed_by: Literal["jvm", "build"]
    origin: Origin = "template"
    # What it changes in a failing run. The first fix is reported before that is known.
    explanation: Sentence | None = None
    # Only for a verified one.
    grade: Grade | None = None
    confidence: float | None = None
    also_changes: tuple[SideEffect, ...] = ()
    # The titles of the patches that behave as it does, and are not shown.
    alike: tuple[str, ...] = ()
    # Only for a given one.
    review: Review | None = None

    @property
    def verdict(self) -> str:
        """As "likely; passes 8 tests"."""
        return "; ".join(filter(None, [self.grade, self.proof]))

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
    stopped: Stopped | None = None
    # Ruled out by the observed values. They are not among the candidates.
    futile: int = 0

    def count(self, verdict: Kind) -> None:
        self.futile += verdict == Kind.FUTILE
        self.candidates += verdict != Kind.FUTILE
        self.compiled += verdict not in (Kind.FUTILE, Kind.UNCOMPILABLE)


@dataclass(frozen=True)
class Result:
    project: Project
    status: Status
    stats: Stats
    failures: tuple[Failure, ...] = ()
    # By test, those in the project's own code, innermost first.
    frames: Mapping[str, tuple[Frame, ...]] = field(default_factory=dict)
    causes: tuple[FailureGroup, ...] = ()
    # They open sockets or start processes.
    external_tests: tuple[str, ...] = ()
    # Set aside, because they both passed and failed on the same code.
    flaky_tests: tuple[str, ...] = ()
    suspicious: tuple[SuspiciousLine, ...] = ()
    # The version in which failing tests last passed, as "HEAD".
    last_green: str | None = None
    culprits: tuple[Culprit, ...] = ()
    fixes: tuple[Repair, ...] = ()
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()
    not_run: tuple[NotRun, ...] = ()
    # Of those that were asked for, on the unchanged code.
    tests_passed: int = 0
    inputs: Inputs | None = None
    # False while the search goes on.
    is_final: bool = True
    # Whether the user has answered a question.
    is_answered: bool = False

    def answered(self, question: Question, value: str) -> "Result":
        """Without the fixes that give another value, and the questions that are then settled."""
        wrong = {fix for each in question.answers if each.value != value for fix in each.fixes}
        places = {old: new for new, old in enumerate(at for at in range(len(self.fixes)) if at not in wrong)}
        questions = (each.among(places) for each in self.questions)
        return replace(
            self,
            status=self.status if places else "not-repaired",
            fixes=tuple(self.fixes[at] for at in places),
            questions=tuple(each for each in questions if len(each.answers) > 1),
            is_answered=True,
        )

    @property
    def has_only_workarounds(self) -> bool:
        return self.status == "repaired" and all(each.grade == "workaround" for each in self.fixes)

    def fix_to_apply(self, required: Requirement) -> Repair | None:
        best = self.fixes[0] if self.status == "repaired" else None
        return best if best and best.grade and meets(best.grade, required) else None

    def changed_input(self) -> Path | None:
        """A file that is no longer as it was tested."""
        return self.inputs.changed() if self.inputs else None

    def leading_suspects(self, count: int) -> list[tuple[tuple[str, ...], SuspiciousLine]]:
        """That many of each cause, with its tests."""
        return [(each.tests, self.suspicious[at]) for each in self.causes for at in each.suspicious[:count]]

    @property
    def failing_tests(self) -> tuple[str, ...]:
        return tuple(each.test for each in self.failures)
