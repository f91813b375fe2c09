"""The files that a build's answer and its outputs rest on."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mutemapr.project.description import Project, SourceSet
from mutemapr.project.tool import ToolRunner

_ENVIRONMENT = ("JAVA_HOME", "MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS", "GRADLE_USER_HOME")
_NEVER_INPUTS = {"build", "target", ".gradle", ".kotlin", ".git", ".idea", ".venv", "node_modules"}
_OTHER_LANGUAGES = (".kt", ".groovy", ".scala")
_DECLARATION = re.compile(rb"\b(?:class|interface|enum|record)\s+([\w\x80-\xff]+)")


def fingerprint(project: Project, runner: ToolRunner) -> str:
    """Covers all but the Java sources, which a repair compiles for itself."""
    sets = project.source_sets
    # A generator may read any file of the project.
    is_generating = any(root.exists() for each in sets for root in each.generated_roots)
    files = {file for path in (*project.inputs, *[project.root] * is_generating) for file in files_in(path)}
    roots = tuple(f"{root}{os.sep}" for source_set in sets for root in source_set.roots)
    # Only the build can compile those again against the Java code.
    if not any(file.endswith(_OTHER_LANGUAGES) and f"{os.sep}src{os.sep}" in file for file in files):
        files = {file for file in files if not (file.endswith(".java") and file.startswith(roots))}
    products = {path for s in sets for path in (*s.generated_roots, *s.outputs, *(s.processor_path or ()))}
    products.update(entry for module in project.modules for entry in module.launch.classpath)
    present = sorted(str(path) for path in products if path.exists())
    orphans = sorted(orphan for each in sets for orphan in _orphans(each))
    team = runner.settings.arguments, runner.settings.profiles, runner.settings.environment
    settings = [str(runner.java_home), team, runner.test_tasks, *map(os.environ.get, _ENVIRONMENT)]
    stamps = [(file, stamp(file)) for file in sorted(files)]
    return hashlib.sha256(json.dumps([stamps, present, orphans, settings]).encode()).hexdigest()


def files_in(path: Path) -> Iterator[str]:
    if path.is_file():
        yield str(path)
    seen = set()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        if "src" not in Path(folder).relative_to(path.parent).parts:
            subfolders[:] = set(subfolders) - _NEVER_INPUTS
        subfolders.sort()
        yield from (f"{folder}{os.sep}{name}" for name in names)


def stamp(file: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _orphans(sources: SourceSet) -> Iterator[str]:
    """Built classes that no Java source declares. A new one may be stale, which only the build can tell."""
    for output in sources.outputs:
        for folder, _, names in os.walk(output):
            package = Path(folder).relative_to(output)
            files = [file for root in sources.roots for file in (root / package).glob("*.java")]
            classes = {name.removesuffix(".class") for name in names if name.endswith(".class")}
            unnamed = {name for name in classes if "$" not in name} - {file.stem for file in files}
            for file in files if unnamed else ():
                unnamed.difference_update(map(os.fsdecode, _DECLARATION.findall(file.read_bytes())))
            yield from (f"{folder}{os.sep}{name}" for name in unnamed)
