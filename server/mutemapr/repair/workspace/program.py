"""A project's sources, as one repair sees them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.syntax.lines import Lines
from mutemapr.java.syntax.nodes import CONSTRUCTORS
from mutemapr.java.syntax.parsing import ParsedFile, check_limits, outermost_member
from mutemapr.java.syntax.source import MAX_BYTES, Splice, is_import, spliced
from mutemapr.jvm.outcome import Probes
from mutemapr.project.description import Module, Project, SourceSet
from mutemapr.project.team import FILE
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.encoding import can_be_kept, decoded, saved

_CALLED = CONSTRUCTORS | {"method_declaration"}
_ASSERTS = re.compile(r"import .*\b(junit|testng|assertj|hamcrest|common\.truth)\.")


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
    # The file's bytes, if encoding the text gives others: some encodings have two forms of a character.
    irregular: bytes | None = None

    @cached_property
    def data(self) -> bytes:
        return self.text.encode()

    def saved(self, splices: Sequence[Splice] = ()) -> bytes:
        """What the file would hold with these."""
        return saved(self.text, splices, self.unit.sources.encoding, self.irregular, errors="replace")

    @cached_property
    def parsed(self) -> ParsedFile:
        return ParsedFile.of(self.data)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.data)

    def line_of(self, offset: int) -> int:
        return self.lines.line_of(offset)

    @cached_property
    def member_at(self) -> Callable[[int], Node | None]:
        return lru_cache(4096)(partial(outermost_member, self.parsed.root))

    def member_holding(self, splice: Splice) -> Node | None:
        member = self.member_at(splice.start)
        return member if member and splice.end <= member.end_byte else None

    def body_holding(self, splice: Splice) -> Node | None:
        """The method or constructor, if the splice is between its braces."""
        member = self.member_at(splice.start)
        body = member.child_by_field_name("body") if member and member.type in _CALLED else None
        return member if body and body.start_byte < splice.start and splice.end < body.end_byte else None

    def body_at(self, offset: int) -> Node | None:
        return self.body_holding(Splice(offset, offset, ""))

    def patched(self, patch: Patch) -> bytes:
        return spliced(self.data, patch.splices.get(self.path, ()))

    def original_lines(self, patch: Patch) -> list[int]:
        """At index n, the line of the original that line n of the patched file stands for."""
        splices = patch.splices.get(self.path, ())
        return [0, *(self.line_of(_original_offset(splices, at)) for at in Lines(self.patched(patch)).starts)]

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
            for path, text, irregular, is_editable in self._read(unit, unsaved):
                old = earlier.files.get(path) if earlier else None
                probe = self._first_probe(text, old) if is_editable else None
                self.files.setdefault(path, SourceFile(path, text, unit, probe, path in unsaved, irregular))
        self.editable = sorted(
            (file for file in self.files.values() if file.first_probe is not None),
            key=lambda file: file.first_probe or 0,
        )
        self._first_probes = [file.first_probe or 0 for file in self.editable]

    @cached_property
    def unsaved(self) -> dict[Path, bytes]:
        return {path: file.saved() for path, file in self.files.items() if file.is_unsaved}

    def unit_of(self, path: Path) -> BuildUnit | None:
        """Also of a file that does not exist."""
        if path in self.files:
            return self.files[path].unit
        is_source = path.suffix == ".java" and path.stem != "module-info"
        return next((each for each in reversed(self.units) if is_source and each.sources.holds(path)), None)

    def files_of(self, unit: BuildUnit) -> list[SourceFile]:
        return [file for file in self.files.values() if file.unit is unit]

    def files_in(self, patch: Patch) -> dict[SourceFile, tuple[Splice, ...]]:
        return {self.files.get(path) or self._new_file(path): own for path, own in patch.splices.items()}

    def saved_files(self, patch: Patch) -> dict[Path, bytes]:
        return {file.path: file.saved(splices) for file, splices in self.files_in(patch).items()}

    def bodies_changed_by(self, patch: Patch) -> list[tuple[SourceFile, Node, Splice]] | None:
        """Each splice with its method or constructor. None if one is elsewhere, with unknown effect."""
        found = []
        for file, splice in self._splices_that_matter(patch):
            if file.first_probe is None or (member := file.body_holding(splice)) is None:
                return None
            found.append((file, member, splice))
        return found

    def declarations_changed_by(self, patch: Patch) -> list[Node | None]:
        """Other files may depend on these. None stands for a change that is not inside one member."""
        splices = self._splices_that_matter(patch)
        members = (file.member_holding(splice) for file, splice in splices if not file.body_holding(splice))
        return [each for each in members if each is None or each.type not in ("block", "static_initializer")]

    def test_file(self, path: str) -> SourceFile | None:
        """The one that a stack trace calls `shop/CartTest.java`."""
        return next((each for each in self._files_called(path) if each.unit.is_test), None)

    def frame_at(self, frame: str) -> tuple[SourceFile, int] | None:
        """The file and the line that a stack trace calls `shop/Cart.java:21`."""
        path, _, line = frame.rpartition(":")
        file = next(self._files_called(path), None)
        return (file, int(line)) if file and 0 < int(line) <= len(file.lines) else None

    def place_of(self, probe: int) -> tuple[SourceFile, int]:
        """The file and the line."""
        index = bisect_right(self._first_probes, probe) - 1
        return self.editable[index], probe - self._first_probes[index]

    def files_with(self, probes: Probes) -> list[SourceFile]:
        return [
            self.editable[at - 1] for at in np.unique(np.searchsorted(self._first_probes, probes, "right"))
        ]

    def _files_called(self, path: str) -> Iterator[SourceFile]:
        namesakes = self._by_name.get(path.rpartition("/")[2], ())
        return (each for each in namesakes if each.path.as_posix().endswith(f"/{path}"))

    @cached_property
    def _by_name(self) -> dict[str, list[SourceFile]]:
        found: dict[str, list[SourceFile]] = {}
        for file in self.files.values():
            found.setdefault(file.path.name, []).append(file)
        return found

    def _splices_that_matter(self, patch: Patch) -> Iterator[tuple[SourceFile, Splice]]:
        """A template imports only a name that the file does not use, and old code one that it did."""
        for file, splices in self.files_in(patch).items():
            yield from ((file, each) for each in splices if patch.origin == "given" or not is_import(each))

    def _new_file(self, path: Path) -> SourceFile:
        if (unit := self.unit_of(path)) is None:
            raise UserError(f"The patch changes {path}, which is no Java source of this project.")
        return SourceFile(path, "", unit, None)

    def _first_probe(self, text: str, old: SourceFile | None) -> int:
        if old and old.text == text and old.first_probe is not None:
            return old.first_probe
        first = self.probe_count
        self.probe_count += len(Lines(text.encode())) + 1
        return first

    def _read(
        self, unit: BuildUnit, unsaved: Mapping[Path, str]
    ) -> Iterator[tuple[Path, str, bytes | None, bool]]:
        sources, serves_tests = unit.sources, self.project.serves_only_tests(unit.module)
        new = [p for p in unsaved if p.suffix == ".java" and p.stem != "module-info" and sources.holds(p)]
        for path in dict.fromkeys([*sources.files(), *new]):
            text, irregular = (unsaved[path], None) if path in unsaved else decoded(path, sources.encoding)
            is_exact = irregular is None or can_be_kept(irregular, text, sources.encoding)
            is_editable = not unit.is_test and not any(map(path.is_relative_to, sources.generated_roots))
            # To edit the assertions that tests share is to edit the tests.
            is_helper = serves_tests and _ASSERTS.search(text)
            is_editable = is_editable and self.project.may_edit(path) and not is_helper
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
            yield path, text, irregular if is_exact else None, is_editable and is_exact


def _original_offset(splices: Sequence[Splice], offset: int) -> int:
    """New text stands for the start of what it replaced."""
    shift = 0
    for splice in splices:
        if offset < splice.start + shift:
            break
        if offset < splice.end + shift + splice.growth:
            return splice.start
        shift += splice.growth
    return offset - shift
