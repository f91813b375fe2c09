"""Keeps those of a build's javac and java options that matter for running its tests on a class path."""

import re
from collections.abc import Iterable, Iterator

_MODULE_OPTIONS = ("--add-exports", "--add-opens", "--add-modules")
_LANGUAGE_OPTIONS = ("--release", "-source", "--source", "-target", "--target", "-processor")
_LAYOUT_OPTIONS = (
    "--add-reads",
    "--patch-module",
    "--module-path",
    "-p",
    "--limit-modules",
    "-cp",
    "-classpath",
)
_COMPILER_FLAGS = re.compile(r"-A.+|-parameters|--enable-preview|-proc:(none|full)|-XDignore\.symbol\.file.*")
# Coverage agents would write to the build's reports, and a debugger would wait for a connection.
_TOOL_AGENTS = re.compile(r"-javaagent:.*jacoco[^/\\=]*\.jar(=.*)?|-agentlib:jdwp.*|-Xrunjdwp.*")


def compiler_arguments(arguments: Iterable[str]) -> tuple[str, ...]:
    """Leaves out lints, -Werror and plug-ins such as Error Prone: they judge style, and are slow."""
    kept: list[str] = []
    for option, value in _options(arguments):
        if option in _MODULE_OPTIONS:
            kept += _for_classpath(option, value)
        elif option in _LANGUAGE_OPTIONS:
            kept += (option, value)
        elif _COMPILER_FLAGS.fullmatch(option):
            kept.append(option)
    return tuple(kept)


def release_in(arguments: Iterable[str]) -> int | None:
    levels = [
        value for option, value in _options(arguments) if option in ("--release", "-source", "--source")
    ]
    return int(levels[-1].removeprefix("1.")) if levels else None


def jvm_arguments(arguments: Iterable[str]) -> tuple[str, ...]:
    kept: list[str] = []
    for option, value in _options(arguments):
        if option in _MODULE_OPTIONS:
            kept += _for_classpath(option, value)
        elif option not in _LAYOUT_OPTIONS and not _TOOL_AGENTS.fullmatch(option):
            kept.append(option)
    return tuple(kept)


def _options(arguments: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs each option with its value, whether that follows an equals sign or stands apart."""
    remaining = iter(arguments)
    for argument in remaining:
        option, _, value = argument.partition("=")
        if option in _MODULE_OPTIONS + _LANGUAGE_OPTIONS + _LAYOUT_OPTIONS:
            yield option, value or next(remaining, "")
        else:
            yield argument, ""


def _for_classpath(option: str, value: str) -> list[str]:
    """On the class path only the JDK is made of modules, and all other code is unnamed."""
    subjects = value.split(",") if option == "--add-modules" else [value.partition("=")[0] + "=ALL-UNNAMED"]
    return [f"{option}={subject}" for subject in subjects if subject.startswith(("java.", "jdk."))]
