"""A repair's result as clients get it: the JSON of the command line, and what an editor needs beside it."""

import hashlib
import re
from typing import Any

from mutemapr.lsp.findings import Run
from mutemapr.lsp.new_test import can_be_a_test
from mutemapr.repair.diagnose.wording import counted
from mutemapr.repair.report.formats import listed, result_json
from mutemapr.repair.report.result import Repair, Result

NOTIFICATION = "mutemapr/report"


def report_of(run: Run) -> dict[str, Any]:
    result, changed = run.result, run.edited_since()
    report = result_json(result)
    for fix, fields in zip(result.fixes, report["fixes"], strict=True):
        fields["id"] = id_of(fix, run)
    for question, fields in zip(result.questions, report["questions"], strict=True):
        for each in fields["answers"]:
            each["can_be_a_test"] = can_be_a_test(question, each["value"])
    return report | {
        "root": result.project.root.as_uri(),
        "summary": _summary(result),
        "is_final": result.is_final,
        "changed_since": changed and changed.name,
    }


def id_of(fix: Repair, run: Run) -> str:
    """The same in all reports of one run."""
    return hashlib.sha256(
        ascii((run.began, [(e.path, e.splices) for e in fix.changes])).encode()
    ).hexdigest()[:16]


def _summary(result: Result) -> str:
    failing = counted(len(result.failures), "failing test")
    if not result.is_final:
        return f"Still searching for {'better fixes' if result.fixes else f'a fix of {failing}'}."
    if result.has_only_workarounds:
        return "No real fix was found, only workarounds that probably dodge the tests."
    if result.status == "repaired":
        return f"The best fix of {failing} is graded {result.fixes[0].grade}."
    if result.is_answered and not result.fixes:
        return "None of the fixes gives that answer."
    if result.failures:
        ending = {"timeout": " before the time ran out", "cancelled": " before the search was stopped"}
        return f"No fix was found for {failing}{ending.get(result.stats.stopped or '', '')}."
    if result.flaky_tests:
        names = listed([re.sub(r"^[^#]*\.", "", each) for each in result.flaky_tests], 2)
        return f"Flaky: {names} both passed and failed."
    if result.status != "already-passing" or not result.tests_passed:
        return "No verdict: some tests could not run to their end."
    return "This test passes." if result.tests_passed == 1 else f"These {result.tests_passed} tests pass."
