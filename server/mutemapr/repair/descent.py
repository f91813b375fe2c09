"""Searches in our own JVMs, and steps down to the user's build where that contradicts them."""

import contextlib
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from threading import Event

from mutemapr.errors import UserError
from mutemapr.jvm.process import StoppedError
from mutemapr.repair.baseline.outcomes import classes_of
from mutemapr.repair.confirm import last_word
from mutemapr.repair.confirm.build_judge import BuildJudge
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.confirm.last_word import LastWord
from mutemapr.repair.confirm.nominees import Nominee
from mutemapr.repair.confirm.shortlist import Shortlist
from mutemapr.repair.confirm.warm import WarmConfirmer
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.suspect import described
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.execution.way import Way
from mutemapr.repair.generate.source import Candidate, Round
from mutemapr.repair.generate.templates import Templates
from mutemapr.repair.judge.verdict import Verdict
from mutemapr.repair.loop import Loop
from mutemapr.repair.patch import Patch
from mutemapr.repair.report.conclusion import conclude
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.fixes import explain_fixes, repair_of
from mutemapr.repair.report.result import Repair, Result, Stats, Stopped
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.search.scheduler import Scheduler
from mutemapr.repair.trace import Trace
from mutemapr.storage import cache_folder, entry_name

_SECONDS_TO_START_A_BUILD = 4
# Most fixes are found sooner, and asking would only take a core from the search.
_SECONDS_BEFORE_ASKING = 10
# A shorter search, or one with a culprit, starts at once. The examination follows if it finds no fix.
_SECONDS_WORTH_EXAMINING = 20


@dataclass
class Descent:
    findings: Findings
    pool: WorkerPool
    decoders: DecoderPool
    java_home: Path | None
    trace: Trace
    stats: Stats
    progress: Callable[[str], None]
    cancel: Event
    # Hears of the best verified fix, whenever that changes.
    on_fix: Callable[[Repair], None]
    # Hears of the diagnosis before the search, and then of the same fixes.
    on_interim: Callable[[Result], None] | None
    _shortlist: Shortlist | None = field(default=None, init=False)
    _last_word: LastWord | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._request, self._baseline = self.findings.request, self.findings.suite.baseline
        self._program = self._baseline.build.program
        self._clock = Clock(self._request.timeout, time.monotonic() - self.findings.first_run_ended)
        # It exists if the build contradicted our run last time.
        self._memo = cache_folder("contradicted") / entry_name(self._program.project.root)

    def result(self) -> Result:
        try:
            self._search_in_jvms(0 if self._memo.exists() else _SECONDS_BEFORE_ASKING)
            if self._has_build and not self.cancel.is_set():
                with self._clock.paused():
                    asked = self._ask_build()
                self._step_down(asked)
            if self._shortlist and not self.cancel.is_set():
                self._shortlist.trace_grades()
                explain_fixes(self.findings, self._shortlist, self.pool, self._clock)
            if not (self._has_fix or self.cancel.is_set()):
                self._examine()
        except StoppedError:
            self.stats.stopped = self.stats.stopped and "cancelled"
        ruled = self._last_word if self._last_word and self._last_word.is_ready else None
        return conclude(self.findings, self._shortlist, ruled, self.stats)

    @property
    def _has_build(self) -> bool:
        """It may become known only during the search that the build's tests are quick."""
        return last_word.is_due(self.findings.suite, self._request)

    @property
    def _has_fix(self) -> bool:
        return bool(self._shortlist and self._shortlist.verified)

    def _step_down(self, ruled: LastWord) -> None:
        baseline, blamed = self._baseline, ruled.wrongly_blamed()
        self._memo.unlink(missing_ok=True)
        if blamed or self.findings.judge.is_in_doubt:
            self._memo.touch()
        if not (failures := ruled.failures(run) if (run := ruled.unchanged) and not run.error else []):
            return
        # Where we are wrong about one test of a class, we may be about its others.
        is_trusted = classes_of(blamed).isdisjoint(classes_of(set(baseline.targets.values()) - set(blamed)))
        baseline.overrule(blamed)
        if blamed and is_trusted and baseline.targets and not self._has_fix:
            self._locate_again()
            self._search_in_jvms(ask_after=0)
            self._ask_build()
        is_of_no_use = (
            not (is_trusted and self.findings.suspects) or self.findings.judge.is_in_doubt or ruled.missed()
        )
        if (
            is_of_no_use
            and not (self._has_fix or self._request.only_explains)
            and self._clock.seconds < self._clock.timeout
        ):
            self._search_in_build(BuildJudge(baseline.build, self.java_home, failures), ruled)

    def _search_in_jvms(self, ask_after: float) -> None:
        blamed_by = cache(LastWord.wrongly_blamed)  # the loop asks at every step, and the targets stay

        def is_contradicted() -> bool:
            if self._clock.seconds >= ask_after:
                self._start_build()
            ruled = self._last_word
            if not (ruled and ruled.is_ready and ruled.unchanged and not ruled.unchanged.error):
                return False
            return findings.judge.is_in_doubt or bool(not self._request.tests and blamed_by(ruled))

        if not self.findings.diagnosis:
            return
        if self._request.only_explains:
            self._start_build()
            self._examine()
            if self._last_word:
                self._last_word.wait()
            return
        self.stats.stopped = "cancelled"
        regression = self.findings.regression
        if self._clock.timeout >= _SECONDS_WORTH_EXAMINING and not (regression and regression.in_main_code):
            self._examine()
        findings = self.findings
        self._shortlist = shortlist = self._new_shortlist()
        self._tell_interim()

        def on_best_fix(fix: Nominee) -> None:
            self.on_fix(repair_of(fix, shortlist))
            self._tell_interim()

        loop = Loop(
            shortlist, self.pool, self._clock, self._request.top, self.stats, self.progress, self.cancel
        )
        for_build = (_SECONDS_TO_START_A_BUILD + (findings.suite.seconds() or 0)) * self._has_build
        scheduler = findings.scheduler(self.pool, self.decoders, shortlist.ranker, self.trace)
        with contextlib.suppress(StoppedError):
            self.stats.stopped = loop.search(scheduler, for_build, on_best_fix, is_contradicted)
            self.decoders.rest()
            self.pool.rest(spare_too=False)
            loop.finish()
        self._rest()

    def _tell_interim(self) -> None:
        if self.on_interim:
            result = conclude(self.findings, self._shortlist, None, replace(self.stats, stopped=None))
            self.on_interim(replace(result, is_final=False))

    def _examine(self) -> None:
        if self.findings.diagnosis and not self.findings.diagnosis.is_examined:
            self.progress("Examining the failing runs")
            self.findings = self.findings.examined(self.pool)
            seconds = round(time.monotonic() - self.findings.first_run_ended, 2)
            self.trace.write("diagnosis", suspects=described(self.findings.suspects), after_first_run=seconds)

    def _start_build(self) -> None:
        if not self._last_word and self._has_build:
            self._last_word = LastWord(self._baseline, self._request, self.pool, self.java_home)

    def _ask_build(self) -> LastWord:
        request = self._request
        self.progress(f"Having {self._program.project.tool.capitalize()} run the tests")
        if not (self._last_word and self._last_word.is_ready):
            self._last_word = LastWord(self._baseline, request, self.pool, self.java_home)
        if self._shortlist:
            self._shortlist.submit(self._last_word, request.top, all_of_them=request.verify == "build")
        if (run := self._last_word.unchanged) and run.error and request.verify == "build":
            raise UserError(f"`{run.command}` does not work in the confined scratch copy. {run.error}")
        return self._last_word

    def _search_in_build(self, judge: BuildJudge, ruled: LastWord) -> None:
        tool = self._program.project.tool.capitalize()
        self.progress(f"Having {tool} show what the failing tests run")
        with self._clock.paused():
            targets = self.pool.submit(judge.targets).result()
        # If they run no main code there either, the build adds nothing to our own run.
        if not (targets and (targets[0].covered.size or ruled.missed())):
            return
        self._baseline.targets = {each.test: each for each in targets}
        self._baseline.index()
        note = f"{tool} itself tests each candidate, which is slow: MuTemAPR's own run of the tests differs."
        self._locate_again(Way(note=note, is_by_build=True))
        shortlist = self._new_shortlist()
        self.stats.stopped = self._first_fix_in_build(judge, shortlist, ruled)
        self._rest()
        if shortlist.verified and self.pool.submit(judge.are_steady).result():
            self._shortlist = shortlist

    def _first_fix_in_build(self, judge: BuildJudge, shortlist: Shortlist, ruled: LastWord) -> Stopped:
        def test(batch: Sequence[Candidate], report: Callable[[Candidate, Verdict], None]) -> Future[None]:
            (candidate,) = batch
            return self.pool.submit(lambda worker: report(candidate, judge.verdict(candidate.patch, worker)))

        findings, clock, stats = self.findings, self._clock, self.stats
        first = Round(self._program, Patch(), findings.judge.failures)
        templates = Templates(first, findings.suspects, self.decoders, self._request.seed)
        scheduler, began = Scheduler([templates], test, self.trace, in_batches=False), clock.seconds
        searched, reported = stats.search_seconds, None
        while not (self.cancel.is_set() or scheduler.is_exhausted) and clock.seconds < clock.timeout:
            if reported != stats.candidates:
                reported, left = stats.candidates, clock.timeout - clock.seconds
                self.progress(f"Searching with the build: {reported} candidates tested, {left:.0f} s left")
            for verdict in scheduler.step(self.pool.size):
                stats.count(verdict.kind)
                shortlist.hear(verdict)
            stats.search_seconds = searched + clock.seconds - began
            shortlist.confirm_in_build(ruled, tuple(each.test for each in findings.failures()))
            if any(not each.evidence.has_dodge for each in shortlist.verified):
                return "settled"
        return "cancelled" if self.cancel.is_set() else "exhausted" if scheduler.is_exhausted else "timeout"

    def _locate_again(self, way: Way | None = None) -> None:
        self.decoders.resume()
        self.findings = self.findings.located(self.pool, self.decoders, way)

    def _new_shortlist(self) -> Shortlist:
        findings = self.findings
        confirmer = (
            WarmConfirmer(findings.suite, findings.judge)
            if self._request.is_after_save
            else Confirmer(findings.suite, findings.judge, self._request.verify == "full")
        )
        return Shortlist(
            self._program, findings.ranker(), findings.challenger(), confirmer, self.pool, self.trace
        )

    def _rest(self) -> None:
        self.decoders.rest()  # a worker may be waiting for one
        self.pool.rest()
