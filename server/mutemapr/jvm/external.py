"""Whether tests may open sockets and start processes."""

from contextlib import AbstractContextManager, nullcontext
from threading import Lock


class ExternalAccess:
    def __init__(self) -> None:
        self.admits_candidates = False
        self.admits_first_runs = True
        self._turn = Lock()

    def admits(self, is_first_run: bool) -> bool:
        return self.admits_first_runs if is_first_run else self.admits_candidates

    def turn(self, is_admitted: bool) -> AbstractContextManager[object]:
        """JVMs pass one at a time, since they would share whatever is outside."""
        return self._turn if is_admitted else nullcontext()
