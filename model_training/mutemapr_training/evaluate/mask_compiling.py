"""How many of the suggestions for random statements of a project javac accepts."""

import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import parse, statements
from mutemapr.java.syntax.source import clashes, read_source, spliced
from mutemapr.java.types.index import Index, SourceFolders
from mutemapr.java.types.kinds import UNKNOWN
from mutemapr.jvm.jdk import find_jdk
from mutemapr.jvm.signatures import library_sources
from mutemapr.project.description import SourceSet
from mutemapr.project.loading import load_project
from mutemapr.suggest.ranking import Ranker
from mutemapr.templates.place import Place
from mutemapr_training.evaluate.javac import Javac, other_bodies_emptied
from mutemapr_training.figures import Trial

TOP = 30


@dataclass(frozen=True)
class CompileCheck:
    statements: int
    seed: int
    model: Path | None
    libraries: bool  # whether the table sees the class path; javac always does
    unmasked: bool
    failures: Path | None

    def __call__(self, folder: Path) -> list[Trial]:
        sets = [module.main for module in load_project(folder).modules]
        drawn = self._draw(sets, folder)
        ranker, trials = Ranker(self.model), list[Trial]()
        with TemporaryDirectory() as scratch:
            classes = Path(scratch, "classes")
            for source_set in filter(SourceSet.files, sets):
                _compile(source_set, classes)
                roots = [root for each in sets for root in (*each.roots, *each.generated_roots)]
                libraries = library_sources(
                    source_set.classpath if self.libraries else (), release=source_set.release
                )
                index = Index([SourceFolders(roots, source_set.encoding), *libraries])
                with Javac([classes, *source_set.classpath], source_set.compiler_arguments) as javac:
                    for file, number in (each for each in drawn if source_set.holds(each[0])):
                        snapshot = Snapshot(read_source(file, source_set.encoding), index)
                        statement = next(islice(statements(snapshot.root), number, None))
                        trials += self._trials(ranker, javac, snapshot, statement, file)
        return trials

    def _draw(self, sets: list[SourceSet], folder: Path) -> list[tuple[Path, int]]:
        """Each statement of the main code is equally likely."""
        every = [
            (file, number)
            for source_set in sets
            for file in source_set.files()
            if any(map(file.is_relative_to, source_set.roots))
            for number, _ in enumerate(
                statements(parse(read_source(file, source_set.encoding).encode()).root_node)
            )
        ]
        if not every:
            raise UserError(f"{folder} has no Java statements in its main code.")
        return sorted(Random(self.seed).sample(every, min(self.statements, len(every))))

    def _trials(
        self, ranker: Ranker, javac: Javac, snapshot: Snapshot, statement: Node, file: Path
    ) -> Iterator[Trial]:
        emptied = other_bodies_emptied(snapshot.root, statement)
        is_sound = not javac.error_in(spliced(snapshot.data, emptied))
        yield "statements whose file compiles on its own", is_sound
        if not is_sound:
            return
        yield from unknown_types(snapshot, statement)
        verdicts: dict[bytes, str] = {}
        for masked in (True, False) if self.unmasked else (True,):
            edits = [edit for _, edit in islice(ranker.edits(snapshot, statement, masked=masked), TOP)]
            if masked:
                yield from ((f"places filled in the top {TOP}", rank < len(edits)) for rank in range(TOP))
            for edit in edits:
                # An edit may move or wrap code that holds other methods.
                kept = [each for each in emptied if not clashes(each, edit.splices)]
                source = spliced(snapshot.data, [*kept, *edit.splices])
                error = verdicts[source] = verdicts[source] if source in verdicts else javac.error_in(source)
                how = "with the mask" if masked else "without the mask"
                yield f"compiles {how}", not error
                yield f"compiles {how}: {edit.template}", not error
                if error and masked and self.failures:
                    with self.failures.open("a", encoding="utf-8") as out:
                        print(f"{file}:{edit.line}", edit.template, edit.title, error, sep="\t", file=out)


def unknown_types(snapshot: Snapshot, statement: Node) -> Iterator[Trial]:
    for value in Place(snapshot, statement).values:
        if value.type not in ("lambda_expression", "method_reference"):
            yield "values of unknown type", snapshot.type_of(value) is UNKNOWN


def _compile(source_set: SourceSet, classes: Path) -> None:
    listing = classes.with_name("files")
    listing.write_text("".join(f'"{file.as_posix()}"\n' for file in source_set.files()), encoding="utf-8")
    classpath = os.pathsep.join(map(str, [classes, *source_set.classpath]))
    options = ["-d", str(classes), "-cp", classpath, "-encoding", source_set.encoding, "-nowarn"]
    command = [str(find_jdk().javac), *options, *source_set.compiler_arguments, f"@{listing}"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise UserError(f"{source_set.roots[0]} does not compile as it is:\n{done.stderr[:2000]}")
