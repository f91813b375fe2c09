"""Whether tests may open sockets and start processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock


class Door:
    """JVMs pass one at a time, since they would share whatever is outside."""

    def __init__(self) -> None:
        self.admits_candidates = False
        self.admits_first_runs = True
        self._turn = Lock()

    @contextmanager
    def passage(self, is_first_run: bool) -> Iterator[bool]:
        if self.admits_first_runs if is_first_run else self.admits_candidates:
            with self._turn:
                yield True
        else:
            yield False
