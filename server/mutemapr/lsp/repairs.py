"""Repair runs, and their findings for as long as the code stays as it was."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mutemapr.children.channel import Report
from mutemapr.children.process import Child
from mutemapr.errors import UserError
from mutemapr.lsp.background import Background
from mutemapr.lsp.children.jobs import RepairJob, SessionSettings
from mutemapr.lsp.documents import Documents
from mutemapr.lsp.findings import Mark, Run, marks_of
from mutemapr.lsp.notices import log, progress
from mutemapr.lsp.settings import Settings
from mutemapr.repair.report.result import Result
from mutemapr.repair.request import Request

# "Save all" saves one file after another.
_SAVE_DELAY = 0.3


@dataclass
class _Project:
    root: Path
    process: Child[RepairJob, Result] = field(default_factory=lambda: Child("mutemapr.lsp.children.repair"))
    # When each file last changed, in seconds since the epoch.
    changed_at: dict[Path, float] = field(default_factory=dict)
    # The latest one, while the code is as it found it.
    run: Run | None = None
    marks: dict[tuple[Path, int], Mark] = field(default_factory=dict)
    after_save: asyncio.Task[None] | None = None
    cooling: asyncio.Task[None] | None = None


class Repairs:
    def __init__(self, server: LanguageServer, documents: Documents, background: Background) -> None:
        self._server = server
        self._documents = documents
        self._background = background
        self._projects: dict[Path, _Project] = {}

    async def run(self, root: Path, settings: Settings, tests: Sequence[str], report: Report) -> Run:
        project = self._project(root)
        _cancel(project.after_save)
        return await self._run(project, settings, tuple(tests), report, is_after_save=False)

    def run_after_save(self, root: Path, settings: Settings) -> None:
        project = self._project(root)
        _cancel(project.after_save)
        project.after_save = self._background.start(self._run_quietly(project, settings))

    def code_changed(self, path: Path, when: float) -> None:
        for project in self._projects.values():
            if path.is_relative_to(project.root):
                project.changed_at[path] = max(when, project.changed_at.get(path, 0))
                if project.run and project.run.edited_since():
                    self._publish(project, None)

    def mark_at(self, path: Path | None, line: int) -> Mark | None:
        found = (project.marks.get((path, line)) for project in self._projects.values() if path)
        return next(filter(None, found), None)

    def drop_folder(self, folder: Path) -> None:
        for project in self._projects.values():
            if project.root.is_relative_to(folder):
                _cancel(project.after_save)
                self._publish(project, None)
                self._cool(project, 0)

    def close(self) -> None:
        """For when no run is left."""
        for project in self._projects.values():
            project.process.close()

    def _project(self, root: Path) -> _Project:
        return self._projects.setdefault(root, _Project(root))

    async def _run(
        self,
        project: _Project,
        settings: Settings,
        tests: tuple[str, ...],
        report: Report,
        is_after_save: bool,
    ) -> Run:
        began = time.time()
        unsaved = {
            path: document.text.data.decode()
            for path, document in self._documents.by_path().items()
            if path.is_relative_to(project.root) and self._documents.is_unsaved(document)
        }
        request = Request(
            tests,
            timeout=settings.timeout,
            unsaved=unsaved,
            allows_external=settings.allow_external,
            is_after_save=is_after_save,
        )
        job = RepairJob(SessionSettings(project.root, settings.project, settings.model), request)
        _cancel(project.cooling)
        try:
            result = await self._background.in_turn(
                project.root, lambda cancel: project.process.ask(job, cancel, report)
            )
        finally:
            self._cool(project, settings.keep_warm)
        run = Run(result, began, project.changed_at)
        self._publish(project, None if run.edited_since() else run)
        return run

    async def _run_quietly(self, project: _Project, settings: Settings) -> None:
        await asyncio.sleep(_SAVE_DELAY)
        async with progress(self._server, "Testing") as report:
            try:
                await self._run(project, settings, (), report, is_after_save=True)
            except UserError as error:  # half-written code is saved all the time
                log(self._server, f"No repair after saving. {error}")

    def _cool(self, project: _Project, seconds: float) -> None:
        async def close_later() -> None:
            await asyncio.sleep(seconds)
            await self._background.in_turn(project.root, lambda _: project.process.close())

        _cancel(project.cooling)
        project.cooling = self._background.start(close_later())

    def _publish(self, project: _Project, run: Run | None) -> None:
        by_uri: dict[str, list[types.Diagnostic]] = {mark.uri: [] for mark in project.marks.values()}
        project.run = run
        project.marks = marks_of(run, self._documents) if run else {}
        for mark in project.marks.values():
            by_uri.setdefault(mark.uri, []).append(mark.diagnostic)
        for uri, diagnostics in by_uri.items():
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))


def _cancel(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
