import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tools import missing

PROJECTS = Path(__file__).with_name("projects")
# The command, but it settles for the first fix.
HASTY = "from mutemapr.repair import loop; loop._MOST_EXTRA_SECONDS = 0; import mutemapr.__main__"


@pytest.fixture(scope="session")
def copy_project(tmp_path_factory):
    def copy(name, tool):
        if not shutil.which(tool):
            missing(f"{tool} on PATH")
        return shutil.copytree(PROJECTS / name, tmp_path_factory.mktemp("my projects").resolve() / name)

    return copy


@pytest.fixture(scope="session")
def mutemapr():
    def run(folder, *arguments, **environment):
        command = [sys.executable, "-c", HASTY, *map(str, arguments)]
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
