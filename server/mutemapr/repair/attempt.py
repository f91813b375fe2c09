"""Runs the search against the clock, and confirms what it nominates."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event

from mutemapr.jvm.worker import StoppedError
from mutemapr.repair.crew import Crew
from mutemapr.repair.judge import Kind
from mutemapr.repair.request import Request
from mutemapr.repair.result import Repair, Stats
from mutemapr.repair.search import Search
from mutemapr.repair.shortlist import Shortlist

# After the first fix it goes on for as long again, within these bounds, in case a likelier one follows.
_LEAST_EXTRA_SECONDS = 2
_MOST_EXTRA_SECONDS = 10
_EXTRA_FOR_A_DOUBTFUL_FIX = 3  # a factor
_SECONDS_BETWEEN_REPORTS = 0.2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000


def attempt(
    search: Search,
    shortlist: Shortlist,
    crew: Crew,
    request: Request,
    stats: Stats,
    progress: Callable[[str], None],
    on_first_fix: Callable[[Repair], None],
    cancel: Event,
) -> None:
    began = reported = time.monotonic()
    deadline = began + request.timeout
    first_fix, tried = None, 0
    with suppress(StoppedError), rare_collections():
        for verdict in search.verdicts():
            now = time.monotonic()
            if verdict:
                stats.candidates += 1
                stats.compiled += verdict.kind != Kind.UNCOMPILABLE
                shortlist.hear(verdict)
            if first_fix is None and len(shortlist) > tried:
                tried += 1
                progress("Confirming a fix")
                if first_fix := shortlist.confirm_next(crew.spare):
                    on_first_fix(first_fix)
                    extra = min(max(now - began, _LEAST_EXTRA_SECONDS), _MOST_EXTRA_SECONDS)
                    extra *= (
                        _EXTRA_FOR_A_DOUBTFUL_FIX if first_fix.warnings or len(first_fix.edits) > 1 else 1
                    )
                    deadline = time.monotonic() + min(deadline - now, extra)
            if cancel.is_set() or time.monotonic() > deadline:
                break
            if now - reported > _SECONDS_BETWEEN_REPORTS:
                reported = now
                aim = "Looking for other fixes" if first_fix else "Searching"
                progress(f"{aim}: {stats.candidates} candidates tested, {deadline - now:.0f} s left")
        crew.rest()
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
