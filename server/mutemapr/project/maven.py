"""Asks Maven about a project, through MavenProbe.java."""

import json
import os
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from mutemapr.project.arguments import compiler_arguments, release_in
from mutemapr.project.assembly import assemble, paths
from mutemapr.project.description import Execution, Installation, Launch, Module, NotRun, Project, SourceSet
from mutemapr.project.maven_probe import probe_folder
from mutemapr.project.maven_step import Step
from mutemapr.project.patterns import PathFilter
from mutemapr.project.surefire import failsafe_defaults, launch_of
from mutemapr.project.tool import ToolCommand, ToolRunner

# Plug-ins that only judge or reformat the code: they cost time, and formatters would change the user's files.
_SKIPPED = {
    f"{plugin}.skip"
    for plugin in (
        *("animal.sniffer", "checkstyle", "enforcer", "forbiddenapis", "jacoco", "license", "pmd", "rat"),
        *("fmt", "formatter", "impsort", "sort", "spotless.apply", "spotless.check", "spring-javaformat"),
    )
}
# A build cache would keep our run, whose tests are skipped, as one whose tests have passed.
_CACHES = (
    "maven.build.cache.enabled",
    *(
        f"{product}.cache.{place}.enabled"
        for product in ("develocity", "gradle")
        for place in ("local", "remote")
    ),
)
_MAIN_SCOPES = ("compile", "provided", "system")
# What each value of `classpathDependencyScopeExclude` leaves out.
_SCOPES = {
    "compile": _MAIN_SCOPES,
    "runtime": ("compile", "runtime"),
    "compile+runtime": (*_MAIN_SCOPES, "runtime"),
    "runtime+system": ("compile", "runtime", "system"),
    "test": (*_MAIN_SCOPES, "runtime", "test"),
}
_NO_TESTS = (PathFilter(excludes=("**",)),)

# The output folder of each module of the build, by its name and a classifier.
_Outputs = Mapping[tuple[str, str | None], Path]


def ask(runner: ToolRunner) -> str:
    maven = runner.command("Maven", "mvn", "mvnw")
    options = [
        *_options(runner, maven),
        "--no-snapshot-updates",
        *(f"-D{key}=true" for key in sorted(_SKIPPED)),
    ]
    answer = runner.answer("Maven", "mvn test -DskipTests", [*maven, *options, "test"])
    team = runner.settings
    if runner.java_home or team.profiles or team.arguments or team.environment:
        _have_compiled_again(answer)
    return answer


def test_command(
    project: Project, runner: ToolRunner, _folder: Path, is_offline: bool, classes: Sequence[str]
) -> ToolCommand:
    """It goes on past failures, to run every test."""
    assert project.installation
    program = project.installation.home / "bin" / ("mvn.cmd" if os.name == "nt" else "mvn")
    options = [
        *_options(runner, [str(program)]),
        *project.installation.options,
        f"-Dmaven.repo.local={project.installation.repository}",
        "-Daether.syncContext.named.factory=rwlock-local",  # the repository can only be read
        "-Dmaven.test.failure.ignore=true",
        "-Djacoco.skip=true",  # it slows the tests, and changes no verdict
        "--fail-at-end",
        *["--offline"] * is_offline,
        *project.settings.arguments,
    ]
    if project.left_out:
        options += [
            "--also-make",
            "--projects",
            ",".join(m.name for m in project.modules if not m.stands_for),
        ]
    is_later = any(module.stands_for and not module.stands_for.is_default for module in project.modules)
    goal = "verify" if is_later else "test"
    # -Dtest would put the suite files out of force.
    if classes and not is_later and not any(module.launch.suite_files for module in project.modules):
        options += [
            f"-Dtest={','.join(classes)}",
            "-Dsurefire.failIfNoSpecifiedTests=false",
            "-DfailIfNoTests=false",
        ]
    return ToolCommand(f"mvn {goal}", [str(program), *options, goal], {})


def read(root: Path, answer: str) -> Project:
    steps = [Step(json.loads(line)) for line in answer.splitlines()]
    outputs: dict[tuple[str, str | None], Path] = {}
    by_module: dict[str, list[Step]] = {}
    for step in steps:
        by_module.setdefault(step.module, []).append(step)
        outputs |= {(step.module, None): step.path("output"), (step.module, "tests"): step.path("testOutput")}
    test_steps = [step for step in steps if step.goal == "test"]
    # A build that skips all its tests by default still has them repaired.
    test_steps = [step for step in test_steps if not _is_skipped(step)] or test_steps
    modules = [_module(own, [s for s in own if s in test_steps], outputs) for own in by_module.values()]
    project = assemble(root, "maven", modules)
    installation = _installation(steps[0]) if steps else None
    return replace(project, installation=installation, inputs=_inputs(root, steps))


def _options(runner: ToolRunner, maven: Sequence[str]) -> list[str]:
    properties = dict.fromkeys(_CACHES, "false") | {"maven.ext.class.path": probe_folder(runner, maven)}
    profiles = [f"-P{','.join(runner.settings.profiles)}"] if runner.settings.profiles else []
    return ["--batch-mode", *(f"-D{key}={value}" for key, value in properties.items()), *profiles]


def _have_compiled_again(answer: str) -> None:
    """Maven notices no change of JDK or options, and the user's next build would keep our classes."""
    for folder in {Step(json.loads(line)).path("buildFolder") for line in answer.splitlines()}:
        for listing in folder.glob("maven-status/maven-compiler-plugin/*/*/inputFiles.lst"):
            listing.write_text("compiled with other settings\n")


def _installation(step: Step) -> Installation:
    files = {"--settings": step.facts["userSettings"], "--toolchains": step.facts["userToolchains"]}
    options = (word for flag, file in files.items() if file and Path(file).is_file() for word in (flag, file))
    return Installation(step.path("mavenHome"), step.path("repository"), tuple(options))


def _module(steps: Sequence[Step], test_steps: Sequence[Step], outputs: _Outputs) -> Module:
    def launch(step: Step) -> Launch:
        scopes = set(_SCOPES["test"]).difference(
            _SCOPES.get(step.text("classpathDependencyScopeExclude"), ())
        )
        libraries = _classpath(step, outputs, scopes, step.texts("classpathDependencyExcludes"))
        return launch_of(step, (test_output, output, *libraries), _user_properties(step))

    last = steps[-1]  # by now Maven has resolved the dependencies of every scope
    output, test_output = last.path("output"), last.path("testOutput")
    main = _source_set(steps, "compile", output, tuple(_classpath(last, outputs, _MAIN_SCOPES)))
    test = _source_set(steps, "testCompile", test_output, (output, *_classpath(last, outputs)))
    idle = Launch(last.folder, (test_output, *test.classpath), class_filters=_NO_TESTS)
    executions = [Execution(each.facts["id"], launch(each), is_default=True) for each in test_steps[1:]]
    not_run = []
    for name, step in _later_runs([each for each in steps if each.goal == "test"]):
        if step is None:
            not_run.append(NotRun(f"{name} in {last.module}", "only Surefire's and Failsafe's tests are run"))
        elif not _is_skipped(step):
            executions.append(Execution(name, launch(step), is_default=False))
    first = launch(test_steps[0]) if test_steps else idle
    return Module(last.module, last.folder, main, test, first, (), tuple(executions), (), tuple(not_run))


def _later_runs(test_steps: Sequence[Step]) -> Iterator[tuple[str, Step | None]]:
    """The executions that `mvn test` does not hand to Surefire. No step for a plug-in that we cannot read."""
    for run in test_steps[0].facts["otherRuns"] if test_steps else ():
        first, settings = test_steps[0], run["settings"] if isinstance(run["settings"], list) else []
        name = "" if run["id"] == "default" else f" {run['id']}"
        if run["plugin"] == "maven-failsafe-plugin":
            yield f"Failsafe{name}", Step(first.facts | {"settings": failsafe_defaults(first) + settings})
        elif run["plugin"] != "maven-surefire-plugin":
            yield run["plugin"], None
        elif all(each.facts["id"] != run["id"] for each in test_steps):
            yield f"Surefire{name}", Step(first.facts | {"settings": settings})


def _classpath(
    step: Step, outputs: _Outputs, scopes: Container[str] = _SCOPES["test"], without: Sequence[str] = ()
) -> Iterator[Path]:
    for name, classifier, scope, file in step.facts["artifacts"]:
        if scope in scopes and not any(fnmatchcase(name, p) for p in without):
            yield outputs.get((name, classifier or None)) or Path(file).resolve()


def _source_set(steps: Sequence[Step], goal: str, output: Path, classpath: tuple[Path, ...]) -> SourceSet:
    source_set = SourceSet(outputs=(output,), classpath=classpath)
    step = next((step for step in steps if step.goal == goal and _compiles_the_classes(step, output)), None)
    if step is None:
        return source_set
    prefix = "test" if goal == "testCompile" else ""
    processed = step.text("generatedTestSourcesDirectory" if prefix else "generatedSourcesDirectory")
    roots = paths(step.texts("compileSourceRoots") or step.facts["roots"], step.folder)
    generated = tuple(root for root in roots if root.is_relative_to(step.path("buildFolder")))
    arguments = compiler_arguments(_compiler_options(step))
    return replace(
        source_set,
        roots=tuple(root for root in roots if root not in generated),
        generated_roots=tuple(root for root in generated if root not in paths([processed], step.folder)),
        processor_path=paths(step.facts["processorPath"], step.folder)
        if "processorPath" in step.facts
        else None,
        release=release_in(arguments),
        encoding=step.text("encoding") or "UTF-8",
        compiler_arguments=arguments,
        java_home=step.java_home,
        filter=PathFilter(
            tuple(step.texts("testIncludes" if prefix else "includes")),
            tuple(step.texts("testExcludes" if prefix else "excludes")),
        ),
    )


def _compiles_the_classes(step: Step, output: Path) -> bool:
    """Libraries have further steps for module-info.java and for the classes of newer Java versions."""
    includes = step.texts("includes")
    only_module_info = bool(includes) and all(pattern.endswith("module-info.java") for pattern in includes)
    elsewhere = (
        step.is_on("multiReleaseOutput") or (step.folder / step.text("outputDirectory")).resolve() != output
    )
    return not (only_module_info or elsewhere)


def _compiler_options(step: Step) -> Iterator[str]:
    def level(name: str) -> str:
        return step.text(f"test{name.capitalize()}") or step.text(name)

    levels = (
        {"--release": level("release")}
        if level("release")
        else {"-source": level("source"), "-target": level("target")}
    )
    for option, value in (levels | {"-processor": ",".join(step.texts("annotationProcessors"))}).items():
        if value:
            yield from (option, value)
    if step.is_on("parameters"):
        yield "-parameters"
    if step.is_on("enablePreview"):
        yield "--enable-preview"
    if step.text("proc"):
        yield f"-proc:{step.text('proc')}"
    yield from step.texts("compilerArgs")
    yield from level("compilerArgument").split()


def _is_skipped(step: Step) -> bool:
    return any(step.is_on(name) for name in ("skip", "skipTests", "skipExec", "skipITs"))


def _user_properties(step: Step) -> dict[str, str]:
    """Surefire hands the tests every -D of the command line, which leaves those of .mvn/maven.config."""
    ours = {*_SKIPPED, *_CACHES, "maven.ext.class.path", "mutemapr.answer"}
    return {key: value for key, value in step.facts["userProperties"].items() if key not in ours}


def _inputs(root: Path, steps: Sequence[Step]) -> tuple[Path, ...]:
    inputs = {root / ".mvn", Path.home() / ".m2" / "settings.xml", Path.home() / ".m2" / "toolchains.xml"}
    for step in steps:
        poms = (folder / "pom.xml" for folder in step.folder.parents if folder.is_relative_to(root))
        inputs.update(poms, [step.folder / "src"])
        for path in paths(filter(None, step.facts["inputs"]), step.folder):
            # Some name the module's whole folder, outputs and all, as a resource to pick out its licence.
            if not path.is_relative_to(step.path("buildFolder")) and not step.folder.is_relative_to(path):
                inputs.add(path)
    return tuple(inputs)
