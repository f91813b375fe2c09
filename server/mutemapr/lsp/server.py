"""Connects the messages of LSP with their handlers."""

from collections.abc import Callable
from typing import Any, BinaryIO

from lsprotocol import types

from mutemapr.lsp.handlers import answer, code_action, code_lens, repair, synchronization, workspace
from mutemapr.lsp.session import Session
from mutemapr.lsp.suggestions import Analysis

_HANDLERS: dict[str, Callable[..., Any]] = {
    types.INITIALIZE: workspace.initialize,
    types.INITIALIZED: workspace.initialized,
    types.SHUTDOWN: workspace.shutdown,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: workspace.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: workspace.did_change_folders,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: workspace.did_change_files,
    types.TEXT_DOCUMENT_DID_OPEN: synchronization.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: synchronization.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: synchronization.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: synchronization.did_close,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lens,
    types.CODE_ACTION_RESOLVE: code_action.resolve,
}


def run(requests: BinaryIO, responses: BinaryIO, analysis: Analysis) -> None:
    """Serves until the client says exit or goes away."""
    session = Session(analysis)
    for method, handler in _HANDLERS.items():
        session.feature(method)(handler)
    session.feature(types.TEXT_DOCUMENT_CODE_ACTION, code_action.OPTIONS)(code_action.code_action)
    session.command(repair.COMMAND)(repair.repair)
    session.command(answer.COMMAND)(answer.answer)
    try:
        session.start_io(requests, responses)
    finally:
        session.background.join()
        session.repairs.close()
