"""The user's cache folder. Anything in it may be deleted at any time."""

import contextlib
import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

DEFAULT_MEGABYTES = 1000


def cache_folder(purpose: str) -> Path:
    folder = user_cache_path("mutemapr") / purpose
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a build's properties may hold passwords
    return folder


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
    for file in (*root.glob("*/*.json"), *root.glob("*/*.zip")):
        with contextlib.suppress(OSError):
            status = file.stat()
            files.append((status.st_mtime_ns, status.st_size, file))
    room = megabytes * 1_000_000
    for _, size, file in sorted(files, reverse=True):
        room -= size
        if room < 0:
            with contextlib.suppress(OSError):
                file.unlink()
