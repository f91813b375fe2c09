"""A patch that someone else wrote, as the files that it changes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mutemapr.java.syntax.source import source_text
from mutemapr.project.description import Project, SourceSet
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.program import Program

# None for a file that does not exist.
Files = Mapping[Path, bytes | None]

_DOCUMENT = re.compile(
    r".*\.(md|adoc|rst|png|jpe?g|svg|diff|patch)|(README|LICENSE|NOTICE|CHANGE).*|\.gitignore"
)


@dataclass(frozen=True)
class Given:
    name: str
    # Both have the same paths.
    old: Files
    new: Files

    def others(self, project: Project) -> list[Path]:
        """The files that are neither Java sources nor mere documents: resources, and the build's own."""
        return [
            each for each in self.new if not (source_set_of(each, project) or _is_document(each, project))
        ]

    def in_main_code(self, project: Project) -> Files:
        """Without the tests, their resources and the build's files, all of which can hide a failure."""
        return {path: data for path, data in self.new.items() if _is_main(path, project)}

    def beside_main_code(self, project: Project) -> Files:
        main = self.in_main_code(project)
        return {p: data for p, data in self.new.items() if p not in main and not _is_document(p, project)}


def source_set_of(path: Path, project: Project) -> SourceSet | None:
    is_source = path.suffix == ".java" and path.stem != "module-info"
    return next((each for each in reversed(project.source_sets) if is_source and each.holds(path)), None)


def texts_of(files: Files, project: Project) -> dict[Path, str]:
    """Of the Java sources. One that does not exist is empty."""
    sets = {path: each for path in files if (each := source_set_of(path, project))}
    return {path: source_text(files[path] or b"", each.encoding) for path, each in sets.items()}


def patch_to(files: Files, program: Program) -> Patch:
    texts = texts_of(files, program.project)
    before = {path: program.files[path].data for path in texts if path in program.files}
    return Patch.between(before, {path: text.encode() for path, text in texts.items()})


def _is_main(path: Path, project: Project) -> bool:
    if sources := source_set_of(path, project):
        return any(sources is each.main and not project.serves_only_tests(each) for each in project.modules)
    folders = (f for each in project.modules for f in (each.folder / "src" / "main", *each.main.roots))
    return any(path.is_relative_to(each) for each in folders if each != project.root)


def _is_document(path: Path, project: Project) -> bool:
    roots = (*project.inputs, *(each for s in project.source_sets for each in (*s.roots, *s.outputs)))
    return bool(_DOCUMENT.fullmatch(path.name)) and not any(map(path.is_relative_to, roots))
