"""Delta debugging: the least that has to be taken back for the tests to pass again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.execution.schema import fits
from mutemapr.repair.regression.change import UserChange, undoing
from mutemapr.repair.regression.experiments import Experiments
from mutemapr.repair.regression.hunks import Hunk

_MOST_TRIED_ALONE = 300


@dataclass(frozen=True)
class Narrowing:
    change: UserChange
    tests: Sequence[Outcome]
    experiments: Experiments
    # Whether the tests may have met its new code.
    was_run: Callable[[Hunk], bool]

    def culprits(self) -> list[Hunk]:
        """As few and as small as the time allows."""
        hunks = self._one_within_a_body() or self._minimal(self.change.hunks)
        while self.experiments.has_time and any(each.parts for each in hunks):
            hunks = self._minimal([part for each in hunks for part in _split(each)])
        return hunks

    def _one_within_a_body(self) -> list[Hunk] | None:
        """Most slips are, and one run of javac serves all these."""
        inner = (part for each in self.change.hunks if self.was_run(each) for part in each.descendants())
        quick = [each for each in inner if fits(undoing([each]), self.change.program)]
        return self._smallest_green([each] for each in sorted(quick, key=_size)[:_MOST_TRIED_ALONE])

    def _minimal(self, hunks: list[Hunk]) -> list[Hunk]:
        def smaller(choices: Iterable[Iterable[Hunk]]) -> list[Hunk] | None:
            closed = (self.change.closure(each, hunks) for each in choices)
            return self._smallest_green(each for each in closed if 0 < len(each) < len(hunks))

        hunks = smaller([filter(self.was_run, hunks)]) or hunks
        hunks = smaller([each] for each in hunks if each.old or each.parent.type != "class_body") or hunks
        step = len(hunks) // 2
        while step and self.experiments.has_time:
            found = smaller(hunks[:at] + hunks[at + step :] for at in range(0, len(hunks), step))
            hunks = found or hunks
            step = min(step, len(hunks) // 2) if found else step // 2
        return hunks

    def _smallest_green(self, choices: Iterable[list[Hunk]]) -> list[Hunk] | None:
        """To take back a test is to ask less of the code, so those come last."""
        ordered = sorted(
            choices, key=lambda own: (any(map(self.change.is_in_test, own)), sum(map(_size, own)))
        )
        patches = [undoing(each) for each in ordered]
        green = self.experiments.first_green(patches, self.tests)
        return None if green is None else ordered[patches.index(green)]


def _split(hunk: Hunk) -> list[Hunk]:
    """As far down as it first forks."""
    while len(hunk.parts) == 1:
        hunk = hunk.parts[0]
    return hunk.parts or [hunk]


def _size(hunk: Hunk) -> int:
    return hunk.size
