"""Repairs run in a process of their own: they never hold the server's interpreter lock, or its memory."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

from mutemapr.errors import UserError
from mutemapr.lsp.repair_messages import Cancel, Job, Message, received, send
from mutemapr.project.tool import kill_tree
from mutemapr.repair.result import Result

# Seconds that the process gets to obey, before it is killed.
_GRACE = 5


class RepairProcess:
    """Starts on demand, also after it has been closed or has died. For one thread at a time."""

    def __init__(self) -> None:
        self._child: _Child | None = None

    def run(self, job: Job, report: Callable[[str], None], cancel: Event) -> Result:
        if not (self._child and self._child.is_alive()):
            self.close()
        self._child = self._child or _Child()
        answer = self._child.ask(job, report, cancel)
        if isinstance(answer, Result):
            return answer
        if isinstance(answer, UserError):
            raise answer
        self.close(grace=0)
        raise UserError("The repair process ended before it had an answer. The log has its last words.")

    def close(self, grace: float = _GRACE) -> None:
        if self._child:
            self._child.end(grace)
            self._child = None


class _Child:
    def __init__(self) -> None:
        # -P keeps Python files in the current folder from being imported.
        command = [sys.executable, "-P", "-m", "mutemapr.lsp.repair_child"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._messages: SimpleQueue[Message | None] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, job: Job, report: Callable[[str], None], cancel: Event) -> Message | None:
        """None if the process ends, or goes on when it is cancelled."""
        send(self._input, job)
        deadline = None
        while deadline is None or time.monotonic() < deadline:
            if deadline is None and cancel.is_set():
                send(self._input, Cancel())
                deadline = time.monotonic() + _GRACE
            with suppress(Empty):
                message = self._messages.get(timeout=0.1)
                if not isinstance(message, str):
                    return message
                report(message)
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
        with self._output:
            for message in received(self._output):
                self._messages.put(message)
        self._messages.put(None)
