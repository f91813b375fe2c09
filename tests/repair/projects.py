"""Small plain projects with JUnit 4, written from snippets."""

import os
import subprocess
import tempfile
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from textwrap import dedent

from mutemapr.java.syntax.source import Splice
from mutemapr.project.description import ProjectOptions
from mutemapr.project.loading import load_project
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.patch import Change, Patch, PlacedEdit
from mutemapr.repair.workspace.program import Program

MAIN = "src/main/java"
_TEST_IMPORTS = "import static org.junit.Assert.*; import org.junit.*; "
_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>jars</artifactId><version>1.0</version>
  <dependencies>
    <dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>
  </dependencies>
</project>"""


class OnlyOperators(DecoderPool):
    """Few enough edits for a search to try them all, whatever their order."""

    def decode(self, statement, hints, offset, size):
        def narrow(likeliest):
            if not likeliest.cancelled() and not likeliest.exception():
                operators = [each for each in likeliest.result() if each.edit.template == "MO1"]
                chunk.set_result(operators[offset : offset + size])

        chunk = Future()
        super().decode(statement, hints, 0, 300).add_done_callback(narrow)
        return chunk


@cache
def jars(coordinates):
    """A library's class path, as Maven resolves it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(_POM.format(*coordinates.split(":")))
        (module,) = load_project(Path(folder)).modules
        return os.pathsep.join(str(entry) for entry in module.launch.classpath if entry.suffix == ".jar")


def junit():
    return jars("junit:junit:4.13.2")


def options(*libraries):
    return ProjectOptions(classpath=os.pathsep.join([junit(), *map(jars, libraries)]))


def write(folder, **classes):
    """Classes by their names. Those that end in Test are tests."""
    for name, code in classes.items():
        is_test = name.endswith("Test")
        file = folder / ("src/test/java" if is_test else MAIN) / f"{name}.java"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_TEST_IMPORTS * is_test + dedent(code).lstrip(), encoding="utf-8")
    return folder.resolve()


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def replacing(file, old, new, base=None):
    """The patch that replaces the first `old`, in the file as `base` leaves it."""
    base = base or Patch()
    start = file.patched(base).index(old.encode())
    splices, edits = (Splice(start, start + len(old.encode()), new),), (PlacedEdit(file.path, 1, "MSL", new),)
    return base.then(Change(file.path, splices, edits, 1.0), file.data, file.lines)


def program_of(folder, unsaved=None):
    return Program(load_project(folder, ProjectOptions(classpath="")), unsaved or {}, None)
