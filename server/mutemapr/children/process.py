"""A parent's handle on a child."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, Generic, TypeVar, cast

from mutemapr.children.channel import Cancel, Progress, received, send
from mutemapr.errors import UserError
from mutemapr.project.tool import kill_tree

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# Seconds that a child gets to obey, before it is killed.
_GRACE = 5


class Child(Generic[Job, Answer]):
    """Starts on demand, also after it has been closed or has died. For one thread at a time."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._running: _Running | None = None

    @property
    def is_running(self) -> bool:
        return self._running is not None and self._running.is_alive()

    def start(self) -> "_Running":
        if not self.is_running:
            self.close()
        self._running = self._running or _Running(self._module)
        return self._running

    def ask(self, job: Job, cancel: Event, report: Callable[[Any], None] = lambda _: None) -> Answer:
        answer = self.start().ask(job, cancel, report)
        if isinstance(answer, UserError):
            raise answer
        if answer is None:
            self.close(grace=0)
            name = self._module.rpartition(".")[2]
            raise UserError(f"The {name} process ended before it had an answer. Try again.")
        return cast(Answer, answer)

    def close(self, grace: float = _GRACE) -> None:
        if self._running:
            self._running.end(grace)
            self._running = None


class _Running:
    def __init__(self, module: str) -> None:
        # -P keeps Python files in the current folder from being imported.
        command = [sys.executable, "-P", "-m", module]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent alone
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._messages: SimpleQueue[object] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, job: object, cancel: Event, report: Callable[[Any], None]) -> object:
        """None if the process ends, or goes on when it is cancelled."""
        send(self._input, job)
        deadline = None
        while deadline is None or time.monotonic() < deadline:
            if deadline is None and cancel.is_set():
                send(self._input, Cancel())
                deadline = time.monotonic() + _GRACE
            with suppress(Empty):
                message = self._messages.get(timeout=0.1)
                if not isinstance(message, Progress):
                    return message
                report(message.news)
        return None

    def end(self, grace: float) -> None:
        with suppress(OSError):
            self._input.close()
        try:
            self._process.wait(grace)
        except subprocess.TimeoutExpired:
            kill_tree(self._process.pid)
            self._process.wait()

    def _listen(self) -> None:
        try:
            with self._output:
                for message in received(self._output):
                    self._messages.put(message)
        finally:
            self._messages.put(None)
