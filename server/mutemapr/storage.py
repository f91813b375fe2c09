"""The user's cache folder. Anything in it may be deleted at any time."""

import atexit
import contextlib
import hashlib
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from mutemapr.errors import UserError

DEFAULT_MEGABYTES = 1000


def cache_folder(purpose: str) -> Path:
    """Where the user's cannot be written, one that lasts as long as this process."""
    try:
        return _writable(user_cache_path("mutemapr") / purpose)
    except OSError:
        return _writable(_stand_in() / purpose)


def entry_name(path: Path) -> str:
    """For what the cache keeps about that folder."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:24]


def checked_cache() -> Path:
    try:
        return _writable(user_cache_path("mutemapr") / "builds").parent
    except OSError as error:
        raise UserError(
            f"{user_cache_path('mutemapr')} cannot be written: {error.strerror}. So every run starts from "
            "nothing, and is slower. Fix that folder, or name another with XDG_CACHE_HOME."
        ) from error


def write_whole(file: Path, text: str) -> None:
    """Another run never reads half of it."""
    with tempfile.NamedTemporaryFile("w", dir=file.parent, suffix=".draft", delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(file)


def mark_used(file: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(file)


def trim(megabytes: int = DEFAULT_MEGABYTES) -> None:
    """Deletes what was used longest ago, until the rest fits."""
    root = user_cache_path("mutemapr")
    files = []
    for file in (file for suffix in ("json", "zip", "log") for file in root.glob(f"*/*.{suffix}")):
        with contextlib.suppress(OSError):
            status = file.stat()
            files.append((status.st_mtime_ns, status.st_size, file))
    room = megabytes * 1_000_000
    for _, size, file in sorted(files, reverse=True):
        room -= size
        if room < 0:
            with contextlib.suppress(OSError):
                file.unlink()


def _writable(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a build's properties may hold passwords
    tempfile.TemporaryFile(dir=folder).close()
    return folder


@cache
def _stand_in() -> Path:
    folder = tempfile.mkdtemp(prefix="mutemapr-cache-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
