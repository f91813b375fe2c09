"""textDocument/codeAction and codeAction/resolve."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mutemapr.errors import UserError
from mutemapr.java.source import spliced
from mutemapr.lsp.documents import Document
from mutemapr.lsp.findings import Mark, edit_of
from mutemapr.lsp.notices import counted, warn
from mutemapr.lsp.session import Session
from mutemapr.suggest.fix import Fix

_TOP = 5
_KIND = types.CodeActionKind.QuickFix
OPTIONS = types.CodeActionOptions([_KIND], resolve_provider=True)


async def code_action(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = session.documents.open.get(params.text_document.uri)
    if not document or (params.context.only and not {"", _KIND.value} & set(params.context.only)):
        return []
    cursor = params.range.start
    mark = session.repairs.mark_at(document.path, cursor.line + 1)
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    if is_automatic and not mark:
        return []

    verified = _verified(session, document, mark) if mark else []
    try:
        fixes = await _suggestions(session, document, document.text.offset(cursor))
    except UserError as error:
        fixes = []
        if not is_automatic:
            warn(session, str(error))
    proven = {result for result, _ in verified}
    untested = [
        types.CodeAction(
            f"{fix.title} (untested)",
            _KIND,
            edit=session.documents.edit([(document, document.text, fix.splices)]),
        )
        for fix in fixes
        if not (proven and spliced(document.text.data, fix.splices) in proven)
    ]
    return [*(action for _, action in verified), *untested][:_TOP]


def resolve(session: Session, action: types.CodeAction) -> types.CodeAction:
    """Gives the edit of a fix from a repair's result. Quick fixes have theirs already."""
    if action.edit:
        return action
    try:
        fix = session.offered.get(str(action.data.get("id"))) if isinstance(action.data, dict) else None
        if not fix:
            raise UserError("This fix is not from the latest repair. Repair again.")
        action.edit = edit_of(fix, session.documents)
    except UserError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
    return action


async def _suggestions(session: Session, document: Document, cursor: int) -> list[Fix]:
    settings = await session.configuration.settings_for(document.path)
    suggester = await session.analysis.suggester(settings.model)
    context = session.projects.context_of(document, settings)
    return await session.analysis.quick_fixes(suggester, context, document.text.data, cursor, _TOP)


def _verified(session: Session, document: Document, mark: Mark) -> list[tuple[bytes, types.CodeAction]]:
    """Each action comes with what it makes of this document."""
    actions = []
    for fix in mark.fixes:
        try:
            edit = edit_of(fix, session.documents)
        except UserError:  # changed on disk, and the editor does not report such changes
            continue
        title = f"{fix.title} (passes {counted(fix.tests_run, 'test')})"
        action = types.CodeAction(title, _KIND, [mark.diagnostic], is_preferred=True, edit=edit)
        change = next(change for change in fix.changes if change.path == document.path)
        result = spliced(change.before.encode(), change.splices).removeprefix("\ufeff".encode())
        actions.append((result, action))
    return actions
