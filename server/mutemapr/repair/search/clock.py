"""The time that a repair has, once the project's own tests have run."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from mutemapr.repair.request import DEFAULT_SECONDS

# For the confirmations that are under way when the time is up.
_GRACE_SECONDS = 3


class Clock:
    def __init__(self, timeout: float | None, spent: float = 0) -> None:
        """Where nobody has set a timeout, what was found in time is confirmed however long that takes."""
        self.timeout = DEFAULT_SECONDS if timeout is None else timeout
        self._grace = math.inf if timeout is None else _GRACE_SECONDS
        # Slow tests must not leave the search without time.
        self._began = time.monotonic() - min(spent, self.timeout / 4)
        self._paused_at: float | None = None

    @property
    def seconds(self) -> float:
        return (self._paused_at or time.monotonic()) - self._began

    @property
    def is_overdue(self) -> bool:
        return self.seconds > self.timeout + self._grace

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None

    def end_of_search(self, needed: float, wanted: float) -> float:
        """It leaves all the seconds that are needed, and of the wanted ones a quarter of the timeout."""
        slack = self._grace / 2
        return self.timeout - max(0, needed - slack, min(wanted - slack, self.timeout / 4))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """While further tests, or the user's build, have their first run."""
        self._paused_at = time.monotonic()
        try:
            yield
        finally:
            self._began += time.monotonic() - self._paused_at
            self._paused_at = None
