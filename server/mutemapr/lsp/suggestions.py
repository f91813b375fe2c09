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
_WARM_UP_DELAY = 0.5


class Suggestions:
    def __init__(
        self, analysis: Analysis, configuration: Configuration, projects: Projects, background: Background
    ) -> None:
        self._analysis = analysis
        self._configuration = configuration
        self._projects = projects
        self._background = background
        self._warming: asyncio.Task[None] | None = None

    async def at(self, document: Document, cursor: int) -> list[Suggestion]:
        self._stop_warming()
        return await self._ask(await self._question(document, cursor))

    def warm_up(self, document: Document) -> None:
        """Reads the classes around a file before the user asks for a quick fix in it."""

        async def when_idle() -> None:
            with suppress(UserError):  # the user is told on asking
                await asyncio.sleep(_WARM_UP_DELAY)
                await self._ask(await self._question(document, None))

        self._stop_warming()
        self._warming = self._background.start(when_idle())

    async def _question(self, document: Document, cursor: int | None) -> Question:
        settings = await self._configuration.settings_for(document.path)
        context = self._projects.context_of(document, settings)
        return Question(settings.model, context, document.text.data, cursor, TOP)

    async def _ask(self, question: Question) -> list[Suggestion]:
        return await self._background.in_turn(self, lambda cancel: self._analysis.ask(question, cancel))

    def _stop_warming(self) -> None:
        if self._warming:
            self._warming.cancel()
