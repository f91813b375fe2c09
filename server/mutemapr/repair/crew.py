"""The threads and JVMs that compile and test, one station for each core."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import LifoQueue
from threading import Event
from typing import Any, TypeVar

from mutemapr.confinement.sandbox import Limits
from mutemapr.jvm.command import FOR_CANDIDATES
from mutemapr.jvm.compiler import Compiler
from mutemapr.jvm.door import Door
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.mirror import Mirror
from mutemapr.jvm.runner import Conditions, Runner
from mutemapr.jvm.worker import QUICK_START
from mutemapr.project.description import Module
from mutemapr.repair.build import Build, Flavour
from mutemapr.repair.memory import STATIONS_PER_COMPILER, Budget
from mutemapr.repair.scratch import Scratch

T = TypeVar("T")


class _Either(Event):
    """Also counts as set while the other one is."""

    def __init__(self, other: Event | None = None) -> None:
        super().__init__()
        self.other = other

    def is_set(self) -> bool:
        return super().is_set() or (self.other is not None and self.other.is_set())


class Station:
    """Its own copy of the project and its own test JVMs. One thread uses it at a time."""

    def __init__(self, conditions: Conditions, compiler: Compiler, scratch: Scratch, budget: Budget) -> None:
        self.compiler = compiler
        self.scratch = scratch
        self.conditions = conditions
        self._budget = budget
        self._mirrors: dict[Path, Mirror] = {}
        # By module, the one used last at the end.
        self._runners: dict[str, Runner] = {}

    def warm_runner(self, build: Build, module_name: str) -> Runner:
        runner = self._runners.pop(module_name, None)
        if runner is None:
            self._make_room()
            module = next(each for each in build.program.project.modules if each.name == module_name)
            classpath = build.launch_classpath(module, "probed")
            mirror = self.mirror(_origin(build, module))
            runner = Runner(self.conditions, module, classpath, mirror, self._budget.warm_jvm, FOR_CANDIDATES)
        self._runners[module_name] = runner
        return runner

    @contextmanager
    def fresh_runner(
        self,
        build: Build,
        module: Module,
        flavour: Flavour,
        front: Sequence[Path] = (),
        sources: Mapping[Path, bytes] | None = None,
        is_brief: bool = False,
        is_first_run: bool = False,
    ) -> Iterator[Runner]:
        """A new JVM, set up as the build's. A test that reads the `sources` finds them so."""
        classpath = [*front, *build.launch_classpath(module, flavour)]
        mirror, tuning = self.mirror(_origin(build, module)), QUICK_START * is_brief
        runner = Runner(self.conditions, module, classpath, mirror, self._make_room(), tuning, is_first_run)
        try:
            mirror.refresh()
            for path, data in (build.program.unsaved | dict(sources or {})).items():
                mirror.write(path, data)
            yield runner
        finally:
            runner.close()
            mirror.refresh()

    def mirror(self, origin: Path) -> Mirror:
        if origin not in self._mirrors:
            may_link = self.conditions.limits.protection.is_complete
            self._mirrors[origin] = Mirror(origin, self.scratch.new_folder("copy"), may_link)
            self._mirrors[origin].refresh()
        return self._mirrors[origin]

    def refresh(self) -> None:
        for mirror in self._mirrors.values():
            mirror.refresh()

    def rest(self) -> None:
        while self._runners:
            self._runners.popitem()[1].close()

    def _make_room(self) -> int:
        """For one more JVM. Returns the megabytes that are free."""
        while (
            free := self._budget.share - len(self._runners) * self._budget.warm_jvm
        ) < self._budget.warm_jvm:
            self._runners.pop(next(iter(self._runners))).close()
        return free


def _origin(build: Build, module: Module) -> Path:
    root, folder = build.program.project.root, module.launch.working_folder
    return root if folder.is_relative_to(root) or not folder.is_dir() else folder


class Crew:
    def __init__(self, jdk: Jdk, scratch: Scratch, budget: Budget, limits: Limits) -> None:
        self.jdk = jdk
        self.size = size = budget.stations
        self.door = Door()
        self._cancel = _Either()
        self._stop = _Either(self._cancel)
        conditions = Conditions(jdk, limits, self.door, self._stop)
        self.compilers = [
            Compiler(jdk, scratch.folder, self._cancel, budget.share)
            for _ in range(0, size, STATIONS_PER_COMPILER)
        ]
        self.stations = [
            Station(conditions, self.compilers[index // STATIONS_PER_COMPILER], scratch, budget)
            for index in range(size)
        ]
        # For the calling thread, which then need not wait for a job to end.
        self.spare = Station(conditions, self.compilers[0], scratch, budget)
        self._idle: LifoQueue[Station] = LifoQueue()  # the warmest first
        for station in reversed(self.stations):
            self._idle.put(station)
        self._pool = ThreadPoolExecutor(size, "station")
        self._jobs: set[Future[Any]] = set()

    def submit(self, job: Callable[[Station], T]) -> Future[T]:
        def run() -> T:
            station = self._idle.get()
            try:
                return job(station)
            finally:
                self._idle.put(station)

        future = self._pool.submit(run)
        self._jobs = {each for each in self._jobs if not each.done()} | {future}
        return future

    def obey(self, cancel: Event) -> None:
        """Once that is set, every job ends soon, with a `StoppedError`."""
        self._cancel.other = cancel

    def rest(self) -> None:
        """Abandons all jobs. Only the compilers stay warm."""
        self._stop.set()
        for job in [job for job in self._jobs if not job.cancel()]:
            job.exception()
        self._stop.clear()
        for station in (*self.stations, self.spare):
            station.rest()

    def close(self) -> None:
        self.rest()
        self._pool.shutdown()
        for compiler in self.compilers:
            compiler.close()
