"""Snapshots of the program's files, with the types of the project and its libraries."""

from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.types.index import Index, TypeSource
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.program import BuildUnit, Program, SourceFile


class _MainSources:
    """Unlike the files on disk, these include what an editor has not saved."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._by_name: dict[str, list[SourceFile]] = {}
        for file in files:
            self._by_name.setdefault(file.path.stem, []).append(file)

    def find(self, top_level_name: str) -> bytes | None:
        *package, name = top_level_name.split(".")
        for file in self._by_name.get(name, ()):
            roots = (*file.unit.sources.roots, *file.unit.sources.generated_roots)
            if any(file.path.parent == root.joinpath(*package) for root in roots):
                return file.data
        return None


class Snapshots:
    def __init__(self, program: Program, libraries: dict[BuildUnit, Future[Sequence[TypeSource]]]) -> None:
        self._program = program
        self._libraries = libraries
        self._indexes: dict[BuildUnit, Index] = {}
        self._snapshots: dict[tuple[Path, object], Snapshot] = {}

    def of(self, file: SourceFile, candidate: Candidate) -> Snapshot:
        """The file as the candidate leaves it."""
        splices = candidate.splices.get(file, ())
        if (file.path, splices) not in self._snapshots:
            self._snapshots[file.path, splices] = (
                self.of(file, Candidate()).edited(splices)
                if splices
                else Snapshot(file.parsed, self._index(file.unit))
            )
        return self._snapshots[file.path, splices]

    def _index(self, unit: BuildUnit) -> Index:
        if unit not in self._indexes:
            classpath = set(unit.sources.classpath)
            visible = [
                u for u in self._program.units if u is unit or not classpath.isdisjoint(u.sources.outputs)
            ]
            files = [file for each in visible for file in self._program.files_of(each)]
            self._indexes[unit] = Index([_MainSources(files), *self._libraries[unit].result()])
        return self._indexes[unit]
