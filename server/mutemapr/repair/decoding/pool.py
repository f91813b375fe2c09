"""Spreads the statements over several decoders. Every call returns at once."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import cycle
from pathlib import Path
from threading import Event, Lock
from typing import Any

from cachetools import LRUCache

from mutemapr.children.process import Child
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.process import StoppedError
from mutemapr.jvm.signatures import library_sources
from mutemapr.repair.decoding import jobs
from mutemapr.repair.decoding.jobs import Hints, Proposal, Repetition, Statement, UnitSources
from mutemapr.repair.workspace.program import BuildUnit, Program

# Making a patch takes about as long as testing it.
_WORKERS_PER_DECODER = 2
# For their caches.
_MEGABYTES = 260
_LEAST_MEGABYTES_FOR_ONE = 100
# Later rounds ask for the same edits again.
_KEPT_PROPOSALS = 30_000


class _Lane:
    """A decoder, and the thread that waits for its answers."""

    def __init__(self, load: jobs.Load) -> None:
        self._load, self._child = load, Child[jobs.Job, Any](f"{__package__}.decoder")
        self._thread = ThreadPoolExecutor(1, "decoder")
        self._opened: jobs.Open | None = None
        self._is_loaded = False

    def submit(self, job: jobs.Job | None, program: Future[jobs.Open], cancel: Event) -> Future[Any]:
        """Without a job, it only gets ready."""
        return self._thread.submit(self._answer, job, program, cancel)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._child.close(grace=0)

    def _answer(self, job: jobs.Job | None, program: Future[jobs.Open], cancel: Event) -> Any:
        if cancel.is_set():
            raise StoppedError
        if not (self._is_loaded and self._child.is_running):
            self._is_loaded, self._opened = False, None
            self._is_loaded = self._child.ask(self._load, cancel)
        if self._opened is not program.result():
            self._child.ask(program.result(), cancel)
            self._opened = program.result()
        return job and self._child.ask(job, cancel)


class DecoderPool:
    def __init__(self, model: Path | None, prior_only: bool, workers: int) -> None:
        size = -(-workers // _WORKERS_PER_DECODER)
        load = jobs.Load(model, prior_only, max(_LEAST_MEGABYTES_FOR_ONE, _MEGABYTES / size))
        self._lanes = [_Lane(load) for _ in range(size)]
        turns = cycle(self._lanes)
        # A statement stays with the decoder that has its holes.
        self._lane_of = cache(lambda _: next(turns))
        self._reader = ThreadPoolExecutor(1, "signatures")
        self._program: Future[jobs.Open] = Future()
        self._cancel = Event()
        self._answers: LRUCache[jobs.Job, tuple[int, Future[Any]]] = LRUCache(
            _KEPT_PROPOSALS, lambda each: each[0]
        )
        self._lock = Lock()

    def open(self, program: Program, jdk: Jdk) -> None:
        """The model and the libraries' signatures load while the tests run."""
        self.rest()
        self._program, self._cancel = self._reader.submit(_sources_of, program, jdk), Event()
        for lane in self._lanes:
            lane.submit(None, self._program, self._cancel)

    def blame(self, statements: Sequence[Statement]) -> Future[list[float]]:
        """For those of one member."""
        return self._remembered(jobs.Blame(tuple(statements)), statements[0], len(statements))

    def decode(self, statement: Statement, hints: Hints, offset: int, size: int) -> Future[list[Proposal]]:
        return self._remembered(jobs.Decode(statement, hints, offset, size), statement, size)

    def repeat(self, statement: Statement, hints: Hints, choices: tuple[int, ...]) -> Future[Repetition]:
        return self._remembered(jobs.Repeat(statement, hints, choices), statement, 4)

    def chains(self, statement: Statement) -> Future[list[list[Proposal]]]:
        return self._remembered(jobs.Chain(statement), statement, 8)

    def rest(self) -> None:
        """Abandons all jobs, and refuses new ones."""
        self._cancel.set()
        with self._lock:
            self._answers.clear()
            self._lane_of.cache_clear()

    def resume(self) -> None:
        self._cancel = Event()

    def close(self) -> None:
        self.rest()
        self._reader.shutdown(wait=False, cancel_futures=True)
        for lane in self._lanes:
            lane.close()

    def _remembered(self, job: jobs.Job, statement: Statement, size: int) -> Future[Any]:
        with self._lock:
            if job not in self._answers:
                self._answers[job] = size, self._lane_of(statement).submit(job, self._program, self._cancel)
            return self._answers[job][1]


def _sources_of(program: Program, jdk: Jdk) -> jobs.Open:
    outputs = {output for unit in program.units for output in unit.sources.outputs}
    classes = {unit: _classes_of(unit, program) for unit in program.units}
    units = []
    for unit in (each for each in program.units if not each.is_test):
        classpath = unit.sources.classpath
        visible = [
            u for u in program.units if u is not unit and not set(classpath).isdisjoint(u.sources.outputs)
        ]
        jars = [each for each in classpath if each not in outputs]
        units.append(
            UnitSources(
                {file.path: file.data for file in program.editable if file.unit is unit},
                {name: data for each in (*visible, unit) for name, data in classes[each].items()},
                library_sources(jars, jdk.home, unit.sources.release, program.project.settings.cache_mb),
            )
        )
    return jobs.Open(units)


def _classes_of(unit: BuildUnit, program: Program) -> dict[str, bytes]:
    roots = (*unit.sources.roots, *unit.sources.generated_roots)
    return {
        ".".join(file.path.relative_to(root).with_suffix("").parts): file.data
        for file in program.files_of(unit)
        for root in roots
        if file.path.is_relative_to(root)
    }
