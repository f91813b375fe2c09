"""The command line of a JVM that runs tests."""

import os
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from mutemapr.confinement.sandbox import Sandbox
from mutemapr.jvm.jdk import Jdk
from mutemapr.jvm.process import QUICK_START, heap_option, worker_jar
from mutemapr.jvm.scratch_copy import ScratchCopy
from mutemapr.project.description import Launch

FOR_CANDIDATES = (
    *QUICK_START,
    "-XX:+NeverActAsServerClassMachine",  # the serial collector, unless the build names another
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:-DontCompileHugeMethods",  # as those of a schema are
    # Many candidates recurse without end. These make a stack overflow cheaper.
    "-XX:StackReservedPages=0",
    "-XX:MaxJavaStackTraceDepth=128",
)
_TEMPORARY = "-Djava.io.tmpdir="
_SET_BY_WORKER = "-Dmutemapr.late."
# Windows takes 32,767 characters for the whole command.
_LONGEST_CLASSPATH = 24_000
_MANIFEST_LINE = 70


def runner_command(
    jdk: Jdk,
    launch: Launch,
    classpath: Sequence[str],
    scratch_copy: ScratchCopy,
    sandbox: Sandbox,
    megabytes: int,
    tuning: Sequence[str],
) -> list[str | Path]:
    """The build's own arguments come after ours, and win."""
    properties = [f"-D{name}={value}" for name, value in launch.system_properties.items()]
    own = _relocated(launch.jvm_arguments, scratch_copy)
    own += [each.replace("-D", _SET_BY_WORKER, 1) for each in _relocated(properties, scratch_copy)]
    ours = [agent_option(sandbox), *sandbox_options(sandbox), heap_option(megabytes), *tuning]
    entries = classpath_arguments(jdk, [*classpath, str(worker_jar())], sandbox.folder)
    return [jdk.java, *ours, *own, *entries, "mutemapr.runner.Runner"]


def agent_option(sandbox: Sandbox) -> str:
    return f"-javaagent:{worker_jar()}={sandbox.settings}"


def sandbox_options(sandbox: Sandbox) -> list[str]:
    return [f"-Duser.home={sandbox.home}", f"{_TEMPORARY}{sandbox.temporary}", "-XX:-UsePerfData"]


def _relocated(options: Sequence[str], scratch_copy: ScratchCopy) -> list[str]:
    moved = map(scratch_copy.relocated, options)
    return [each for each in moved if not each.startswith(_TEMPORARY) or _is_in_copy(each, scratch_copy)]


def _is_in_copy(option: str, scratch_copy: ScratchCopy) -> bool:
    folder = scratch_copy.folder / option.partition("=")[2]
    return folder.is_relative_to(scratch_copy.folder) and folder.is_dir()


def classpath_arguments(jdk: Jdk, entries: Sequence[str], folder: Path) -> list[str]:
    """A long one goes into a file in `folder`."""
    joined = os.pathsep.join(entries)
    if len(joined) <= _LONGEST_CLASSPATH:
        return ["-cp", joined]
    if jdk.version > 8:
        file = folder / f"classpath-{hash(joined):x}"
        if not file.exists():
            file.write_text('-cp "{}"'.format(joined.replace("\\", "\\\\").replace('"', '\\"')))
        return [f"@{file}"]
    jar = folder / f"classpath-{hash(joined):x}.jar"  # Java 8 reads no argument files
    if not jar.exists():
        header = "Class-Path: " + " ".join(Path(e).as_uri() + "/" * Path(e).is_dir() for e in entries)
        lines = (header[at : at + _MANIFEST_LINE] for at in range(0, len(header), _MANIFEST_LINE))
        with ZipFile(jar, "w") as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n" + "\n ".join(lines) + "\n")
    return ["-cp", str(jar)]
