"""Builds the Java worker into the package. After changing server/worker, run `python hatch_build.py`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
JAR = ROOT / "server" / "mutemapr" / "jvm" / "worker.jar"


class WorkerHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_worker(strict=False)
        build_data["artifacts"].append(f"/{JAR.relative_to(ROOT).as_posix()}")


def build_worker(strict: bool) -> None:
    """`strict` fails on javac's warnings. An installation must not, since a newer JDK may add some."""
    maven = shutil.which("mvn")
    if maven is None:
        sys.exit("Building MuTemAPR needs Maven and a JDK, 17 or newer. Install them and put mvn on PATH.")
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--batch-mode", "--quiet", f"-Dworker.directory={scratch}", f"-Dworker.strict={strict}"]
        goals = ["resources:resources", "compiler:compile", "jar:jar", "shade:shade"]
        if subprocess.run([maven, *options, *goals], cwd=ROOT / "server" / "worker").returncode:
            sys.exit("Maven could not build the worker. It needs a JDK, 17 or newer, and Maven Central.")
        # A repair may be running from the old jar.
        Path(shutil.copy(Path(scratch, "worker.jar"), JAR.with_name("draft.jar"))).replace(JAR)


if __name__ == "__main__":
    build_worker(strict=True)
