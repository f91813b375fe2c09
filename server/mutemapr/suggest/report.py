"""The JSON form of a fix."""

from collections.abc import Iterable
from typing import Any

SCHEMA = 1


def fix_json(title: str, score: float, edits: Iterable[tuple[str, int, str]], diff: str) -> dict[str, Any]:
    """For a fix that nothing has tested. Each edit is a file, a line and a template."""
    return {
        "title": title,
        "score": float(f"{score:.3g}"),
        "verified": False,
        "tests_run": 0,
        "still_failing": [],
        "warnings": [],
        "edits": [{"file": file, "line": line, "template": template} for file, line, template in edits],
        "diff": diff,
    }
