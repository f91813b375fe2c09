"""The settings under `mutemapr.`, which may differ between workspace folders."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from mutemapr.lsp.documents import path_of
from mutemapr.lsp.notices import warn
from mutemapr.project.description import ProjectOptions

SECTION = "mutemapr"
T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    # The workspace folder that these are for, if any.
    folder: Path | None = None
    trusted: bool = True
    model: Path | None = None
    project: ProjectOptions = field(default_factory=ProjectOptions)
    # None: only for a project that the user has asked to repair.
    ask_build_tool: bool | None = True
    code_lens: bool = True
    # None leaves it to the team's settings.
    timeout: float | None = None
    allow_external: bool = False
    repair_on_save: bool = False
    keep_warm: float = 600


_KINDS: dict[str, Callable[[Any], bool]] = {
    "true or false": lambda value: isinstance(value, bool),
    "a positive number": lambda value: type(value) in (int, float) and value > 0,
    "a path": lambda value: isinstance(value, str),
    "a list of paths": lambda value: isinstance(value, list) and all(isinstance(v, str) for v in value),
}


def parse_settings(section: object, folder: Path | None, trust: bool | None) -> tuple[Settings, list[str]]:
    """A setting of the wrong kind keeps its default, and is named in the second result."""
    problems, trusted = [], trust is not False

    def read(name: str, kind: str, default: T) -> T:
        value: Any = section
        for key in name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        # Lua cannot tell an empty list from an empty table.
        if value is None or value == {}:
            return default
        if not _KINDS[kind](value):
            problems.append(f"{SECTION}.{name} must be {kind}.")
            return default
        return value  # type: ignore[no-any-return]

    def located(path: str) -> Path:
        home = path.startswith(("~/", "~\\"))
        return (Path.home() / path[2:] if home else (folder or Path.home()) / path).resolve()

    def path(name: str) -> Path | None:
        given = read(name, "a path", "")
        return located(given) if given and trusted else None

    def paths(name: str) -> tuple[Path, ...]:
        given: list[str] = read(name, "a list of paths", [])
        return tuple(map(located, given)) if trusted else ()

    settings = Settings(
        folder=folder,
        trusted=trusted,
        model=path("model"),
        project=ProjectOptions(
            classpath=os.pathsep.join(map(str, paths("classpath"))) or None,
            source_dirs=paths("sourceDirs"),
            test_dirs=paths("testDirs"),
            java_home=path("javaHome"),
        ),
        ask_build_tool=read("askBuildTool", "true or false", trust) if trusted else False,
        code_lens=read("codeLens", "true or false", Settings.code_lens) and trusted,
        timeout=read("repair.timeout", "a positive number", Settings.timeout),
        allow_external=read("repair.allowExternal", "true or false", Settings.allow_external),
        repair_on_save=read("repair.onSave", "true or false", Settings.repair_on_save) and trusted,
        keep_warm=read("repair.keepWarm", "a positive number", Settings.keep_warm),
    )
    return settings, problems


class Configuration:
    """Asks the client for a folder's settings when they are first needed."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        # None in an editor that has no workspace trust.
        self.trust: bool | None = None
        # For clients that send their settings instead of being asked.
        self.pushed: object = None
        self._answers: dict[Path | None, asyncio.Task[Settings]] = {}

    def forget(self) -> None:
        self._answers.clear()

    def folders(self) -> dict[Path, str]:
        """The workspace folders and their URIs."""
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return {path: uri for uri in uris if (path := path_of(uri))}

    async def settings_for(self, path: Path | None) -> Settings:
        folders = self.folders()
        around = [folder for folder in folders if path and path.is_relative_to(folder)]
        folder = max(around, key=lambda each: len(each.parts), default=None)
        if folder not in self._answers:
            self._answers[folder] = asyncio.create_task(
                self._ask(folder, folders[folder] if folder else None)
            )
        return await asyncio.shield(self._answers[folder])

    async def _ask(self, folder: Path | None, uri: str | None) -> Settings:
        section = self.pushed
        if get_capability(self._server.client_capabilities, "workspace.configuration"):
            question = types.ConfigurationParams([types.ConfigurationItem(uri, SECTION)])
            [section] = await self._server.workspace_configuration_async(question)
        settings, problems = parse_settings(section, folder, self.trust)
        for problem in problems:
            warn(self._server, problem)
        return settings
