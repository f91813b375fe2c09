"""Small plain projects with JUnit 4, written from snippets."""

import os
import tempfile
from functools import cache
from itertools import islice
from pathlib import Path
from textwrap import dedent

from mutemapr.java.syntax.source import Splice
from mutemapr.project.description import ProjectOptions
from mutemapr.project.loading import load_project
from mutemapr.repair.candidate import Candidate
from mutemapr.suggest.suggester import Suggester
from mutemapr.templates.template import Edit

MAIN = "src/main/java"
_TEST_IMPORTS = "import static org.junit.Assert.*; import org.junit.*; "
_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>jars</artifactId><version>1.0</version>
  <dependencies>
    <dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>
  </dependencies>
</project>"""


class OnlyOperators(Suggester):
    """Few enough edits for a search to try them all, whatever their order."""

    def edits(self, snapshot, statement, **more):
        likeliest = islice(super().edits(snapshot, statement, **more), 300)
        return (each for each in likeliest if each[1].template == "MO1")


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


def replacing(file, old, new, base=None, template="MSL"):
    """The candidate that replaces the first `old`, in the file as `base` leaves it."""
    base = base or Candidate()
    start = base.data_of(file).index(old.encode())
    return base.then(file, Edit(template, new, 1, (Splice(start, start + len(old.encode()), new),)), 1.0)
