"""workspace/executeCommand: mutemapr.answer."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from mutemapr.errors import UserError
from mutemapr.lsp.documents import path_of
from mutemapr.lsp.new_test import test_for
from mutemapr.lsp.reports import report_of
from mutemapr.lsp.session import Session

COMMAND = "mutemapr.answer"


async def answer(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    match params.arguments:
        case [{"uri": str(uri), "call": str(call), "value": str(value), **rest}] if path := path_of(uri):
            pass
        case _:
            raise JsonRpcInvalidParams(
                f'{COMMAND} takes {{"uri": ..., "call": ..., "value": ..., "addTest": false}}.'
            )
    try:
        run = session.repairs.latest(path)
        if not (
            run and (question := next((each for each in run.result.questions if each.call == call), None))
        ):
            raise UserError("This question is not from the latest repair. Repair again.")
        run = session.repairs.narrow(path, run.result.answered(question, value))
        if rest.get("addTest"):
            document, splice = test_for(question, value, run.result.project, session.documents)
            edit = session.documents.edit([(document, document.text, [splice])])
            await session.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Add a test"))
            place = document.text.range(splice.start, splice.start)
            session.window_show_document(
                types.ShowDocumentParams(document.uri, take_focus=True, selection=place)
            )
    except UserError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
    return report_of(run)
