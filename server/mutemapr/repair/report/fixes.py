"""Describes a confirmed patch for the user."""

from collections import Counter
from math import exp

from mutemapr.repair.confirm.shortlist import Nominee, Shortlist
from mutemapr.repair.report.result import FileChange, Repair
from mutemapr.repair.workspace.paths import relative


def repair_of(nominee: Nominee, shortlist: Shortlist) -> Repair:
    patch, confirmation, ruling = nominee.patch, nominee.confirmation, nominee.ruling
    assert confirmation
    others = ruling.others_failing if ruling else ()
    passed = _tests_passed(nominee, confirmation.tests_passed)
    only_in_build = len(others) + passed - confirmation.tests_passed
    root, files = shortlist.program.project.root, shortlist.program.files_in(patch)
    warnings = shortlist.ranker.warnings(patch)
    return Repair(
        title=shortlist.ranker.title(patch),
        origin=patch.origin,
        score=_score(nominee, shortlist),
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


def _score(nominee: Nominee, shortlist: Shortlist) -> float:
    """A verified fix's share among those that may be."""
    cost = nominee.features.cost
    if not nominee.is_verified:
        return exp(-nominee.features._replace(others_fixed=0).cost)
    rivals = (each for each in shortlist.ranked if each.is_verified or not each.is_tried)
    return 1 / sum(exp(cost - each.features.cost) for each in rivals)
