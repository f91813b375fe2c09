"""A warm javac that says whether a file compiles. It shares no code with the table that it judges."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.syntax.nodes import FIELDS, member_of, walk
from mutemapr.java.syntax.source import Splice
from mutemapr.jvm.jdk import find_jdk


class Javac:
    def __init__(self, classpath: Sequence[Path] = (), options: Sequence[str] = ()) -> None:
        program = [str(find_jdk().java), "-XX:+UseSerialGC", str(Path(__file__).with_name("Referee.java"))]
        paths = ["-classpath", os.pathsep.join(map(str, classpath)), "-sourcepath", ""]
        command = [*program, *paths, "-proc:none", "-nowarn", *options]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def error_in(self, source: bytes) -> str:
        """The first error; empty if it compiles."""
        assert self._process.stdin and self._process.stdout
        source = source.removeprefix("\ufeff".encode())
        self._process.stdin.write(len(source).to_bytes(4) + source)
        self._process.stdin.flush()
        if not (answer := self._process.stdout.readline()):
            raise UserError("javac ended unexpectedly. Its own message is above.")
        return answer.decode().strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._process.kill()
        self._process.communicate()


def other_bodies_emptied(root: Node, statement: Node) -> list[Splice]:
    """Saves javac most of its work. Only an edit to a field can matter to the body of another method."""
    if member_of(statement).type in FIELDS:
        return []
    splices: list[Splice] = []
    for node in walk(root):
        body = node.child_by_field_name("body") if node.type == "method_declaration" else None
        is_apart = node.end_byte <= statement.start_byte or statement.end_byte <= node.start_byte
        if body and is_apart and (not splices or splices[-1].end <= body.start_byte):
            splices.append(Splice(body.start_byte, body.end_byte, "{ throw null; }"))
    return splices
