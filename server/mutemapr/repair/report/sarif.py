"""A result in SARIF 2.1.0, for code scanning services."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mutemapr.java.syntax.lines import Lines
from mutemapr.project.reports import without_arguments
from mutemapr.repair.report.formats import listed
from mutemapr.repair.report.result import FileChange, Repair, Result, SuspiciousLine
from mutemapr.repair.workspace.paths import relative, repository_root

_RULES = {
    "verified-fix": "An edit here makes the failing tests pass",
    "suspicious-line": "The failing tests point to this line",
}
_SHOWN_SUSPECTS = 3
_SHOWN_TESTS = 3

Json = dict[str, Any]


def result_sarif(result: Result) -> Json:
    """One finding with all the verified fixes. Without a real fix, the most suspicious lines come first."""
    root = repository_root(result.project.root)
    has_real_fix = result.status == "repaired" and not result.has_only_workarounds
    findings = [
        _finding("suspicious-line", "note", _suspected(each, tests), relative(each.path, root), each.line)
        for tests, each in result.leading_suspects(0 if has_real_fix else _SHOWN_SUSPECTS)
    ]
    if fixes := [fix for fix in result.fixes if fix.verified]:
        edit = fixes[0].edits[0]
        message = f"{_described(fixes[0])} The tests that fail without it: {_named(result.failing_tests)}."
        message = "No real fix was found. " * result.has_only_workarounds + message
        finding = _finding("verified-fix", "error", message, relative(edit.path, root), edit.line)
        findings.append(
            finding | {"fixes": [_fix(each, root) for each in fixes], "properties": _graded(fixes[0])}
        )
    bases = {"PROJECT": {"uri": root.as_uri().rstrip("/") + "/"}}
    remarks = [("warning", f"Not run: {what}: {why}.") for what, why in result.not_run]
    remarks += [("note", note) for note in result.notes]
    notifications = [{"level": level, "message": {"text": _escaped(text)}} for level, text in remarks]
    invocation = {"executionSuccessful": True, "toolExecutionNotifications": notifications}
    properties = {"not_run": [each._asdict() for each in result.not_run]}
    return _log(results=findings, originalUriBaseIds=bases, invocations=[invocation], properties=properties)


def error_sarif(message: str) -> Json:
    notification = {"level": "error", "message": {"text": _escaped(message)}}
    invocation = {"executionSuccessful": False, "toolExecutionNotifications": [notification]}
    return _log(invocations=[invocation])


def _log(**run: object) -> Json:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    tool = {"driver": {"name": "MuTemAPR", "version": version("mutemapr"), "rules": rules}}
    return {"version": "2.1.0", "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", **run}]}


def _finding(rule: str, level: str, message: str, file: str, line: int) -> Json:
    place = {"artifactLocation": _artifact(file), "region": {"startLine": line}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": message},
        "locations": [{"physicalLocation": place}],
    }


def _fix(fix: Repair, root: Path) -> Json:
    changes = [
        {"artifactLocation": _artifact(relative(change.path, root)), "replacements": _replacements(change)}
        for change in fix.changes
    ]
    return {"description": {"text": _described(fix)}, "artifactChanges": changes, "properties": _graded(fix)}


def _graded(fix: Repair) -> Json:
    return {"grade": fix.grade, "confidence": round(fix.confidence or 0, 3)}


def _replacements(change: FileChange) -> list[Json]:
    data = change.before.encode()
    lines = Lines(data)

    def position(offset: int, end: str) -> Json:
        line = lines.line_of(offset)
        before = data[lines.span(line)[0] : offset].decode("utf-8-sig")
        return {f"{end}Line": line, f"{end}Column": len(before) + 1}

    return [
        {
            "deletedRegion": position(splice.start, "start") | position(splice.end, "end"),
            "insertedContent": {"text": splice.text},
        }
        for splice in change.splices
    ]


def _described(fix: Repair) -> str:
    explanation = [fix.explanation.without_strings] if fix.explanation else []
    return _escaped(" ".join([f"{fix.title} ({fix.verdict}).", *explanation, *fix.warnings.values()]))


def _suspected(line: SuspiciousLine, tests: Sequence[str]) -> str:
    reasons = [_escaped(each.without_strings) for each in line.why]
    return " ".join([*reasons, f"A possible cause of these failures: {_named(tests)}."])


def _named(tests: Sequence[str]) -> str:
    """Without a parameterised test's arguments, which are its data."""
    return _escaped(listed(list(dict.fromkeys(map(without_arguments, tests))), _SHOWN_TESTS))


def _artifact(file: str) -> Json:
    return {"uri": quote(file, errors="surrogateescape"), "uriBaseId": "PROJECT"}


def _escaped(text: str) -> str:
    """In a message, brackets make links and braces placeholders."""
    return text.translate({ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})
