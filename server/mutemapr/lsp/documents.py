"""The documents that the editor has open, and edits to them and to other files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import Splice, read_source
from mutemapr.lsp.text import Text, encoded
from mutemapr.project.lookup import surroundings_of


def path_of(uri: str) -> Path | None:
    """With links followed, as in a project's description. None for what is not a file."""
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


@dataclass(frozen=True)
class Document:
    uri: str
    path: Path | None
    # None for a file that is not open.
    version: int | None
    text: Text


class Documents:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.open: dict[str, Document] = {}

    def add(self, item: types.TextDocumentItem) -> Document:
        text = Text(encoded(item.text), self._position_encoding)
        self.open[item.uri] = Document(item.uri, path_of(item.uri), item.version, text)
        return self.open[item.uri]

    def change(self, params: types.DidChangeTextDocumentParams) -> Document:
        document = self.open[params.text_document.uri]
        text = document.text
        for change in params.content_changes:
            text = text.changed(change)
        self.open[document.uri] = replace(document, version=params.text_document.version, text=text)
        return self.open[document.uri]

    def by_path(self) -> dict[Path, Document]:
        return {document.path: document for document in self.open.values() if document.path}

    def current(self, path: Path) -> Document | None:
        """What the user would see of a file. None if it cannot be read."""
        return self.by_path().get(path) or self.on_disk(path)

    def on_disk(self, path: Path) -> Document | None:
        try:
            text = self.file_text(read_source(path, surroundings_of(path).encoding))
        except UserError:
            return None
        return Document(self._uri_of(path), path, None, text)

    def is_unsaved(self, document: Document) -> bool:
        saved = document.path and self.on_disk(document.path)
        return not (saved and saved.text.reads_as(document.text))

    def file_text(self, source: str) -> Text:
        return Text(source.encode(), self._position_encoding, from_disk=True)

    def edit(self, changes: Iterable[tuple[Document, Text, Sequence[Splice]]]) -> types.WorkspaceEdit:
        """Each change names a document, and the text that its splices count their offsets in."""
        edits = [(document, text.edits(splices)) for document, text, splices in changes]
        if not get_capability(self._server.client_capabilities, "workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={document.uri: each for document, each in edits})
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version), each
                )
                for document, each in edits
            ]
        )

    def _uri_of(self, path: Path) -> str:
        """Spelled as the editor spells its folder, or a linked folder's file would be opened twice."""
        for folder in self._server.workspace.folders.values():
            if (spelled := to_fs_path(folder.uri)) and path.is_relative_to(real := Path(spelled).resolve()):
                return (Path(spelled) / path.relative_to(real)).as_uri()
        return path.as_uri()

    @property
    def _position_encoding(self) -> str:
        return types.PositionEncodingKind(self._server.workspace.position_encoding).value
