"""textDocument/codeAction and codeAction/resolve."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import spliced
from mutemapr.lsp.documents import Document
from mutemapr.lsp.findings import Mark, edit_of
from mutemapr.lsp.handlers import answer
from mutemapr.lsp.new_test import can_be_a_test
from mutemapr.lsp.notices import warn
from mutemapr.lsp.session import Session
from mutemapr.lsp.suggestions import TOP
from mutemapr.repair.diagnose.wording import cut

_LONGEST_CALL = 100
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
        fixes = await session.suggestions.at(document, document.text.offset(cursor))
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
    return [
        *[*(action for _, action in verified), *untested][:TOP],
        *(_answers(document, mark) if verified and mark else ()),
    ]


def resolve(session: Session, action: types.CodeAction) -> types.CodeAction:
    """Gives the edit of a fix from a repair's result. Quick fixes have theirs already."""
    if action.edit or action.command:
        return action
    try:
        offer = session.repairs.offer(str(action.data.get("id"))) if isinstance(action.data, dict) else None
        if not offer:
            raise UserError("This fix is not from the latest repair. Repair again.")
        action.edit = edit_of(*offer, session.documents)
    except UserError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
    return action


def _verified(session: Session, document: Document, mark: Mark) -> list[tuple[bytes, types.CodeAction]]:
    """Each action comes with what it makes of this document."""
    actions = []
    for fix in mark.fixes:
        try:
            edit = edit_of(fix, mark.run, session.documents)
        except UserError:  # changed on disk, and the editor does not report such changes
            continue
        title = f"{fix.title} ({fix.verdict})" + "".join(
            f" Careful: {each}" for each in list(fix.warnings.values())[:1]
        )
        is_preferred = fix.grade == "likely" and not fix.still_failing
        action = types.CodeAction(title, _KIND, [mark.diagnostic], is_preferred=is_preferred, edit=edit)
        change = next(change for change in fix.changes if change.path == document.path)
        result = spliced(change.before.encode(), change.splices).removeprefix("\ufeff".encode())
        actions.append((result, action))
    return actions


def _answers(document: Document, mark: Mark) -> Iterator[types.CodeAction]:
    """To the first question. Each narrows the fixes down."""
    for question in mark.run.result.questions[:1]:
        for value in (each.value for each in question.answers):
            for adds_test in (False, True) if can_be_a_test(question, value) else (False,):
                claim = f"`{cut(question.call, _LONGEST_CALL)}` should give {value}"
                title = f"Add a test: {claim}" if adds_test else f"Answer: {claim}"
                arguments = {"uri": document.uri, "call": question.call, "value": value, "addTest": adds_test}
                yield types.CodeAction(
                    title, _KIND, command=types.Command(title, command=answer.COMMAND, arguments=[arguments])
                )
