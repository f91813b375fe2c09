"""Has the best plausible patches challenged and confirmed.

One thread owns it. Both are jobs, and the methods that need one yield until it is done.
"""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from mutemapr.java.syntax.source import digest, without_blanks
from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.challenge.challenger import Challenger
from mutemapr.repair.confirm.confirmer import Confirmation, Confirmer
from mutemapr.repair.confirm.last_word import LastWord, Ruling
from mutemapr.repair.confirm.nominees import Nominee, Nominees, first_of_each_group
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.ranker import PatchRanker
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.trace import Trace
from mutemapr.repair.workspace.program import Program

_PARTIAL_FIXES_TRIED = 3
_PARTIAL_FIXES_KEPT = 100
_MOST_JUDGED_AGAIN = 10
# The best fix's close rivals. Past the second number, only a new leader is challenged.
_RIVALS = 10
_MOST_CHALLENGED = 30

T = TypeVar("T")


class Shortlist:
    def __init__(
        self,
        program: Program,
        ranker: PatchRanker,
        challenger: Challenger | None,
        confirmer: Confirmer,
        pool: WorkerPool,
        trace: Trace,
    ) -> None:
        self.program, self.ranker, self.nominees = program, ranker, Nominees(ranker)
        self.challenger, self._confirmer, self._pool, self._trace = challenger, confirmer, pool, trace
        self._identities: set[int] = set()
        # Each with how many targets it turns green.
        self._partial: list[tuple[int, Patch]] = []
        self._tried_partial: list[Nominee] = []
        self._challenges, self._seconds_of_challenges = 0, 0.0
        # Why the build refused the fixes that it did.
        self.objections: list[str] = []

    @property
    def has_untried(self) -> bool:
        return not all(each.is_tried for each in self.nominees.ranked)

    @property
    def verified(self) -> list[Nominee]:
        return [each for each in self.nominees.ranked if each.is_verified]

    def best(self) -> list[Nominee]:
        """A verified one for each behaviour. Without any, the partial fix that leaves the fewest failures."""
        nominees = (*self.nominees.all, *self._tried_partial)
        helpful = (each for each in nominees if each.confirmation and each.confirmation.turned_green)
        return (
            first_of_each_group(self.verified)
            or sorted(helpful, key=lambda each: (len(each.still_failing), each.evidence.cost))[:1]
        )

    def seconds_to_confirm(self, count: int) -> float:
        """A guess, for that many of the best patches."""
        turns = max(1, math.ceil(len(self._untried(count)) / self._pool.size))
        for_one = self._confirmer.seconds_for_one + self._seconds_of_challenges / max(1, self._challenges)
        return turns * for_one if self.nominees.all or self._partial else 0

    def hear(self, verdict: Verdict) -> None:
        patch = verdict.patch
        if verdict.kind == Kind.PLAUSIBLE and (verdict.others_fixed or self.nominees.has_room_for(patch)):
            if (identity := self._identity(patch)) not in self._identities:
                self._identities.add(identity)
                self.nominees.add(evidence := self.ranker.evidence(verdict))
                self._trace.write("ranking", patch=patch, features=evidence.features, cost=evidence.cost)
        elif verdict.kind == Kind.PASSES_SOME:
            self._partial.append((len(verdict.green), patch))
            if len(self._partial) > 2 * _PARTIAL_FIXES_KEPT:
                self._partial = sorted(self._partial, key=lambda e: (-e[0], e[1].cost))[:_PARTIAL_FIXES_KEPT]

    def next_job(self, clock: Clock) -> Iterator[None] | None:
        """Beside the search: the leader is challenged, and confirmed if that matters yet. Then its rivals."""
        if not (ranked := self.nominees.ranked):
            return None
        leader = ranked[0]
        if (
            leader.evidence.behaviour
            and not leader.is_tried
            and (leader.grade == "likely" or not self.verified)
        ):
            return self._confirm_next(clock)
        return self._challenge(rivals[0]) if (rivals := self._unchallenged()) else None

    def confirm_best(self, count: int, clock: Clock) -> Iterator[None]:
        while clock.seconds < clock.timeout - self.seconds_to_confirm(count) and (
            rivals := self._unchallenged()
        ):
            yield from self._challenge(rivals[0])
        for _ in range(2):  # the second time for those that take the place of any that failed
            yield from self._confirm((yield from self._hopeful(count, clock)))
        if not self.verified:
            # Partial fixes are worth no further test classes.
            evidence = [
                (n, self.ranker.evidence(Verdict(each, Kind.PASSES_SOME))) for n, each in self._partial
            ]
            evidence.sort(key=lambda each: (-each[0], each[1].cost))
            self._tried_partial = [self.nominees.nominee(each) for _, each in evidence[:_PARTIAL_FIXES_TRIED]]
            yield from self._confirm(self._tried_partial)
            # Only a warm JVM had kept these from passing. They now need all the tests that a fix does.
            for each in [each for each in self._tried_partial if each.is_verified]:
                self._tried_partial.remove(each)
                self.nominees.add(each.evidence)
                yield from self._confirm((yield from self._hopeful(1, clock)))

    def submit(self, last_word: LastWord, count: int, all_of_them: bool) -> None:
        """The best fix, or all that are to be shown. Once the build has refused one, none goes without it."""
        for _ in range(count):
            if not (
                unruled := [each for each in self.best()[:count] if each.is_verified and not each.ruling]
            ):
                break
            if (ruling := self._ruling(nominee := unruled[0], last_word)).objection:
                self.objections.append(f"A fix was withdrawn: {nominee.patch.title}. {ruling.objection}")
                nominee.confirmation = None
            self.nominees.rank_again()
            all_of_them = all_of_them or not nominee.is_verified
            if not all_of_them:
                return
        for nominee in self.verified:
            if not nominee.ruling:
                nominee.confirmation = None
        self.nominees.rank_again()

    def confirm_in_build(self, last_word: LastWord, targets: tuple[str, ...]) -> None:
        """Those that have not been tried, where our own JVM's word counts for nothing."""
        for nominee in [each for each in self.nominees.ranked if not each.is_tried]:
            ruling = self._ruling(nominee, last_word)
            failing = {each.full_name for each in ruling.run.tests if each.status == "failed"}
            nominee.is_tried, others = True, tuple(sorted(failing.difference(ruling.others_failing)))
            if ruling.is_complete and not (ruling.objection or ruling.still_failing):
                nominee.confirmation = Confirmation(
                    frozenset(), tests_failed=len(others), turned_green=targets, others_failing=others
                )
            self.nominees.rank_again()

    def trace_grades(self) -> None:
        """What `mutemapr-train grade` learns from."""
        for each in (each for each in self.nominees.ranked if each.evidence.behaviour):
            standing, alike = each.standing, [f"{e.patch.key:016x}" for e in self.nominees.alike(each)]
            self._trace.write(
                "grade",
                patch=each.patch,
                features=standing.features,
                cost=each.evidence.cost,
                others_fixed=each.evidence.others_fixed,
                confidence=standing.confidence,
                alike=alike,
            )

    def _ruling(self, nominee: Nominee, last_word: LastWord) -> Ruling:
        nominee.ruling = ruling = last_word.ruling(self.program.saved_files(nominee.patch))
        self._trace.write(
            "build", patch=nominee.patch, objection=ruling.objection, still_failing=ruling.still_failing
        )
        return ruling

    def _unchallenged(self) -> list[Nominee]:
        rivals = self.nominees.ranked[: _RIVALS if self._challenges < _MOST_CHALLENGED else 1]
        return [each for each in rivals if not each.evidence.behaviour]

    def _challenge(self, nominee: Nominee) -> Iterator[None]:
        began, behaviour = time.monotonic(), Behaviour()
        if self.challenger:
            job = partial(self.challenger.behaviour, nominee.patch)
            behaviour = yield from _result(self._pool.submit(job, on_spare=True))
        nominee.evidence = self.ranker.challenged(nominee.evidence, behaviour)
        self.nominees.rank_again()
        self._challenges += 1
        self._seconds_of_challenges += time.monotonic() - began

    def _untried(self, count: int) -> list[Nominee]:
        return [each for each in first_of_each_group(self.nominees.ranked)[:count] if not each.is_tried]

    def _confirm_next(self, clock: Clock) -> Iterator[None]:
        yield from self._confirm((yield from self._hopeful(1, clock)), on_spare=True)

    def _hopeful(self, count: int, clock: Clock) -> Generator[None, None, list[Nominee]]:
        """The untried ones among the best, once they are challenged and all their tests are known."""
        confirmer, aside, at_once = self._confirmer, partial(self._pool.submit, on_spare=True), count
        while True:
            hopeful = self._untried(count)
            if any(each.is_stale for each in hopeful):
                yield from self._judge_again(at_once)
                at_once = min(2 * at_once, _MOST_JUDGED_AGAIN)  # where one fails the new tests, many do
            elif (unchallenged := [each for each in hopeful if not each.evidence.behaviour]) and (
                clock.seconds < clock.timeout or not (self.verified or hopeful[0].evidence.behaviour)
            ):
                yield from self._challenge(unchallenged[0])
            elif unknown := (
                yield from _result(aside(partial(confirmer.unknown, [e.patch for e in hopeful])))
            ):
                with clock.paused():
                    yield from _result(aside(partial(confirmer.catch_up, unknown)))
                for each in self.nominees.all:
                    each.is_stale = True
            else:
                return [each for each in hopeful if each.evidence.behaviour]

    def _judge_again(self, count: int) -> Iterator[None]:
        waiting = (each for each in self.nominees.ranked if each.is_stale and not each.is_tried)
        stale = dict([(each.patch, each) for each in waiting][:count])
        job = self._pool.submit(partial(self._confirmer.refuted, list(stale)), on_spare=True)
        for verdict in (yield from _result(job)):
            stale[verdict.patch].is_tried = True
            self._trace.write("refutation", patch=verdict.patch, broken=verdict.broken)
        for each in stale.values():
            each.is_stale = False
        self.nominees.rank_again()

    def _confirm(self, nominees: Sequence[Nominee], on_spare: bool = False) -> Iterator[None]:
        jobs = {self._pool.submit(partial(self._confirmer.confirm, e.patch), on_spare): e for e in nominees}
        while jobs:
            yield
            for job in [each for each in jobs if each.done()]:
                nominee, confirmation = jobs.pop(job), job.result()
                nominee.is_tried, nominee.confirmation = True, confirmation if confirmation.holds else None
                self.nominees.rank_again()
                told = {
                    name: e for name, e in vars(confirmation).items() if name not in ("classes", "failing")
                }
                self._trace.write("confirmation", patch=nominee.patch, verified=nominee.is_verified, **told)

    def _identity(self, patch: Patch) -> int:
        """Equal for the same code in another layout."""
        files = sorted(self.program.files_in(patch), key=lambda file: file.path)
        return digest(b"\0".join(bytes(file.path) + without_blanks(file.patched(patch)) for file in files))


def _result(job: Future[T]) -> Generator[None, None, T]:
    while not job.done():
        yield
    return job.result()
