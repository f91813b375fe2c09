"""Runs the search against the clock, and confirms what it nominates."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event

from mutemapr.jvm.process import StoppedError
from mutemapr.repair.judge import Kind
from mutemapr.repair.pool import WorkerPool
from mutemapr.repair.request import Request
from mutemapr.repair.result import Repair, Stats
from mutemapr.repair.search import Search
from mutemapr.repair.shortlist import Shortlist
from mutemapr.repair.suspicion import RANKED_DOWN

# After the first fix it goes on for as long again, within these bounds, in case a likelier one follows.
_LEAST_EXTRA_SECONDS = 2
_MOST_EXTRA_SECONDS = 10
_EXTRA_FOR_A_DOUBTFUL_FIX = 3  # a factor
_SECONDS_BETWEEN_REPORTS = 0.2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000


def attempt(
    search: Search,
    shortlist: Shortlist,
    pool: WorkerPool,
    request: Request,
    stats: Stats,
    progress: Callable[[str], None],
    on_first_fix: Callable[[Repair], None],
    cancel: Event,
) -> None:
    def clock() -> float:
        """It stands still while further tests have their first run."""
        return time.monotonic() - shortlist.confirmer.seconds_catching_up

    assert request.timeout is not None
    began = reported = clock()
    deadline = began + request.timeout
    first_fix = None
    with suppress(StoppedError), rare_collections():
        for verdict in search.verdicts():
            now = clock()
            stats.search_seconds = now - began
            if verdict:
                stats.candidates += 1
                stats.compiled += verdict.kind != Kind.UNCOMPILABLE
                shortlist.hear(verdict)
            if first_fix is None and shortlist.has_untried:
                progress("Confirming a fix")
                if first_fix := shortlist.confirm_next(pool.spare):
                    on_first_fix(first_fix)
                    extra = min(max(now - began, _LEAST_EXTRA_SECONDS), _MOST_EXTRA_SECONDS)
                    is_doubtful = len(first_fix.edits) > 1 or not RANKED_DOWN.isdisjoint(first_fix.warnings)
                    deadline = clock() + min(deadline - now, extra * _EXTRA_FOR_A_DOUBTFUL_FIX**is_doubtful)
            if cancel.is_set() or clock() > deadline:
                break
            if now - reported > _SECONDS_BETWEEN_REPORTS:
                reported = now
                aim = "Looking for other fixes" if first_fix else "Searching"
                progress(f"{aim}: {stats.candidates} candidates tested, {deadline - now:.0f} s left")
        pool.rest()
        if not cancel.is_set():
            progress("Confirming the best fixes")
            shortlist.confirm_best(request.top)


@contextmanager
def rare_collections() -> Iterator[None]:
    """A search keeps most of what it allocates, which the collector would go through again and again."""
    earlier = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*earlier)
