"""Which tests ran which lines."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mutemapr.jvm.outcome import Outcome

# Ranges of probes. None stands for code that any test may depend on without running it.
Reach = tuple[range, ...] | None


class Coverage:
    def __init__(self, tests: Sequence[Outcome]) -> None:
        self.tests = tests
        probes = np.concatenate([np.empty(0, np.int32), *(test.covered for test in tests)])
        order = np.argsort(probes, kind="stable")
        self._probes = probes[order]
        self._owners = np.repeat(np.arange(len(tests)), [len(test.covered) for test in tests])[order]
        self.through = lru_cache(1024)(self._through)

    def counts(self, probe_count: int) -> NDArray[np.intp]:
        """How many tests hit each probe."""
        return np.bincount(self._probes, minlength=probe_count)

    def _through(self, reach: Reach) -> list[Outcome]:
        """In their order."""
        if reach is None:
            return list(self.tests)
        spans = (self._owners[slice(*np.searchsorted(self._probes, (r.start, r.stop)))] for r in reach)
        return [self.tests[index] for index in np.unique(np.concatenate([np.empty(0, np.intp), *spans]))]
