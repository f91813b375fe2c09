"""The candidates that passed in a warm JVM, and the confirmed ones among them, likeliest first."""

import re
from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import partial
from math import exp
from pathlib import Path

from mutemapr.jvm.outcome import EntryClass
from mutemapr.repair.build_run import BuildRun
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.confirm import Confirmation, Confirmer
from mutemapr.repair.judge import Kind, Verdict
from mutemapr.repair.last_word import LastWord, Ruling
from mutemapr.repair.pool import Worker, WorkerPool
from mutemapr.repair.report import relative
from mutemapr.repair.result import FileChange, Repair
from mutemapr.repair.suspicion import ranking_cost, warnings_of

_LAYOUT = re.compile(rb'("(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\')|\s+')
_PARTIAL_FIXES_TRIED = 3
_JUDGED_AGAIN = 10
# A fix that fixes more of the other failures ranks higher, whatever its probability.
_WORTH_OF_A_MENDED_TEST = 30
_MOST_MENDED_TESTS = 10

Cautions = Callable[[Candidate], tuple[str, ...]]


@dataclass(eq=False)
class _Entry:
    candidate: Candidate
    cost: float
    is_tried: bool = False
    confirmation: Confirmation | None = None
    ruling: Ruling | None = None

    @property
    def is_verified(self) -> bool:
        return self.confirmation is not None and not self.still_failing

    @property
    def still_failing(self) -> set[str]:
        return {name for each in (self.confirmation, self.ruling) if each for name in each.still_failing}


class Shortlist:
    def __init__(self, confirmer: Confirmer, pool: WorkerPool, root: Path, cautions: Cautions) -> None:
        self._root = root
        self._cautions = cautions
        self.confirmer = confirmer
        self._pool = pool
        self._entries: dict[int, _Entry] = {}
        self._partial: list[tuple[int, _Entry]] = []
        # Why the build refused the fixes that it did.
        self.objections: list[str] = []

    @property
    def has_untried(self) -> bool:
        return not all(each.is_tried for each in self._entries.values())

    def hear(self, verdict: Verdict) -> None:
        candidate = verdict.candidate
        if verdict.kind == Kind.PASSES:
            worth = _WORTH_OF_A_MENDED_TEST * min(verdict.others_mended, _MOST_MENDED_TESTS)
            self._entries.setdefault(_identity(candidate), _Entry(candidate, ranking_cost(candidate) - worth))
        elif verdict.kind == Kind.PASSES_SOME:
            self._partial.append((len(verdict.green), _Entry(candidate, ranking_cost(candidate))))

    def confirm_next(self, worker: Worker) -> Repair | None:
        """Tries the best one that has not been tried, and returns it if it is verified."""
        for entry in self._hopeful(1, worker):
            self._confirm(entry, worker)
            if entry.is_verified:
                return self._repair(entry)
        return None

    def confirm_best(self, count: int) -> None:
        for _ in range(2):  # the second time for those that take the place of any that failed
            self._confirm_all(self._hopeful(count, self._pool.spare))
        if not any(each.is_verified for each in self._entries.values()):
            best = sorted(self._partial, key=lambda each: (-each[0], each[1].cost))
            # These are never verified, so they are worth no further test classes.
            self._confirm_all([entry for _, entry in best[:_PARTIAL_FIXES_TRIED]])

    def submit(self, last_word: LastWord, count: int, all_of_them: bool) -> None:
        """The best fix, or all that are to be shown. Once the build has refused one, none goes without it."""
        for entry in [each for each in self._ranked() if each.is_verified][:count]:
            entry.ruling = last_word.ruling(entry.candidate.saved_files())
            if entry.ruling.objection:
                self.objections.append(
                    f"A fix was withdrawn: {_title(entry.candidate)}. {entry.ruling.objection}"
                )
                entry.confirmation = None
            all_of_them = all_of_them or not entry.is_verified
            if not all_of_them:
                return
        for entry in self._entries.values():
            if entry.is_verified and not entry.ruling:
                entry.confirmation = None

    def repairs(self, count: int) -> list[Repair]:
        return [self._repair(each) for each in self._best()[:count]]

    def evidence(self) -> tuple[Set[EntryClass], BuildRun | None]:
        """The classes that confirmed the best fix, and how the build went with it."""
        best = self._best()[0]
        assert best.confirmation
        return best.confirmation.classes, best.ruling.run if best.ruling else None

    def _best(self) -> list[_Entry]:
        """The verified ones. Without any, the confirmed partial fix that leaves the fewest failures."""
        if verified := [each for each in self._ranked() if each.is_verified]:
            return verified
        entries = [*self._ranked(), *(entry for _, entry in self._partial)]
        helpful = [each for each in entries if each.confirmation and each.confirmation.turned_green]
        return sorted(helpful, key=lambda each: (len(each.still_failing), each.cost))[:1]

    def _ranked(self) -> list[_Entry]:
        return sorted(self._entries.values(), key=lambda each: each.cost)

    def _hopeful(self, count: int, worker: Worker) -> list[_Entry]:
        """The untried ones among the best, once all the tests that they may affect are known."""
        while True:
            best = [each for each in self._ranked() if each.is_verified or not each.is_tried][:count]
            hopeful = [each for each in best if not each.is_tried]
            if not self.confirmer.catch_up([each.candidate for each in hopeful], worker):
                return hopeful
            waiting = [each for each in self._ranked() if not each.is_tried][:_JUDGED_AGAIN]
            survivors = set(map(id, self.confirmer.survivors([each.candidate for each in waiting], worker)))
            for entry in waiting:
                entry.is_tried = id(entry.candidate) not in survivors

    def _confirm_all(self, entries: Sequence[_Entry]) -> None:
        for job in [self._pool.submit(partial(self._confirm, each)) for each in entries]:
            job.result()

    def _confirm(self, entry: _Entry, worker: Worker) -> None:
        entry.confirmation = self.confirmer.confirm(entry.candidate, worker)
        entry.is_tried = True

    def _repair(self, entry: _Entry) -> Repair:
        candidate, confirmation = entry.candidate, entry.confirmation
        assert confirmation
        rivals = (
            [e for e in self._entries.values() if e.is_verified or not e.is_tried]
            if entry.is_verified
            else []
        )
        edits = sorted(candidate.edits, key=lambda edit: (edit.path, edit.line))
        files = sorted(candidate.splices, key=lambda file: file.path)
        passed, failed, not_run = (
            confirmation.tests_passed,
            confirmation.tests_failed,
            confirmation.tests_not_run,
        )
        by_build = entry.ruling is not None and entry.ruling.is_complete
        others = entry.ruling.others_failing if entry.ruling else ()
        failed, not_run = failed + len(others), max(0, not_run - len(others))
        if entry.ruling and by_build:
            statuses = Counter(each.status for each in entry.ruling.run.tests)
            if statuses["passed"] >= passed:  # else it counts the invocations of a test as one
                not_run = max(0, not_run - (statuses["passed"] - passed))
                passed = statuses["passed"]
        return Repair(
            title=_title(candidate),
            score=1 / sum(exp(entry.cost - each.cost) for each in rivals)
            if rivals
            else exp(-ranking_cost(candidate)),
            verified=entry.is_verified,
            confirmed_by="build" if by_build else "jvm",
            tests_run=passed + failed,
            tests_passed=passed,
            tests_not_run=not_run,
            turned_green=confirmation.turned_green,
            still_failing=tuple(sorted(entry.still_failing.union(confirmation.others_failing, others))),
            warnings=warnings_of(candidate) + self._cautions(candidate),
            edits=tuple(edits),
            changes=tuple(
                FileChange(
                    f.path,
                    relative(f.path, self._root),
                    f.text,
                    candidate.splices[f],
                    f.unit.sources.encoding,
                )
                for f in files
            ),
        )


def _title(candidate: Candidate) -> str:
    edits = sorted(candidate.edits, key=lambda edit: (edit.path, edit.line))
    return "; ".join(dict.fromkeys(edit.title for edit in edits))


def _identity(candidate: Candidate) -> int:
    """Equal for the same code in another layout."""
    pieces = ((file, _LAYOUT.split(candidate.data_of(file))) for file in candidate.splices)
    return hash(frozenset((file, b"".join(filter(None, each))) for file, each in pieces))
