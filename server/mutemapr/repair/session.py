"""Repairs one project, again and again if need be, with the compiler and the model kept warm in between."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Self

import psutil

from mutemapr.errors import UserError
from mutemapr.java.index import TypeSource
from mutemapr.jvm.jdk import Jdk, find_jdk
from mutemapr.jvm.runner import Survey
from mutemapr.jvm.signatures import library_sources
from mutemapr.jvm.worker import StoppedError
from mutemapr.project.description import Project, ProjectOptions
from mutemapr.project.loading import load_project
from mutemapr.repair.attempt import attempt
from mutemapr.repair.baseline import Baseline, choose_targets, first_run
from mutemapr.repair.build import Build
from mutemapr.repair.confirm import Confirmer
from mutemapr.repair.crew import Crew
from mutemapr.repair.judge import Judge
from mutemapr.repair.locate import Locator, checked_places
from mutemapr.repair.program import Program, SourceFile, Unit
from mutemapr.repair.proposals import Proposals
from mutemapr.repair.request import Request
from mutemapr.repair.result import Repair, Result, Stats, Status, Suspect
from mutemapr.repair.reuse import still_valid
from mutemapr.repair.scratch import Scratch
from mutemapr.repair.search import Search
from mutemapr.repair.shortlist import Shortlist, names_of
from mutemapr.repair.snapshots import Snapshots
from mutemapr.suggest.suggester import Suggester

Progress = Callable[[str], None]

_SHOWN_SUSPECTS = 200
_LEAST_SECONDS_FOR_A_TEST = 30
_BYTES_FOR_A_JOB = 1 << 30


class RepairSession:
    """One repair at a time."""

    def __init__(
        self,
        folder: Path,
        options: ProjectOptions = ProjectOptions(),  # noqa: B008 - frozen
        model: Path | None = None,
        prior_only: bool = False,
        jobs: int | None = None,
    ) -> None:
        self._folder, self._options, self._jobs = folder, options, jobs or _default_jobs()
        self._scratch = Scratch()
        # The model and the libraries' signatures load while the tests run.
        self._loader = ThreadPoolExecutor(1, "loader")
        self._suggester = self._loader.submit(Suggester, model, prior_only)
        self._setting: object = None
        self._crew: Crew | None = None
        self._build: Build | None = None
        self._baseline: Baseline | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def crew(self) -> Crew:
        assert self._crew
        return self._crew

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
            baseline, search, judge = self.prepare(request, progress, cancel)
            fixes: list[Repair] = []
            if search:
                confirmer = Confirmer(baseline, judge.passing, request.verify == "full")
                shortlist = Shortlist(confirmer, self.crew, baseline.build.program.project.root)
                attempt(search, shortlist, self.crew, request, stats, progress, on_first_fix, cancel)
                fixes = shortlist.repairs(request.top)
        except StoppedError:
            raise UserError("Cancelled before the first test run was over.") from None
        finally:
            if self._crew:
                self._crew.rest()
        stats.seconds = time.monotonic() - began
        if stats.first_fix_seconds is None and any(fix.verified for fix in fixes):
            stats.first_fix_seconds = stats.seconds
        return _result(baseline, search, fixes, stats)

    def prepare(
        self, request: Request, progress: Progress, cancel: Event
    ) -> tuple[Baseline, Search | None, Judge]:
        """All up to the search, of which there is none if no test has to be fixed."""
        jdk = find_jdk(self._options.java_home)
        project = load_project(self._folder, self._options, progress, cancel)
        if project.java_home and not self._options.java_home:
            jdk = find_jdk(project.java_home)
        crew = self._crew_for(project, jdk)
        crew.obey(cancel)
        program = Program(project, request.unsaved, self._build.program if self._build else None)
        only_at = checked_places(request.at, program)
        snapshots = Snapshots(program, self._libraries(program, jdk))
        baseline = self._first_run(program, request, progress)
        progress("Running the failing tests again")
        choose_targets(baseline, request.tests, crew)
        judge = Judge(baseline)
        if not baseline.targets:
            return baseline, None, judge
        progress("Locating the fault")
        return baseline, self._search(baseline, judge, snapshots, only_at, request), judge

    def close(self) -> None:
        if self._crew:
            self._crew.close()
        self._loader.shutdown(wait=False, cancel_futures=True)
        self._scratch.close()

    def _crew_for(self, project: Project, jdk: Jdk) -> Crew:
        """A warm compiler keeps jars open, so a changed jar needs a new one."""
        paths = {
            p for m in project.modules for p in (*m.main.classpath, *m.test.classpath, *m.launch.classpath)
        }
        setting = project, jdk, {path: path.stat().st_mtime_ns for path in paths if path.is_file()}
        if setting != self._setting:
            if self._crew:
                self._crew.close()
            self._setting, self._crew = setting, Crew(jdk, self._scratch, self._jobs)
            self._build = self._baseline = None
        return self.crew

    def _libraries(self, program: Program, jdk: Jdk) -> dict[Unit, Future[Sequence[TypeSource]]]:
        outputs = {output for unit in program.units for output in unit.sources.outputs}
        return {
            unit: self._loader.submit(
                library_sources, [p for p in unit.sources.classpath if p not in outputs], jdk.home
            )
            for unit in program.units
            if not unit.is_test
        }

    def _first_run(self, program: Program, request: Request, progress: Progress) -> Baseline:
        crew, earlier = self.crew, self._baseline
        self._baseline = None
        build = Build(program, crew.compilers[0], self._scratch, self._build, progress=progress)
        if self._build:
            self._build.discard(build)
        self._build = build
        touched = [path for station in (*crew.stations, crew.spare) for path in station.refresh()]
        kept = still_valid(earlier, program, touched) if earlier and request.affected_only else Survey()
        limit_millis = int(1000 * max(_LEAST_SECONDS_FOR_A_TEST, min(request.timeout, 1e6) / 4))
        self._baseline = first_run(build, crew, limit_millis, kept, progress)
        return self._baseline

    def _search(
        self,
        baseline: Baseline,
        judge: Judge,
        snapshots: Snapshots,
        only_at: Sequence[tuple[SourceFile, int]],
        request: Request,
    ) -> Search:
        proposals = Proposals(self._suggester.result())
        locator = Locator(baseline, judge.passing, snapshots, proposals, only_at)
        return Search(baseline, judge, locator, proposals, self.crew, request)


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // _BYTES_FOR_A_JOB))


def _result(baseline: Baseline, search: Search | None, fixes: Sequence[Repair], stats: Stats) -> Result:
    program = baseline.build.program
    status: Status = "not-repaired" if baseline.targets else "already-passing"
    if fixes:
        status = "repaired" if fixes[0].verified else "partial"
    suspects: dict[tuple[Path, int], Suspect] = {}
    for place in sorted(search.first.places if search else (), key=lambda each: -round(each.ochiai, 6)):
        suspects.setdefault((place.file.path, place.line), Suspect(place.file.path, place.line, place.ochiai))
    notes = list(program.notes)
    if status != "repaired":
        notes += [
            f"{each.name} was stopped after {each.millis // 1000} seconds and counts as failing. If it is "
            f"only slow, raise --timeout or leave it out with --test '!{each.name}'."
            for each in baseline.outcomes.values()
            if each.test in baseline.targets and each.millis >= baseline.limit_millis
        ]
    if search and not suspects:
        notes.append("The failing tests run no main code that may be edited. Name a line with --at.")
    return Result(
        program.project,
        status,
        stats,
        failing_tests=names_of(list(baseline.targets.values())),
        flaky_tests=names_of(list(baseline.flaky.values())),
        suspicious=tuple(suspects.values())[:_SHOWN_SUSPECTS],
        fixes=tuple(fixes),
        notes=tuple(notes),
    )
