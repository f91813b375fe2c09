"""What the scheduler knows of a source of patches."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from mutemapr.repair.decoding.jobs import PlainEdit, Proposal
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.judge.failures import Failures
from mutemapr.repair.judge.verdict import Verdict
from mutemapr.repair.patch import Change, Patch, PlacedEdit
from mutemapr.repair.workspace.program import Program


@dataclass(frozen=True, eq=False)
class Round:
    """The search for what may follow a partial fix. The first round follows the empty patch."""

    program: Program
    base: Patch
    failures: Failures
    number: int = 1
    # How promising the partial fix is, up to 1.
    promise: float = 1.0

    def extended(self, suspect: Suspect, edit: PlainEdit, cost: float) -> Patch | None:
        """None if the edit clashes with the partial fix."""
        change = change_of(suspect, edit, cost)
        if suspect.statement.splices:
            file = self.program.files[change.path]
            return self.base.then(change, file.data, file.lines)
        return self.base.joined([change])


def change_of(suspect: Suspect, edit: PlainEdit, cost: float) -> Change:
    path = suspect.statement.path
    return Change(path, edit.splices, (PlacedEdit(path, edit.line, edit.template, edit.title),), cost)


class Candidate(NamedTuple):
    """A patch on its way to a verdict."""

    patch: Patch
    round: Round
    # The name of the source that made it.
    source: str
    # If it is the round's partial fix and one decoded edit.
    made_from: tuple[Suspect, Proposal] | None = None


class Source(Protocol):
    """Only the scheduler's thread calls it, and no call waits. Slow work goes to a pool."""

    name: str
    # Its work so far, in candidates.
    spent: int

    @property
    def share(self) -> float:
        """Of the work, beside the other sources'."""

    @property
    def is_waiting(self) -> bool:
        """Whether a job is out that may bring more."""

    def take(self, count: int) -> list[Candidate]:
        """About that many of its best, if it has them at hand."""

    def hear(self, candidate: Candidate, verdict: Verdict) -> None:
        """Of every source's candidates."""
