"""Writes a fix into the user's files: all of them or none, even if the process is killed."""

import contextlib
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from mutemapr.errors import UserError
from mutemapr.repair.report.result import FileChange
from mutemapr.storage import cache_folder

# It lists the files for as long as a fix is being written. The cache may go at any time, so it is not there.
_JOURNAL = ".mutemapr-journal"


def apply(root: Path, changes: Sequence[FileChange], changed_input: Callable[[], Path | None]) -> None:
    """Nothing is written if `changed_input` names a file."""
    targets = [change.path.resolve() for change in changes]
    try:
        with _sole_writer(root):
            _roll_back(root)
            for target, change in zip(targets, changes, strict=True):
                if not os.access(target, os.W_OK) and target.exists():
                    raise UserError(f"{change.path} is read-only. Nothing was changed.")
                if target.read_bytes() != change.old_bytes:
                    raise _outdated(target)
            if file := changed_input():
                raise _outdated(file)
            try:
                _write(root, dict(zip(targets, (c.new_bytes for c in changes), strict=True)))
            finally:
                _roll_back(root)
    except (OSError, UnicodeError) as error:
        raise UserError(f"Cannot apply the fix: {error}. Nothing was changed.") from error


def recover(root: Path) -> list[Path]:
    """Takes back what a killed run had written of a fix. Returns the files that it put back."""
    if not (root / _JOURNAL).exists():
        return []
    try:
        with _sole_writer(root):
            return _roll_back(root)
    except OSError as error:
        raise UserError(f"A fix was left half written, and cannot be taken back: {error}.") from error


def _write(root: Path, contents: dict[Path, bytes]) -> None:
    """Both versions of every file are written out first, so that all that is left to do is renaming."""
    listing = {os.path.relpath(target, root): _digest(data) for target, data in contents.items()}
    _save(root / _JOURNAL, json.dumps(listing).encode())
    for target, data in contents.items():
        for version, content in (("old", target.read_bytes()), ("new", data)):
            _save(_draft(target, version), content)
            shutil.copymode(target, _draft(target, version))
    for target in contents:
        _draft(target, "new").replace(target)


def _roll_back(root: Path) -> list[Path]:
    """A fix that was written whole stays, and so does a file that the user has edited since."""
    journal = root / _JOURNAL
    listing: dict[Path, object] = {}
    with contextlib.suppress(FileNotFoundError, ValueError, AttributeError):  # then no draft was begun
        listing = {root / name: digest for name, digest in json.loads(journal.read_bytes()).items()}
    is_whole = not any(_draft(target, "new").exists() for target in listing)
    written = [t for t, digest in listing.items() if t.is_file() and _digest(t.read_bytes()) == digest]
    restored = [target for target in written if not is_whole and _draft(target, "old").exists()]
    for target in restored:
        _draft(target, "old").replace(target)
    for version in ("old", "new"):
        for target in listing:
            _draft(target, version).unlink(missing_ok=True)
    journal.unlink(missing_ok=True)
    return restored


@contextlib.contextmanager
def _sole_writer(root: Path) -> Iterator[None]:
    """It leaves no file in the project."""
    if sys.platform == "win32":
        with FileLock(cache_folder("locks") / _digest(os.fsencode(root))):
            yield
    else:
        import fcntl

        folder = os.open(root, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)


def _save(file: Path, data: bytes) -> None:
    with file.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _draft(target: Path, version: str) -> Path:
    return target.with_name(f".mutemapr-{target.stem}.{version}")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _outdated(file: Path) -> UserError:
    return UserError(f"{file} has changed since it was read. Nothing was changed. Repair it again.")
