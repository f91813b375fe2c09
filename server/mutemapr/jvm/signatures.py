"""The classes of the JDK and of a class path, as Java source without bodies.

Each jar is read once, into an archive in the user's cache that holds one stub for each top-level class.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from filelock import FileLock

from mutemapr.errors import UserError
from mutemapr.jvm.jdk import Jdk, find_jdk
from mutemapr.jvm.process import QUICK_START, Jvm, JvmLostError, worker_jar
from mutemapr.storage import DEFAULT_MEGABYTES, cache_folder, mark_used, trim

VERSION = 2
_CHECKSUM_BYTES = 4


class Stubs:
    """A `TypeSource` that opens its archive on first use."""

    def __init__(self, archive: Path) -> None:
        self._path = archive

    def find(self, top_level_name: str) -> bytes | None:
        archive = self._archive
        return archive.read(top_level_name) if archive and top_level_name in archive.NameToInfo else None

    def names(self) -> list[str]:
        return self._archive.namelist() if self._archive else []

    @cached_property
    def _archive(self) -> ZipFile | None:
        try:
            return ZipFile(self._path)
        except (OSError, BadZipFile):
            self._path.unlink(missing_ok=True)  # the next run writes it again
            return None


def library_sources(
    classpath: Sequence[Path] = (),
    java_home: Path | None = None,
    release: int | None = None,
    cache_mb: int = DEFAULT_MEGABYTES,
) -> list[Stubs]:
    """The JDK first, as of that `release` of Java. A missing or unreadable entry has no classes."""
    jdk = find_jdk(java_home)
    older = release if release and release < jdk.version else 0
    names = {jdk.home: _archive_name(jdk.home / str(older), [jdk.java])}
    for entry in classpath:
        with contextlib.suppress(OSError):
            if files := sorted(entry.rglob("*.class")) if entry.is_dir() else [entry]:
                names[entry.absolute()] = _archive_name(entry.absolute(), files)
    try:
        folder = cache_folder(f"signatures-{VERSION}")
        archives = {entry: folder / name for entry, name in names.items()}
        for archive in archives.values():
            mark_used(archive)
            _remove_if_damaged(archive)
        if not all(archive.exists() for archive in archives.values()):
            with FileLock(folder / "lock"):
                trim(cache_mb)
                _write(
                    jdk, older, {entry: file for entry, file in archives.items() if not file.exists()}, folder
                )
    except OSError as error:
        raise UserError(f"Cannot write to the cache in {error.filename}: {error.strerror}.") from error
    return [Stubs(archive) for archive in archives.values()]


def _archive_name(entry: Path, files: Sequence[Path]) -> str:
    stamps = [(str(file), (status := file.stat()).st_size, status.st_mtime_ns) for file in files]
    return f"{_digest(str(entry))}-{_digest(repr(stamps))}.zip"


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:20]


def _write(jdk: Jdk, release: int, archives: dict[Path, Path], folder: Path) -> None:
    if not archives:  # another process was quicker
        return
    command = [str(jdk.java), *QUICK_START, "-cp", str(worker_jar()), "mutemapr.signatures.Lister"]
    with contextlib.closing(Jvm(command, folder)) as lister:
        for entry, archive in archives.items():
            for outdated in folder.glob(f"{archive.name.partition('-')[0]}-*"):
                with contextlib.suppress(OSError):
                    outdated.unlink()
            draft = archive.with_suffix(".draft")
            lister.send({"entry": None if entry == jdk.home else entry, "release": release, "archive": draft})
            try:
                lister.receive()
            except JvmLostError as error:
                raise UserError(f"The classes in {entry} cannot be listed.\n{error}") from error
            data = draft.read_bytes()
            draft.write_bytes(data + _checksum(data))  # readers of zip files pass over what follows the end
            draft.replace(archive)


def _remove_if_damaged(archive: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        data = archive.read_bytes()
        if _checksum(data[:-_CHECKSUM_BYTES]) != data[-_CHECKSUM_BYTES:]:
            archive.unlink()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)
