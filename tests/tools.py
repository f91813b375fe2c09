"""Programs that only some machines have."""

import os
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.jvm.jdk import find_jdk

JDK_FOLDERS = ("/usr/lib/jvm/*", "/Library/Java/JavaVirtualMachines/*/Contents/Home")


def missing(what):
    """Continuous integration must have every tool."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Missing: {what}")


def jdk(version):
    named = [Path(home) for name, home in os.environ.items() if name.startswith(f"JAVA_HOME_{version}")]
    for home in [*named, *(home for pattern in JDK_FOLDERS for home in Path("/").glob(pattern[1:]))]:
        try:
            if find_jdk(home).version == version:
                return home
        except UserError:
            continue
    return missing(f"JDK {version}; name it with JAVA_HOME_{version}")
