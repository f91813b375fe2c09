"""Runs the search against the clock, and has what it nominates challenged and confirmed."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from threading import Event

from mutemapr.repair.confirm.nominees import Nominee
from mutemapr.repair.confirm.shortlist import Shortlist
from mutemapr.repair.diagnose.wording import counted
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.report.result import Stats, Stopped
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.search.scheduler import Scheduler

# After a likely fix it goes on for as long again, within these bounds, in case a close rival follows.
_LEAST_EXTRA_SECONDS = 2
_MOST_EXTRA_SECONDS = 10
_SECONDS_BETWEEN_REPORTS = 0.2
_SECONDS_BETWEEN_LOOKS = 0.01


@dataclass
class Loop:
    shortlist: Shortlist
    pool: WorkerPool
    clock: Clock
    # How many fixes are wanted.
    top: int
    stats: Stats
    progress: Callable[[str], None]
    cancel: Event
    _job: Iterator[None] = field(default_factory=lambda: iter(()))

    def search(
        self,
        scheduler: Scheduler,
        seconds_of_build: float,
        on_best_fix: Callable[[Nominee], None],
        is_in_vain: Callable[[], bool],
    ) -> Stopped:
        clock, shortlist, stats = self.clock, self.shortlist, self.stats
        settled_at, best, began, reported = None, None, clock.seconds - stats.search_seconds, 0.0
        while not self.cancel.is_set():
            is_busy = self._is_busy()
            if (verified := shortlist.verified) and best != (verified[0], verified[0].grade):
                best = verified[0], verified[0].grade
                on_best_fix(verified[0])
            has_fix = best is not None
            if not is_busy and (job := shortlist.next_job(clock)):
                self._job, is_busy = job, True
                if not has_fix:
                    self.progress("Checking a fix")
            if not (verified and verified[0].grade == "likely"):
                settled_at = None
            elif settled_at is None:
                settled_at = clock.seconds + _extra_seconds(stats.search_seconds)
            end = self._end_of_search(has_fix, seconds_of_build)
            is_settled = settled_at is not None and clock.seconds >= settled_at
            # Abandoning a test would cost its JVM.
            if is_settled and not (is_busy or (self.pool.keeps_jvms and scheduler.is_testing)):
                return "settled"
            if clock.seconds >= end:
                return "timeout"
            if not is_busy and (scheduler.is_exhausted or (not has_fix and is_in_vain())):
                return "exhausted"
            for verdict in scheduler.step(0 if clock.is_paused or is_settled else self.pool.size - is_busy):
                stats.count(verdict.kind)
                shortlist.hear(verdict)
            stats.search_seconds = clock.seconds - began
            if (has_fix or not is_busy) and clock.seconds - reported > _SECONDS_BETWEEN_REPORTS:
                reported = clock.seconds
                self._report(has_fix, settled_at, end)
        return "cancelled"

    def finish(self) -> None:
        """Confirms the best fixes, as far as the time allows. A job that is under way comes first."""
        if not self.cancel.is_set():
            self.progress("Confirming the best fixes")
        for job in (self._job, self.shortlist.confirm_best(self.top, self.clock)):
            for _ in job:
                if self.cancel.is_set() or self.clock.is_overdue:
                    return
                time.sleep(_SECONDS_BETWEEN_LOOKS)

    def _end_of_search(self, has_fix: bool, seconds_of_build: float) -> float:
        """A better fix is worth more than confirming the runners-up."""
        for_best, for_all = (self.shortlist.seconds_to_confirm(n) + seconds_of_build for n in (1, self.top))
        return self.clock.end_of_search(needed=for_best if has_fix else 0, wanted=for_all)

    def _is_busy(self) -> bool:
        return next(self._job, False) is None

    def _report(self, has_fix: bool, settled_at: float | None, end: float) -> None:
        aim = "Trying its rivals" if settled_at else "Looking for a better fix" if has_fix else "Searching"
        left = max(0, min(end, settled_at or end) - self.clock.seconds)
        self.progress(f"{aim}: {counted(self.stats.candidates, 'candidate')} tested, {left:.0f} s left")


def _extra_seconds(seconds_searched: float) -> float:
    return min(max(seconds_searched, _LEAST_EXTRA_SECONDS), _MOST_EXTRA_SECONDS)
