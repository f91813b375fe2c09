"""Turns what a repair has found into its result."""

from collections.abc import Iterator, Sequence

from mutemapr.project.description import NotRun
from mutemapr.repair.baseline.outcomes import names_of
from mutemapr.repair.challenge.questions import questions_on
from mutemapr.repair.confirm.build_run import BuildRun
from mutemapr.repair.confirm.last_word import LastWord
from mutemapr.repair.confirm.shortlist import Shortlist
from mutemapr.repair.diagnose.failure import Failure, reported_failure
from mutemapr.repair.report.culprits import culprits_of, doubt_of_tests
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.fixes import repair_of
from mutemapr.repair.report.formats import listed_tests
from mutemapr.repair.report.not_run import MAY_BE_REFUSED, build_not_run, how_to_allow, not_run
from mutemapr.repair.report.result import Repair, Result, Stats, Status
from mutemapr.repair.report.suspicious import frames_of, suspicious_lines

_UNCONFIRMED = (
    "A patch passed its first tests, but the repair ended before it was confirmed. Raise --timeout."
)


def conclude(
    findings: Findings, shortlist: Shortlist | None, last_word: LastWord | None, stats: Stats
) -> Result:
    baseline, request = findings.suite.baseline, findings.request
    program = baseline.build.program
    best = shortlist.best()[: request.top] if shortlist else []
    fixes = [repair_of(each, shortlist) for each in best] if shortlist else []
    confirmed = best[0].confirmation.classes if best and best[0].confirmation else None
    run = best[0].ruling.run if best and best[0].ruling else None
    failures, notes = (
        findings.failures(),
        [*program.project.notes, *program.notes, *(shortlist.objections if shortlist else ())],
    )
    if shortlist and stats.stopped == "timeout" and shortlist.has_untried and not shortlist.verified:
        notes.append(_UNCONFIRMED)
    unchanged = last_word.unchanged if last_word else None
    if last_word and unchanged and not unchanged.error:
        if blamed := names_of([*baseline.overruled.values(), *last_word.wrongly_blamed()]):
            notes.append(
                f"`{unchanged.command}` passes these tests, though they fail in MuTemAPR's own run: "
                f"{listed_tests(blamed)}."
            )
        if last_word.passes_targets() and not request.tests:  # a test that is named may fail only by itself
            failures, fixes, confirmed = (), [], None
        if not failures and (failures := _reported_failures(last_word, unchanged)):
            notes.append(
                f"`{unchanged.command}` fails tests that do not fail in MuTemAPR's own run, "
                "and no fix could be searched for with it."
            )
    run = run if fixes else unchanged
    undecided = last_word.undecided(run) if last_word and run else []
    ran = {each.suite for each in run.tests} if run and not run.error else set()
    left = [
        *not_run(findings.suite, bool(request.tests), confirmed, ran),
        *(NotRun(t, MAY_BE_REFUSED) for t in undecided),
    ]
    if run and run.error:
        left.append(build_not_run(run.command, run.error))
    status: Status = "not-repaired" if failures or undecided or findings.undecided() else "already-passing"
    if fixes:
        status = "repaired" if fixes[0].verified else "partial"
    external = {
        each.name for each in baseline.outcomes.values() if each.is_external
    } | findings.judge.trials.external
    regression = findings.regression if failures else None
    best_fix = best[0].patch if fixes and fixes[0].verified else None
    notes += filter(None, [doubt_of_tests(regression, failures)] if regression else ())
    findings.note_files_read()
    suspicious, causes = suspicious_lines(findings.diagnosis) if failures and findings.diagnosis else ((), ())
    return Result(
        program.project,
        status,
        stats,
        failures=failures,
        external_tests=tuple(sorted(external)),
        flaky_tests=names_of(baseline.flaky.values()),
        frames=frames_of(findings.failing(), program) if failures else {},
        suspicious=suspicious,
        causes=causes,
        last_green=regression.change.version.name if regression else None,
        culprits=tuple(culprits_of(regression, best_fix)) if regression else (),
        fixes=tuple(fixes),
        questions=questions_on([each.behaviour for each in best]) if fixes else (),
        notes=(*notes, *_notes(findings, status, fixes, bool(external))),
        not_run=tuple(dict.fromkeys(left)),
        tests_passed=sum(each.passed for each in findings.asked_for()),
        inputs=findings.inputs,
    )


def _reported_failures(last_word: LastWord, run: BuildRun) -> tuple[Failure, ...]:
    return tuple({each.full_name: reported_failure(each) for each in last_word.failures(run)}.values())


def _notes(findings: Findings, status: Status, fixes: Sequence[Repair], has_external: bool) -> Iterator[str]:
    baseline = findings.suite.baseline
    way = findings.judge.way
    if way.note and way.is_in_doubt == findings.judge.is_in_doubt:
        yield way.note
    if has_external and not baseline.allows_external and not findings.request.is_after_save:
        yield (
            "No candidate may open a socket or start a process, so the tests that do were left out. If "
            "nothing of value is behind them, pass --allow-external (in an editor: repair.allowExternal)."
        )
    if baseline.targets and (others := names_of(findings.failing_external())):
        yield f"These tests fail too, and were not repaired: {listed_tests(others)}."
    if fixes and (changed := findings.inputs.changed()):
        yield f"{changed} has changed during the repair, so the fixes were tested with code that is gone."
    if status in ("repaired", "already-passing"):
        return
    for each in baseline.outcomes.values():
        if each.test in baseline.targets and each.was_stopped:
            yield (
                f"{each.name} did not end and counts as failing. If it is only slow, raise --timeout or "
                f"leave it out with --test '!{each.name}'."
            )
        if baseline.company.get(each.test) == []:
            yield f"{each.name} fails only after other tests, in a way that MuTemAPR cannot repeat."
    for name, file in list(findings.judge.trials.refused_writes.items())[:1]:
        yield f"In {name}, a candidate was refused a write to {file}. {how_to_allow(file)}."
    if findings.diagnosis and not findings.suspects and not baseline.build.program.notes:
        yield "MuTemAPR saw the failing tests run no main code that may be edited. Name a line with --at."
