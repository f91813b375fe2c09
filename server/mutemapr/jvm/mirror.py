"""A scratch copy of a folder, for tests to run in."""

import contextlib
import os
import re
import shutil
import stat
from pathlib import Path

from mutemapr.errors import UserError

SCRATCH_PREFIX = "mutemapr-run-"

_LEFT_OUT = {".git", ".hg", ".svn", ".gradle", ".idea", ".venv", "node_modules"}
_LARGEST_COPY = 64_000_000  # bytes; larger files are linked


class Mirror:
    def __init__(self, origin: Path, folder: Path) -> None:
        self.origin = origin
        self.folder = folder
        self._mention = re.compile(re.escape(str(origin)) + r"(?![\w.-])")

    def relocated(self, text: str) -> str:
        """The text with its paths into the origin leading into the copy."""
        return self._mention.sub(lambda _: str(self.folder), text)

    def refresh(self) -> list[str]:
        """Makes the copy equal to the origin again. Returns the files that had to be copied."""
        copied: list[str] = []
        try:
            self._refresh(self.origin, self.folder, copied)
        except OSError as error:
            raise UserError(
                f"Cannot copy the project to {self.folder}: {error}. Name another place with TMPDIR."
            ) from error
        return copied

    def _refresh(self, origin: Path, copy: Path, copied: list[str]) -> None:
        copy.mkdir(parents=True, exist_ok=True)
        copy.chmod(0o700)
        present = {entry.name: entry for entry in os.scandir(copy)}
        for entry in _entries(origin):
            old, target = present.pop(entry.name, None), copy / entry.name
            # What cannot be read, or is gone by now, is missing for the tests too.
            with contextlib.suppress(PermissionError, FileNotFoundError):
                if entry.is_dir(follow_symlinks=False):
                    if old and not old.is_dir(follow_symlinks=False):
                        target.unlink()
                    self._refresh(Path(entry), target, copied)
                elif self._refresh_file(entry, old, target):
                    copied.append(entry.path)
        for stray in present.values():
            remove(Path(stray))

    def _refresh_file(self, entry: os.DirEntry[str], old: os.DirEntry[str] | None, target: Path) -> bool:
        if entry.is_symlink() or entry.stat().st_size > _LARGEST_COPY:
            real = os.path.realpath(entry)
            destination = self.relocated(real) if entry.is_symlink() else real
            if old and old.is_symlink() and str(target.readlink()) == destination:
                return False
            if old and _stamp(old) == _stamp(entry):
                return False
            remove(target)
            with contextlib.suppress(OSError):  # Windows lets few users make links, and then a file is copied
                target.symlink_to(destination)
                return True
        if not entry.is_file() or (old and _stamp(old) == _stamp(entry)):
            return False
        remove(target)
        shutil.copy2(entry, target)
        return True


def remove(path: Path) -> None:
    """Whatever it is and whatever permissions a test left on it. It follows no link."""
    with contextlib.suppress(OSError):
        if stat.S_ISDIR(path.lstat().st_mode):
            path.chmod(0o700)
            for child in path.iterdir():
                remove(child)
            path.rmdir()
        else:
            if os.name == "nt" and not path.is_symlink():  # it keeps a read-only file
                path.chmod(0o600)
            path.unlink()


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    return [
        e for e in os.scandir(folder) if e.name not in _LEFT_OUT and not e.name.startswith(SCRATCH_PREFIX)
    ]


def _stamp(entry: os.DirEntry[str]) -> tuple[int, int, int]:
    status = entry.stat(follow_symlinks=False)
    return status.st_size, status.st_mtime_ns, status.st_mode
