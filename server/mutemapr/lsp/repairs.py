"""Repair runs, and their findings for as long as the code stays as it was."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mutemapr.children.channel import Report
from mutemapr.children.process import Child
from mutemapr.errors import UserError
from mutemapr.lsp.advice import for_editor, with_editors_advice
from mutemapr.lsp.background import Background
from mutemapr.lsp.children.jobs import RepairJob, SessionSettings
from mutemapr.lsp.documents import Documents
from mutemapr.lsp.findings import Mark, Run, marks_of
from mutemapr.lsp.notices import log, progress
from mutemapr.lsp.reports import NOTIFICATION, id_of, report_of
from mutemapr.lsp.settings import Settings
from mutemapr.repair.report.result import Repair, Result
from mutemapr.repair.request import Request

# "Save all" saves one file after another.
_SAVE_DELAY = 0.1


@dataclass
class _Asked:
    """A run that the user has asked for, and that is under way."""

    job: RepairJob
    began: float
    # One for each request that waits for it.
    listeners: list[Report]
    task: asyncio.Task[Run]


@dataclass
class _Project:
    root: Path
    process: Child[RepairJob, Result] = field(default_factory=lambda: Child("mutemapr.lsp.children.repair"))
    # When each file last changed, in seconds since the epoch.
    changed_at: dict[Path, float] = field(default_factory=dict)
    run: Run | None = None
    # None once the code is no longer as the run found it.
    marks: dict[tuple[Path, int], Mark] | None = None
    asked: _Asked | None = None
    after_save: asyncio.Task[None] | None = None
    cooling: asyncio.Task[None] | None = None


class Repairs:
    def __init__(self, server: LanguageServer, documents: Documents, background: Background) -> None:
        self._server = server
        self._documents = documents
        self._background = background
        self._projects: dict[Path, _Project] = {}

    async def run(self, root: Path, settings: Settings, tests: Sequence[str], report: Report) -> Run:
        """It joins a run of the same tests on the same code, and replaces any other."""
        project = self._project(root)
        _cancel(project.after_save)
        job, asked = self._job(project, settings, tuple(tests), is_after_save=False), project.asked
        if not (asked and asked.job == job and max(project.changed_at.values(), default=0) <= asked.began):
            _cancel(asked.task if asked else None)
            listeners: list[Report] = []
            task = self._background.start(self._run(project, job, settings, listeners), logs_errors=False)
            asked = project.asked = _Asked(job, time.time(), listeners, task)
        asked.listeners.append(report)
        try:
            await asyncio.wait([asked.task])
            if asked.task.cancelled():
                raise UserError("Another repair has taken the place of this one.")
            return asked.task.result()
        finally:
            asked.listeners.remove(report)
            if not asked.listeners:
                asked.task.cancel()
                project.asked = None if project.asked is asked else project.asked

    def run_after_save(self, root: Path, settings: Settings) -> None:
        """A run that the user has asked for goes first."""
        project = self._project(root)
        _cancel(project.after_save)
        project.after_save = self._background.start(self._run_quietly(project, settings))

    def code_changed(self, path: Path, when: float) -> None:
        for project in self._projects.values():
            if path.is_relative_to(project.root):
                project.changed_at[path] = max(when, project.changed_at.get(path, 0))
                if project.run and project.marks is not None and project.run.edited_since():
                    self._publish(project, project.run)

    def latest(self, path: Path) -> Run | None:
        return project.run if (project := self._around(path)) else None

    def narrow(self, path: Path, result: Result) -> Run:
        project = self._around(path)
        assert project and project.run
        self._publish(project, run := replace(project.run, result=result))
        return run

    def offer(self, fix_id: str) -> tuple[Repair, Run] | None:
        runs = (project.run for project in self._projects.values() if project.run)
        return next(
            ((fix, run) for run in runs for fix in run.result.fixes if id_of(fix, run) == fix_id), None
        )

    def mark_at(self, path: Path | None, line: int) -> Mark | None:
        found = ((project.marks or {}).get((path, line)) for project in self._projects.values() if path)
        return next(filter(None, found), None)

    def drop_folder(self, folder: Path) -> None:
        for project in self._projects.values():
            if project.root.is_relative_to(folder):
                _cancel(project.after_save)
                _cancel(project.asked.task if project.asked else None)
                self._publish(project, None)
                self._cool(project, 0)

    def close(self) -> None:
        """For when no run is left."""
        for project in self._projects.values():
            project.process.close()

    def _project(self, root: Path) -> _Project:
        return self._projects.setdefault(root, _Project(root))

    def _around(self, path: Path) -> _Project | None:
        around = (each for each in self._projects.values() if path.is_relative_to(each.root))
        return max(around, key=lambda each: len(each.root.parts), default=None)

    def _job(
        self, project: _Project, settings: Settings, tests: tuple[str, ...], is_after_save: bool
    ) -> RepairJob:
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
        return RepairJob(SessionSettings(project.root, settings.project, settings.model), request)

    async def _run(
        self, project: _Project, job: RepairJob, settings: Settings, listeners: list[Report]
    ) -> Run:
        began, loop, task = time.time(), asyncio.get_running_loop(), asyncio.current_task()

        def take(result: Result) -> Run:
            run = Run(with_editors_advice(result), began, project.changed_at)
            if task and not task.done():
                self._publish(project, run)
            return run

        def hear(news: str | Result) -> None:
            if isinstance(news, Result):
                loop.call_soon_threadsafe(take, news)
            else:
                for report in list(listeners):
                    report(news)

        _cancel(project.cooling)
        try:
            return take(
                await self._background.in_turn(
                    project.root, lambda cancel: project.process.ask(job, cancel, hear)
                )
            )
        except UserError as error:
            raise UserError(for_editor(str(error))) from None
        finally:
            self._cool(project, settings.keep_warm)

    async def _run_quietly(self, project: _Project, settings: Settings) -> None:
        await asyncio.sleep(_SAVE_DELAY)
        if project.asked:
            await asyncio.wait([project.asked.task])
        async with progress(self._server, "Testing") as report:
            try:
                await self._run(
                    project, self._job(project, settings, (), is_after_save=True), settings, [report]
                )
            except UserError as error:  # half-written code is saved all the time
                log(self._server, f"No repair after saving. {error}")

    def _cool(self, project: _Project, seconds: float) -> None:
        async def close_later() -> None:
            await asyncio.sleep(seconds)
            await self._background.in_turn(project.root, lambda _: project.process.close())

        _cancel(project.cooling)
        project.cooling = self._background.start(close_later())

    def _publish(self, project: _Project, run: Run | None) -> None:
        by_uri: dict[str, list[types.Diagnostic]] = {mark.uri: [] for mark in (project.marks or {}).values()}
        project.run = run
        project.marks = marks_of(run, self._documents) if run and not run.edited_since() else None
        for mark in (project.marks or {}).values():
            by_uri.setdefault(mark.uri, []).append(mark.diagnostic)
        for uri, diagnostics in by_uri.items():
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))
        if run:
            self._server.protocol.notify(NOTIFICATION, report_of(run))


def _cancel(task: asyncio.Task[Any] | None) -> None:
    if task:
        task.cancel()
