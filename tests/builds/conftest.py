import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.jvm.jdk import find_jdk

PROJECTS = Path(__file__).with_name("projects")
JDK_FOLDERS = ("/usr/lib/jvm/*", "/Library/Java/JavaVirtualMachines/*/Contents/Home")


def missing(what):
    """Continuous integration must have every tool."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Missing: {what}")


@pytest.fixture(scope="session")
def copy_project(tmp_path_factory):
    def copy(name, tool):
        if not shutil.which(tool):
            missing(f"{tool} on PATH")
        return shutil.copytree(PROJECTS / name, tmp_path_factory.mktemp("my projects").resolve() / name)

    return copy


@pytest.fixture(scope="session")
def jdk():
    def find(version):
        named = [Path(home) for name, home in os.environ.items() if name.startswith(f"JAVA_HOME_{version}")]
        for home in [*named, *(home for pattern in JDK_FOLDERS for home in Path("/").glob(pattern[1:]))]:
            try:
                if find_jdk(home).version == version:
                    return home
            except UserError:
                continue
        return missing(f"JDK {version}; name it with JAVA_HOME_{version}")

    return find


@pytest.fixture(scope="session")
def mutemapr():
    def run(folder, *arguments, **environment):
        command = [sys.executable, "-m", "mutemapr", *map(str, arguments)]
        return subprocess.run(
            command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8"
        )

    return run


@pytest.fixture(scope="session")
def repair(mutemapr):
    def run(folder, *arguments, **environment):
        done = mutemapr(folder, "repair", "--json", "--top", "1", "--jobs", "1", *arguments, **environment)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run
