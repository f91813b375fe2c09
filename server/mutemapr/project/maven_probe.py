"""Compiles MavenProbe.java, once, against the user's own Maven."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.project.failure import build_failure
from mutemapr.project.tool import ToolRunner
from mutemapr.storage import cache_folder

_SOURCE = Path(__file__).with_name("MavenProbe.java")


def probe_folder(runner: ToolRunner, maven: Sequence[str]) -> Path:
    """A class path entry for `-Dmaven.ext.class.path`."""
    folder = cache_folder("builds") / f"probe-{hashlib.sha256(_SOURCE.read_bytes()).hexdigest()[:24]}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "probe")
            _compile(runner, maven, draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another run was quicker
                    raise
    return folder


def _compile(runner: ToolRunner, maven: Sequence[str], output: Path) -> None:
    about = runner.run([*maven, "--batch-mode", "--version"]).output
    maven_home = re.search(r"Maven home: (.+)", about)
    if not maven_home:
        raise build_failure("Maven", "mvn --version", about)
    runtime = re.search(r"(?:runtime|Java home): (.+)", about)
    folders = [Path(runtime[1], "bin"), Path(runtime[1]).parent / "bin"] if runtime else []
    javac = shutil.which("javac", path=os.pathsep.join([*map(str, folders), *os.get_exec_path()]))
    if javac is None:
        raise UserError("Maven runs on a Java without javac. Install a JDK, and name it with --java-home.")
    index = output / "META-INF" / "sisu" / "javax.inject.Named"
    index.parent.mkdir(parents=True)
    index.write_text("mutemapr.MavenProbe\n")
    jars = [jar for name in ("lib", "boot") for jar in Path(maven_home[1], name).glob("*.jar")]
    options = ["-source", "8", "-target", "8", "-proc:none", "-nowarn", "-d", str(output)]
    outcome = runner.run([javac, *options, "-cp", os.pathsep.join(map(str, jars)), str(_SOURCE)])
    if not outcome.succeeded:
        raise UserError(f"The Maven in {maven_home[1]} is not supported. Use 3.6 or newer.\n{outcome.output}")
