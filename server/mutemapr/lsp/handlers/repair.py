"""workspace/executeCommand: mutemapr.repair."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mutemapr.errors import UserError
from mutemapr.lsp.documents import path_of
from mutemapr.lsp.findings import Run, edit_of
from mutemapr.lsp.notices import progress, warn
from mutemapr.lsp.projects import root_of
from mutemapr.lsp.session import Session
from mutemapr.repair.rank.grades import Requirement
from mutemapr.repair.report.formats import error_json, result_json
from mutemapr.repair.report.result import Repair

COMMAND = "mutemapr.repair"


async def repair(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    path, tests, apply, required = _arguments(params.arguments or ())
    settings = await session.configuration.settings_for(path)
    if not settings.trusted:
        return error_json("A repair runs the project's build and tests, so it needs a trusted workspace.")
    root = root_of(path, settings)
    try:
        async with progress(session, "Repairing", params.work_done_token, cancellable=True) as report:
            run = await session.repairs.run(root, settings, tests, report)
    except UserError as error:
        return error_json(str(error))
    session.projects.note_repair(root)

    result = run.result
    answer = result_json(result)
    session.offered = {str(uuid.uuid4()): (fix, run) for fix in result.fixes}
    for key, fix_json in zip(session.offered, answer["fixes"], strict=True):
        fix_json["id"] = key
    if apply:
        best = result.fix_to_apply(required)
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


def _arguments(arguments: Sequence[Any]) -> tuple[Path, list[str], bool, Requirement]:
    match arguments:
        case [{"uri": str(uri), **rest}] if path := path_of(uri):
            tests: Any = rest.get("tests") or []
            apply = rest.get("apply") or False
            required: Any = rest.get("require") or "likely"
            are_names = isinstance(tests, list) and all(isinstance(each, str) for each in tests)
            if are_names and isinstance(apply, bool) and required in get_args(Requirement):
                return path, tests, apply, required
    raise JsonRpcInvalidParams(
        f'{COMMAND} takes one argument, {{"uri": "file:...", "tests": ["CartTest"], "apply": false, '
        '"require": "likely"}, of which only uri is required.'
    )
