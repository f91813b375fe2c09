"""A JVM that runs one of the worker's programs. Requests and replies are lines of JSON."""

import contextlib
import json
import math
import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from mutemapr.errors import UserError
from mutemapr.project.tool import kill_tree

Message = dict[str, Any]

# Short runs are over before the optimising compiler or a parallel collector pays off.
QUICK_START = ("-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
# Of the memory of a JVM. The rest is for classes, compiled code and threads.
HEAP_SHARE = 0.7
# Tests and JVM agents may write to the same stream as the worker.
_MARK = b"\x01mutemapr "
_LONGEST_LINE = 1 << 26


class JvmLostError(Exception):
    """The JVM ended, or was ended for its silence. The message is the last that it printed."""


class StoppedError(Exception):
    """The caller asked for it."""


def worker_jar() -> Path:
    jar = Path(__file__).with_name("worker.jar")
    if not jar.is_file():
        raise UserError(f"{jar} is missing. Install MuTemAPR again, with a JDK and Maven on PATH.")
    return jar


def heap_option(megabytes: int) -> str:
    """For a JVM that may take this much in all."""
    return f"-Xmx{int(HEAP_SHARE * megabytes) + 1}m"


class Jvm:
    """The JVM halts when its input closes, so it ends with this process, however that ends."""

    def __init__(
        self, command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
    ) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **(environment or {})},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # Ctrl-C is for us alone
            )
        except OSError as error:
            raise UserError(f"{command[0]} cannot be started: {error.strerror}.") from error
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        self._noise: deque[bytes] = deque(maxlen=20)
        self._closing = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: Message) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):  # `receive` tells of a JVM that is gone
            self._process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, patience: float = math.inf, stop: threading.Event | None = None) -> Message:
        line = self._next_line(time.monotonic() + patience, stop)
        if line is None:
            self.close()
            self._replies.put(None)
            if stop and stop.is_set():
                raise StoppedError
            raise JvmLostError(b"".join(self._noise).decode(errors="replace").strip())
        reply: Message = json.loads(line.decode(errors="replace"))
        return reply

    def close(self) -> None:
        """Also ends the processes that tests have started. Any thread may call it."""
        with self._closing:
            assert self._process.stdin
            if self._process.stdin.closed:
                return
            if self.is_alive:
                kill_tree(self._process.pid)
            if os.name == "posix":
                with contextlib.suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            with contextlib.suppress(OSError):
                self._process.stdin.close()

    def _next_line(self, deadline: float, stop: threading.Event | None) -> bytes | None:
        while time.monotonic() < deadline and not (stop and stop.is_set()):
            with contextlib.suppress(Empty):
                return self._replies.get(timeout=0.05)
        return None

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while line := output.readline(_LONGEST_LINE):
                if line.startswith(_MARK) and line.endswith(b"\n"):
                    self._replies.put(line[len(_MARK) :])
                elif line.strip():
                    self._noise.append(line[:500])
        self._replies.put(None)
