"""Repairs one project, again and again if need be, with the compiler and the model kept warm in between."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Self

from mutemapr.confinement.sandbox import Limits, protection
from mutemapr.errors import UserError
from mutemapr.java.types.index import TypeSource
from mutemapr.jvm.jdk import Jdk, find_jdk
from mutemapr.jvm.process import StoppedError
from mutemapr.jvm.signatures import library_sources
from mutemapr.project.description import Module, Project, ProjectOptions
from mutemapr.project.loading import build_root, load_project
from mutemapr.project.order import built_classes
from mutemapr.project.reports import failing_classes
from mutemapr.repair.apply import recover
from mutemapr.repair.attempt import attempt
from mutemapr.repair.build import Build
from mutemapr.repair.case import Case
from mutemapr.repair.cautions import cautions_of
from mutemapr.repair.conclusion import conclude
from mutemapr.repair.confirm import Confirmer
from mutemapr.repair.history import History
from mutemapr.repair.inputs import Inputs
from mutemapr.repair.judge import Judge
from mutemapr.repair.last_word import LastWord
from mutemapr.repair.locate import Locator, checked_places
from mutemapr.repair.memory import plan
from mutemapr.repair.pool import WorkerPool
from mutemapr.repair.program import BuildUnit, Program
from mutemapr.repair.proposals import Proposals
from mutemapr.repair.request import Request
from mutemapr.repair.reruns import choose_targets
from mutemapr.repair.result import Repair, Result, Stats
from mutemapr.repair.scratch import Scratch
from mutemapr.repair.search import Search
from mutemapr.repair.shortlist import Shortlist
from mutemapr.repair.snapshots import Snapshots
from mutemapr.repair.suite import Suite
from mutemapr.repair.targets import names_any
from mutemapr.storage import trim
from mutemapr.suggest.suggester import Suggester

Progress = Callable[[str], None]

_LEAST_SECONDS_FOR_A_TEST = 30
# Of its tests, and of all of it.
_SECONDS_OF_QUICK_BUILD = 30
_MOST_SECONDS_FOR_QUICK_BUILD = 300


class RepairSession:
    """One repair at a time."""

    def __init__(
        self,
        folder: Path,
        options: ProjectOptions = ProjectOptions(),  # noqa: B008 - frozen
        model: Path | None = None,
        prior_only: bool = False,
        jobs: int | None = None,
        memory_mb: int | None = None,
    ) -> None:
        self._folder, self._options, self._jobs, self._memory_mb = folder, options, jobs, memory_mb
        self._scratch = Scratch()
        # The model and the libraries' signatures load while the tests run.
        self._loader = ThreadPoolExecutor(1, "loader")
        self._suggester = self._loader.submit(Suggester, model, prior_only)
        self._setting: object = None
        self._pool: WorkerPool | None = None
        self._build: Build | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pool(self) -> WorkerPool:
        assert self._pool
        return self._pool

    def repair(
        self,
        request: Request = Request(),  # noqa: B008 - frozen
        progress: Progress = lambda message: None,
        cancel: Event | None = None,
        on_fix: Callable[[Repair], None] = lambda repair: None,
    ) -> Result:
        """`on_fix` hears of the first verified fix at once. Any thread may call `progress`."""
        began, stats, cancel = time.monotonic(), Stats(), cancel or Event()

        def on_first_fix(repair: Repair) -> None:
            stats.first_fix_seconds = time.monotonic() - began
            on_fix(repair)

        try:
            case = self.prepare(request, progress, cancel)
            project, shortlist = case.suite.baseline.build.program.project, None
            if case.search:
                confirmer = Confirmer(case.suite, case.judge, request.verify == "full")
                cautions = partial(cautions_of, failures=case.failures(), history=case.history)
                shortlist = Shortlist(confirmer, self.pool, project.root, cautions)
                attempt(
                    case.search, shortlist, self.pool, case.request, stats, progress, on_first_fix, cancel
                )
            last_word = None
            with suppress(StoppedError):
                last_word = self._last_word(case, shortlist, progress) if not cancel.is_set() else None
            result = conclude(case, shortlist, last_word, stats)
        except StoppedError:
            raise UserError("Cancelled before the first test run was over.") from None
        finally:
            if self._pool:
                self._pool.rest()
        stats.seconds = time.monotonic() - began
        if stats.first_fix_seconds is None and any(fix.verified for fix in result.fixes):
            stats.first_fix_seconds = stats.seconds
        trim(project.settings.cache_mb)
        return result

    def prepare(self, request: Request, progress: Progress, cancel: Event) -> Case:
        """All up to the search."""
        jdk = find_jdk(self._options.java_home)
        if restored := recover(build_root(self._folder, self._options) or self._folder.resolve()):
            progress(f"Took back a fix that was left half written in {', '.join(map(str, restored))}")
        project = load_project(self._folder, self._options, progress, cancel)
        project = project.with_executions(partial(_is_asked_for, request))
        if request.verify == "build" and not project.installation:
            raise UserError(
                "--verify build needs a Maven or Gradle build. For plain folders, use --verify full."
            )
        inputs = Inputs(project, {path.resolve() for path in request.unsaved})
        if project.java_home and not self._options.java_home:
            jdk = find_jdk(project.java_home)
        if request.timeout is None:
            request = replace(request, timeout=project.settings.timeout)
        history = History(project.root, request.since)
        pool = self._pool_for(project, jdk)
        pool.obey(cancel)
        pool.external.admits_first_runs = not request.is_after_save
        pool.external.admits_candidates = request.allows_external and not request.is_after_save
        program = Program(project, request.unsaved, self._build.program if self._build else None)
        only_at = checked_places(request.at, program)
        snapshots = Snapshots(program, self._libraries(program, jdk))
        suite = self._first_run(program, request, progress)
        baseline = suite.baseline
        while True:
            progress("Running the failing tests again")
            choose_targets(baseline, request.tests, pool)
            if baseline.targets or not suite.widen():
                break
        judge, search = Judge(baseline), None
        if baseline.targets and all(baseline.company.values()):
            progress("Locating the fault")
            proposals = Proposals(self._suggester.result())
            locator = Locator(baseline, judge.passing, snapshots, proposals, only_at, history)
            search = Search(baseline, judge, locator, proposals, pool, request)
        return Case(request, suite, judge, history, inputs, search)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._loader.shutdown(wait=False, cancel_futures=True)
        self._scratch.close()

    def _last_word(self, case: Case, shortlist: Shortlist | None, progress: Progress) -> LastWord | None:
        request, baseline, seconds = case.request, case.suite.baseline, case.suite.seconds()
        project, is_asked_for = baseline.build.program.project, request.verify == "build"
        is_quick = seconds is not None and seconds < _SECONDS_OF_QUICK_BUILD and request.verify != "affected"
        if not project.installation or request.is_after_save or not (is_asked_for or is_quick):
            return None
        progress(f"Having {project.tool.capitalize()} run the tests")
        limit = math.inf if is_asked_for else _MOST_SECONDS_FOR_QUICK_BUILD
        last_word = LastWord(baseline, request, self.pool, self._options.java_home, limit)
        if shortlist:
            shortlist.submit(last_word, request.top, all_of_them=is_asked_for)
        if (run := last_word.unchanged) and run.error and is_asked_for:
            raise UserError(f"`{run.command}` does not work in the confined scratch copy. {run.error}")
        return last_word

    def _pool_for(self, project: Project, jdk: Jdk) -> WorkerPool:
        """A warm compiler keeps jars open, so a changed jar needs a new one."""
        paths = {
            p for m in project.modules for p in (*m.main.classpath, *m.test.classpath, *m.launch.classpath)
        }
        setting = project, jdk, {path: path.stat().st_mtime_ns for path in paths if path.is_file()}
        if setting != self._setting:
            if self._pool:
                self._pool.close()
            self._setting = self._pool = self._build = None
            team = project.settings
            budget = plan(project, self._jobs or team.jobs, self._memory_mb or team.memory_mb)
            limits = Limits(self._scratch.folder, _made(project.writable), protection())
            self._setting, self._pool = setting, WorkerPool(jdk, self._scratch, budget, limits)
        return self.pool

    def _libraries(self, program: Program, jdk: Jdk) -> dict[BuildUnit, Future[Sequence[TypeSource]]]:
        outputs = {output for unit in program.units for output in unit.sources.outputs}
        return {
            unit: self._loader.submit(
                library_sources,
                [p for p in unit.sources.classpath if p not in outputs],
                jdk.home,
                program.project.settings.cache_mb,
            )
            for unit in program.units
            if not unit.is_test
        }

    def _first_run(self, program: Program, request: Request, progress: Progress) -> Suite:
        pool = self.pool
        build = Build(program, pool.compilers[0], self._scratch, self._build, progress=progress)
        if self._build:
            self._build.discard(build)
        self._build = build
        for worker in (*pool.workers, pool.spare):
            worker.refresh()
        limit_millis = int(1000 * max(_LEAST_SECONDS_FOR_A_TEST, min(request.timeout or 0, 1e6) / 4))
        suite = Suite(build, pool, limit_millis, progress)
        suite.first_run(request)
        return suite


def _is_asked_for(request: Request, module: Module) -> bool:
    """Integration tests may need servers that the build starts for them, so they never run unasked."""
    classes = [name for name in built_classes(module.launch) if module.launch.runs_class(name)]
    return (
        names_any(request.tests, classes)
        if request.tests
        else not failing_classes(module).isdisjoint(classes)
    )


def _made(folders: tuple[Path, ...]) -> tuple[Path, ...]:
    """The kernel can allow only what exists."""
    for folder in (each for each in folders if not each.exists()):
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            raise UserError(
                f"tests.writable names {folder}, which cannot be made: {error.strerror}."
            ) from error
    return folders
