"""A result as JSON, and a fix as a diff."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mutemapr.project.reports import without_arguments
from mutemapr.repair.diagnose.wording import cut
from mutemapr.repair.report.result import FileChange, Frame, Repair, Result, SuspiciousLine
from mutemapr.repair.report.review import Remark, Review
from mutemapr.repair.workspace.paths import relative, repository_root
from mutemapr.suggest.diff import unified_diff
from mutemapr.suggest.report import SCHEMA, fix_json

_LONGEST_ARGUMENTS = 40


def result_json(result: Result) -> dict[str, Any]:
    root, stats = result.project.root, result.stats
    return {
        "schema": SCHEMA,
        "status": result.status,
        "failing_tests": list(result.failing_tests),
        "failures": [
            asdict(each)
            | {"frames": [_place_json(frame, root) for frame in result.frames.get(each.test, ())]}
            for each in result.failures
        ],
        "external_tests": list(result.external_tests),
        "flaky_tests": list(result.flaky_tests),
        "suspicious": [
            _place_json(each, root)
            | {
                "score": round(each.ochiai, 4),
                "belief": float(f"{each.belief:.3g}"),
                "why": [reason.text for reason in each.why],
            }
            for each in result.suspicious
        ],
        "causes": [
            {"tests": list(each.tests), "suspicious": list(each.suspicious)} for each in result.causes
        ],
        "last_green": result.last_green,
        "culprits": [
            {"file": relative(each.path, root), "line": each.line, "diff": each.diff}
            for each in result.culprits
        ],
        "fixes": [_fix_json(fix, root) for fix in result.fixes],
        "questions": [
            {
                "call": each.call,
                "answers": [{"value": value, "fixes": list(at)} for value, at in each.answers],
            }
            for each in result.questions
        ],
        "notes": list(result.notes),
        "not_run": [each._asdict() for each in result.not_run],
        "tests_passed": result.tests_passed,
        "stopped": stats.stopped,
        "stats": {
            "candidates": stats.candidates,
            "compiled": stats.compiled,
            "futile": stats.futile,
            "seconds": round(stats.seconds, 2),
            "search_seconds": round(stats.search_seconds, 2),
            "first_fix_seconds": stats.first_fix_seconds and round(stats.first_fix_seconds, 2),
        },
    }


def error_json(message: str) -> dict[str, Any]:
    return {"schema": SCHEMA, "status": "error", "message": message}


def patch_of(fix: Repair, root: Path) -> bytes:
    """`git apply` compares bytes. With git's own header, it takes the paths from the top in any folder."""
    parts, top = [], repository_root(root)
    for change in fix.changes:
        name = relative(change.path, top)
        versions = (each.decode("latin-1") for each in (change.old_bytes, change.new_bytes))
        old_name, new_name, hunks = unified_diff(name, *versions).split("\n", 2)
        header = f"diff --git a/{name} b/{name}\n" * (top != root)
        parts += [os.fsencode(f"{header}{old_name}\n{new_name}\n"), hunks.encode("latin-1")]
    return b"".join(parts)


def listed(names: Sequence[str], limit: int = 5) -> str:
    return ", ".join(names[:limit]) + f" and {len(names) - limit} more" * (len(names) > limit)


def listed_tests(names: Sequence[str], limit: int = 5) -> str:
    """A parameterised test is one entry, with a count and a few of its arguments."""
    methods: dict[str, list[str]] = {}
    for name in names:
        methods.setdefault(method := without_arguments(name), []).append(name.removeprefix(method))

    def entry(method: str, arguments: Sequence[str]) -> str:
        shown = ", ".join(
            [*(cut(each, _LONGEST_ARGUMENTS) for each in arguments[:2]), *"…" * bool(arguments[2:])]
        )
        return method + shown if len(arguments) == 1 else f"{method} ({len(arguments)} cases: {shown})"

    return listed([entry(*each) for each in methods.items()], limit)


def _place_json(place: Frame | SuspiciousLine, root: Path) -> dict[str, Any]:
    return {
        "file": relative(place.path, root),
        "line": place.line,
        "method": place.method,
        "source": place.source,
    }


def _diff(change: FileChange) -> str:
    return unified_diff(change.name, change.before, change.after)


def _fix_json(fix: Repair, root: Path) -> dict[str, Any]:
    edits = ((relative(edit.path, root), edit.line, edit.template) for edit in fix.edits)
    return fix_json(fix.title, fix.score, edits, "".join(map(_diff, fix.changes))) | {
        "verified": fix.verified,
        "grade": fix.grade,
        "confidence": fix.confidence and round(fix.confidence, 3),
        "also_changes": [each._asdict() for each in fix.also_changes],
        "alike": list(fix.alike),
        "origin": fix.origin,
        "explanation": fix.explanation and fix.explanation.text,
        "confirmed_by": fix.confirmed_by,
        "tests_run": fix.tests_run,
        "tests_passed": fix.tests_passed,
        "tests_not_run": fix.tests_not_run,
        "turned_green": list(fix.turned_green),
        "still_failing": list(fix.still_failing),
        "warnings": list(fix.warnings.values()),
        "warning_codes": list(fix.warnings),
        **(review_json(fix.review, root) if fix.review else {}),
    }


def review_json(review: Review, root: Path) -> dict[str, Any]:
    def places(remarks: Sequence[Remark], key: str) -> list[dict[str, Any]]:
        return [{"file": relative(path, root), "line": line, key: text} for path, line, text in remarks]

    return {
        "compile_errors": list(review.compile_errors),
        "broken_tests": list(review.broken_tests),
        "failures": list(map(asdict, review.failures)),
        "changed_tests": [each._asdict() for each in review.changed_tests],
        "new_tests": [each._asdict() for each in review.new_tests],
        "unneeded_hunks": places(review.unneeded_hunks, "source"),
        "unpinned_lines": places(review.unpinned_lines, "why"),
    }
