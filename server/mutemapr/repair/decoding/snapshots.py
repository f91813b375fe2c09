"""Snapshots of the program's files, with the types of the project and its libraries."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import JAVA, member_of, name_of, parse, text
from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.index import Index
from mutemapr.repair.decoding.jobs import Statement, UnitSources

_KEPT_SNAPSHOTS = 24
_MOST_NAMESAKES = 5
_METHODS = Query(JAVA, "(method_declaration) @method")


class _Classes(dict[str, bytes]):
    def find(self, top_level_name: str) -> bytes | None:
        return self.get(top_level_name)


class Snapshots:
    def __init__(self, units: Sequence[UnitSources]) -> None:
        self._units = {path: unit for unit in units for path in unit.editable}
        self._index = cache(lambda unit: Index([_Classes(unit.classes), *unit.libraries]))
        self._of = lru_cache(_KEPT_SNAPSHOTS)(self._snapshot)
        self._namesakes = lru_cache(256)(self._find_namesakes)

    def find(self, statement: Statement) -> tuple[Snapshot, Node]:
        snapshot = self._of(statement.path, statement.splices)
        node = snapshot.statement_at(statement.start)
        assert node, f"{statement} is no statement"
        return snapshot, node

    def namesakes(self, statement: Statement) -> tuple[str, ...]:
        """The methods of other files that are named like the statement's, from the closest files first."""
        member = member_of(self.find(statement)[1])
        return self._namesakes(statement.path, name_of(member)) if member.type == "method_declaration" else ()

    def _find_namesakes(self, path: Path, name: str) -> tuple[str, ...]:
        declared = re.compile(rb" %s ?\([^(){};]*\)[\w\s,.]*\{" % re.escape(name.encode()))
        files = self._units[path].editable
        others = sorted(
            files.keys() - {path}, key=lambda each: (-len(set(each.parents) & set(path.parents)), each)
        )
        holders = (files[each] for each in others if declared.search(files[each]))
        methods = (
            node
            for data in islice(holders, _MOST_NAMESAKES)
            for node in QueryCursor(_METHODS).captures(parse(data).root_node).get("method", [])
            if name_of(node) == name and not node.has_error
        )
        return tuple(sorted(map(text, methods), key=len)[:_MOST_NAMESAKES])

    def _snapshot(self, path: Path, splices: tuple[Splice, ...]) -> Snapshot:
        if splices:
            return self._of(path, ()).edited(splices)
        return Snapshot(self._units[path].editable[path].decode(), self._index(self._units[path]))
