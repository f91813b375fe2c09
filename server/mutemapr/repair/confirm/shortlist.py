"""The plausible patches, likeliest first, and how far each has been confirmed.

One thread owns it. A confirmation is a job, and the methods that need one yield until it is done.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import asdict, dataclass
from functools import partial
from typing import TypeVar

from mutemapr.java.syntax.source import digest, without_blanks
from mutemapr.repair.confirm.confirmer import Confirmation, Confirmer
from mutemapr.repair.confirm.last_word import LastWord, Ruling
from mutemapr.repair.diagnose.wording import Sentence
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.ranker import Features, PatchRanker
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.trace import Trace
from mutemapr.repair.workspace.program import Program

_PARTIAL_FIXES_TRIED = 3
_PARTIAL_FIXES_KEPT = 100
_MOST_JUDGED_AGAIN = 10

T = TypeVar("T")


@dataclass(eq=False)
class Nominee:
    patch: Patch
    features: Features
    # More tests are known than when it was judged.
    is_stale: bool = False
    is_tried: bool = False
    # Only one that holds.
    confirmation: Confirmation | None = None
    ruling: Ruling | None = None
    explanation: Sentence | None = None

    @property
    def is_verified(self) -> bool:
        return self.confirmation is not None and not self.still_failing

    @property
    def still_failing(self) -> set[str]:
        return {name for each in (self.confirmation, self.ruling) if each for name in each.still_failing}


class Shortlist:
    def __init__(
        self, program: Program, ranker: PatchRanker, confirmer: Confirmer, pool: WorkerPool, trace: Trace
    ) -> None:
        self.program, self.ranker = program, ranker
        self._confirmer, self._pool, self._trace = confirmer, pool, trace
        self._plausible: dict[int, Nominee] = {}
        # Each with how many targets it turns green.
        self._partial: list[tuple[int, Patch]] = []
        self._tried_partial: list[Nominee] = []
        # Why the build refused the fixes that it did.
        self.objections: list[str] = []

    @property
    def ranked(self) -> list[Nominee]:
        return sorted(self._plausible.values(), key=lambda each: each.features.cost)

    @property
    def has_untried(self) -> bool:
        return not all(each.is_tried for each in self._plausible.values())

    @property
    def verified(self) -> list[Nominee]:
        return [each for each in self.ranked if each.is_verified]

    def best(self) -> list[Nominee]:
        """The verified ones. Without any, the confirmed partial fix that leaves the fewest failures."""
        nominees = (*self.ranked, *self._tried_partial)
        helpful = (each for each in nominees if each.confirmation and each.confirmation.turned_green)
        return (
            self.verified
            or sorted(helpful, key=lambda each: (len(each.still_failing), each.features.cost))[:1]
        )

    def seconds_to_confirm(self, count: int) -> float:
        """A guess, for that many of the best patches."""
        turns = max(1, math.ceil(len(self._untried(count)) / self._pool.size))
        return turns * self._confirmer.seconds_for_one if self._plausible or self._partial else 0

    def hear(self, verdict: Verdict) -> None:
        patch = verdict.patch
        if verdict.kind == Kind.PLAUSIBLE and (identity := self._identity(patch)) not in self._plausible:
            features = self.ranker.features(verdict)
            self._plausible[identity] = Nominee(patch, features)
            self._trace.write("ranking", patch=patch, features=features._asdict(), cost=features.cost)
        elif verdict.kind == Kind.PASSES_SOME:
            self._partial.append((len(verdict.green), patch))
            if len(self._partial) > 2 * _PARTIAL_FIXES_KEPT:
                self._partial = sorted(self._partial, key=lambda e: (-e[0], e[1].cost))[:_PARTIAL_FIXES_KEPT]

    def confirm_next(self, clock: Clock) -> Iterator[None]:
        """The best one that has not been tried, beside the search."""
        yield from self._confirm((yield from self._hopeful(1, clock)), on_spare=True)

    def confirm_best(self, count: int, clock: Clock) -> Iterator[None]:
        for _ in range(2):  # the second time for those that take the place of any that failed
            yield from self._confirm((yield from self._hopeful(count, clock)))
        if not self.verified:
            # Partial fixes are worth no further test classes.
            partial_fixes = [
                (green, Nominee(each, self.ranker.features(Verdict(each, Kind.PASSES_SOME))))
                for green, each in self._partial
            ]
            partial_fixes.sort(key=lambda each: (-each[0], each[1].features.cost))
            self._tried_partial = [each for _, each in partial_fixes[:_PARTIAL_FIXES_TRIED]]
            yield from self._confirm(self._tried_partial)
            # Only a warm JVM had kept these from passing. They now need all the tests that a fix does.
            for each in [each for each in self._tried_partial if each.is_verified]:
                self._tried_partial.remove(each)
                self._plausible[self._identity(each.patch)] = Nominee(each.patch, each.features)
                yield from self._confirm((yield from self._hopeful(1, clock)))

    def submit(self, last_word: LastWord, count: int, all_of_them: bool) -> None:
        """The best fix, or all that are to be shown. Once the build has refused one, none goes without it."""
        for nominee in self.verified[:count]:
            if (ruling := self._ruling(nominee, last_word)).objection:
                self.objections.append(f"A fix was withdrawn: {nominee.patch.title}. {ruling.objection}")
                nominee.confirmation = None
            all_of_them = all_of_them or not nominee.is_verified
            if not all_of_them:
                return
        for nominee in self.verified:
            if not nominee.ruling:
                nominee.confirmation = None

    def confirm_in_build(self, last_word: LastWord, targets: tuple[str, ...]) -> None:
        """Those that have not been tried, where our own JVM's word counts for nothing."""
        for nominee in [each for each in self.ranked if not each.is_tried]:
            ruling = self._ruling(nominee, last_word)
            failing = {each.full_name for each in ruling.run.tests if each.status == "failed"}
            nominee.is_tried, others = True, tuple(sorted(failing.difference(ruling.others_failing)))
            if ruling.is_complete and not (ruling.objection or ruling.still_failing):
                nominee.confirmation = Confirmation(
                    frozenset(), tests_failed=len(others), turned_green=targets, others_failing=others
                )

    def _ruling(self, nominee: Nominee, last_word: LastWord) -> Ruling:
        nominee.ruling = ruling = last_word.ruling(self.program.saved_files(nominee.patch))
        self._trace.write(
            "build", patch=nominee.patch, objection=ruling.objection, still_failing=ruling.still_failing
        )
        return ruling

    def _untried(self, count: int) -> list[Nominee]:
        best = [each for each in self.ranked if each.is_verified or not each.is_tried][:count]
        return [each for each in best if not each.is_tried]

    def _hopeful(self, count: int, clock: Clock) -> Generator[None, None, list[Nominee]]:
        """The untried ones among the best, once all the tests that they may affect are known."""
        confirmer, aside, at_once = self._confirmer, partial(self._pool.submit, on_spare=True), count
        while True:
            hopeful = self._untried(count)
            if any(each.is_stale for each in hopeful):
                yield from self._judge_again(at_once)
                at_once = min(2 * at_once, _MOST_JUDGED_AGAIN)  # where one fails the new tests, many do
            elif unknown := (
                yield from _result(aside(partial(confirmer.unknown, [e.patch for e in hopeful])))
            ):
                with clock.paused():
                    yield from _result(aside(partial(confirmer.catch_up, unknown)))
                for each in self._plausible.values():
                    each.is_stale = True
            else:
                return hopeful

    def _judge_again(self, count: int) -> Iterator[None]:
        stale = dict(
            [(each.patch, each) for each in self.ranked if each.is_stale and not each.is_tried][:count]
        )
        job = self._pool.submit(partial(self._confirmer.refuted, list(stale)), on_spare=True)
        for verdict in (yield from _result(job)):
            stale[verdict.patch].is_tried = True
            self._trace.write("refutation", patch=verdict.patch, broken=verdict.broken)
        for each in stale.values():
            each.is_stale = False

    def _confirm(self, nominees: Sequence[Nominee], on_spare: bool = False) -> Iterator[None]:
        jobs = {self._pool.submit(partial(self._confirmer.confirm, e.patch), on_spare): e for e in nominees}
        while jobs:
            yield
            for job in [each for each in jobs if each.done()]:
                nominee, confirmation = jobs.pop(job), job.result()
                nominee.is_tried, nominee.confirmation = True, confirmation if confirmation.holds else None
                told = {name: value for name, value in asdict(confirmation).items() if name != "classes"}
                self._trace.write("confirmation", patch=nominee.patch, verified=nominee.is_verified, **told)

    def _identity(self, patch: Patch) -> int:
        """Equal for the same code in another layout."""
        files = sorted(self.program.files_in(patch), key=lambda file: file.path)
        return digest(b"\0".join(bytes(file.path) + without_blanks(file.patched(patch)) for file in files))


def _result(job: Future[T]) -> Generator[None, None, T]:
    while not job.done():
        yield
    return job.result()
