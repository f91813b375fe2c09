"""Runs single tests on patches, within limits that follow from the baseline."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from mutemapr.jvm.outcome import WHOLE_CLASS, Group, Outcome, Survey, Trial
from mutemapr.jvm.runner import JVM_ENDED, Lens
from mutemapr.jvm.steps import Call, Carving, Replay
from mutemapr.repair.baseline.outcomes import Baseline, groups_of, merged
from mutemapr.repair.execution.overlays import Overlay, overlay_of, overlays_of
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.execution.way import Way
from mutemapr.repair.judge.verdict import Outcomes
from mutemapr.repair.patch import Patch

# A patch may take this much, and ten times what the test took before.
LEAST_TICKS = 100_000
# Once it has passed one failing test. Little is known of how long the others take when they pass.
_GENEROUS_TICKS = 30_000_000
_MILLIS_FOR_CALLS = 2000


class Trials:
    def __init__(self, baseline: Baseline, way: Way) -> None:
        self._baseline, self._build, self._way = baseline, baseline.build, way
        self._modules = {each.name: each for each in self._build.program.project.modules}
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
        return min(self._way.least_millis + 10 * millis, self._baseline.limit_millis), least + 10 * ticks

    def overlays(self, worker: Worker, patches: Sequence[Patch]) -> Iterator[Overlay]:
        """Each is removed when the next is asked for."""
        if self._way.is_warm:
            yield from overlays_of(self._build, worker, patches)
            return
        for patch in patches:
            with overlay_of(self._build, worker, patch, "uninstrumented") as overlay:
                yield overlay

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
            for number, outcomes in zip(own, self._results(worker, module, trials, overlays), strict=True):
                found[number] |= merged(_ended(own[number][0]) if outcomes is None else outcomes)
                for each in outcomes or ():
                    if each.is_external:
                        self.external.add(each.name)
                    if each.refused_write and each.test in self._baseline.targets:
                        self.refused_writes.setdefault(each.name, each.refused_write)
        return found

    def seen(
        self,
        worker: Worker,
        overlays: Sequence[Path],
        tests: Sequence[Outcome],
        lens: Lens,
        like: Trial = Trial(()),  # noqa: B008 - a tuple
        is_promising: bool = False,
    ) -> Outcomes:
        """Only in a warm JVM. Other values lead where no test goes, so it is sealed if the tests allow."""
        found: Outcomes = {}
        is_sealed = not any(each.is_external for each in tests)
        for module in dict.fromkeys(each.test.module for each in tests):
            own = (each for each in tests if each.test.module == module)
            trial = like._replace(groups=groups_of(own, partial(self.limits, is_promising=is_promising)))
            for outcomes in worker.warm_runner(self._build, module, is_sealed).trials(
                [trial], overlays, lens
            ):
                found |= merged(outcomes or ())
        return found

    def covered(
        self,
        worker: Worker,
        overlays: Sequence[Path],
        tests: Sequence[Outcome],
        carving: Carving | None = None,
        is_promising: bool = False,
    ) -> Outcomes:
        """In a sealed warm JVM. To be carved, each test is a group of its own."""
        found: Outcomes = {}
        limits, probes = partial(self.limits, is_promising=is_promising), self._build.program.probe_count
        for module in dict.fromkeys(each.test.module for each in tests):
            own = sorted(
                (each for each in tests if each.test.module == module), key=lambda each: each.test.entry
            )
            parts = [[each] for each in own] if carving else [own]
            trial = Trial([group for each in parts for group in groups_of(each, limits)])
            runner = worker.warm_runner(self._build, module, is_sealed=True)
            for outcomes in runner.trials([trial], overlays, carving, probes):
                found |= merged(outcomes or ())
        return found

    def replayed(
        self, worker: Worker, overlays: Sequence[Path], module: str, calls: Sequence[Call]
    ) -> Outcome | None:
        """In a sealed warm JVM. None if a call has ended it."""
        trial = Trial([Group(WHOLE_CLASS, (WHOLE_CLASS,), _MILLIS_FOR_CALLS)])
        runner = worker.warm_runner(self._build, module, is_sealed=True)
        (outcomes,) = runner.trials([trial], overlays, Replay(calls), self._build.program.probe_count)
        return outcomes[0] if outcomes else None

    def survey(self, worker: Worker, overlay: Path, tests: Sequence[Outcome], is_promising: bool) -> Survey:
        """With coverage and footprints, for an overlay of one patch."""
        survey, limits = Survey(), partial(self.limits, is_promising=is_promising)
        probes = self._build.program.probe_count
        for module in dict.fromkeys(each.test.module for each in tests):
            groups = groups_of((each for each in tests if each.test.module == module), limits)
            if self._way.is_warm:
                survey |= worker.warm_runner(self._build, module).survey(groups, [overlay], probes)
            else:
                with worker.fresh_runner(
                    self._build, self._modules[module], "instrumented", [overlay]
                ) as runner:
                    survey |= runner.survey(groups, probes=probes)
        return survey

    def _results(
        self, worker: Worker, module: str, trials: Sequence[Trial], overlays: Sequence[Path]
    ) -> Iterator[list[Outcome] | None]:
        if self._way.is_warm:
            yield from worker.warm_runner(self._build, module).trials(trials, overlays)
            return
        own = self._modules[module]
        for trial in trials:
            with worker.fresh_runner(self._build, own, "uninstrumented", overlays, is_brief=True) as runner:
                outcomes = runner.survey(trial.groups, until_runaway=True).outcomes
            yield outcomes


def _ended(test: Outcome) -> list[Outcome]:
    message = {"entry": test.test.entry, "id": test.test.id, "name": test.name}
    return [Outcome.read(test.test.module, message | {"failure": JVM_ENDED, "ranAway": True})]
