"""Work that the main loop does not wait for."""

import asyncio
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._lanes: defaultdict[Hashable, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))

    def start(self, work: Coroutine[Any, Any, T], logs_errors: bool = True) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finish if logs_errors else self._tasks.discard)
        return task

    async def in_turn(self, lane: Hashable, work: Callable[[threading.Event], T]) -> T:
        """Runs on the lane's own thread, after the lane's earlier work. Cancelling sets the event."""
        cancel = threading.Event()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._lanes[lane], work, cancel)
        finally:
            cancel.set()

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def join(self) -> None:
        for lane in self._lanes.values():
            lane.shutdown()

    def _finish(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger(__name__).error("Background work failed", exc_info=error)
