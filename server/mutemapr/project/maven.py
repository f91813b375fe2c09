"""Asks Maven about a project, through MavenProbe.java."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from mutemapr.project.arguments import compiler_arguments, release_in
from mutemapr.project.assembly import Reading, assemble, paths
from mutemapr.project.description import Launch, Module, SourceSet
from mutemapr.project.maven_probe import probe_folder
from mutemapr.project.maven_step import Step
from mutemapr.project.patterns import PathFilter
from mutemapr.project.surefire import launch_of
from mutemapr.project.tool import Runner

# Plug-ins that only judge or reformat the code: they cost time, and formatters would change the user's files.
_SKIPPED = {
    f"{plugin}.skip": "true"
    for plugin in (
        *("animal.sniffer", "checkstyle", "enforcer", "forbiddenapis", "jacoco", "license", "pmd", "rat"),
        *("fmt", "formatter", "impsort", "sort", "spotless.apply", "spotless.check", "spring-javaformat"),
    )
}
_MAIN_SCOPES = ("compile", "provided", "system")
_NO_TESTS = (PathFilter(excludes=("**",)),)

# The output folder of each module of the build, by its name and a classifier.
_Outputs = Mapping[tuple[str, str | None], Path]


def ask(runner: Runner) -> str:
    maven = runner.command("Maven", "mvn", "mvnw")
    properties = _SKIPPED | {"maven.ext.class.path": str(probe_folder(runner, maven))}
    options = [
        "--batch-mode",
        "--no-snapshot-updates",
        *(f"-D{key}={value}" for key, value in properties.items()),
        *([f"-P{','.join(runner.settings.profiles)}"] if runner.settings.profiles else []),
    ]
    return runner.answer("Maven", "mvn test -DskipTests", [*maven, *options, "test"])


def read(root: Path, answer: str) -> Reading:
    steps = [Step(line) for line in answer.splitlines()]
    outputs: dict[tuple[str, str | None], Path] = {}
    by_module: dict[str, list[Step]] = {}
    for step in steps:
        by_module.setdefault(step.module, []).append(step)
        outputs |= {(step.module, None): step.path("output"), (step.module, "tests"): step.path("testOutput")}
    test_steps = [step for step in steps if step.goal == "test"]
    # A build that skips all its tests by default still has them repaired.
    test_steps = [step for step in test_steps if not _is_skipped(step)] or test_steps
    modules = [_module(own, [s for s in own if s in test_steps], outputs) for own in by_module.values()]
    java_home = _java_home((test_steps or steps)[0]) if steps else None
    return Reading(assemble(root, "maven", modules, java_home), _inputs(root, steps))


def _module(steps: Sequence[Step], test_steps: Sequence[Step], outputs: _Outputs) -> Module:
    last = steps[-1]  # by now Maven has resolved the dependencies of every scope
    output, test_output = last.path("output"), last.path("testOutput")
    main = _source_set(steps, "compile", output, tuple(_classpath(last, outputs, main_only=True)))
    test = _source_set(steps, "testCompile", test_output, (output, *_classpath(last, outputs)))
    if test_steps:
        step = test_steps[0]
        libraries = _classpath(step, outputs, without=step.texts("classpathDependencyExcludes"))
        launch = launch_of(step, (test_output, output, *libraries), _user_properties(step))
    else:
        launch = Launch(last.folder, (test_output, *test.classpath), class_filters=_NO_TESTS)
    return Module(last.module, last.folder, main, test, launch)


def _classpath(
    step: Step, outputs: _Outputs, main_only: bool = False, without: Sequence[str] = ()
) -> Iterator[Path]:
    for name, classifier, scope, file in step.facts["artifacts"]:
        if (scope in _MAIN_SCOPES or not main_only) and not any(fnmatchcase(name, p) for p in without):
            yield outputs.get((name, classifier or None)) or Path(file).resolve()


def _source_set(steps: Sequence[Step], goal: str, output: Path, classpath: tuple[Path, ...]) -> SourceSet:
    source_set = SourceSet(outputs=(output,), classpath=classpath)
    step = next((step for step in steps if step.goal == goal and _compiles_the_classes(step, output)), None)
    if step is None:
        return source_set
    prefix = "test" if goal == "testCompile" else ""
    processed = step.text("generatedTestSourcesDirectory" if prefix else "generatedSourcesDirectory")
    roots = paths(step.texts("compileSourceRoots"), step.folder)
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
    return any(step.is_on(name) for name in ("skip", "skipTests", "skipExec"))


def _user_properties(step: Step) -> dict[str, str]:
    """Surefire hands the tests every -D of the command line, which leaves those of .mvn/maven.config."""
    ours = {*_SKIPPED, "maven.ext.class.path", "mutemapr.answer"}
    return {key: value for key, value in step.facts["userProperties"].items() if key not in ours}


def _java_home(step: Step) -> str:
    java = step.text("jvm") or step.facts["toolchainJava"]
    return str(Path(java).parent.parent) if java else str(step.facts["javaHome"])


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
