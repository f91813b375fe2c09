"""The warm javac."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mutemapr.errors import UserError
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.process import QUICK_START, Jvm, JvmLostError, Message, heap_option, worker_jar

REQUIRED = 0

# Annotation processors such as Lombok reach into javac.
_OPENED = ("api", "code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")


class Piece(NamedTuple):
    """The pieces of a part other than `REQUIRED` are left out together if one of them has an error."""

    text: str
    part: int = REQUIRED


@dataclass(frozen=True)
class Source:
    path: Path
    pieces: Sequence[Piece]
    # Line n has the probe `first_probe + n`.
    first_probe: int | None = None
    # For an edited file, the line of the original that each line stands for.
    original_lines: Sequence[int] | None = None


@dataclass(frozen=True)
class CompilerSettings:
    options: tuple[str, ...]
    classpath: tuple[Path, ...]
    processor_path: tuple[Path, ...]
    generated: Path
    is_test_code: bool = False


@dataclass(frozen=True)
class CompiledClass:
    name: str
    # None for what an annotation processor wrote.
    source: str | None
    # The classes that it names, the JDK's aside.
    mentions: tuple[str, ...]
    loads_by_name: bool
    uses_files: bool
    test_methods: int


@dataclass(frozen=True)
class Compilation:
    errors: tuple[str, ...]
    # Each with its first error.
    rejected_parts: dict[int, str]
    # Only when both kinds of class are written.
    classes: tuple[CompiledClass, ...]


class Compiler:
    """Starts on first use. Threads take turns."""

    def __init__(self, jdk: Jdk, folder: Path, cancel: threading.Event, megabytes: int) -> None:
        self._megabytes = megabytes
        self._jdk = jdk
        self._cancel = cancel
        self._folder = folder
        self._jvm: Jvm | None = None
        self._turn = threading.Lock()

    def compile(
        self,
        settings: CompilerSettings,
        sources: Sequence[Source],
        uninstrumented: Path | None = None,
        instrumented: Path | None = None,
    ) -> Compilation:
        """Writes the classes to `uninstrumented` as javac makes them, and to `instrumented` with probes."""
        request = {
            "options": self._known(settings.options),
            "classpath": settings.classpath,
            "processorPath": settings.processor_path,
            "generated": settings.generated,
            "isTestCode": settings.is_test_code,
            "sources": [_message(source) for source in sources],
            "uninstrumented": uninstrumented,
            "instrumented": instrumented,
        }
        with self._turn:
            if self._jvm is None or not self._jvm.is_alive:
                self._jvm = Jvm(self._command(), self._folder)
            self._jvm.send(request)
            try:
                reply = self._jvm.receive(stop=self._cancel)
            except JvmLostError as error:
                raise UserError(f"The compiler of the JDK in {self._jdk.home} stopped.\n{error}") from error
        errors = tuple(map(_described, reply["errors"]))
        classes = tuple(
            CompiledClass(
                c["name"],
                c.get("source"),
                tuple(c["mentions"]),
                c["loadsByName"],
                c["usesFiles"],
                c["testMethods"],
            )
            for c in reply["classes"]
        )
        return Compilation(
            errors, {int(part): message for part, message in reply["rejectedParts"].items()}, classes
        )

    def close(self) -> None:
        if self._jvm:
            self._jvm.close()

    def _known(self, options: Sequence[str]) -> list[str]:
        """Maven leaves --release out on JDK 8, which lacks it."""
        return ["-source" if each == "--release" and self._jdk.version == 8 else each for each in options]

    def _command(self) -> list[str | Path]:
        opened = [f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED" for name in _OPENED]
        options = [
            *QUICK_START,
            "-XX:+UseSerialGC",
            "-Xss8m",
            "-Xms256m",
            heap_option(self._megabytes),
            *(opened * (self._jdk.version > 8)),
        ]
        return [self._jdk.java, *options, "-cp", worker_jar(), "mutemapr.compiler.Compiler"]


def _message(source: Source) -> Message:
    return {
        "path": source.path,
        "pieces": [
            {"text": "".join(each.text for each in run).removeprefix("\ufeff"), "part": part}
            for part, run in groupby(source.pieces, lambda each: each.part)
        ],
        "firstProbe": source.first_probe,
        "originalLines": source.original_lines,
    }


def _described(problem: Message) -> str:
    place = f"{problem['path']}:{problem['line']}: " if "path" in problem else ""
    return f"{place}{problem['message']}".strip()
