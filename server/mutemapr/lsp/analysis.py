"""Quick fixes. They are made on one thread, since indexes and snapshots fill their caches without locks."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from tree_sitter import Node

from mutemapr.java.index import Index, SourceFolders
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.source import Splice
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.suggester import Suggester

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    """All that a file's snapshot depends on besides its own text."""

    uri: str
    source_roots: tuple[Path, ...]
    encoding: str
    libraries: Index
    # The other open documents.
    buffers: Mapping[Path, bytes]
    # Grows when files change on disk.
    disk_revision: int

    def find(self, top_level_name: str) -> bytes | None:
        """The open documents as a `TypeSource`."""
        file = top_level_name.replace(".", "/") + ".java"
        found = (self.buffers.get(root / file) for root in self.source_roots)
        return next((data for data in found if data is not None), None)


class Analysis:
    """Keeps the snapshot of the file last asked about, and no other, so memory stays flat."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._suggester = lru_cache(maxsize=2)(Suggester)
        self._last: tuple[Context, Snapshot] | None = None

    async def suggester(self, model: Path | None) -> Suggester:
        return await self._run(lambda: self._suggester(model))

    async def quick_fixes(
        self, suggester: Suggester, context: Context, data: bytes, cursor: int, top: int
    ) -> list[Fix]:
        def work() -> list[Fix]:
            snapshot = self._snapshot(context, data)
            statements = _statements_at(snapshot, cursor)
            return suggester.quick_fixes(snapshot, statements, top) if statements else []

        return await self._run(work)

    async def _run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _snapshot(self, context: Context, data: bytes) -> Snapshot:
        if self._last and self._last[0] == context:
            snapshot = self._last[1]
            if snapshot.data != data:
                snapshot = snapshot.edited([difference(snapshot.data, data)])
        else:
            folders = SourceFolders(context.source_roots, context.encoding)
            snapshot = Snapshot(data.decode(), Index([context, folders], parent=context.libraries))
        self._last = context, snapshot
        return snapshot


def _statements_at(snapshot: Snapshot, cursor: int) -> list[Node]:
    """The statement under the cursor; between the statements of a line, all of them."""
    on_line = snapshot.statements_on(snapshot.line_of(cursor))
    under = snapshot.statement_at(cursor)
    return [under] if under is not None and under in on_line else on_line


def difference(old: bytes, new: bytes) -> Splice:
    """One splice, of whole characters, that turns `old` into `new`."""
    before, after = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    start = _common_length(before, after)
    while _is_inside_character(new, start):
        start -= 1
    tail = _common_length(before[start:][::-1], after[start:][::-1])
    while _is_inside_character(new, len(new) - tail):
        tail -= 1
    return Splice(start, len(old) - tail, new[start : len(new) - tail].decode())


def _common_length(first: np.ndarray, second: np.ndarray) -> int:
    length = min(len(first), len(second))
    return int(np.append(first[:length] != second[:length], True).argmax())


def _is_inside_character(data: bytes, offset: int) -> bool:
    return offset < len(data) and data[offset] & 0xC0 == 0x80
