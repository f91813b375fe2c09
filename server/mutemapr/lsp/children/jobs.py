"""What the children are asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID, uuid4

from mutemapr.java.syntax.source import Splice
from mutemapr.project.description import ProjectOptions
from mutemapr.repair.request import Request

if TYPE_CHECKING:
    from mutemapr.java.types.index import TypeSource


@dataclass(frozen=True)
class Signatures:
    """Of a JDK and a class path. Copies stay equal, so that the child can keep what it has read of them."""

    sources: Sequence["TypeSource"] = field(default=(), compare=False)
    identity: UUID = field(default_factory=uuid4)


@dataclass(frozen=True)
class SourceLayout:
    """Where a file's classes come from."""

    source_roots: tuple[Path, ...]
    encoding: str
    libraries: Signatures


@dataclass(frozen=True)
class Context:
    """All that a file's snapshot depends on besides its own text."""

    uri: str
    path: Path | None
    layout: SourceLayout
    # The other open documents.
    buffers: Mapping[Path, bytes]
    # Grows when files change on disk.
    disk_revision: int


@dataclass(frozen=True)
class Question:
    """Asks for a list of suggestions."""

    model: Path | None
    context: Context
    data: bytes
    # None stands for any statement, to fill the caches.
    cursor: int | None
    top: int


@dataclass(frozen=True)
class Suggestion:
    title: str
    splices: tuple[Splice, ...]


@dataclass(frozen=True)
class SessionSettings:
    """A repair's workers stay warm for as long as this stays the same."""

    root: Path
    options: ProjectOptions
    model: Path | None


@dataclass(frozen=True)
class RepairJob:
    """Asks for a repair's result."""

    setup: SessionSettings
    request: Request
