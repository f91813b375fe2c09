"""Tells which test frameworks a class path holds."""

from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile, ZipFile

_MARKERS = {
    "junit/framework/TestCase.class": "JUnit 3",
    "org/junit/Test.class": "JUnit 4",
    "org/junit/platform/engine/TestEngine.class": "JUnit Platform",
    "org/testng/TestNG.class": "TestNG",
}


def frameworks_on(classpath: Iterable[Path]) -> set[str]:
    names = {_MARKERS[marker] for entry in classpath for marker in _markers_in(entry)}
    return names - {"JUnit 3"} if "JUnit 4" in names else names  # JUnit 4 holds JUnit 3


def _markers_in(entry: Path) -> set[str]:
    if entry.is_dir():
        return {marker for marker in _MARKERS if (entry / marker).is_file()}
    try:
        with ZipFile(entry) as jar:
            return _MARKERS.keys() & jar.namelist()
    except (OSError, BadZipFile):
        return set()  # as the JVM, which skips such an entry
