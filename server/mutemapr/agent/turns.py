"""Runs the session's blocking work: one call at a time, with progress, until it is cancelled."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from typing import Any, TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from mutemapr.errors import UserError
from mutemapr.repair.session import Progress

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 1


class Turns:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "session")

    async def run(self, work: Callable[[Progress, Event], T], context: Context[Any, Any]) -> T:
        loop, cancel, steps, last = asyncio.get_running_loop(), Event(), count(1), ("", 0.0)

        def progress(message: str) -> None:
            nonlocal last
            stage, now = message.partition(":")[0], time.monotonic()
            if not cancel.is_set() and (stage != last[0] or now - last[1] > _SECONDS_BETWEEN_REPORTS):
                last = stage, now
                asyncio.run_coroutine_threadsafe(context.report_progress(next(steps), message=message), loop)

        try:
            return await loop.run_in_executor(self._thread, work, progress, cancel)
        except UserError as error:
            raise ToolError(str(error)) from error
        except asyncio.CancelledError:
            cancel.set()
            raise
