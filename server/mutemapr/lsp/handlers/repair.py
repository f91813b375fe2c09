"""workspace/executeCommand: mutemapr.repair."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mutemapr.errors import UserError
from mutemapr.lsp.documents import path_of
from mutemapr.lsp.findings import Run, edit_of
from mutemapr.lsp.notices import log, progress, warn
from mutemapr.lsp.projects import root_of
from mutemapr.lsp.reports import report_of
from mutemapr.lsp.session import Session
from mutemapr.repair.rank.grades import Requirement
from mutemapr.repair.report.formats import error_json
from mutemapr.repair.report.result import Repair

COMMAND = "mutemapr.repair"


class _Arguments(NamedTuple):
    path: Path
    tests: list[str]
    apply: bool
    required: Requirement
    timeout: float | None


async def repair(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    asked = _arguments(params.arguments or ())
    settings = await session.configuration.settings_for(asked.path)
    if not settings.trusted:
        return error_json("A repair runs the project's build and tests, so it needs a trusted workspace.")
    root, settings = (
        root_of(asked.path, settings),
        replace(settings, timeout=asked.timeout or settings.timeout),
    )
    try:
        async with progress(session, "Repairing", params.work_done_token, cancellable=True) as report:
            run = await session.repairs.run(root, settings, asked.tests, report)
    except UserError as error:
        log(session, str(error))
        return error_json(str(error))
    session.projects.note_repair(root)
    answer = report_of(run)
    if asked.apply:
        best = run.result.fix_to_apply(asked.required)
        answer["applied"] = best is not None and await _apply(session, best, run)
    return answer


async def _apply(session: Session, fix: Repair, run: Run) -> bool:
    try:
        edit = edit_of(fix, run, session.documents)
    except UserError as error:
        warn(session, str(error))
        return False
    response = await session.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, fix.title))
    return response.applied


def _arguments(arguments: Sequence[Any]) -> _Arguments:
    match arguments:
        case [{"uri": str(uri), **rest}] if path := path_of(uri):
            tests: Any = rest.get("tests") or []
            apply = rest.get("apply") or False
            required: Any = rest.get("require") or "likely"
            are_names = isinstance(tests, list) and all(isinstance(each, str) for each in tests)
            timeout: Any = rest.get("timeout")
            is_time = timeout is None or (type(timeout) in (int, float) and timeout > 0)
            if are_names and is_time and isinstance(apply, bool) and required in get_args(Requirement):
                return _Arguments(path, tests, apply, required, timeout)
    raise JsonRpcInvalidParams(
        f'{COMMAND} takes one argument, {{"uri": "file:...", "tests": ["CartTest"], "apply": false, '
        '"require": "likely", "timeout": 120}, of which only uri is required.'
    )
