"""Grades and ranks the given patches, and describes them as a repair describes its fixes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutemapr.java.syntax.lines import Lines
from mutemapr.project.description import NotRun, Project
from mutemapr.project.root import tool_of
from mutemapr.repair.baseline.outcomes import names_of
from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.challenge.questions import questions_on, side_effects
from mutemapr.repair.patch import Patch, PlacedEdit
from mutemapr.repair.rank.checks import CHECKS
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.rank.grades import confidence_of, grade_of
from mutemapr.repair.rank.ranker import dodges_in
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.not_run import not_run
from mutemapr.repair.report.result import FileChange, Repair, Result, Stats, Status
from mutemapr.repair.report.review import Review
from mutemapr.repair.verify.given import Given, patch_to, source_set_of, texts_of
from mutemapr.repair.verify.judgement import Judgement
from mutemapr.repair.verify.pinning import Pins
from mutemapr.repair.workspace.paths import relative
from mutemapr.repair.workspace.program import Program

# Of a patch that no test asks for, or that could not be challenged.
_MOST_CONFIDENCE_WITHOUT_EVIDENCE = 0.5


@dataclass(frozen=True)
class Case:
    given: Given
    judgement: Judgement
    behaviour: Behaviour = Behaviour()  # noqa: RUF009 - frozen
    # With its answers to the calls that were put to the other patches.
    compared: Behaviour = Behaviour()  # noqa: RUF009 - frozen
    # None if its lines were not mutated.
    pins: Pins | None = None


def result_of(cases: Sequence[Case], findings: Findings, is_graded: bool) -> Result:
    baseline = findings.suite.baseline
    project = baseline.build.program.project
    graded = [(_graded(each, findings) if is_graded else _repair(each, project), each) for each in cases]
    graded.sort(key=lambda each: (_order(each[0]), len(each[1].compared.differences)))
    fixes, best = tuple(fix for fix, _ in graded), graded[0][1].judgement
    failures = findings.failures() if best.targets is None else best.targets
    status: Status = "repaired" if failures else "already-passing"
    if not best.is_verified:
        status = "partial" if best.turned_green and not best.review.broken_tests else "not-repaired"
    by_build = (
        {e[1].partition("$")[0] for e in findings.suite.entries} if best.confirmed_by == "build" else set()
    )
    left = not_run(findings.suite, bool(findings.request.tests), best.classes, by_build)
    return Result(
        project,
        status,
        Stats(),
        failures=failures,
        external_tests=names_of(each for each in baseline.outcomes.values() if each.is_external),
        flaky_tests=names_of(baseline.flaky.values()),
        fixes=fixes,
        questions=questions_on([case.compared for _, case in graded]),
        notes=(*project.notes, *(note for each in cases for note in _notes(each, project, is_graded))),
        not_run=tuple(
            dict.fromkeys(
                [
                    *(() if best.review.compile_errors else left),
                    *(e for case in cases for e in case.judgement.not_run),
                ]
            )
        ),
        tests_passed=sum(each.passed for each in findings.asked_for()),
    )


def uncompilable(given: Given, root: Path, errors: tuple[str, ...]) -> Result:
    """For a working tree that the build cannot even describe."""
    project = Project(root, tool_of(root), ())
    fix = _repair(Case(given, Judgement(Review(errors))), project)
    return Result(
        project,
        "not-repaired",
        Stats(),
        fixes=(fix,),
        not_run=(NotRun("All tests", "the code does not compile"),),
    )


def _order(fix: Repair) -> tuple[object, ...]:
    assert fix.review
    harm = bool(fix.review.compile_errors), fix.review.hides_failures, len(fix.review.broken_tests)
    return not fix.verified, *harm, len(fix.still_failing), -(fix.confidence or 0)


def _graded(case: Case, findings: Findings) -> Repair:
    program = findings.suite.baseline.build.program
    project, judgement = program.project, case.judgement
    fix = _repair(case, project)
    if judgement.review.hides_failures:
        return replace(fix, grade="workaround", confidence=0.0)
    if not judgement.is_verified:
        return fix
    if case.given.others(project):  # then ours may be the working tree
        program = Program(project, texts_of(case.given.old, project), None)
    patch = patch_to(case.given.in_main_code(project), program)
    dodges = dodges_in(Diff(patch, program, findings.history, None, findings.failing(), case.behaviour))
    confidence = confidence_of({**case.behaviour.features, **dodges}, findings.coefficients.given)
    if not (judgement.is_asked_for and case.behaviour.features):
        confidence = min(confidence, _MOST_CONFIDENCE_WITHOUT_EVIDENCE)
    warnings = {each.code: each.message for each in CHECKS if each.code in dodges}
    return replace(
        fix, score=confidence, confidence=confidence, grade=grade_of(confidence), warnings=warnings
    )


def _repair(case: Case, project: Project) -> Repair:
    judgement, pins = case.judgement, case.pins or Pins()
    changes = tuple(_change(path, case.given, project) for path in sorted(case.given.new))
    errors = tuple(each.replace(f"{project.root}/", "") for each in judgement.review.compile_errors)
    return Repair(
        title=case.given.name,
        origin="given",
        score=0.0,
        verified=judgement.is_verified,
        confirmed_by=judgement.confirmed_by,
        tests_run=judgement.tests_passed + judgement.tests_failed,
        tests_passed=judgement.tests_passed,
        tests_not_run=judgement.tests_not_run,
        turned_green=judgement.turned_green,
        still_failing=tuple(sorted({*judgement.still_failing, *judgement.others_failing})),
        warnings={},
        edits=tuple(edit for each in changes for edit in _edits(each)),
        changes=changes,
        also_changes=side_effects(case.behaviour),
        review=replace(
            judgement.review,
            compile_errors=errors,
            unneeded_hunks=pins.unneeded_hunks,
            unpinned_lines=pins.unpinned_lines,
        ),
    )


def _change(path: Path, given: Given, project: Project) -> FileChange:
    sources = source_set_of(path, project)
    encoding = sources.encoding if sources else "UTF-8"
    versions = (each[path] or b"" for each in (given.old, given.new))
    before, after = (
        "" if b"\0" in each and not sources else each.decode(encoding, "replace") for each in versions
    )
    splices = Patch.between({path: before.encode()}, {path: after.encode()}).splices.get(path, ())
    return FileChange(path, relative(path, project.root), before, splices, encoding)


def _edits(change: FileChange) -> Iterator[PlacedEdit]:
    lines = Lines(change.before.encode())
    return (PlacedEdit(change.path, lines.line_of(each.start), "given", "") for each in change.splices)


def _notes(case: Case, project: Project, is_graded: bool) -> Iterator[str]:
    name, others = case.given.name, case.given.others(project)
    if others and project.installation:
        file, tool = relative(others[0], project.root), project.tool.capitalize()
        yield f"{name} changes {file}, so {tool} itself has judged it."
    if case.judgement.is_verified and is_graded and case.given.in_main_code(project):
        if case.pins is None:
            yield f"{name} was not challenged or mutated. That takes Java changes alone, and a warm JVM."
        elif not case.pins.is_complete:
            yield f"The time ran out before all lines of {name} were mutated."
