"""The threads and JVMs that compile and test, one worker for each core."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import LifoQueue
from threading import Event
from typing import Any, TypeVar

from mutemapr.confinement.sandbox import Limits
from mutemapr.jvm.command import FOR_CANDIDATES
from mutemapr.jvm.compiler import Compiler
from mutemapr.jvm.external import ExternalAccess
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.process import QUICK_START
from mutemapr.jvm.runner import Conditions, Runner
from mutemapr.jvm.scratch_copy import ScratchCopy
from mutemapr.project.description import Module
from mutemapr.repair.execution.memory import WORKERS_PER_COMPILER, Budget
from mutemapr.repair.workspace.build import Build, Flavour
from mutemapr.repair.workspace.scratch import Scratch

T = TypeVar("T")


class _Either(Event):
    """Also counts as set while the other one is."""

    def __init__(self, other: Event | None = None) -> None:
        super().__init__()
        self.other = other

    def is_set(self) -> bool:
        return super().is_set() or (self.other is not None and self.other.is_set())


class Worker:
    """Its own copy of the project and its own test JVMs. One thread uses it at a time."""

    def __init__(self, conditions: Conditions, compiler: Compiler, scratch: Scratch, budget: Budget) -> None:
        self.compiler = compiler
        self.scratch = scratch
        self.conditions = conditions
        self._budget = budget
        self._copies: dict[Path, ScratchCopy] = {}
        # By module and whether it is sealed, the one used last at the end.
        self._runners: dict[tuple[str, bool], Runner] = {}
        self._builds: dict[tuple[str, bool], Build] = {}

    def has_warm_jvm(self, module_name: str) -> bool:
        return (module_name, False) in self._runners

    def warm_runner(self, build: Build, module_name: str, is_sealed: bool = False) -> Runner:
        """A sealed one has no network and starts no process, whatever candidates may do."""
        key = module_name, is_sealed and self.conditions.external.admits_candidates
        runner = self._runners.pop(key, None)
        module = next(each for each in build.program.project.modules if each.name == module_name)
        if runner is None:
            self._make_room()
            conditions = replace(self.conditions, external=ExternalAccess()) if key[1] else self.conditions
            classpath = build.launch_classpath(module, "instrumented")
            scratch_copy = self.scratch_copy(_origin(build, module))
            runner = Runner(
                conditions, module, classpath, scratch_copy, self._budget.warm_jvm, FOR_CANDIDATES
            )
        elif self._builds[key] is not build:
            runner.follow(build.launch_classpath(module, "instrumented"), restarts=build.has_resources)
        self._runners[key], self._builds[key] = runner, build
        return runner

    @contextmanager
    def fresh_runner(
        self,
        build: Build,
        module: Module,
        flavour: Flavour,
        front: Sequence[Path] = (),
        sources: Mapping[Path, bytes | None] | None = None,
        is_brief: bool = False,
        is_first_run: bool = False,
    ) -> Iterator[Runner]:
        """A new JVM, set up as the build's. A test that reads the `sources` finds them so."""
        classpath = [*front, *build.launch_classpath(module, flavour)]
        scratch_copy, tuning = self.scratch_copy(_origin(build, module)), QUICK_START * is_brief
        runner = Runner(
            self.conditions, module, classpath, scratch_copy, self._make_room(), tuning, is_first_run
        )
        try:
            scratch_copy.refresh()
            for path, data in {**build.program.unsaved, **(sources or {})}.items():
                scratch_copy.write(path, data)
            yield runner
        finally:
            runner.close()
            scratch_copy.refresh()

    def scratch_copy(self, origin: Path) -> ScratchCopy:
        if origin not in self._copies:
            may_link = self.conditions.limits.protection.is_complete
            self._copies[origin] = ScratchCopy(origin, self.scratch.new_folder("copy"), may_link)
            self._copies[origin].refresh()
        return self._copies[origin]

    def refresh(self) -> None:
        for scratch_copy in self._copies.values():
            scratch_copy.refresh()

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


class WorkerPool:
    def __init__(self, jdk: Jdk, scratch: Scratch, budget: Budget, limits: Limits) -> None:
        self.jdk = jdk
        self.size = size = budget.workers
        self.external = ExternalAccess()
        self.keeps_jvms = False
        self._cancel = _Either()
        self.compilers = [
            Compiler(jdk, scratch.folder, self._cancel, budget.share)
            for _ in range(0, size, WORKERS_PER_COMPILER)
        ]

        def workers(compilers: Iterable[Compiler]) -> _Workers:
            conditions = Conditions(jdk, limits, self.external, _Either(self._cancel))
            return _Workers(
                [Worker(conditions, each, scratch, budget) for each in compilers], conditions.stop
            )

        self._main = workers(self.compilers[index // WORKERS_PER_COMPILER] for index in range(size))
        self._aside = workers(self.compilers[:1])
        # For work that cannot wait for a batch to end.
        self.spare = self._aside.all[0]

    def submit(self, job: Callable[[Worker], T], on_spare: bool = False) -> Future[T]:
        return (self._aside if on_spare else self._main).submit(job)

    def obey(self, cancel: Event) -> None:
        """Once that is set, every job ends soon, with a `StoppedError`."""
        self._cancel.other = cancel

    def refresh(self) -> None:
        for worker in (*self._main.all, self.spare):
            worker.refresh()

    def rest(self, spare_too: bool = True) -> None:
        """Abandons the jobs. The compilers stay warm, and idle test JVMs if it `keeps_jvms`."""
        self._main.rest(self.keeps_jvms)
        if spare_too:
            self._aside.rest(self.keeps_jvms)

    def close(self) -> None:
        for workers in (self._main, self._aside):
            workers.close()
        for compiler in self.compilers:
            compiler.close()


class _Workers:
    def __init__(self, workers: Sequence[Worker], stop: Event) -> None:
        self.all, self._stop = workers, stop
        self._idle: LifoQueue[Worker] = LifoQueue()  # the warmest first
        for worker in reversed(workers):
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(workers), "worker")
        self._jobs: set[Future[Any]] = set()

    def submit(self, job: Callable[[Worker], T]) -> Future[T]:
        def run() -> T:
            worker = self._idle.get()
            try:
                return job(worker)
            finally:
                self._idle.put(worker)

        future = self._threads.submit(run)
        self._jobs = {each for each in self._jobs if not each.done()} | {future}
        return future

    def rest(self, keeps_jvms: bool = False) -> None:
        self._stop.set()
        for job in [job for job in self._jobs if not job.cancel()]:
            job.exception()
        self._stop.clear()
        for worker in () if keeps_jvms else self.all:
            worker.rest()

    def close(self) -> None:
        self.rest()
        self._threads.shutdown()
