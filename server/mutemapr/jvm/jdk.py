"""Finds the JDK that compiles and tests a project."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.project.description import Project

OLDEST = 8
_REMEDY = f"Install a JDK, version {OLDEST} or newer, and name it with JAVA_HOME or --java-home."


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: int

    @property
    def java(self) -> Path:
        return _program(self.home, "java")

    @property
    def javac(self) -> Path:
        return _program(self.home, "javac")


def find_jdk(java_home: Path | None = None) -> Jdk:
    """The one given, else that of JAVA_HOME, else the one whose javac is on PATH."""
    if named := java_home or os.environ.get("JAVA_HOME"):
        return _checked(Path(named).resolve())
    javac = shutil.which("javac")
    if javac is None:
        raise UserError(f"No JDK was found: JAVA_HOME is not set and javac is not on PATH. {_REMEDY}")
    return _checked(_home_of(Path(javac).resolve()))


def compiling_jdk(project: Project, java_home: Path | None) -> Jdk:
    """The one given, else the newest that the build compiles with. It can compile for the older ones."""
    homes = [] if java_home else [each.java_home for each in project.source_sets if each.java_home]
    return (
        max(map(find_jdk, dict.fromkeys(homes)), key=lambda each: each.version)
        if homes
        else find_jdk(java_home)
    )


def _checked(home: Path) -> Jdk:
    if home.name == "jre":  # what Java 8 calls its home
        home = home.parent
    if not (_program(home, "java").is_file() and _program(home, "javac").is_file()):
        raise UserError(f"{home} is not a JDK: it has no bin/javac. {_REMEDY}")
    version = _version(home)
    if version < OLDEST:
        raise UserError(f"The JDK in {home} is version {version}. {_REMEDY}")
    return Jdk(home, version)


def _home_of(javac: Path) -> Path:
    home = javac.parent.parent
    # Otherwise it is a stand-in, such as those of macOS and of version managers.
    return home if (home / "release").is_file() else Path(_property(javac.with_stem("java"), "java.home"))


def _version(home: Path) -> int:
    release = home / "release"
    stated = release.is_file() and re.search(r'JAVA_VERSION="(\d[^"]*)', release.read_text(errors="replace"))
    version = stated[1] if stated else _property(_program(home, "java"), "java.specification.version")
    return int(re.split(r"\D", version.removeprefix("1."))[0])


@cache
def _property(java: Path, name: str) -> str:
    command = [str(java), "-XshowSettings:properties", "-version"]
    try:
        settings = subprocess.run(command, capture_output=True, text=True, errors="replace").stderr
    except OSError as error:
        raise UserError(f"{java} cannot be started: {error.strerror}. {_REMEDY}") from error
    if found := re.search(rf"^\s*{re.escape(name)} = (.+)$", settings, re.MULTILINE):
        return found[1]
    raise UserError(f"{java} does not run. {_REMEDY}")


def _program(home: Path, name: str) -> Path:
    return home / "bin" / (f"{name}.exe" if os.name == "nt" else name)
