"""Failsafe's and Gradle's further tests may need servers that the build starts. They never run unasked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from mutemapr.project.description import Module, Project, ProjectOptions, TestTask
from mutemapr.project.loading import load_project
from mutemapr.project.order import admitted_classes
from mutemapr.project.reports import failing_classes, report_folders
from mutemapr.repair.baseline.targets import names_any


def project_for(
    patterns: Sequence[str],
    folder: Path,
    options: ProjectOptions,
    progress: Callable[[str], None],
    cancel: Event,
) -> Project:
    """With those that the patterns name. Without patterns, with those that failed when they last ran."""

    def wants(classes: Iterable[str], reports: Iterable[Path]) -> bool:
        return names_any(patterns, classes) if patterns else not failing_classes(reports).isdisjoint(classes)

    def wants_task(task: TestTask, module: Module) -> bool:
        failing = failing_classes([task.reports])
        if not patterns:
            return bool(failing)
        return names_any(patterns, set(task.classes()).difference(admitted_classes(module.launch)) | failing)

    project = load_project(folder, options, progress, cancel)
    if tasks := tuple(t.name for m in project.modules for t in m.undescribed_tasks if wants_task(t, m)):
        project = load_project(folder, replace(options, test_tasks=tasks), progress, cancel)
        return project.with_executions(lambda module: True)
    return project.with_executions(
        lambda module: wants(admitted_classes(module.launch), report_folders(module))
    )
