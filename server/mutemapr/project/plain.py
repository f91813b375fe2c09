"""A project without a build file: source folders, test folders and a class path."""

import os
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.project.description import Launch, Module, Project, ProjectOptions, SourceSet
from mutemapr.project.patterns import PathFilter

_TEST_FILES = ("**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java")


def plain_project(root: Path, options: ProjectOptions) -> Project:
    if options.classpath is None:
        raise UserError(
            f"{root} has no pom.xml or build.gradle to take a class path from. Run this in the project's "
            "folder, or name the jars that the tests need, JUnit's among them, with --classpath."
            if not options.is_plain
            else "--source-dir and --test-dir need --classpath too: name the jars that the tests need."
        )
    libraries = expand_classpath(options.classpath, root)
    sources = _folders(root, options.source_dirs, "src/main/java", "--source-dir")
    tests = _folders(root, options.test_dirs, "src/test/java", "--test-dir")
    # Where one folder holds both, only their names tell tests from main code.
    by_name = _TEST_FILES if set(sources) & set(tests) else ()
    test_resources = tuple(folder for folder in _resources(tests) if folder not in _resources(sources))
    main = SourceSet(
        roots=sources,
        outputs=_resources(sources),
        # With those on it, the main code would have to be compiled after its tests.
        classpath=tuple(entry for entry in libraries if entry not in test_resources),
        filter=PathFilter(excludes=_nested(tests, sources) + by_name),
    )
    test = SourceSet(
        roots=tests,
        outputs=test_resources,
        classpath=main.outputs + libraries,
        filter=PathFilter(includes=by_name, excludes=_nested(sources, tests)),
    )
    # Such projects often keep resources among their sources.
    classpath = dict.fromkeys(test.outputs + main.outputs + libraries + tests + sources)
    launch = Launch(working_folder=root, classpath=tuple(classpath), jvm_arguments=("-ea",))
    return Project(root, "plain", (Module(root.name, root, main, test, launch),))


def expand_classpath(text: str, base: Path) -> tuple[Path, ...]:
    """Reads a class path as `java -cp` does, with relative entries starting at `base`."""
    entries: list[Path] = []
    for entry in filter(None, text.strip().split(os.pathsep)):
        path = base / os.path.expanduser(entry)  # noqa: PTH111 - Path.expanduser raises on an unknown user
        takes_all_jars = path.name in ("*", "*.jar")
        if not (path.parent if takes_all_jars else path).exists():
            raise UserError(f"The class path names {path}, which does not exist. Correct --classpath.")
        entries += sorted(path.parent.glob("*.[jJ][aA][rR]")) if takes_all_jars else [path]
    return tuple(dict.fromkeys(entry.resolve() for entry in entries))


def _folders(root: Path, given: tuple[Path, ...], default: str, flag: str) -> tuple[Path, ...]:
    folders = tuple((root / folder).resolve() for folder in given or (Path(default),))
    for folder in folders:
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}. Name the right one with {flag}.")
    return folders


def _resources(roots: tuple[Path, ...]) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(root.parent / "resources" for root in roots))


def _nested(inner: tuple[Path, ...], outer: tuple[Path, ...]) -> tuple[str, ...]:
    return tuple(f"{i.relative_to(o).as_posix()}/" for i in inner for o in outer if o in i.parents)
