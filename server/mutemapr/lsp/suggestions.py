"""Untested suggestions, from the analysis process."""

import asyncio
from contextlib import suppress

from mutemapr.children.process import Child
from mutemapr.errors import UserError
from mutemapr.lsp.background import Background
from mutemapr.lsp.children.jobs import Question, Suggestion
from mutemapr.lsp.documents import Document
from mutemapr.lsp.projects import Projects
from mutemapr.lsp.settings import Configuration

Analysis = Child[Question, list[Suggestion]]

TOP = 5
# An editor opens many files at once when it starts, or when the user pages through them.
_PAUSE_IN_PAGING = 0.5
_PAUSE_IN_TYPING = 0.25


class Suggestions:
    def __init__(
        self, analysis: Analysis, configuration: Configuration, projects: Projects, background: Background
    ) -> None:
        self._analysis = analysis
        self._configuration = configuration
        self._projects = projects
        self._background = background
        self._ahead: asyncio.Task[None] | None = None

    async def at(self, document: Document, cursor: int) -> list[Suggestion]:
        self._stop_working_ahead()
        return await self._ask(await self._question(document, cursor))

    def work_ahead(self, document: Document, cursor: int | None) -> None:
        """Once the user pauses: on the statement being typed, or else on the classes around the file."""

        async def when_idle() -> None:
            with suppress(UserError):  # the user is told on asking
                await asyncio.sleep(_PAUSE_IN_PAGING if cursor is None else _PAUSE_IN_TYPING)
                await self._ask(await self._question(document, cursor))

        self._stop_working_ahead()
        self._ahead = self._background.start(when_idle())

    async def _question(self, document: Document, cursor: int | None) -> Question:
        settings = await self._configuration.settings_for(document.path)
        context = self._projects.context_of(document, settings)
        return Question(settings.model, context, document.text.data, cursor, TOP)

    async def _ask(self, question: Question) -> list[Suggestion]:
        return await self._background.in_turn(self, lambda cancel: self._analysis.ask(question, cancel))

    def _stop_working_ahead(self) -> None:
        if self._ahead:
            self._ahead.cancel()
