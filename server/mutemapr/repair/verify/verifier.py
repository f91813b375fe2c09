"""Leads given patches through the tests, the challenge and the mutants."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from mutemapr.errors import CompileError, UserError
from mutemapr.jvm.process import StoppedError
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.result import Result
from mutemapr.repair.request import Request
from mutemapr.repair.session import Progress, RepairSession
from mutemapr.repair.verify.diffs import applied
from mutemapr.repair.verify.given import Given, texts_of
from mutemapr.repair.verify.pinning import pins_of
from mutemapr.repair.verify.referee import Referee
from mutemapr.repair.verify.results import Case, result_of, uncompilable
from mutemapr.repair.verify.runs import InBuild
from mutemapr.repair.verify.working_tree import working_tree

_SECONDS_FOR_MUTANTS = 20


class Verifier:
    def __init__(
        self, session: RepairSession, trusts_warm_jvms: bool = False, bounds: Path | None = None
    ) -> None:
        """No patch may leave the `bounds`, or else the project."""
        self._session, self._trusts_warm_jvms, self._bounds = session, trusts_warm_jvms, bounds
        self._referee: Referee | None = None

    def verify(
        self,
        diffs: Mapping[str, bytes],
        request: Request,
        progress: Progress,
        cancel: Event,
        wants_evidence: bool = True,
    ) -> Result:
        """The diffs are by name. Without any, it judges the working tree."""
        began = time.monotonic()
        try:
            result = self._verify(diffs, request, progress, cancel, wants_evidence)
        except StoppedError:
            raise UserError("Cancelled before there was a verdict.") from None
        finally:
            self._session.rest()
        result.stats.seconds = time.monotonic() - began
        return result

    def _verify(
        self,
        diffs: Mapping[str, bytes],
        request: Request,
        progress: Progress,
        cancel: Event,
        wants_evidence: bool,
    ) -> Result:
        session = self._session
        own = None if diffs else working_tree(session.root)
        try:
            project = session.project(request, progress, cancel)
            place = self._bounds or project.root, session.folder, project.modules[0].main.encoding
            patches = [own] if own else [applied(name, diff, *place) for name, diff in diffs.items()]
            if own and not own.others(project):  # the old code may need the old resources and libraries
                request = replace(request, unsaved=texts_of(own.old, project))
            findings = session.tested(request, progress, cancel, project=project)
        except CompileError as error:
            if own is None or request.unsaved:  # then it is the code without the patch
                raise
            return uncompilable(own, session.root, error.errors)
        referee, cases = self._referee_for(findings, patches), []
        in_build = InBuild(findings.suite.baseline, session.java_home)
        for given in patches:
            progress(f"Testing {given.name}")
            cases.append(Case(given, referee.judgement(given, request, in_build, progress)))
        return result_of(
            self._with_evidence(cases, referee, progress) if wants_evidence else cases,
            findings,
            wants_evidence,
        )

    def _referee_for(self, findings: Findings, patches: Sequence[Given]) -> Referee:
        if not (self._referee and self._referee.suite is findings.suite):
            self._referee = Referee(findings.suite, self._session.pool, patches, self._trusts_warm_jvms)
        return self._referee

    def _with_evidence(self, cases: Sequence[Case], referee: Referee, progress: Progress) -> list[Case]:
        pool, project, found = self._session.pool, referee.suite.baseline.build.program.project, list(cases)
        if not (challenger := referee.challenger):
            return found
        patches = {
            at: patch
            for at, each in enumerate(cases)
            if each.judgement.is_verified
            and not each.given.others(project)
            and (patch := referee.main_patch(each.given)).changes
        }
        for at, patch in patches.items():
            given = cases[at].given
            progress(f"Challenging {given.name}")
            behaviour = pool.submit(partial(challenger.behaviour, patch)).result()
            compared = pool.submit(
                partial(challenger.widened, patch, behaviour, list(patches.values()))
            ).result()
            progress(f"Mutating the lines of {given.name}")
            pins = pins_of(texts_of(given.new, project), referee.suite, pool, _SECONDS_FOR_MUTANTS)
            found[at] = replace(cases[at], behaviour=behaviour, compared=compared, pins=pins)
        return found
