"""Leads given patches through the tests, the challenge and the mutants."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from mutemapr.errors import CompileError, UserError
from mutemapr.jvm.process import StoppedError
from mutemapr.project.description import NotRun
from mutemapr.project.reports import without_arguments
from mutemapr.repair.baseline.targets import is_targeted
from mutemapr.repair.challenge.challenger import Challenger
from mutemapr.repair.confirm import last_word
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.confirm.warm import WarmConfirmer
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.canary import fastest_way
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.patch import Patch
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.result import Result
from mutemapr.repair.request import Request
from mutemapr.repair.session import Progress, RepairSession
from mutemapr.repair.verify import judgement
from mutemapr.repair.verify.diffs import applied
from mutemapr.repair.verify.given import Files, Given, patch_to, texts_of
from mutemapr.repair.verify.judgement import Judgement
from mutemapr.repair.verify.pinning import pins_of
from mutemapr.repair.verify.results import Case, result_of, uncompilable
from mutemapr.repair.verify.runs import InBuild, InJvms, Run
from mutemapr.repair.verify.working_tree import working_tree

_SECONDS_FOR_MUTANTS = 20


@dataclass(frozen=True)
class _Tools:
    """They last as long as the baseline does."""

    findings: Findings
    judge: Judge
    warm: WarmConfirmer
    challenger: Challenger


class Verifier:
    def __init__(self, session: RepairSession, trusts_warm_jvms: bool = False) -> None:
        self._session, self._trusts_warm_jvms = session, trusts_warm_jvms
        self._tools: _Tools | None = None

    def verify(
        self,
        diffs: Mapping[str, bytes],
        request: Request,
        progress: Progress,
        cancel: Event,
        wants_evidence: bool = True,
        bounds: Path | None = None,
    ) -> Result:
        """The diffs are by name. Without any, it judges the working tree. None may leave the `bounds`."""
        began, session = time.monotonic(), self._session
        own = None if diffs else working_tree(session.root)
        try:
            try:
                project = session.project(request, progress, cancel)
            except CompileError as error:
                if own is None:
                    raise
                return uncompilable(own, session.root, error.errors)
            place = bounds or project.root, session.folder, project.modules[0].main.encoding
            patches = [own] if own else [applied(name, diff, *place) for name, diff in diffs.items()]
            # Among other resources or libraries, the old code cannot stand in for the new.
            is_on_disk = bool(own and own.others(project))
            unsaved = texts_of(own.old, project) if own and not is_on_disk else {}
            try:
                findings = session.tested(
                    replace(request, unsaved=unsaved), progress, cancel, project=project
                )
            except CompileError as error:
                if not (own and is_on_disk):
                    raise
                return uncompilable(own, session.root, error.errors)
            result = self._result(patches, findings, is_on_disk, wants_evidence, progress)
        except BaseException as error:
            session.rest()
            if isinstance(error, StoppedError):
                raise UserError("Cancelled before there was a verdict.") from None
            raise
        result.stats.seconds = time.monotonic() - began
        return result

    def _result(
        self,
        patches: Sequence[Given],
        findings: Findings,
        is_on_disk: bool,
        wants_evidence: bool,
        progress: Progress,
    ) -> Result:
        pool, tools, cases = self._session.pool, self._tools_for(findings, patches), []
        by_build = InBuild(findings.suite.baseline, self._session.java_home)
        built: dict[object, Run] = {}

        def run_in_build(files: Files) -> Run:
            """The run without any patch serves them all."""
            key = frozenset(
                (p, data) for p, data in files.items() if data != (p.read_bytes() if p.is_file() else None)
            )
            if key not in built:
                built[key] = pool.submit(partial(by_build, files)).result()
            return built[key]

        for given in patches:
            progress(f"Testing {given.name}")
            case = Case(given, self._judged(given, findings, tools, run_in_build, progress))
            if case.judgement.is_verified and wants_evidence and not is_on_disk:
                case = self._with_evidence(case, findings, tools, progress)
            cases.append(case)
        rivals = {
            at: self._main_patch(e.given, findings) for at, e in enumerate(cases) if e.behaviour.answers
        }
        for at, patch in rivals.items():
            job = partial(tools.challenger.widened, patch, cases[at].behaviour, list(rivals.values()))
            cases[at] = replace(cases[at], compared=pool.submit(job).result())
        return result_of(cases, findings, wants_evidence)

    def _tools_for(self, findings: Findings, patches: Sequence[Given]) -> _Tools:
        if not (self._tools and self._tools.findings.suite is findings.suite):
            baseline, program = findings.suite.baseline, findings.suite.baseline.build.program
            files = (program.files_in(self._main_patch(each, findings)).items() for each in patches)
            places = [
                (f, e.start) for each in files for f, own in each for e in own if f.first_probe is not None
            ]
            judge = Judge(
                baseline, self._session.pool.submit(partial(fastest_way, baseline, places)).result()
            )
            self._tools = _Tools(
                findings, judge, WarmConfirmer(findings.suite, judge), Challenger(baseline, judge.trials)
            )
        return self._tools

    def _judged(
        self,
        given: Given,
        findings: Findings,
        tools: _Tools,
        run_in_build: Callable[[Files], Run],
        progress: Progress,
    ) -> Judgement:
        suite, request, pool = findings.suite, findings.request, self._session.pool
        baseline, project = suite.baseline, suite.baseline.build.program.project
        others, settings = given.others(project), project.settings
        team = (*settings.include, *(f"!{each}" for each in settings.exclude))

        def by_runs(run: Callable[[Files], Run]) -> Judgement:
            aside = {
                without_arguments(e.name) for e in baseline.outcomes.values() if not baseline.is_usable(e)
            }
            return judgement.of_runs(
                given,
                project,
                run,
                lambda test: is_targeted(request.tests, test) and is_targeted(team, test),
                aside,
            )

        needs_build = project.installation and (
            others or request.verify == "build" or tools.judge.way.is_in_doubt
        )
        if not needs_build:
            if others or given.beside_main_code(project):
                in_jvms = InJvms(baseline, None if others or request.verify == "full" else list(given.new))
                own = by_runs(lambda files: pool.submit(partial(in_jvms, files)).result())
            else:
                own = pool.submit(partial(self._confirmed, given, findings, tools)).result()
            if own.review.compile_errors or not last_word.is_due(suite, request):
                return own
        progress(f"Having {project.tool.capitalize()} test {given.name}")
        if not needs_build and (errors := run_in_build(given.old).errors):
            return replace(
                own,
                not_run=(
                    *own.not_run,
                    NotRun("The build", f"it does not work in the confined scratch copy. {errors[0]}"),
                ),
            )
        return replace(by_runs(run_in_build), confirmed_by="build")

    def _confirmed(self, given: Given, findings: Findings, tools: _Tools, worker: Worker) -> Judgement:
        patch, is_full = self._main_patch(given, findings), findings.request.verify == "full"
        confirmer = (
            tools.warm
            if self._trusts_warm_jvms and not is_full
            else Confirmer(findings.suite, tools.judge, is_full)
        )
        while unknown := confirmer.unknown([patch], worker):
            confirmer.catch_up(unknown, worker)
        return judgement.of_confirmation(confirmer.confirm(patch, worker))

    def _with_evidence(self, case: Case, findings: Findings, tools: _Tools, progress: Progress) -> Case:
        given, pool, project = case.given, self._session.pool, findings.suite.baseline.build.program.project
        patch = self._main_patch(given, findings)
        if (
            given.others(project)
            or not (patch.changes and tools.judge.way.is_warm)
            or tools.judge.way.is_in_doubt
        ):
            return case
        progress(f"Challenging {given.name}")
        behaviour = pool.submit(partial(tools.challenger.behaviour, patch)).result()
        progress(f"Mutating the lines of {given.name}")
        pins = pins_of(texts_of(given.new, project), findings.suite, pool, _SECONDS_FOR_MUTANTS)
        return replace(case, behaviour=behaviour, pins=pins)

    @staticmethod
    def _main_patch(given: Given, findings: Findings) -> Patch:
        program = findings.suite.baseline.build.program
        return patch_to(given.in_main_code(program.project), program)
