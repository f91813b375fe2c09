"""Runs `mutemapr repair` on a copy of one bug's project, away from its reference fix."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mutemapr.errors import UserError
from mutemapr_training.bench.bug import Bug

SCHEMA = 1
# For the build and the first test runs, which the timeout leaves out.
_GRACE_SECONDS = 900


@dataclass(frozen=True)
class Run:
    options: list[str]
    seconds: float
    cpu_seconds: float
    report: dict[str, Any]


def run_once(bug: Bug, timeout: int, options: Sequence[str], results: Path) -> Run:
    """Runs the repair, unless `results` already holds a run of it."""
    options = ["--timeout", str(timeout), *options]
    file = results / f"{bug.name}.json"
    if file.exists():
        return _stored(file, options)
    run = _run(bug, options, timeout + _GRACE_SECONDS, trace_of(bug, results).absolute())
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps({"schema": SCHEMA, **asdict(run)}, indent=1))
    draft.replace(file)
    return run


def trace_of(bug: Bug, results: Path) -> Path:
    return results / f"{bug.name}.trace.jsonl"


def _stored(file: Path, options: list[str]) -> Run:
    try:
        fields = json.loads(file.read_bytes())
        if fields.pop("schema") != SCHEMA:
            raise UserError(f"{file} was written by a newer version. Name another folder with --out.")
        run = Run(**fields)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{file} is damaged. Delete it to run that bug again.") from error
    if run.options != options:
        raise UserError(f"{file} was run with {' '.join(run.options)}. Name another folder with --out.")
    return run


def _run(bug: Bug, options: list[str], limit: int, trace: Path) -> Run:
    with tempfile.TemporaryDirectory(prefix="mutemapr-bench-") as scratch:
        project = shutil.copytree(bug.project, Path(scratch, "project"), symlinks=True)
        start, cpu_start = time.monotonic(), _cpu_seconds()
        report = _report(bug, project, [*options, "--trace", str(trace)], limit)
        return Run(options, round(time.monotonic() - start, 1), round(_cpu_seconds() - cpu_start, 1), report)


def _cpu_seconds() -> float:
    """Of the repairs so far. Beside the time on the clock, it shows how busy the machine was."""
    times = os.times()
    return times.children_user + times.children_system


def _report(bug: Bug, project: Path, options: list[str], limit: int) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "mutemapr", "repair", "--json", *bug.arguments, *options]
    try:
        done = subprocess.run(
            command, cwd=project, env=os.environ | bug.environment, capture_output=True, timeout=limit
        )
    except subprocess.TimeoutExpired:
        return {"status": "error", "message": f"No answer within {limit} seconds."}
    try:
        return dict(json.loads(done.stdout))
    except ValueError:
        return {"status": "error", "message": done.stderr.decode(errors="replace").strip()[-2000:]}
