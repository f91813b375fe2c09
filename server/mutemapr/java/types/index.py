"""Finds classes by name in the project and its libraries."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from mutemapr.errors import UserError
from mutemapr.java.laziness import exclusive
from mutemapr.java.syntax.parsing import ParsedFile
from mutemapr.java.syntax.source import MAX_BYTES, source_text
from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.essentials import Essentials
from mutemapr.java.types.stubs import stub_of
from mutemapr.java.types.unit import CompilationUnit

__all__ = ["Index", "SourceFolders", "TypeSource", "source_root", "stub_of"]

_PACKAGE = re.compile(r"(?:[\s\ufeff]|//[^\r\n]*|/\*.*?\*/)*+package\s([^;]+);", re.DOTALL)


class TypeSource(Protocol):
    def find(self, top_level_name: str) -> bytes | None:
        """The UTF-8 source of a class such as `java.util.Map`, with or without bodies."""


class SourceFolders:
    """Remembers which roots hold each package: a large build has dozens, and most look-ups find nothing."""

    def __init__(self, roots: Sequence[Path], encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._folders: dict[str, list[Path]] = {"": list(roots)}

    def find(self, top_level_name: str) -> bytes | None:
        package, _, simple_name = top_level_name.rpartition(".")
        for folder in self._folders_of(package):
            path = folder / f"{simple_name}.java"
            with suppress(OSError, ValueError):
                if path.stat().st_size <= MAX_BYTES:
                    return source_text(path.read_bytes(), self._encoding).encode()
        return None

    def _folders_of(self, package: str) -> list[Path]:
        if package not in self._folders:
            parent, _, last = package.rpartition(".")
            inside = (folder / last for folder in self._folders_of(parent))
            self._folders[package] = list(filter(os.path.isdir, inside))
        return self._folders[package]


def source_root(file: Path, text: str) -> Path:
    """The folder that the file's package starts in, or its own folder if the two do not match."""
    declaration, folder = _PACKAGE.match(text), file.absolute().parent
    segments = tuple("".join(declaration[1].split()).split(".")) if declaration else ("",)
    return folder.parents[len(segments) - 1] if folder.parts[-len(segments) :] == segments else folder


class Index:
    """Classes are read on first use and kept, so make a new index when their files change.

    An index sees its `parent`'s classes after its own. They are loaded once for all who share the parent.
    """

    def __init__(self, sources: Sequence[TypeSource] = (), parent: Index | None = None) -> None:
        self._sources = list(sources) if parent else [*sources, Essentials()]
        self._parent = parent
        self._classes: dict[str, ClassSymbol | None] = {}

    @exclusive
    def lookup(self, name: str) -> ClassSymbol | None:
        """The top-level or member class of this qualified name."""
        found = self._own(name)
        return self._parent.lookup(name) if found is None and self._parent else found

    def _own(self, name: str) -> ClassSymbol | None:
        if name not in self._classes:
            self._classes[name] = self._load(name)
        return self._classes[name]

    def _load(self, name: str) -> ClassSymbol | None:
        for source in self._sources:
            if (data := source.find(name)) is not None:
                with suppress(UserError):  # a file past the limits stays unknown
                    for symbol in CompilationUnit(
                        ParsedFile.of(data).root, ClassSymbol, self.lookup
                    ).top_level.values():
                        self._classes[symbol.name] = self._classes.get(symbol.name) or symbol
                if found := self._classes.get(name):
                    return found
        outer_name, _, simple = name.rpartition(".")
        outer = self._own(outer_name) if outer_name else None
        return outer.nested.get(simple) if outer else None
