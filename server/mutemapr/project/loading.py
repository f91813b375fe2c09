"""Reads a project into its description."""

import codecs
import contextlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Event

from filelock import Timeout

from mutemapr.errors import UserError
from mutemapr.project import gradle, maven
from mutemapr.project.cache import AnswerCache, CachedAnswer
from mutemapr.project.description import BuildTool, Launch, Module, Project, ProjectOptions
from mutemapr.project.inputs import fingerprint
from mutemapr.project.patterns import PathFilter
from mutemapr.project.plain import plain_project
from mutemapr.project.root import find_root, tools_of
from mutemapr.project.surefire import filters_of
from mutemapr.project.team import TeamSettings, read_team_settings
from mutemapr.project.tool import ToolRunner

_TOOLS = {"maven": (maven.ask, maven.read), "gradle": (gradle.ask, gradle.read)}


def load_project(
    root: Path,
    options: ProjectOptions = ProjectOptions(),  # noqa: B008 - frozen
    progress: Callable[[str], None] = lambda message: None,
    cancel: Event | None = None,
) -> Project:
    """Describes the project at `root`: for one module of a build, that module and those that it needs."""
    folder = root.resolve()
    if not folder.is_dir():
        raise UserError(f"{root} is not a folder. Name the folder of the project.")
    top = build_root(folder, options)
    settings = read_team_settings(top or folder)
    if top is None:
        project = plain_project(folder, options)
    else:
        java_home = options.java_home.resolve() if options.java_home else None
        runner = ToolRunner(top, java_home, cancel, settings, test_tasks=options.test_tasks)
        project = _narrowed(_built(runner, options.tool, progress), folder)
    modules = tuple(_module_for_team(each, settings) for each in project.modules)
    if options.java_home:
        modules = tuple(map(_without_toolchain, modules))
    return _with_encoding(replace(project, modules=modules, settings=settings), options.encoding)


def build_root(path: Path, options: ProjectOptions) -> Path | None:
    """None for plain folders."""
    return None if options.is_plain else find_root(path)


def cached_project(root: Path) -> Project | None:
    """What the build tool last said about the build at `root`, however long ago."""
    entries = ((tool, AnswerCache(root, tool).read()) for tool in tools_of(root))
    return next((_TOOLS[tool][1](root, entry.answer) for tool, entry in entries if entry), None)


def is_known_encoding(name: str) -> bool:
    try:
        codecs.lookup(name)
    except (LookupError, ValueError):
        return False
    return True


def _built(runner: ToolRunner, wanted: BuildTool | None, progress: Callable[[str], None]) -> Project:
    """Of two builds, the one that works. One that has worked before is tried first."""
    tools = [each for each in tools_of(runner.root) if wanted in (None, each)]
    if not tools:
        raise UserError(f"--build-tool names {wanted}, but {runner.root} has no build file of that tool.")
    if len(tools) == 1:
        return _built_by(tools[0], runner, progress)
    first, second = sorted(tools, key=lambda tool: AnswerCache(runner.root, tool).read() is None)
    try:
        project, because = _built_by(first, runner, progress), f"--build-tool {second} chooses the other"
    except UserError as error:
        try:
            project, because = _built_by(second, runner, progress), " ".join(str(error).split()).rstrip(".")
        except UserError:
            raise error from None
    return replace(
        project, notes=(f"Of the project's two builds, {project.tool.capitalize()}'s was used. {because}.",)
    )


def _built_by(tool: BuildTool, runner: ToolRunner, progress: Callable[[str], None]) -> Project:
    ask, read = _TOOLS[tool]
    cache = AnswerCache(runner.root, tool, bool(runner.test_tasks))
    lock = cache.lock()
    while not lock.is_locked:
        runner.stop_if_cancelled()
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=0.2)
    try:
        if entry := cache.read():
            project = read(runner.root, entry.answer)
            if entry.fingerprint == fingerprint(project, runner):
                return project
        progress(f"Asking {tool.capitalize()} about the project")
        answer = ask(runner)
        project = read(runner.root, answer)
        if not project.modules:
            raise UserError(
                f"The {tool.capitalize()} build in {runner.root} compiles no Java for the JVM. Run this in a "
                "Java project, or name its parts with --classpath, --source-dir and --test-dir."
            )
        cache.write(CachedAnswer(answer, fingerprint(project, runner)))
        return project
    finally:
        lock.release()


def _narrowed(project: Project, folder: Path) -> Project:
    for scope in (folder, *folder.parents):
        if chosen := [module for module in project.modules if module.folder.is_relative_to(scope)]:
            break
    needed = {module.name for module in (project.modules if scope == project.root else chosen)}
    while missing := {name for m in project.modules if m.name in needed for name in m.dependencies} - needed:
        needed |= missing
    return replace(
        project,
        modules=tuple(module for module in project.modules if module.name in needed),
        left_out=tuple(module for module in project.modules if module.name not in needed),
    )


def _module_for_team(module: Module, settings: TeamSettings) -> Module:
    executions = tuple(replace(each, launch=_for_team(each.launch, settings)) for each in module.executions)
    return replace(module, launch=_for_team(module.launch, settings), executions=executions)


def _without_toolchain(module: Module) -> Module:
    executions = tuple(replace(e, launch=replace(e.launch, java_home=None)) for e in module.executions)
    return replace(module, launch=replace(module.launch, java_home=None), executions=executions)


def _for_team(launch: Launch, settings: TeamSettings) -> Launch:
    classes, methods = filters_of(settings.include, settings.exclude)
    own = launch.method_filter
    return replace(
        launch,
        environment=settings.environment | launch.environment,
        class_filters=(*launch.class_filters, classes),
        method_filter=PathFilter(methods.includes or own.includes, own.excludes + methods.excludes),
    )


def _with_encoding(project: Project, encoding: str | None) -> Project:
    modules = project.modules
    if encoding:
        modules = tuple(
            replace(m, main=replace(m.main, encoding=encoding), test=replace(m.test, encoding=encoding))
            for m in modules
        )
    for name in {source_set.encoding for module in modules for source_set in (module.main, module.test)}:
        if not is_known_encoding(name):
            raise UserError(f"The encoding {name} is unknown. Name one such as UTF-8 with --encoding.")
    return replace(project, modules=modules)
