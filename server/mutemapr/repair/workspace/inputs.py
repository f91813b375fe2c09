"""The files that a result rests on. Once one of them has changed, its fixes are no longer verified."""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterable, Set
from pathlib import Path

from mutemapr.project.description import Project
from mutemapr.project.inputs import files_in, stamp
from mutemapr.project.team import FILE

_LARGEST_HASHED = 1_000_000  # bytes
# What editors and tools leave beside a file.
_LITTER = ("~", ".swp", ".swo", ".swx", ".tmp", ".orig", ".DS_Store")


class Inputs:
    def __init__(self, project: Project, unsaved: Set[Path]) -> None:
        """Made before any is read. The editor watches the `unsaved` ones itself."""
        self._began = time.time_ns()
        sets = project.source_sets
        roots = [root for each in sets for root in each.roots]
        classpath = {entry for module in project.modules for entry in module.launch.classpath}
        built = (
            {each for s in sets for each in (*s.outputs, *s.generated_roots)}
            if project.installation
            else set()
        )
        self._built = (*built, *project.writable)
        # Where sources lie at the top, so do the user's notes and our own output.
        self._top = project.root if project.root in roots else None
        self._places = {*project.inputs, *roots, *(classpath - built), project.root / FILE}
        self._unsaved = {str(each) for each in unsaved}
        self._states = {file: (stamp(file), _digest(file)) for file in self._files()}
        self._read: set[Path] = set()

    def add_read(self, files: Iterable[Path]) -> None:
        """Files that tests opened by their paths."""
        others = (each for each in files if str(each) not in self._states and str(each) not in self._unsaved)
        self._read |= {
            each for each in others if each.is_file() and not any(map(each.is_relative_to, self._built))
        }

    def changed(self, sources_too: bool = True) -> Path | None:
        """Any one. Saving a file as it was is no change."""
        files = sorted(self._files() | self._states.keys())
        for file in (each for each in files if sources_too or not each.endswith(".java")):
            old_stamp, old_digest = self._states.get(file, (None, None))
            if stamp(file) != old_stamp and (old_digest is None or _digest(file) != old_digest):
                return Path(file)
        return next((f for f in self._read if not f.is_file() or f.stat().st_ctime_ns > self._began), None)

    def _files(self) -> set[str]:
        found = {
            file
            for place in self._places
            for file in files_in(place)
            if place != self._top or file.endswith(".java")
        }
        names = ((file, file.rpartition(os.sep)[2]) for file in found - self._unsaved)
        return {
            file
            for file, name in names
            if not name.endswith(_LITTER) and not name.startswith((".#", ".mutemapr-"))
        }


def _digest(file: str) -> bytes | None:
    with contextlib.suppress(OSError):
        if Path(file).is_file() and Path(file).stat().st_size <= _LARGEST_HASHED:
            return hashlib.blake2b(Path(file).read_bytes(), digest_size=16).digest()
    return None
