"""Runs Maven or Gradle."""

import contextlib
import math
import os
import platform
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import NamedTuple

import psutil

from mutemapr.errors import UserError
from mutemapr.project.failure import build_failure
from mutemapr.project.team import TeamSettings
from mutemapr.storage import cache_folder, entry_name

# One build is over before the optimising compiler pays off.
_QUICK_START = "-XX:TieredStopAtLevel=1"


@dataclass(frozen=True)
class ToolResult:
    succeeded: bool
    output: str


class ToolCommand(NamedTuple):
    # As the user would type it.
    name: str
    words: list[str]
    environment: dict[str, str]


@dataclass(frozen=True)
class ToolRunner:
    root: Path
    java_home: Path | None = None
    cancel: Event | None = None
    settings: TeamSettings = field(default_factory=TeamSettings)
    # On the monotonic clock.
    deadline: float = math.inf
    # Gradle's further test tasks that are to be built and described.
    test_tasks: tuple[str, ...] = ()

    def command(self, title: str, program: str, wrapper: str) -> list[str]:
        """The project's wrapper if it has one, else the installed program."""
        if platform.system() == "Windows":
            for script in (self.root / f"{wrapper}.cmd", self.root / f"{wrapper}.bat"):
                if script.is_file():
                    return [str(script)]
        elif (self.root / wrapper).is_file():
            # Archives lose the executable bit.
            return [*([] if os.access(self.root / wrapper, os.X_OK) else ["sh"]), str(self.root / wrapper)]
        if installed := shutil.which(program):
            return [installed]
        raise UserError(
            f"{self.root} is built with {title}, but it has no {wrapper} and {program} is not on PATH. "
            f"Install {title}, or give the class path with --classpath."
        )

    def environment(self, java_options: str) -> dict[str, str]:
        """What the tool gets on top of our own. The options are for every JVM that it starts."""
        environment = self.settings.environment | (
            {"JAVA_HOME": str(self.java_home)} if self.java_home else {}
        )
        theirs = (os.environ | environment).get("JAVA_TOOL_OPTIONS", "")
        return environment | {"JAVA_TOOL_OPTIONS": f"{java_options} {theirs}".strip()}

    def run(self, command: Sequence[str | Path], added: Mapping[str, str] | None = None) -> ToolResult:
        environment = {**os.environ, **(self.environment(_QUICK_START) if added is None else added)}
        # A file, because a pipe would stay open for as long as any daemon that the build starts.
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            try:
                process = subprocess.Popen(
                    command, cwd=self.root, env=environment, stdin=subprocess.PIPE, stdout=log, stderr=log
                )
            except OSError as error:
                raise UserError(
                    f"{command[0]} cannot be started: {error.strerror}. Check that it runs in a terminal."
                ) from error
            with process:
                self._wait(process)
            log.seek(0)
            return ToolResult(process.returncode == 0, log.read())

    def answer(self, title: str, retry: str, command: Sequence[str]) -> str:
        """What the build writes to the file that the property `mutemapr.answer` names."""
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "answer.jsonl")
            words = [*command, *self.settings.arguments, f"-Dmutemapr.answer={file}"]
            # A quick start has larger frames, and javac may need all its stack for a long chain of calls.
            for options in (_QUICK_START, ""):
                file.write_bytes(b"")
                if "StackOverflowError" not in (outcome := self.run(words, self.environment(options))).output:
                    break
            if not outcome.succeeded:
                log = cache_folder("logs") / f"{title.lower()}-{entry_name(self.root)}.log"
                log.write_text(outcome.output, "utf-8")
                raise build_failure(title, retry, outcome.output, f" The whole log is {log}.")
            return file.read_text("utf-8")

    def stop_if_cancelled(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise UserError("Cancelled while the build was running.")
        if time.monotonic() > self.deadline:
            raise UserError("The build took too long, and was stopped.")

    def _wait(self, process: subprocess.Popen[bytes]) -> None:
        try:
            while process.returncode is None:
                self.stop_if_cancelled()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(timeout=0.1)
        finally:
            if process.poll() is None:
                kill_tree(process.pid)


def kill_tree(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in (*parent.children(recursive=True), parent):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
