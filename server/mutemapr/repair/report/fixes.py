"""Describes a confirmed patch for the user."""

from collections import Counter
from functools import partial
from math import exp

from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.challenge.effect import bare_effect, effect_of
from mutemapr.repair.challenge.questions import side_effects
from mutemapr.repair.confirm.nominees import Nominee
from mutemapr.repair.confirm.shortlist import Shortlist
from mutemapr.repair.diagnose.wording import Sentence
from mutemapr.repair.execution.pool import Worker, WorkerPool
from mutemapr.repair.patch import Origin, Patch
from mutemapr.repair.report.findings import Findings
from mutemapr.repair.report.result import FileChange, Repair
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.workspace.paths import relative
from mutemapr.templates.catalogue import TRANSPLANT

_MILLIS_OF_QUICK_TEST = 1000


def explain_fixes(findings: Findings, shortlist: Shortlist, pool: WorkerPool, clock: Clock) -> None:
    """With values, where those are quick to get. Each fix would cost two starts of a context."""
    baseline, trials = findings.suite.baseline, findings.judge.trials

    def explained(nominee: Nominee, worker: Worker) -> Sentence | None:
        assert nominee.confirmation
        green = [each for each in baseline.targets.values() if each.name in nominee.confirmation.turned_green]
        if (test := min(green, key=lambda each: each.ticks, default=None)) is None:
            return None
        is_quick = test.millis < _MILLIS_OF_QUICK_TEST and not test.uses_context and not clock.is_overdue
        if findings.can_observe and is_quick and len(baseline.accompanied([test])) == 1:
            return effect_of(nominee.patch, test, baseline, trials, worker)
        return bare_effect(test)

    def compared(nominee: Nominee, worker: Worker) -> Behaviour | None:
        """Each has to answer the calls that were put to the others."""
        if not (shortlist.challenger and nominee.is_verified) or clock.is_overdue:
            return None
        return shortlist.challenger.widened(
            nominee.patch, nominee.behaviour, [e.patch for e in shown], worker
        )

    shown = shortlist.best()[: findings.request.top]
    jobs = {
        each: (pool.submit(partial(explained, each)), pool.submit(partial(compared, each))) for each in shown
    }
    for nominee, (explanation, behaviour) in jobs.items():
        nominee.explanation, nominee.compared = explanation.result(), behaviour.result()


def origin_of(patch: Patch) -> Origin:
    return "transplant" if {each.template for each in patch.edits} == {TRANSPLANT} else patch.origin


def repair_of(nominee: Nominee, shortlist: Shortlist) -> Repair:
    patch, confirmation, ruling = nominee.patch, nominee.confirmation, nominee.ruling
    assert confirmation
    others = ruling.others_failing if ruling else ()
    passed = _tests_passed(nominee, confirmation.tests_passed)
    only_in_build = len(others) + passed - confirmation.tests_passed
    root, files = shortlist.program.project.root, shortlist.program.files_in(patch)
    warnings = shortlist.ranker.warnings(nominee.evidence)
    return Repair(
        title=shortlist.ranker.title(patch),
        origin=origin_of(patch),
        explanation=nominee.explanation,
        score=nominee.standing.share if nominee.is_verified else exp(-nominee.evidence.cost),
        grade=nominee.grade if nominee.is_verified else None,
        confidence=nominee.standing.confidence if nominee.is_verified else None,
        also_changes=side_effects(nominee.behaviour),
        alike=tuple(each.patch.title for each in shortlist.nominees.alike(nominee)),
        verified=nominee.is_verified,
        confirmed_by="build" if ruling and ruling.is_complete else "jvm",
        tests_run=passed + confirmation.tests_failed + len(others),
        tests_passed=passed,
        tests_not_run=max(0, confirmation.tests_not_run - only_in_build),
        turned_green=confirmation.turned_green,
        still_failing=tuple(sorted(nominee.still_failing.union(confirmation.others_failing, others))),
        warnings={each.code: each.message for each in warnings},
        edits=tuple(patch.edits),
        changes=tuple(
            FileChange(
                file.path,
                relative(file.path, root),
                file.text,
                files[file],
                file.unit.sources.encoding,
                file.irregular,
            )
            for file in sorted(files, key=lambda file: file.path)
        ),
    )


def _tests_passed(nominee: Nominee, in_our_run: int) -> int:
    """A build that reports fewer counts the invocations of a test as one."""
    if not (nominee.ruling and nominee.ruling.is_complete):
        return in_our_run
    return max(in_our_run, Counter(each.status for each in nominee.ruling.run.tests)["passed"])
