"""Leads a repair through its stages, and keeps the compiler and the model warm for the next."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from threading import Event
from typing import Self

from mutemapr.confinement.sandbox import Limits, protection
from mutemapr.errors import UserError
from mutemapr.jvm.jdk import Jdk, compiling_jdk, find_jdk
from mutemapr.jvm.process import StoppedError
from mutemapr.project.description import Project, ProjectOptions
from mutemapr.project.loading import build_root
from mutemapr.repair.baseline.further_tests import project_for
from mutemapr.repair.baseline.reruns import choose_targets
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.baseline.targets import refuse_disabled
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.descent import Descent
from mutemapr.repair.diagnose.locator import checked_places
from mutemapr.repair.execution.memory import plan
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.rank.grades import Coefficients
from mutemapr.repair.regression.change import undoing
from mutemapr.repair.report.apply import recover
from mutemapr.repair.report.conclusion import conclude
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.formats import result_json
from mutemapr.repair.report.result import Repair, Result, Stats
from mutemapr.repair.request import Request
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
        self._kept: Findings | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def folder(self) -> Path:
        return self._folder.resolve()

    @property
    def root(self) -> Path:
        return build_root(self._folder, self._options) or self._folder.resolve()

    @property
    def java_home(self) -> Path | None:
        return self._options.java_home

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
        on_interim: Callable[[Result], None] | None = None,
    ) -> Result:
        """`on_fix` hears of the first verified fix at once. Any thread may call `progress`."""
        began, stats, cancel = time.monotonic(), Stats(), cancel or Event()

        def on_first_fix(repair: Repair) -> None:
            if stats.first_fix_seconds is None:
                stats.first_fix_seconds = time.monotonic() - began
                on_fix(repair)

        with closing(Trace(request.trace)) as trace:
            try:
                trace.write("start", tests=request.tests, seed=request.seed, weights=asdict(WEIGHTS))
                findings = self.prepare(request, progress, cancel)
                project = findings.suite.baseline.build.program.project
                trace.write("baseline", root=project.root, failures=list(map(asdict, findings.failures())))
                if regression := findings.regression:
                    trace.write(
                        "culprits",
                        version=regression.change.version.name,
                        patch=undoing(regression.culprits),
                        after_first_run=round(time.monotonic() - findings.first_run_ended, 2),
                    )
                pools = self.pool, self.decoders
                result = Descent(
                    findings, *pools, self.java_home, trace, stats, progress, cancel, on_first_fix, on_interim
                ).result()
            except StoppedError:
                raise UserError("Cancelled before the first test run was over.") from None
            finally:
                self.rest()
            stats.seconds = time.monotonic() - began
            if stats.first_fix_seconds is None and any(fix.verified for fix in result.fixes):
                stats.first_fix_seconds = stats.seconds
            if result.status == "already-passing":
                findings.history.note_green_run()
            trace.write("result", **result_json(result))
        return result

    def test(self, request: Request, progress: Progress, cancel: Event) -> Result:
        """Only runs the tests."""
        try:
            return conclude(self.tested(request, progress, cancel), None, None, Stats())
        except StoppedError:
            self.rest()
            raise UserError("Cancelled before the tests were over.") from None

    def prepare(self, request: Request, progress: Progress, cancel: Event) -> Findings:
        """The workspace, the baseline and the diagnosis."""
        findings = self.tested(request, progress, cancel, needs_model=True)
        baseline = findings.suite.baseline
        if not (baseline.targets and all(baseline.company.values())):
            return findings
        progress("Locating the fault")
        return findings.located(self.pool, self.decoders)

    def project(self, request: Request, progress: Progress, cancel: Event) -> Project:
        find_jdk(self._options.java_home)  # a missing JDK is better told by us than by the build
        if restored := recover(self.root):
            progress(f"Took back a fix that was left half written in {', '.join(map(str, restored))}")
        project = project_for(request.tests, self._folder, self._options, progress, cancel)
        if request.verify == "build" and not project.installation:
            raise UserError(
                "--verify build needs a Maven or Gradle build. For plain folders, use --verify full."
            )
        return project

    def tested(
        self,
        request: Request,
        progress: Progress,
        cancel: Event,
        needs_model: bool = False,
        project: Project | None = None,
    ) -> Findings:
        """The workspace and the baseline. Without a model, the last ones serve for as long as they hold."""
        project = project or self.project(request, progress, cancel)
        jdk = compiling_jdk(project, self._options.java_home)
        if request.timeout is None:
            request = replace(request, timeout=project.settings.timeout)
        self._warm_up(project, jdk)
        self.pool.obey(cancel)
        kept, self._kept = self._kept, None
        if kept and not needs_model and _still_hold(kept, request):
            self._kept = kept
            return replace(kept, request=request)
        # A JVM that has the network must not outlive the request that allowed it.
        self.pool.keeps_jvms = request.is_incremental and (
            request.is_after_save or not request.allows_external
        )
        self.pool.keeps_jvms &= not self.pool.external.admits_candidates
        self.pool.rest()
        self.pool.external.admits_first_runs = not request.is_after_save
        self.pool.external.admits_candidates = request.allows_external and not request.is_after_save
        inputs = Inputs(project, {path.resolve() for path in request.unsaved})
        program = Program(project, request.unsaved, self._build.program if self._build else None)
        history = History(program, request.since)
        checked_places(request.at, program)  # before the tests take their time
        refuse_disabled(request.tests, program)
        if needs_model:
            self.decoders.open(program, jdk)
        suite = self._first_run(program, request, progress)
        baseline = suite.baseline
        while True:
            first_run_ended = time.monotonic()
            if any(each.failure for each in baseline.outcomes.values()):
                progress("Running the failing tests again")
            choose_targets(baseline, request.tests, self.pool)
            if baseline.targets or not suite.widen():
                break
        trim(project.settings.cache_mb)
        coefficients = Coefficients.of(self._model)
        findings = Findings(request, suite, Judge(baseline), history, inputs, first_run_ended, coefficients)
        findings.note_files_read()
        self._kept = None if needs_model else findings
        return findings

    def rest(self) -> None:
        """Abandons all jobs."""
        for pool in reversed(self._pools or ()):  # a worker may be waiting for a decoder
            pool.rest()

    def close(self) -> None:
        self._close_pools()
        self._scratch.close()

    def _first_run(self, program: Program, request: Request, progress: Progress) -> Suite:
        build = Build(program, self.pool.compilers[0], self._scratch, self._build, progress=progress)
        if self._build:
            self._build.discard(build)
        self._build = build
        self.pool.refresh()
        timeout = min(request.seconds, 1e6)
        suite = Suite(build, self.pool, int(1000 * max(_LEAST_SECONDS_FOR_A_TEST, timeout / 4)), progress)
        suite.first_run(request)
        return suite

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
        self._setting = self._pools = self._build = self._kept = None


def _still_hold(findings: Findings, request: Request) -> bool:
    """Whether they are of the same tests, and of the same code and resources."""
    asked, program = findings.request, findings.suite.baseline.build.program
    if (asked.tests, asked.allows_external) != (request.tests, request.allows_external):
        return False
    then, now = (
        {path: file.text for path, file in each.files.items() if file.text}
        for each in (program, Program(program.project, request.unsaved, program))
    )
    return then == now and not findings.inputs.changed(sources_too=False)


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
