"""What a build says about a project, in the same terms for Maven, Gradle and plain folders.

Paths are absolute. Class paths name other modules by their `outputs`, never by their jars, and may name
folders that do not exist. Everything goes on the class path: `module-info.java` is not compiled.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from mutemapr.project.patterns import EVERYTHING, PathFilter, regex_of
from mutemapr.project.team import TeamSettings

BuildTool = Literal["maven", "gradle", "plain"]


class NotRun(NamedTuple):
    """A suite, a task or a test that the build has and that we did not run."""

    what: str
    why: str


@dataclass(frozen=True)
class SourceSet:
    """Sources that are compiled together: a module's main code, or its tests."""

    roots: tuple[Path, ...] = ()
    # Compiled along with the roots but never edited. What annotation processors write is not among them.
    generated_roots: tuple[Path, ...] = ()
    # Where the build put this set's resources and classes. Its Java classes may be older than their sources.
    outputs: tuple[Path, ...] = ()
    # To compile against. That of the tests holds the outputs of the main code.
    classpath: tuple[Path, ...] = ()
    # None: javac looks for annotation processors on the class path. Empty: there are none.
    processor_path: tuple[Path, ...] | None = None
    # The language level, if the build sets one.
    release: int | None = None
    encoding: str = "UTF-8"
    # For javac as they are: --release or -source and -target, -parameters, -Akey=value, -processor...
    # Never paths, the encoding, debug or warning options.
    compiler_arguments: tuple[str, ...] = ()
    # The JDK that the build compiles them with.
    java_home: Path | None = None
    filter: PathFilter = EVERYTHING

    def files(self) -> list[Path]:
        """The Java files that the build compiles, generated ones too."""
        found = (
            file
            for root in (*self.roots, *self.generated_roots)
            for file in sorted(root.rglob("*.java"))
            if file.name != "module-info.java" and file.is_file() and self._admits(file, root)
            if root in self.roots or not self._is_stub(file.relative_to(root))
        )
        return list(dict.fromkeys(found))

    def holds(self, file: Path) -> bool:
        roots = (*self.roots, *self.generated_roots)
        return any(file.is_relative_to(root) and self._admits(file, root) for root in roots)

    def _is_stub(self, generated: Path) -> bool:
        """Groovy writes an empty one for each of its classes. The real class names its own source file."""
        built = (output / generated.with_suffix(".class") for output in self.outputs)
        return any(
            os.fsencode(f"{generated.stem}.groovy") in each.read_bytes() for each in built if each.is_file()
        )

    def _admits(self, file: Path, root: Path) -> bool:
        return self.filter.admits(file.relative_to(root).as_posix())


@dataclass(frozen=True)
class Launch:
    """How the build runs a module's tests."""

    working_folder: Path
    # Complete and in order: the module's own outputs, other modules, libraries, JUnit's launcher.
    classpath: tuple[Path, ...] = ()
    # Holds -ea unless the build turns assertions off.
    jvm_arguments: tuple[str, ...] = ()
    # Set once the JVM has started.
    system_properties: dict[str, str] = field(default_factory=dict)
    # On top of our own.
    environment: dict[str, str] = field(default_factory=dict)
    # Over class files, such as shop/CartTest.class. A class has to pass all of them.
    class_filters: tuple[PathFilter, ...] = ()
    # Over names such as shop.CartTest#total.
    method_filter: PathFilter = EVERYTHING
    # JUnit Platform tag expressions, JUnit 4 category classes or TestNG groups.
    included_tags: tuple[str, ...] = ()
    excluded_tags: tuple[str, ...] = ()
    included_engines: tuple[str, ...] = ()
    excluded_engines: tuple[str, ...] = ()
    java_home: Path | None = None
    # Whether each test class gets a JVM of its own.
    isolates_classes: bool = False
    # None: whichever the class path holds.
    framework: Literal["platform", "junit4", "testng"] | None = None
    # Where the build looks for test classes, whatever language they were written in.
    class_folders: tuple[Path, ...] = ()
    # Of the classes, as Surefire's `runOrder` names it.
    order: str = "alphabetical"
    # TestNG's. They alone say which classes run.
    suite_files: tuple[Path, ...] = ()
    uses_module_path: bool = False
    # The folder of its XML reports.
    reports: Path | None = None

    @property
    def filters_tests(self) -> bool:
        named = self.included_tags, self.excluded_tags, self.included_engines, self.excluded_engines
        return any(named) or self.method_filter != EVERYTHING

    def runs_class(self, binary_name: str) -> bool:
        """Whether the build hands this class, such as `shop.CartTest`, to the test framework."""
        file = binary_name.replace(".", "/") + ".class"
        return all(filter.admits(file) for filter in self.class_filters)


@dataclass(frozen=True)
class Execution:
    """A further way in which the build runs a module's test classes, such as Failsafe's."""

    name: str
    launch: Launch
    # Whether the build's plain test command runs it.
    is_default: bool
    # Its own, if it does not run the module's tests.
    sources: SourceSet = field(default_factory=SourceSet)


@dataclass(frozen=True)
class TestTask:
    """A further one of Gradle's. Learning more may download a JDK or libraries, so that waits until asked."""

    name: str
    # Of the sources, in any language, that it may run and `test` does not.
    roots: tuple[Path, ...]
    class_filter: PathFilter
    reports: Path

    def classes(self) -> list[str]:
        files = (file.relative_to(root) for root in self.roots for file in root.rglob("*.*"))
        names = (file.with_suffix("").as_posix() for file in files)
        return [name.replace("/", ".") for name in names if self.class_filter.admits(f"{name}.class")]


@dataclass(frozen=True)
class Module:
    name: str
    folder: Path
    main: SourceSet
    test: SourceSet
    launch: Launch
    # Names of the modules on any of its class paths, direct or not.
    dependencies: tuple[str, ...] = ()
    executions: tuple[Execution, ...] = ()
    undescribed_tasks: tuple[TestTask, ...] = ()
    # Its tests that we cannot run.
    not_run: tuple[NotRun, ...] = ()
    # For a module that stands for an execution of another.
    stands_for: Execution | None = None

    def module_for(self, execution: Execution) -> "Module":
        name = f"{self.name} ({execution.name})"
        return Module(
            name, self.folder, SourceSet(), execution.sources, execution.launch, stands_for=execution
        )


@dataclass(frozen=True)
class Installation:
    """The Maven or Gradle that answered, so that it can be run again without the user's home folder."""

    home: Path
    # Maven's local repository, or Gradle's user home.
    repository: Path
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Project:
    root: Path
    tool: BuildTool
    # Each after those that it depends on.
    modules: tuple[Module, ...]
    settings: TeamSettings = field(default_factory=TeamSettings)
    installation: Installation | None = None
    # Files and folders whose change may change this description or the build's outputs.
    inputs: tuple[Path, ...] = ()
    # The build's other modules, if the user named only a part of it.
    left_out: tuple[Module, ...] = ()
    # What the user should know of how it was read.
    notes: tuple[str, ...] = ()

    @property
    def source_sets(self) -> list[SourceSet]:
        return [each for module in self.modules for each in (module.main, module.test)]

    @property
    def writable(self) -> tuple[Path, ...]:
        """The folders that the team lets tests write to."""
        folders = (os.path.expanduser(each) for each in self.settings.writable)  # noqa: PTH111 - never raises
        return tuple((self.root / each).resolve() for each in folders)

    def may_edit(self, file: Path) -> bool:
        return not any(self._protects(pattern, file) for pattern in self.settings.never_edit)

    def serves_only_tests(self, module: Module) -> bool:
        """Whether other modules use it, and only for their tests."""
        users = [each for each in (*self.modules, *self.left_out) if module.name in each.dependencies]
        return bool(users) and all(set(module.main.outputs).isdisjoint(each.main.classpath) for each in users)

    def idle_patterns(self) -> list[str]:
        """Those of `never_edit` that protect no source file, and so may be mistyped."""
        patterns = self.settings.never_edit
        modules = (*self.modules, *self.left_out) if patterns else ()
        files = [file for each in modules for file in (*each.main.files(), *each.test.files())]
        return [each for each in patterns if not any(self._protects(each, file) for file in files)]

    def with_executions(self, wanted: Callable[[Module], bool]) -> "Project":
        """The default executions, and those that are wanted, become modules that only run tests."""
        further = (module.module_for(each) for module in self.modules for each in module.executions)
        chosen = (
            each for each in further if (each.stands_for and each.stands_for.is_default) or wanted(each)
        )
        return replace(self, modules=(*self.modules, *chosen))

    def _protects(self, pattern: str, file: Path) -> bool:
        return _protected_by(pattern, self.root).fullmatch(file.as_posix()) is not None

    def module_of(self, file: Path) -> Module | None:
        return next((m for m in self.modules if m.main.holds(file) or m.test.holds(file)), None)


@dataclass(frozen=True)
class ProjectOptions:
    """What the user said. A class path or a folder makes the project a plain one, whatever build file it has.

    Relative paths start at the project's root.
    """

    classpath: str | None = None  # as java -cp takes it, `lib/*` too
    source_dirs: tuple[Path, ...] = ()
    test_dirs: tuple[Path, ...] = ()
    encoding: str | None = None
    java_home: Path | None = None
    # Where there is both a POM and a Gradle script.
    tool: BuildTool | None = None
    # Gradle's further ones that are to become executions.
    test_tasks: tuple[str, ...] = ()

    @property
    def is_plain(self) -> bool:
        return self.classpath is not None or bool(self.source_dirs or self.test_dirs)


@cache
def _protected_by(pattern: str, root: Path) -> re.Pattern[str]:
    """A pattern that names a folder covers all that is in it, wherever a link puts it."""
    parts = Path(pattern.replace("\\", "/").removeprefix(root.as_posix()).strip("/")).parts
    plain = list(takewhile(lambda part: not re.search(r"[*?]|%regex\[", part), parts))
    rest = "/".join(parts[len(plain) :]) if "%regex[" not in pattern else pattern
    start = re.escape(root.joinpath(*plain).resolve().as_posix())
    return re.compile(f"{start}{f'/(?:{regex_of(rest).pattern})' if rest else ''}(?:/.*)?")
