"""Snapshots of the program's files, with the types of the project and its libraries."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.index import Index
from mutemapr.repair.decoding.jobs import Statement, UnitSources

_KEPT_SNAPSHOTS = 24


class _Classes(dict[str, bytes]):
    def find(self, top_level_name: str) -> bytes | None:
        return self.get(top_level_name)


class Snapshots:
    def __init__(self, units: Sequence[UnitSources]) -> None:
        self._units = {path: unit for unit in units for path in unit.editable}
        self._index = cache(lambda unit: Index([_Classes(unit.classes), *unit.libraries]))
        self._of = lru_cache(_KEPT_SNAPSHOTS)(self._snapshot)

    def find(self, statement: Statement) -> tuple[Snapshot, Node]:
        snapshot = self._of(statement.path, statement.splices)
        node = snapshot.statement_at(statement.start)
        assert node, f"{statement} is no statement"
        return snapshot, node

    def _snapshot(self, path: Path, splices: tuple[Splice, ...]) -> Snapshot:
        if splices:
            return self._of(path, ()).edited(splices)
        return Snapshot(self._units[path].editable[path].decode(), self._index(self._units[path]))
