"""Runs the failing tests with parts of the user's change taken back."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.outcomes import passes
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.patch import Patch


class Experiments:
    def __init__(self, trials: Trials, worker: Worker, seconds: float) -> None:
        self._trials, self._worker = trials, worker
        self._deadline = time.monotonic() + seconds
        self._is_green: dict[Patch, bool] = {}

    @property
    def has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def passing(self, patch: Patch, tests: Sequence[Outcome]) -> list[Outcome] | None:
        """None if it does not compile."""
        for _, green in self._run([patch], tests, failure_limit=0):
            return green
        return None

    def first_green(self, patches: Sequence[Patch], tests: Sequence[Outcome]) -> Patch | None:
        """Those that can share a schema are tried together, before the others. The tests stay the same."""
        if not any(self._is_green.get(each) for each in patches[:1]) and self.has_time:
            untried = list(dict.fromkeys(each for each in patches if each not in self._is_green))
            with closing(self._run(untried, tests, failure_limit=1)) as results:
                for patch, green in results:
                    self._is_green[patch] = len(green or ()) == len(tests)
                    if self._is_green[patch] or not self.has_time:
                        break
        return next((each for each in patches if self._is_green.get(each)), None)

    def _run(
        self, patches: Sequence[Patch], tests: Sequence[Outcome], failure_limit: int
    ) -> Generator[tuple[Patch, list[Outcome] | None], None, None]:
        for overlay in self._trials.overlays(self._worker, patches):
            yield from ((patch, None) for patch in overlay.errors)
            for number, patch in overlay.patches.items():
                run = self._trials.run(self._worker, [overlay.folder], {number: tests}, failure_limit, True)
                yield patch, [each for each in tests if passes(each, run[number])]
