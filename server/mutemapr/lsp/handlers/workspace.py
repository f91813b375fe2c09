"""The session's start and end, and changes of settings, folders and files."""

import time
from pathlib import Path

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]

from mutemapr.lsp.documents import path_of
from mutemapr.lsp.session import Session
from mutemapr.lsp.settings import SECTION

_WATCHED = (
    "**/*.java",
    "**/pom.xml",
    "**/*.gradle",
    "**/*.gradle.kts",
    "**/gradle.properties",
    "**/*.versions.toml",
    "**/mutemapr.toml",
)
# An editor reports a folder that is deleted or renamed as one event, and none for its files.
_FOLDERS = types.FileSystemWatcher("**/src/**", types.WatchKind.Create | types.WatchKind.Delete)


def initialize(session: Session, params: types.InitializeParams) -> None:
    options = params.initialization_options
    trusted = options.get("trusted") if isinstance(options, dict) else None
    session.configuration.trust = trusted if isinstance(trusted, bool) else None


def initialized(session: Session, _: types.InitializedParams) -> None:
    watchers = types.DidChangeWatchedFilesRegistrationOptions(
        [*map(types.FileSystemWatcher, _WATCHED), _FOLDERS]
    )
    wanted = {
        "did_change_watched_files": (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers),
        "did_change_configuration": (types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": SECTION}),
    }
    registrations = [
        types.Registration(method, method, options)
        for capability, (method, options) in wanted.items()
        if get_capability(session.client_capabilities, f"workspace.{capability}.dynamic_registration")
    ]
    if registrations:
        session.client_register_capability(types.RegistrationParams(registrations))


def shutdown(session: Session, _: None) -> None:
    session.background.cancel()


def did_change_configuration(session: Session, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict):
        session.configuration.pushed = params.settings.get(SECTION)
    _forget_settings(session)


def did_change_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    for folder in params.event.removed:
        if path := path_of(folder.uri):
            session.repairs.drop_folder(path)
    _forget_settings(session)


def did_change_files(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    # An open document's buffer counts, not its file.
    paths = {path_of(change.uri) for change in params.changes} - session.documents.by_path().keys()
    for path in filter(None, paths):
        # Maven copies its POM to META-INF, and Gradle's own folder is named like a script.
        if "META-INF" in path.parts or ".gradle" in path.parts:
            continue
        if not any(path.match(each.removeprefix("**/")) for each in _WATCHED):
            if not path.is_file():
                session.projects.sources_changed()
            continue
        session.repairs.code_changed(path, _changed_at(path))
        if path.suffix == ".java":
            session.projects.sources_changed()
        else:
            session.projects.builds_changed()


def _changed_at(path: Path) -> float:
    """The news may come late, after a repair has already read the file."""
    try:
        status = path.stat()
    except OSError:
        return time.time()
    return min(max(status.st_mtime, status.st_ctime), time.time())


def _forget_settings(session: Session) -> None:
    session.configuration.forget()
    session.projects.builds_changed()
    if get_capability(session.client_capabilities, "workspace.code_lens.refresh_support"):
        session.workspace_code_lens_refresh(None)
