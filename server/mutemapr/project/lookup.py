"""What surrounds one file, found without running anything: for quick answers and untrusted folders."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mutemapr.project.description import Module, Project
from mutemapr.project.loading import cached_project, is_known_encoding
from mutemapr.project.root import GRADLE_SCRIPTS, find_root, listed_modules, read_pom, tool_of

_GRADLE_ENCODING = re.compile(r"""encoding\s*(?:=|\()\s*["']([\w.:-]+)["']""")
_POM_ENCODINGS = (
    "{*}build//{*}plugin[{*}artifactId='maven-compiler-plugin']/{*}configuration/{*}encoding",
    "{*}properties/{*}project.build.sourceEncoding",
)


@dataclass(frozen=True)
class Surroundings:
    root: Path | None
    source_roots: tuple[Path, ...]
    classpath: tuple[Path, ...] = ()
    encoding: str = "UTF-8"
    java_home: Path | None = None
    release: int | None = None


def surroundings_of(file: Path) -> Surroundings:
    """From the build tool's last answer if there is one, else from conventions and the build files' text."""
    file = file.resolve()
    root = find_root(file)
    if root is None:
        return Surroundings(None, _existing(_own_roots(file)))
    project = cached_project(root)
    if project and (module := project.module_of(file)):
        return _as_built(project, module, file)
    other_roots = _maven_roots(root) if tool_of(root) == "maven" else _gradle_roots(root)
    encoding = next(filter(is_known_encoding, _declared_encodings(file, root)), "UTF-8")
    return Surroundings(root, _existing([*_own_roots(file), *other_roots]), encoding=encoding)


def _as_built(project: Project, module: Module, file: Path) -> Surroundings:
    own = module.test if module.test.holds(file) else module.main
    sets = [source_set for m in project.modules for source_set in (m.main, m.test)]
    visible = [own, *(s for s in sets if set(s.outputs) & set(own.classpath))]
    roots = [root for source_set in visible for root in source_set.roots + source_set.generated_roots]
    outputs = {output for source_set in sets for output in source_set.outputs}
    libraries = [entry for entry in own.classpath if entry not in outputs]
    encoding = own.encoding if is_known_encoding(own.encoding) else "UTF-8"
    return Surroundings(
        project.root, _existing(roots), _existing(libraries), encoding, own.java_home, own.release
    )


def _own_roots(file: Path) -> list[Path]:
    for folder in file.parents:
        if folder.name == "java" and folder.parent.parent.name == "src":
            return [folder, folder.parent.parent / "main" / "java"]
    return []


def _maven_roots(root: Path) -> Iterator[Path]:
    folders = [root]
    for folder in folders:
        folders += (module for module in listed_modules(folder) if module not in folders)
        declared = read_pom(folder).findtext("{*}build/{*}sourceDirectory") or "src/main/java"
        yield folder / re.sub(r"^\$\{(project\.)?basedir\}/?", "", declared.strip())


def _gradle_roots(root: Path) -> Iterator[Path]:
    for depth in range(3):
        yield from sorted(root.glob("*/" * depth + "src/main/java"))


def _declared_encodings(file: Path, root: Path) -> Iterator[str]:
    """Nearest build file first."""
    for folder in (folder for folder in file.parents if folder.is_relative_to(root)):
        pom = read_pom(folder)
        yield from (pom.findtext(place, "").strip() for place in _POM_ENCODINGS)
        for script in (folder / name for name in GRADLE_SCRIPTS if (folder / name).is_file()):
            yield from _GRADLE_ENCODING.findall(script.read_text("utf-8", errors="replace"))


def _existing(paths: list[Path]) -> tuple[Path, ...]:
    return tuple(path for path in dict.fromkeys(paths) if path.exists())
