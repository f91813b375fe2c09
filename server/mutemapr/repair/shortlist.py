"""The candidates that passed in a warm JVM, and the confirmed ones among them, likeliest first."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import exp
from pathlib import Path

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.confirm import Confirmation, Confirmer
from mutemapr.repair.crew import Crew, Station
from mutemapr.repair.judge import Kind, Verdict
from mutemapr.repair.report import relative
from mutemapr.repair.result import FileChange, Repair
from mutemapr.repair.suspicion import ranking_cost, warnings_of

_LAYOUT = re.compile(rb'("(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\')|\s+')
_PARTIAL_FIXES_TRIED = 3
_JUDGED_AGAIN = 10

Cautions = Callable[[Candidate], tuple[str, ...]]


@dataclass(eq=False)
class _Entry:
    candidate: Candidate
    cost: float
    is_tried: bool = False
    confirmation: Confirmation | None = None

    @property
    def is_verified(self) -> bool:
        return self.confirmation is not None and not self.confirmation.still_failing


class Shortlist:
    def __init__(self, confirmer: Confirmer, crew: Crew, root: Path, cautions: Cautions) -> None:
        self._root = root
        self._cautions = cautions
        self.confirmer = confirmer
        self._crew = crew
        self._entries: dict[int, _Entry] = {}
        self._partial: list[tuple[int, _Entry]] = []

    @property
    def has_untried(self) -> bool:
        return not all(each.is_tried for each in self._entries.values())

    def hear(self, verdict: Verdict) -> None:
        candidate = verdict.candidate
        if verdict.kind == Kind.PASSES:
            self._entries.setdefault(_identity(candidate), _Entry(candidate, ranking_cost(candidate)))
        elif verdict.kind == Kind.PASSES_SOME:
            self._partial.append((len(verdict.green), _Entry(candidate, ranking_cost(candidate))))

    def confirm_next(self, station: Station) -> Repair | None:
        """Tries the best one that has not been tried, and returns it if it is verified."""
        for entry in self._hopeful(1, station):
            self._confirm(entry, station)
            if entry.is_verified:
                return self._repair(entry)
        return None

    def confirm_best(self, count: int) -> None:
        for _ in range(2):  # the second time for those that take the place of any that failed
            self._confirm_all(self._hopeful(count, self._crew.spare))
        if not any(each.is_verified for each in self._entries.values()):
            best = sorted(self._partial, key=lambda each: (-each[0], each[1].cost))
            # These are never verified, so they are worth no further test classes.
            self._confirm_all([entry for _, entry in best[:_PARTIAL_FIXES_TRIED]])

    def repairs(self, count: int) -> list[Repair]:
        """The verified ones. Without any, the confirmed partial fix that leaves the fewest failures."""
        if verified := [self._repair(each) for each in self._ranked() if each.is_verified]:
            return verified[:count]
        entries = [*self._ranked(), *(entry for _, entry in self._partial)]
        partial = [self._repair(e) for e in entries if e.confirmation and e.confirmation.turned_green]
        return sorted(partial, key=lambda each: (len(each.still_failing), -each.score))[:1]

    def _ranked(self) -> list[_Entry]:
        return sorted(self._entries.values(), key=lambda each: each.cost)

    def _hopeful(self, count: int, station: Station) -> list[_Entry]:
        """The untried ones among the best, once all the tests that they may affect are known."""
        while True:
            best = [each for each in self._ranked() if each.is_verified or not each.is_tried][:count]
            hopeful = [each for each in best if not each.is_tried]
            if not self.confirmer.catch_up([each.candidate for each in hopeful], station):
                return hopeful
            waiting = [each for each in self._ranked() if not each.is_tried][:_JUDGED_AGAIN]
            survivors = set(map(id, self.confirmer.survivors([each.candidate for each in waiting], station)))
            for entry in waiting:
                entry.is_tried = id(entry.candidate) not in survivors

    def _confirm_all(self, entries: Sequence[_Entry]) -> None:
        for job in [self._crew.submit(partial(self._confirm, each)) for each in entries]:
            job.result()

    def _confirm(self, entry: _Entry, station: Station) -> None:
        entry.confirmation = self.confirmer.confirm(entry.candidate, station)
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
        return Repair(
            title="; ".join(dict.fromkeys(edit.title for edit in edits)),
            score=1 / sum(exp(entry.cost - each.cost) for each in rivals) if rivals else exp(-entry.cost),
            verified=entry.is_verified,
            tests_run=confirmation.tests_passed + len(confirmation.still_failing),
            tests_not_run=confirmation.tests_not_run,
            turned_green=names_of(confirmation.turned_green),
            still_failing=names_of(confirmation.still_failing),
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


def names_of(tests: Sequence[Outcome]) -> tuple[str, ...]:
    return tuple(sorted({each.name for each in tests}))


def _identity(candidate: Candidate) -> int:
    """Equal for the same code in another layout."""
    pieces = ((file, _LAYOUT.split(candidate.data_of(file))) for file in candidate.splices)
    return hash(frozenset((file, b"".join(filter(None, each))) for file, each in pieces))
