"""Keeps a build tool's answer until something that it rests on changes."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from mutemapr.project.assembly import Reading
from mutemapr.project.tool import Runner
from mutemapr.storage import cache_folder, mark_used, write_whole

VERSION = 1
_ENVIRONMENT = ("JAVA_HOME", "MAVEN_ARGS", "MAVEN_OPTS", "GRADLE_OPTS", "GRADLE_USER_HOME")
_NEVER_INPUTS = {"build", "target", ".gradle", ".kotlin"}


@dataclass(frozen=True)
class Entry:
    answer: str
    fingerprint: str


class AnswerCache:
    def __init__(self, root: Path, tool: str) -> None:
        name = hashlib.sha256(os.fsencode(root)).hexdigest()[:24]
        self._file = cache_folder("builds") / f"{tool}-{name}.json"

    def lock(self) -> FileLock:
        """Two builds at once in one folder would spoil each other's outputs."""
        return FileLock(self._file.with_suffix(".lock"))

    def read(self) -> Entry | None:
        try:
            stored = json.loads(self._file.read_bytes())
            mark_used(self._file)
            return Entry(stored["answer"], stored["fingerprint"]) if stored["version"] == VERSION else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def write(self, entry: Entry) -> None:
        stored = {"version": VERSION, "answer": entry.answer, "fingerprint": entry.fingerprint}
        write_whole(self._file, json.dumps(stored))


def fingerprint(reading: Reading, runner: Runner) -> str:
    """Covers all but the Java sources, which a repair compiles for itself."""
    modules = reading.project.modules
    sets = [source_set for module in modules for source_set in (module.main, module.test)]
    roots = tuple(f"{root}{os.sep}" for source_set in sets for root in source_set.roots)
    files = {file for path in reading.inputs for file in _files(path)}
    stamps = [
        _stamp(file) for file in sorted(files) if not (file.endswith(".java") and file.startswith(roots))
    ]
    products = {path for s in sets for path in (*s.generated_roots, *s.outputs, *(s.processor_path or ()))}
    products.update(entry for module in modules for entry in module.launch.classpath)
    present = sorted(str(path) for path in products if path.exists())
    team = runner.settings.arguments, runner.settings.profiles, runner.settings.environment
    settings = [str(runner.java_home), team, *(os.environ.get(name) for name in _ENVIRONMENT)]
    return hashlib.sha256(json.dumps([stamps, present, settings]).encode()).hexdigest()


def _files(path: Path) -> Iterator[str]:
    if path.is_file():
        yield str(path)
    for folder, subfolders, names in os.walk(path):
        if "src" not in Path(folder).relative_to(path.parent).parts:
            subfolders[:] = set(subfolders) - _NEVER_INPUTS
        yield from (f"{folder}{os.sep}{name}" for name in names)


def _stamp(file: str) -> tuple[str, int, int]:
    try:
        status = Path(file).stat()
    except OSError:
        return file, 0, 0
    return file, status.st_size, status.st_mtime_ns
