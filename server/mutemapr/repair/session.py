"""Leads a repair through its stages, and keeps the compiler and the model warm for the next."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Self

from mutemapr.confinement.sandbox import Limits, protection
from mutemapr.errors import UserError
from mutemapr.jvm.jdk import Jdk, compiling_jdk, find_jdk
from mutemapr.jvm.process import StoppedError
from mutemapr.project.description import Module, Project, ProjectOptions
from mutemapr.project.loading import build_root, load_project
from mutemapr.project.order import built_classes
from mutemapr.project.reports import failing_classes
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.baseline.reruns import choose_targets
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.baseline.targets import names_any
from mutemapr.repair.confirm import last_word
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.confirm.last_word import LastWord
from mutemapr.repair.confirm.shortlist import Nominee, Shortlist
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.locator import Locator, checked_places
from mutemapr.repair.diagnose.unobserved import assume_coverage
from mutemapr.repair.execution.memory import plan
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.execution.way import Way
from mutemapr.repair.generate.source import Round
from mutemapr.repair.judge.canary import fastest_way
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.loop import Loop
from mutemapr.repair.patch import Patch
from mutemapr.repair.rank.ranker import PatchRanker
from mutemapr.repair.report.apply import recover
from mutemapr.repair.report.conclusion import conclude
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.fixes import repair_of
from mutemapr.repair.report.formats import result_json
from mutemapr.repair.report.result import Repair, Result, Stats
from mutemapr.repair.request import Request
from mutemapr.repair.search.clock import DEFAULT_SECONDS, Clock
from mutemapr.repair.search.scheduler import Scheduler
from mutemapr.repair.search.wiring import Wiring
from mutemapr.repair.trace import Trace
from mutemapr.repair.weights import WEIGHTS
from mutemapr.repair.workspace.build import Build
from mutemapr.repair.workspace.history import History
from mutemapr.repair.workspace.inputs import Inputs
from mutemapr.repair.workspace.program import Program
from mutemapr.repair.workspace.scratch import Scratch
from mutemapr.storage import trim

Progress = Callable[[str], None]

_LEAST_SECONDS_FOR_A_TEST = 30
_SECONDS_TO_START_A_BUILD = 4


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
        self._model, self._prior_only = model, prior_only
        self._scratch = Scratch()
        self._setting: object = None
        self._pools: tuple[WorkerPool, DecoderPool] | None = None
        self._build: Build | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pool(self) -> WorkerPool:
        assert self._pools
        return self._pools[0]

    @property
    def decoders(self) -> DecoderPool:
        assert self._pools
        return self._pools[1]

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

        with closing(Trace(request.trace)) as trace:
            try:
                trace.write("start", tests=request.tests, seed=request.seed, weights=asdict(WEIGHTS))
                findings = self.prepare(request, progress, cancel)
                project, shortlist = findings.suite.baseline.build.program.project, None
                trace.write("baseline", root=project.root, failures=list(map(asdict, findings.failures())))
                if findings.locator:
                    shortlist = self._search(findings, trace, stats, progress, cancel, on_first_fix)
                ruled = None
                with suppress(StoppedError):
                    ruled = None if cancel.is_set() else self._ask_build(findings, shortlist, progress)
                result = conclude(findings, shortlist, ruled, stats)
            except StoppedError:
                raise UserError("Cancelled before the first test run was over.") from None
            finally:
                self.rest()
            stats.seconds = time.monotonic() - began
            if stats.first_fix_seconds is None and any(fix.verified for fix in result.fixes):
                stats.first_fix_seconds = stats.seconds
            trace.write("result", **result_json(result))
        trim(project.settings.cache_mb)
        return result

    def prepare(self, request: Request, progress: Progress, cancel: Event) -> Findings:
        """The workspace, the baseline and the diagnosis."""
        project, jdk = self._load(request, progress, cancel)
        inputs = Inputs(project, {path.resolve() for path in request.unsaved})
        if request.timeout is None:
            request = replace(request, timeout=project.settings.timeout)
        history = History(project.root, request.since)
        self._warm_up(project, jdk)
        self.pool.obey(cancel)
        self.pool.external.admits_first_runs = not request.is_after_save
        self.pool.external.admits_candidates = request.allows_external and not request.is_after_save
        program = Program(project, request.unsaved, self._build.program if self._build else None)
        only_at = checked_places(request.at, program)
        self.decoders.open(program, jdk)
        suite = self._first_run(program, request, progress)
        baseline = suite.baseline
        while True:
            first_run_ended = time.monotonic()
            progress("Running the failing tests again")
            choose_targets(baseline, request.tests, self.pool)
            if baseline.targets or not suite.widen():
                break
        way, locator, suspects = Way(), None, []
        if baseline.targets and all(baseline.company.values()):
            progress("Locating the fault")
            assumed = self.pool.submit(partial(assume_coverage, suite)).result()
            locator = Locator(baseline, self.decoders, only_at, history)
            suspects = locator.suspects(Patch(), Coverage(list(baseline.targets.values())), Coverage([]))
            places = ((program.files[each.statement.path], each.statement.start) for each in suspects)
            likeliest = islice(((file, at) for file, at in places if file.body_at(at)), 1)
            way = assumed or self.pool.submit(partial(fastest_way, baseline, likeliest)).result()
        return Findings(
            request, suite, Judge(baseline, way), history, inputs, locator, suspects, first_run_ended
        )

    def scheduler(self, findings: Findings, ranker: PatchRanker, trace: Trace) -> Scheduler:
        assert findings.locator
        wiring = Wiring(findings.judge, findings.locator, self.pool, self.decoders, findings.request, trace)
        first = Round(findings.suite.baseline.build.program, Patch(), findings.judge.failures)
        return wiring.scheduler(first, findings.suspects, ranker.is_doubtful)

    def rest(self) -> None:
        """Abandons all jobs."""
        for pool in reversed(self._pools or ()):  # a worker may be waiting for a decoder
            pool.rest()

    def close(self) -> None:
        self._close_pools()
        self._scratch.close()

    def _load(self, request: Request, progress: Progress, cancel: Event) -> tuple[Project, Jdk]:
        find_jdk(self._options.java_home)  # a missing JDK is better told by us than by the build
        if restored := recover(build_root(self._folder, self._options) or self._folder.resolve()):
            progress(f"Took back a fix that was left half written in {', '.join(map(str, restored))}")
        project = load_project(self._folder, self._options, progress, cancel)
        project = project.with_executions(partial(_is_asked_for, request))
        if request.verify == "build" and not project.installation:
            raise UserError(
                "--verify build needs a Maven or Gradle build. For plain folders, use --verify full."
            )
        return project, compiling_jdk(project, self._options.java_home)

    def _first_run(self, program: Program, request: Request, progress: Progress) -> Suite:
        build = Build(program, self.pool.compilers[0], self._scratch, self._build, progress=progress)
        if self._build:
            self._build.discard(build)
        self._build = build
        self.pool.refresh()
        timeout = DEFAULT_SECONDS if request.timeout is None else min(request.timeout, 1e6)
        suite = Suite(build, self.pool, int(1000 * max(_LEAST_SECONDS_FOR_A_TEST, timeout / 4)), progress)
        suite.first_run(request)
        return suite

    def _search(
        self,
        findings: Findings,
        trace: Trace,
        stats: Stats,
        progress: Progress,
        cancel: Event,
        on_fix: Callable[[Repair], None],
    ) -> Shortlist:
        def on_first_fix(nominee: Nominee) -> None:
            on_fix(repair_of(nominee, shortlist))

        request, suite = findings.request, findings.suite
        program = suite.baseline.build.program
        ranker = PatchRanker(program, findings.history, findings.failures())
        confirmer = Confirmer(suite, findings.judge, request.verify == "full")
        shortlist = Shortlist(program, ranker, confirmer, self.pool, trace)
        clock = Clock(request.timeout, time.monotonic() - findings.first_run_ended)
        loop = Loop(shortlist, self.pool, clock, request.top, stats, progress, cancel)
        for_build = (
            _SECONDS_TO_START_A_BUILD + (suite.seconds() or 0) if last_word.is_due(suite, request) else 0
        )
        stats.stopped = "cancelled"
        with suppress(StoppedError):
            stats.stopped = loop.search(self.scheduler(findings, ranker, trace), for_build, on_first_fix)
            self.decoders.rest()
            self.pool.rest(spare_too=False)
            loop.confirm_best()
        self.rest()
        return shortlist

    def _ask_build(
        self, findings: Findings, shortlist: Shortlist | None, progress: Progress
    ) -> LastWord | None:
        request, baseline = findings.request, findings.suite.baseline
        if not last_word.is_due(findings.suite, request):
            return None
        progress(f"Having {baseline.build.program.project.tool.capitalize()} run the tests")
        ruled = LastWord(baseline, request, self.pool, self._options.java_home)
        if shortlist:
            shortlist.submit(ruled, request.top, all_of_them=request.verify == "build")
        if (run := ruled.unchanged) and run.error and request.verify == "build":
            raise UserError(f"`{run.command}` does not work in the confined scratch copy. {run.error}")
        return ruled

    def _warm_up(self, project: Project, jdk: Jdk) -> None:
        """A warm compiler keeps jars open, so a changed jar needs a new one."""
        paths = {
            p for m in project.modules for p in (*m.main.classpath, *m.test.classpath, *m.launch.classpath)
        }
        setting = project, jdk, {path: path.stat().st_mtime_ns for path in paths if path.is_file()}
        if setting != self._setting:
            self._close_pools()
            team = project.settings
            budget = plan(project, self._jobs or team.jobs, self._memory_mb or team.memory_mb)
            limits = Limits(self._scratch.folder, _made(project.writable), protection())
            decoders = DecoderPool(self._model, self._prior_only, budget.workers)
            self._setting, self._pools = setting, (WorkerPool(jdk, self._scratch, budget, limits), decoders)

    def _close_pools(self) -> None:
        for pool in reversed(self._pools or ()):
            pool.close()
        self._setting = self._pools = self._build = None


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
