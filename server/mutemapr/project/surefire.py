"""Reads Surefire's settings: how Maven runs a module's tests."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from mutemapr.project.arguments import jvm_arguments
from mutemapr.project.assembly import has_descriptor, paths
from mutemapr.project.description import Launch
from mutemapr.project.maven_step import Setting, Step
from mutemapr.project.patterns import PathFilter

_DEFAULT_INCLUDES = ["Test*", "*Test", "*Tests", "*TestCase"]
_DEFAULT_EXCLUDES = ["*$*"]
_REGEX = re.compile(r"%regex\[\s*([^#]*?)\s*(?:#\s*(.*?)\s*)?\]")


def failsafe_defaults(step: Step) -> list[tuple[str, Setting]]:
    """Maven fills these in only for a step that it runs."""
    properties = step.facts["properties"] | step.facts["userProperties"]
    return [
        ("includes", "IT*,*IT,*ITCase"),
        ("reportsDirectory", str(step.path("buildFolder") / "failsafe-reports")),
        *((name, properties.get(name)) for name in ("argLine", "groups", "excludedGroups", "skipITs")),
    ]


def launch_of(step: Step, classpath: tuple[Path, ...], user_properties: dict[str, str]) -> Launch:
    working_folder = (step.folder / step.text("workingDirectory")).resolve()
    suite_files = () if step.text("test") else paths(step.texts("suiteXmlFiles"), step.folder)
    classes, methods = filters_of((), ()) if suite_files else filters_of(*_patterns(step))
    provider: Literal["platform"] | None = "platform" if step.facts["runsOnlyPlatform"] == "true" else None
    outputs = step.path("output"), step.path("testOutput")
    assertions = ["-ea"] if step.text("enableAssertions") != "false" else []
    further = (
        entry.strip() for each in step.texts("additionalClasspathElements") for entry in each.split(",")
    )
    return Launch(
        working_folder=working_folder,
        classpath=paths([*classpath, *further, *step.facts["runners"]], step.folder),
        jvm_arguments=jvm_arguments([*assertions, *_arg_line(step)]),
        system_properties={
            "basedir": str(step.folder),
            **step.mapping("configurationParameters", inside="properties"),
            **step.mapping("systemProperties"),
            **step.mapping("systemPropertiesFile"),
            **step.mapping("systemPropertyVariables"),
            **user_properties,
        },
        environment=step.mapping("environmentVariables"),
        class_filters=(classes,),
        method_filter=methods,
        included_tags=_tags(step.text("groups")),
        excluded_tags=_tags(step.text("excludedGroups")),
        framework="testng" if suite_files else provider,
        java_home=step.java_home,
        isolates_classes=step.text("reuseForks") == "false" and step.text("forkCount") != "0",
        class_folders=(step.path("testOutput"),),
        order=step.text("runOrder") or "filesystem",
        suite_files=suite_files,
        uses_module_path=step.text("useModulePath") != "false" and has_descriptor(outputs),
        reports=(step.folder / (step.text("reportsDirectory") or "target/surefire-reports")).resolve(),
    )


def filters_of(included: Sequence[str], excluded: Sequence[str]) -> tuple[PathFilter, PathFilter]:
    """For classes and for methods, from patterns as -Dtest takes them."""
    includes, excludes = list(map(_split, included)), list(map(_split, excluded))
    return (
        PathFilter(
            tuple(_class_pattern(name) for name, _ in includes),
            tuple(_class_pattern(name) for name, methods in excludes if not methods),
        ),
        PathFilter(
            _method_patterns(includes) if any(methods for _, methods in includes) else (),
            _method_patterns([(name, methods) for name, methods in excludes if methods]),
        ),
    )


def _arg_line(step: Step) -> list[str]:
    properties = step.facts["properties"]
    line = re.sub(r"[@$]\{([^}]+)\}", lambda match: properties.get(match[1], ""), step.text("argLine"))
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""  # backslashes are Windows paths
    return list(words)


def _patterns(step: Step) -> tuple[list[str], list[str]]:
    """Includes and excludes."""
    includes = list(_listed(step, "test")) or list(_listed(step, "includes"))
    excludes = [] if step.text("test") else list(_listed(step, "excludes")) or _DEFAULT_EXCLUDES
    excludes = excludes + [pattern[1:] for pattern in includes if pattern.startswith("!")]
    includes = [pattern for pattern in includes if not pattern.startswith("!")] or _DEFAULT_INCLUDES
    return includes, excludes


def _split(pattern: str) -> tuple[str, str]:
    """For the class, and for its methods."""
    if regex := _REGEX.fullmatch(pattern):
        return f"%regex[{regex[1] or '.*'}]", regex[2] or ""
    name, _, methods = pattern.partition("#")
    return name, methods


def _listed(step: Step, name: str) -> Iterator[str]:
    file = step.folder / step.text(f"{name}File")
    lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
    for entry in step.texts(name) + [line for line in lines if not line.startswith("#")]:
        yield from filter(None, map(str.strip, entry.split(",")))


def _class_pattern(pattern: str) -> str:
    if pattern.startswith("%regex["):
        return pattern
    stem = re.sub(r"\.(java|class|\*)$", "", pattern.replace("\\", "/")).replace(".", "/") or "*"
    return f"**/{stem}" if stem.endswith(("**", "/")) else f"**/{stem}.class"


def _method_patterns(patterns: list[tuple[str, str]]) -> tuple[str, ...]:
    found = []
    for name, methods in patterns:
        if regex := _REGEX.fullmatch(name):  # over the class's path, which the slash tells the worker
            found.append(f"%regex[/(?:{regex[1]})#(?:{methods or '.*'})]")
        else:
            names = (f"{_dotted(name)}#{method}" for method in (methods or "*").split("+"))
            found += [f"{package}{each}" for each in names for package in ("", "*.")]
    return tuple(found)


def _dotted(pattern: str) -> str:
    return re.sub(r"\.(java|class)$", "", pattern).replace("**/", "").replace("/", ".") or "*"


def _tags(text: str) -> tuple[str, ...]:
    """A comma means "or", and within an expression it has to stay there."""
    is_expression = re.search(r"(?i)\band\b|&&|\([^)]*,", text)
    return (text,) if is_expression else tuple(filter(None, map(str.strip, text.split(","))))
