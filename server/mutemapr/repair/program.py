"""A project's sources, as one repair sees them."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.nodes import CLASSES
from mutemapr.java.syntax.parsing import ParsedFile, check_limits, outermost_member
from mutemapr.java.syntax.source import MAX_BYTES, source_text
from mutemapr.jvm.outcome import Probes
from mutemapr.project.description import Module, Project, SourceSet
from mutemapr.project.team import FILE


@dataclass(frozen=True, eq=False)
class BuildUnit:
    """Sources that are compiled together."""

    module: Module
    is_test: bool

    @property
    def sources(self) -> SourceSet:
        return self.module.test if self.is_test else self.module.main


@dataclass(frozen=True, eq=False)
class SourceFile:
    path: Path
    text: str
    unit: BuildUnit
    # Line n has the probe `first_probe + n`. None for a file that is never edited.
    first_probe: int | None
    is_unsaved: bool = False

    @cached_property
    def data(self) -> bytes:
        return self.text.encode()

    def saved(self, data: bytes) -> bytes:
        """What the file would hold with that text."""
        return data.decode().encode(self.unit.sources.encoding, errors="replace")

    @cached_property
    def parsed(self) -> ParsedFile:
        return ParsedFile.of(self.data)

    @cached_property
    def header_end(self) -> int:
        """Where the package and the imports are over."""
        return next((node.start_byte for node in self.parsed.root.children if node.type in CLASSES), 0)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.data)

    def line_of(self, offset: int) -> int:
        return self.lines.line_of(offset)

    def member_at(self, offset: int) -> Node | None:
        return outermost_member(self.parsed.root, offset)

    def probes(self, start: int = 0, end: int = MAX_BYTES) -> range:
        """Those of the lines that the bytes from `start` to `end` are on."""
        assert self.first_probe is not None
        return range(self.first_probe + self.line_of(start), self.first_probe + self.line_of(end) + 1)


class Program:
    def __init__(self, project: Project, unsaved: Mapping[Path, str], earlier: "Program | None") -> None:
        """Files that are as they were in the `earlier` program keep their probes."""
        self.project = project
        self.units = [BuildUnit(module, is_test) for module in project.modules for is_test in (False, True)]
        self.files: dict[Path, SourceFile] = {}
        self.notes = [
            f"never_edit in {FILE} has {pattern}, which matches no source file."
            for pattern in project.idle_patterns()
        ]
        self.probe_count: int = earlier.probe_count if earlier else 0
        unsaved = {path.resolve(): text for path, text in unsaved.items()}
        for unit in sorted(self.units, key=lambda unit: not unit.is_test):  # a file in both is a test
            for path, text, is_editable in self._read(unit, unsaved):
                old = earlier.files.get(path) if earlier else None
                probe = self._first_probe(text, old) if is_editable else None
                self.files.setdefault(path, SourceFile(path, text, unit, probe, path in unsaved))
        self.editable = sorted(
            (file for file in self.files.values() if file.first_probe is not None),
            key=lambda file: file.first_probe or 0,
        )
        self._first_probes = [file.first_probe or 0 for file in self.editable]

    @cached_property
    def unsaved(self) -> dict[Path, bytes]:
        return {path: file.saved(file.data) for path, file in self.files.items() if file.is_unsaved}

    def files_of(self, unit: BuildUnit) -> list[SourceFile]:
        return [file for file in self.files.values() if file.unit is unit]

    def test_file(self, path: str) -> SourceFile | None:
        """The one that a stack trace calls `shop/CartTest.java`."""
        tests = (file for file in self.files.values() if file.unit.is_test)
        return next((file for file in tests if file.path.as_posix().endswith(f"/{path}")), None)

    def place_of(self, probe: int) -> tuple[SourceFile, int]:
        """The file and the line."""
        index = bisect_right(self._first_probes, probe) - 1
        return self.editable[index], probe - self._first_probes[index]

    def files_with(self, probes: Probes) -> list[SourceFile]:
        return [
            self.editable[at - 1] for at in np.unique(np.searchsorted(self._first_probes, probes, "right"))
        ]

    def _first_probe(self, text: str, old: SourceFile | None) -> int:
        if old and old.text == text and old.first_probe is not None:
            return old.first_probe
        first = self.probe_count
        self.probe_count += len(Lines(text.encode())) + 1
        return first

    def _read(self, unit: BuildUnit, unsaved: Mapping[Path, str]) -> Iterator[tuple[Path, str, bool]]:
        sources = unit.sources
        new = [p for p in unsaved if p.suffix == ".java" and p.stem != "module-info" and sources.holds(p)]
        for path in dict.fromkeys([*sources.files(), *new]):
            text, is_exact = (unsaved[path], True) if path in unsaved else _decoded(path, sources.encoding)
            is_editable = not unit.is_test and not any(map(path.is_relative_to, sources.generated_roots))
            is_editable = is_editable and self.project.may_edit(path)
            if not is_exact:
                self.notes.append(
                    f"{path} is not valid {sources.encoding}, so it was not edited. "
                    "Name its encoding with --encoding."
                )
            try:
                check_limits(data := text.encode(), data)
            except UserError as error:
                self.notes += [f"{path} was not edited. {error}"] * is_editable
                is_editable = False
            yield path, text, is_editable and is_exact


def _decoded(path: Path, encoding: str) -> tuple[str, bool]:
    """With whether encoding the text gives the file back."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    text = source_text(data, encoding)
    return text, text.encode(encoding, errors="replace") == data
