"""Runs the search against the clock, and confirms what it nominates."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from threading import Event

from mutemapr.repair.confirm.shortlist import Nominee, Shortlist
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.report.result import Stats, Stopped
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.search.scheduler import Scheduler

# After the first fix it goes on for as long again, within these bounds, in case a likelier one follows.
_LEAST_EXTRA_SECONDS = 2
_MOST_EXTRA_SECONDS = 10
_EXTRA_FOR_A_DOUBTFUL_FIX = 3  # a factor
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
    _confirming: Iterator[None] = field(default_factory=lambda: iter(()))

    def search(
        self,
        scheduler: Scheduler,
        seconds_of_build: float,
        on_first_fix: Callable[[Nominee], None],
        is_in_vain: Callable[[], bool],
    ) -> Stopped:
        clock, shortlist, stats = self.clock, self.shortlist, self.stats
        settled_at, began, reported = None, clock.seconds - stats.search_seconds, 0.0
        while not self.cancel.is_set():
            is_confirming = self._is_confirming()
            if settled_at is None and not is_confirming:
                if verified := shortlist.verified:
                    on_first_fix(verified[0])
                    settled_at = clock.seconds + _extra_seconds(verified[0], stats.search_seconds)
                elif is_confirming := shortlist.has_untried:
                    self.progress("Confirming a fix")
                    self._confirming = shortlist.confirm_next(clock)
            seconds_after = shortlist.seconds_to_confirm(self.top) + seconds_of_build
            end = clock.end_of_search(seconds_after, has_fix=settled_at is not None)
            if clock.seconds >= min(end, settled_at or end):
                return "settled" if settled_at and settled_at < end else "timeout"
            if not is_confirming and (scheduler.is_exhausted or (not settled_at and is_in_vain())):
                return "exhausted"
            for verdict in scheduler.step(0 if clock.is_paused else self.pool.size - is_confirming):
                stats.count(verdict.kind)
                shortlist.hear(verdict)
            stats.search_seconds = clock.seconds - began
            if not is_confirming and clock.seconds - reported > _SECONDS_BETWEEN_REPORTS:
                reported, left = clock.seconds, min(end, settled_at or end) - clock.seconds
                aim = "Looking for other fixes" if settled_at else "Searching"
                self.progress(f"{aim}: {stats.candidates} candidates tested, {max(0, left):.0f} s left")
        return "cancelled"

    def confirm_best(self) -> None:
        """As far as the time allows. The confirmation that the search has left under way comes first."""
        if not self.cancel.is_set():
            self.progress("Confirming the best fixes")
        for confirming in (self._confirming, self.shortlist.confirm_best(self.top, self.clock)):
            for _ in confirming:
                if self.cancel.is_set() or self.clock.is_overdue:
                    return
                time.sleep(_SECONDS_BETWEEN_LOOKS)

    def _is_confirming(self) -> bool:
        return next(self._confirming, False) is None


def _extra_seconds(fix: Nominee, searched: float) -> float:
    is_doubtful = len(fix.patch.edits) > 1 or fix.features.is_doubtful
    extra = min(max(searched, _LEAST_EXTRA_SECONDS), _MOST_EXTRA_SECONDS)
    return extra * (_EXTRA_FOR_A_DOUBTFUL_FIX if is_doubtful else 1)
