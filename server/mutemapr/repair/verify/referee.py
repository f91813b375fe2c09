"""Chooses how a given patch is tested, and gives the verdict. It lasts as long as its baseline does."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import partial

from mutemapr.project.description import NotRun
from mutemapr.project.reports import without_arguments
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.baseline.targets import is_wanted
from mutemapr.repair.challenge.challenger import Challenger
from mutemapr.repair.confirm import last_word
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.confirm.warm import WarmConfirmer
from mutemapr.repair.execution.pool import Worker, WorkerPool
from mutemapr.repair.judge.canary import fastest_way
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.patch import Patch
from mutemapr.repair.report.not_run import MAY_BE_REFUSED, build_not_run
from mutemapr.repair.request import Request
from mutemapr.repair.verify.given import Files, Given, patch_to
from mutemapr.repair.verify.judgement import Judgement, of_confirmation, of_runs
from mutemapr.repair.verify.runs import InBuild, InJvms, Run


class Referee:
    def __init__(self, suite: Suite, pool: WorkerPool, first: Sequence[Given], may_be_warm: bool) -> None:
        """The canary goes where the `first` patches are."""
        self.suite, self._baseline, self._pool = suite, suite.baseline, pool
        self._program = program = suite.baseline.build.program
        files = (each for given in first for each in program.files_in(self.main_patch(given)).items())
        places = [(file, each.start) for file, own in files for each in own if file.first_probe is not None]
        self._judge = Judge(
            self._baseline, pool.submit(partial(fastest_way, self._baseline, places)).result()
        )
        self._warm = WarmConfirmer(suite, self._judge) if may_be_warm else None
        way = self._judge.way
        self.challenger = (
            Challenger(self._baseline, self._judge.trials) if way.is_warm and not way.is_in_doubt else None
        )

    def main_patch(self, given: Given) -> Patch:
        return patch_to(given.in_main_code(self._program.project), self._program)

    def judgement(
        self, given: Given, request: Request, in_build: InBuild, progress: Callable[[str], None]
    ) -> Judgement:
        project = self._program.project
        is_beyond_us = given.others(project) or self._judge.way.is_in_doubt
        own = None
        if not (project.installation and (is_beyond_us or request.verify == "build")):
            own = self._in_jvms(given, request)
            hangs = any(each.was_stopped for each in self._baseline.outcomes.values())
            if own.review.compile_errors or hangs or not last_word.is_due(self.suite, request):
                return own
        progress(f"Having {project.tool.capitalize()} test {given.name}")
        before = self._run(in_build, given.old)
        if own and before.errors:
            return replace(own, not_run=(*own.not_run, build_not_run("The build", before.errors[0])))
        known = {without_arguments(each.name) for each in self._baseline.outcomes.values()}
        undecided = sorted(before.failures.keys() - known) if before.was_hindered else []
        found = self._by_runs(given, request, in_build, set(undecided))
        not_run = (*found.not_run, *(NotRun(each, MAY_BE_REFUSED) for each in undecided))
        return replace(found, confirmed_by="build", not_run=not_run)

    def _in_jvms(self, given: Given, request: Request) -> Judgement:
        project, is_full = self._program.project, request.verify == "full"
        others = given.others(project)
        if not (others or given.beside_main_code(project)):
            return self._pool.submit(partial(self._confirmed, self.main_patch(given), is_full)).result()
        is_selective = not (others or is_full or self.suite.is_short)
        tester = InJvms(self._baseline, list(given.new) if is_selective else None)
        return replace(self._by_runs(given, request, tester), classes=tester.classes_run)

    def _confirmed(self, patch: Patch, is_full: bool, worker: Worker) -> Judgement:
        confirmer = self._warm if self._warm and not is_full else Confirmer(self.suite, self._judge, is_full)
        while unknown := confirmer.unknown([patch], worker):
            confirmer.catch_up(unknown, worker)
        return of_confirmation(confirmer.confirm(patch, worker))

    def _by_runs(
        self, given: Given, request: Request, tester: InBuild | InJvms, undecided: Set[str] = frozenset()
    ) -> Judgement:
        baseline, project = self._baseline, self._program.project
        aside = {without_arguments(e.name) for e in baseline.outcomes.values() if not baseline.is_usable(e)}
        wanted = partial(is_wanted, request.tests, project.settings)
        return of_runs(given, project, partial(self._run, tester), wanted, aside | undecided)

    def _run(self, tester: InBuild | InJvms, files: Files) -> Run:
        return self._pool.submit(partial(tester.run, files)).result()
