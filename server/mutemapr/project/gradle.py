"""Asks Gradle about a project, through describe.gradle."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mutemapr.errors import UserError
from mutemapr.project.arguments import compiler_arguments, jvm_arguments, release_in
from mutemapr.project.assembly import assemble, has_descriptor, paths
from mutemapr.project.description import Execution, Installation, Launch, Module, Project, SourceSet, TestTask
from mutemapr.project.patterns import PathFilter
from mutemapr.project.root import GRADLE_SCRIPTS
from mutemapr.project.team import FILE
from mutemapr.project.tool import ToolCommand, ToolRunner

_OPTIONS = (
    "--no-daemon",  # no JVM may outlive us
    "--no-parallel",  # the modules write to one file
    "--console=plain",
    "--warning-mode=none",
    # The script looks at the projects while its task runs, which these features forbid.
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.configuration-cache=false",
    "-Dorg.gradle.isolated-projects=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
)
_BUILD_LOGIC = (*GRADLE_SCRIPTS, "gradle.properties", "gradle.lockfile", "gradle", "buildSrc", "build-logic")
_USER_SETTINGS = ("gradle.properties", "init.d", "init.gradle", "init.gradle.kts")
# Caches that take Gradle far longer to fill than us to copy.
_COMPILED_SCRIPTS = ("generated-gradle-jars", "groovy-dsl", "kotlin-dsl")

_Facts = Mapping[str, Any]
# The output folders that each jar of the build is made of.
_Jars = Mapping[Path, tuple[Path, ...]]


def ask(runner: ToolRunner) -> str:
    if runner.settings.profiles:
        raise UserError(f"Gradle has no profiles. In {FILE}, give its properties under build.arguments.")
    gradle = runner.command("Gradle", "gradle", "gradlew")
    tasks = [f"-Dmutemapr.tasks={','.join(runner.test_tasks)}"] * bool(runner.test_tasks)
    return runner.answer("Gradle", "gradle testClasses", [*gradle, *_options(), *tasks, "mutemaprDescribe"])


def test_command(
    project: Project, _runner: ToolRunner, folder: Path, is_offline: bool, classes: Sequence[str]
) -> ToolCommand:
    """Gradle writes to its user home, so it gets a new one, which reads the dependencies of the real one."""
    assert project.installation
    real, own = project.installation.repository, folder / "gradle"
    own.mkdir()
    launchers = project.installation.home.glob("lib/gradle-launcher-*.jar")
    versions = [each.stem.removeprefix("gradle-launcher-") for each in launchers]
    for name in (*_USER_SETTINGS, *(f"caches/{v}/{each}" for v in versions for each in _COMPILED_SCRIPTS)):
        with contextlib.suppress(FileNotFoundError):
            (shutil.copytree if (real / name).is_dir() else shutil.copy)(real / name, own / name)
    jdks = ",".join(str(file.parent.parent) for file in sorted(real.glob("jdks/**/bin/javac*")))
    options = [
        *_options(),
        "--continue",
        "--no-build-cache",
        *["--offline"] * is_offline,
        *[f"-Dorg.gradle.java.installations.paths={jdks}"] * bool(jdks),
        *[f"-Dmutemapr.classes={','.join(classes)}"] * bool(classes),
        *project.settings.arguments,
    ]
    names = (m.name if m.name.startswith(":") else "" for m in project.modules if not m.stands_for)
    tasks = [f"{name}:test" for name in names] if project.left_out else ["test"]
    tasks += [module.stands_for.name for module in project.modules if module.stands_for]
    program = project.installation.home / "bin" / ("gradle.bat" if os.name == "nt" else "gradle")
    environment = {"GRADLE_USER_HOME": str(own), "GRADLE_RO_DEP_CACHE": str(real / "caches")}
    return ToolCommand("gradle test", [str(program), *options, *tasks], environment)


def read(root: Path, answer: str) -> Project:
    described = [json.loads(line) for line in answer.splitlines()]
    jars = {
        Path(jar).resolve(): paths(parts, root) for each in described for jar, parts in each["jars"].items()
    }
    modules = [_module(facts, jars) for facts in described]
    installations = (Installation(Path(facts["gradleHome"]), Path(facts["userHome"])) for facts in described)
    project = assemble(root, "gradle", modules)
    return replace(project, installation=next(installations, None), inputs=_inputs(root, described))


def _options() -> list[str]:
    script = Path(__file__).with_name("describe.gradle")
    return [*_OPTIONS, f"-Dmutemapr.parent={os.getpid()}", "--init-script", str(script)]


def _module(facts: _Facts, jars: _Jars) -> Module:
    folder, build_folder = Path(facts["folder"]).resolve(), Path(facts["buildFolder"]).resolve()
    main, test = (_source_set(facts[name], build_folder, jars) for name in ("main", "test"))
    executions, tasks = [], []
    for task in facts["furtherTasks"]:
        if "launch" in task:
            sources = _source_set(task["sources"], build_folder, jars) if task["sources"] else SourceSet()
            executions.append(Execution(task["name"], _launch(task["launch"], jars), False, sources))
        else:
            roots, reports = paths(task["roots"], folder), Path(task["reports"]).resolve()
            tasks.append(TestTask(task["name"], roots, _path_filter(task), reports))
    launch = _launch(facts["launch"], jars)
    return Module(facts["name"], folder, main, test, launch, (), tuple(executions), tuple(tasks))


def _path_filter(facts: _Facts) -> PathFilter:
    return PathFilter(tuple(facts["includes"]), tuple(facts["excludes"]))


def _source_set(facts: _Facts, build_folder: Path, jars: _Jars) -> SourceSet:
    roots = paths(facts["roots"], build_folder)
    generated = tuple(root for root in roots if root.is_relative_to(build_folder))
    processed = paths(filter(None, [facts["processed"]]), build_folder)
    arguments = compiler_arguments(facts["arguments"])
    return SourceSet(
        roots=tuple(root for root in roots if root not in generated + processed),
        generated_roots=tuple(root for root in generated if root not in processed),
        outputs=paths(facts["outputs"], build_folder),
        classpath=_classpath(facts["classpath"], jars),
        processor_path=paths(facts["processorPath"], build_folder),
        release=release_in(arguments),
        encoding=facts["encoding"] or "UTF-8",
        compiler_arguments=arguments,
        java_home=Path(facts["javaHome"]),
        filter=_path_filter(facts),
    )


def _launch(facts: _Facts, jars: _Jars) -> Launch:
    properties = (argument[2:].partition("=") for argument in facts["arguments"] if argument.startswith("-D"))
    class_folders = paths(facts["classFolders"], Path())
    return Launch(
        working_folder=Path(facts["workingFolder"]).resolve(),
        classpath=_classpath(facts["classpath"], jars),
        # The JVM reads some properties, such as file.encoding, as it starts, so they stay here too.
        jvm_arguments=jvm_arguments(facts["arguments"]),
        system_properties={name: value for name, _, value in properties},
        environment=facts["environment"],
        class_filters=(_path_filter(facts) if facts["enabled"] else PathFilter(excludes=("**",)),),
        method_filter=PathFilter(
            tuple(map(_name_pattern, facts["includedNames"])),
            tuple(map(_name_pattern, facts["excludedNames"])),
        ),
        included_tags=tuple(facts["includedTags"]),
        excluded_tags=tuple(facts["excludedTags"]),
        included_engines=tuple(facts["includedEngines"]),
        excluded_engines=tuple(facts["excludedEngines"]),
        framework=facts["framework"],
        java_home=Path(facts["javaHome"]),
        isolates_classes=facts["forkEvery"] == 1,
        class_folders=class_folders,
        order="files first",
        suite_files=paths(facts["suiteFiles"], Path()),
        uses_module_path=facts["infersModulePath"] and has_descriptor(class_folders),
        reports=Path(facts["reports"]).resolve(),
    )


def _classpath(names: Iterable[str], jars: _Jars) -> tuple[Path, ...]:
    entries = (Path(name).resolve() for name in names)
    return tuple(dict.fromkeys(part for entry in entries for part in jars.get(entry, (entry,))))


def _name_pattern(pattern: str) -> str:
    """A test filter names a class or a method, and may leave out the package if it starts with a capital."""
    package = r"(?:.*\.)?" if pattern[:1].isupper() else ""
    name = re.escape(pattern).replace(r"\*", ".*").replace(r"\.", "[.#]")
    return f"%regex[{package}{name}(?:[#$].*)?]"


def _inputs(root: Path, described: Iterable[_Facts]) -> tuple[Path, ...]:
    home = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
    inputs = {home / name for name in _USER_SETTINGS}
    folders = {root}
    for facts in described:
        folder, build_folder = Path(facts["folder"]).resolve(), Path(facts["buildFolder"]).resolve()
        folders.update(above for above in (folder, *folder.parents) if above.is_relative_to(root))
        inputs.update([folder / "src"], paths(facts["includedBuilds"], root))
        inputs.update(path for path in paths(facts["inputs"], root) if not path.is_relative_to(build_folder))
    for folder in folders:
        inputs.update(
            [folder / name for name in _BUILD_LOGIC], folder.glob("*.gradle"), folder.glob("*.gradle.kts")
        )
    return tuple(inputs)
