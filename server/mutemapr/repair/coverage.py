"""Which tests a change can reach."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mutemapr.java.syntax.nodes import CONSTRUCTORS
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline import Baseline
from mutemapr.repair.candidate import Candidate

# Ranges of probes. None stands for code that any test may depend on without running it.
Reach = tuple[range, ...] | None


class Coverage:
    def __init__(self, tests: Sequence[Outcome]) -> None:
        self.tests = tests
        probes = np.concatenate([np.empty(0, np.int32), *(test.covered for test in tests)])
        order = np.argsort(probes, kind="stable")
        self._probes = probes[order]
        self._owners = np.repeat(np.arange(len(tests)), [len(test.covered) for test in tests])[order]
        self.through = cache(self._through)

    def counts(self, probe_count: int) -> NDArray[np.intp]:
        """How many tests hit each probe."""
        return np.bincount(self._probes, minlength=probe_count)

    def _through(self, reach: Reach) -> list[Outcome]:
        """In their order."""
        if reach is None:
            return list(self.tests)
        spans = (self._owners[slice(*np.searchsorted(self._probes, (r.start, r.stop)))] for r in reach)
        return [self.tests[index] for index in np.unique(np.concatenate([np.empty(0, np.intp), *spans]))]


def reach_of(candidate: Candidate, baseline: Baseline) -> Reach:
    """A test that enters none of the changed members runs as it did before."""
    ranges = list(_member_probes(candidate))
    early = baseline.covered_by_initialisers
    if None in ranges or any(not early.isdisjoint(each or ()) for each in ranges):
        return None
    return tuple(dict.fromkeys(filter(None, ranges)))


def lines_of(candidate: Candidate) -> tuple[range, ...]:
    """The probes of the lines that it changes, imports aside."""
    return tuple(
        file.probes(splice.start, splice.end)
        for file, splices in candidate.splices.items()
        for splice in splices
        if splice.start > file.header_end
    )


def _member_probes(candidate: Candidate) -> Iterator[range | None]:
    for file, splices in candidate.splices.items():
        for splice in splices:
            if splice.start > file.header_end:
                member = file.member_at(splice.start)
                is_called = member and (member.type == "method_declaration" or member.type in CONSTRUCTORS)
                yield file.probes(*member.byte_range) if member and is_called else None
