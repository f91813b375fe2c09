"""mutemapr doctor"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from mutemapr.cli import options
from mutemapr.cli.program import printable
from mutemapr.errors import UserError

if TYPE_CHECKING:
    from mutemapr.project.description import Module, Project

_TOOL_NAMES = {"maven": "Maven", "gradle": "Gradle", "plain": "plain folders"}
_TOPIC_WIDTH = 8


def doctor(
    project: options.Folder = Path(),
    model: options.Model = None,
    java_home: options.JavaHome = None,
    build_tool: options.BuildTool = None,
    encoding: options.Encoding = None,
    classpath: options.Classpath = None,
    source_dir: options.SourceDirs = None,
    test_dir: options.TestDirs = None,
) -> None:
    """Show what a repair would use, and how to fix what is missing. Runs no test."""
    from mutemapr.confinement.sandbox import protection
    from mutemapr.jvm.jdk import compiling_jdk, find_jdk
    from mutemapr.jvm.process import worker_jar
    from mutemapr.project.loading import load_project
    from mutemapr.project.team import FILE
    from mutemapr.storage import checked_cache

    wanted = options.of_project(classpath, source_dir, test_dir, encoding, java_home, build_tool)
    findings = _Findings()
    with findings.about("Build"):
        described = load_project(project, wanted, lambda message: typer.echo(message, err=True))
        java_home = compiling_jdk(described, java_home).home
        findings.found(f"{_TOOL_NAMES[described.tool]} in {described.root}")
        for note in described.notes:
            findings.found(note)
        for module in described.modules:
            findings.found(_summary(module), "Module")
        with findings.about("Team"):
            if idle := described.idle_patterns():
                raise UserError(f"never_edit in {FILE} has {', '.join(idle)}, which matches no source file.")
        with findings.about("Tests"):
            findings.found(", ".join(_frameworks(described)))
    with findings.about("JDK"):
        jdk = find_jdk(java_home)
        findings.found(f"{jdk.version} in {jdk.home}")
    with findings.about("Worker"):
        findings.found(str(worker_jar()))
    with findings.about("Safety"):
        findings.found(str(protection()))
    with findings.about("Cache"):
        findings.found(str(checked_cache()))
    with findings.about("Model"):
        from mutemapr.model.bundle import Bundle
        from mutemapr.model.runtime import Runtime

        bundle = Bundle.open(model)
        bundle.tables()
        device = Runtime(bundle).device
        findings.found(str(bundle.folder))
        findings.found(device, "Device")
    if findings.has_problems:
        raise typer.Exit(2)


class _Findings:
    """Goes on after a problem, so that one run shows them all."""

    def __init__(self) -> None:
        self.has_problems = False
        self._topic = ""

    @contextmanager
    def about(self, topic: str) -> Iterator[None]:
        self._topic = topic
        try:
            yield
        except UserError as error:
            self.has_problems = True
            _show("problem", topic, str(error))

    def found(self, text: str, topic: str | None = None) -> None:
        _show("ok", topic or self._topic, text)


def _show(verdict: str, topic: str, text: str) -> None:
    lead = f"{verdict:<8}{topic:<{_TOPIC_WIDTH}}"
    typer.echo(lead + printable(text).replace("\n", "\n" + " " * len(lead)))


def _summary(module: Module) -> str:
    level = f"Java {module.main.release}, " if module.main.release else ""
    counts = f"{len(module.main.files())} source and {len(module.test.files())} test files"
    return f"{module.name}: {counts}, {level}{module.main.encoding}"


def _frameworks(project: Project) -> list[str]:
    from mutemapr.project.frameworks import frameworks_on

    tested = [module for module in project.modules if module.test.files()]
    if not tested:
        raise UserError(
            "The project has no tests. Write one that shows the bug, or name them with --test-dir."
        )
    names = sorted({name for module in tested for name in frameworks_on(module.launch.classpath)})
    if not names:
        raise UserError("Neither JUnit nor TestNG is on the tests' class path. Add the one that they use.")
    return names
