"""textDocument/didOpen, didChange, didSave and didClose."""

import time
from pathlib import Path

from lsprotocol import types

from mutemapr.lsp.documents import Document, path_of
from mutemapr.lsp.projects import root_of
from mutemapr.lsp.session import Session
from mutemapr.lsp.text import encoded


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = session.documents.add(params.text_document)
    _note_if_unsaved(session, document)
    session.background.start(_warm_up(session, document))


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    document = session.documents.change(params)
    if document.path:
        session.repairs.code_changed(document.path, time.time())
    for last in params.content_changes[-1:]:
        if isinstance(last, types.TextDocumentContentChangePartial):
            session.suggestions.work_ahead(
                document, document.text.offset(last.range.start) + len(encoded(last.text))
            )


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    # Editors that watch no files get a fresh look at the disk with every save.
    session.projects.sources_changed()
    if path := path_of(params.text_document.uri):
        session.background.start(_repair_if_wanted(session, path))


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if document := session.documents.open.pop(params.text_document.uri, None):
        _note_if_unsaved(session, document)


def _note_if_unsaved(session: Session, document: Document) -> None:
    """Opening or closing a buffer that differs from its file changes the code."""
    if document.path and session.documents.is_unsaved(document):
        session.repairs.code_changed(document.path, time.time())


async def _warm_up(session: Session, document: Document) -> None:
    settings = await session.configuration.settings_for(document.path)
    session.projects.context_of(document, settings)
    session.suggestions.work_ahead(document, None)


async def _repair_if_wanted(session: Session, path: Path) -> None:
    settings = await session.configuration.settings_for(path)
    if settings.repair_on_save and settings.folder:
        session.repairs.run_after_save(root_of(path, settings), settings)
