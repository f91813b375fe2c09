"""Runs single tests on patches in warm JVMs, within limits that follow from the baseline."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from mutemapr.jvm.outcome import Outcome, Survey, Trial
from mutemapr.jvm.runner import JVM_ENDED
from mutemapr.repair.baseline.outcomes import Baseline, groups_of, merged
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.verdict import Outcomes

# A patch may take this much, and ten times what the test took before.
_LEAST_MILLIS = 1000
LEAST_TICKS = 100_000
# Once it has passed one failing test. Little is known of how long the others take when they pass.
_GENEROUS_TICKS = 30_000_000


class Trials:
    def __init__(self, baseline: Baseline) -> None:
        self._baseline, self._build = baseline, baseline.build
        # The tests in which a patch was refused a socket or a process.
        self.external: set[str] = set()
        # For each target in which a patch was refused a write, the first such file.
        self.refused_writes: dict[str, str] = {}
        finite = [each for each in baseline.outcomes.values() if not each.ran_away]
        classes = {test.entry for test in baseline.targets}
        neighbours = [each for each in finite if each.test.entry in classes]
        self._usual_ticks = max((each.ticks for each in neighbours or finite), default=0)

    def limits(self, test: Outcome, is_promising: bool = True) -> tuple[int, int]:
        """Milliseconds and ticks."""
        millis, ticks = (0, 0) if test.ran_away else (test.millis, test.ticks)
        if test.failure:
            ticks = max(ticks, self._usual_ticks)
        least = _GENEROUS_TICKS if is_promising and test.failure else LEAST_TICKS
        return min(_LEAST_MILLIS + 10 * millis, self._baseline.limit_millis), least + 10 * ticks

    def run(
        self,
        worker: Worker,
        overlays: Sequence[Path],
        tests: Mapping[int, Sequence[Outcome]],
        failure_limit: int,
        is_promising: bool = False,
    ) -> dict[int, Outcomes]:
        """For each patch's number, how its tests went."""
        limits = partial(self.limits, is_promising=is_promising)
        groups = cache(lambda own: groups_of(self._baseline.accompanied(own), limits))
        found: dict[int, Outcomes] = {number: {} for number in tests}
        for module in dict.fromkeys(test.test.module for each in tests.values() for test in each):
            own = {
                number: mine
                for number, each in tests.items()
                if (mine := tuple(test for test in each if test.test.module == module))
            }
            trials = [Trial(groups(each), number, failure_limit) for number, each in own.items()]
            results = worker.warm_runner(self._build, module).trials(trials, overlays)
            for number, outcomes in zip(own, results, strict=True):
                found[number] |= merged(_ended(own[number][0]) if outcomes is None else outcomes)
                for each in outcomes or ():
                    if each.is_external:
                        self.external.add(each.name)
                    if each.refused_write and each.test in self._baseline.targets:
                        self.refused_writes.setdefault(each.name, each.refused_write)
        return found

    def survey(self, worker: Worker, overlay: Path, tests: Sequence[Outcome], is_promising: bool) -> Survey:
        """With coverage and footprints, for an overlay of one patch."""
        survey, limits = Survey(), partial(self.limits, is_promising=is_promising)
        for module in dict.fromkeys(each.test.module for each in tests):
            groups = groups_of((each for each in tests if each.test.module == module), limits)
            runner = worker.warm_runner(self._build, module)
            survey |= runner.survey(groups, [overlay], self._build.program.probe_count)
        return survey


def _ended(test: Outcome) -> list[Outcome]:
    message = {"entry": test.test.entry, "id": test.test.id, "name": test.name}
    return [Outcome.read(test.test.module, message | {"failure": JVM_ENDED, "ranAway": True})]
