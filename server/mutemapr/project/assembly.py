"""Joins the modules that a build tool described into a project."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from mutemapr.project.description import BuildTool, Module, Project


def assemble(root: Path, tool: BuildTool, modules: Sequence[Module]) -> Project:
    owners = {output: m.name for m in modules for output in m.main.outputs + m.test.outputs}
    linked = {module.name: replace(module, dependencies=_dependencies(module, owners)) for module in modules}
    try:
        order = list(TopologicalSorter({name: m.dependencies for name, m in linked.items()}).static_order())
    except CycleError:
        # Gradle lets a module's tests use a module that depends on its main code.
        order = list(
            TopologicalSorter({m.name: _owners(m.main.classpath, owners) for m in modules}).static_order()
        )
    return Project(root, tool, tuple(linked[name] for name in order))


def paths(names: Iterable[str | Path], base: Path) -> tuple[Path, ...]:
    return tuple(dict.fromkeys((base / name).resolve() for name in names))


def has_descriptor(class_folders: Iterable[Path]) -> bool:
    return any((folder / "module-info.class").exists() for folder in class_folders)


def _dependencies(module: Module, owners: Mapping[Path, str]) -> tuple[str, ...]:
    classpath = module.main.classpath + module.test.classpath + module.launch.classpath
    return tuple(name for name in _owners(classpath, owners) if name != module.name)


def _owners(classpath: Sequence[Path], owners: Mapping[Path, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(owners[entry] for entry in classpath if entry in owners))
