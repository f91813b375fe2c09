"""Folders of links, which stand in for what is too much to copy. A link is unfolded before it is written."""

import contextlib
import shutil
from collections.abc import Iterable
from pathlib import Path

SCRATCH_PREFIX = "mutemapr-run-"


def link_all(originals: Iterable[Path], folder: Path) -> None:
    for original in originals:
        if not original.name.startswith(SCRATCH_PREFIX):
            with contextlib.suppress(FileExistsError):
                (folder / original.name).symlink_to(original)


def unfold(link: Path) -> None:
    """A link to a file becomes a copy, and one to a folder a folder of links."""
    original = link.resolve()
    entries = list(original.iterdir()) if original.is_dir() else None
    link.unlink()
    if entries is not None:
        link.mkdir()
        link_all(entries, link)
    elif original.exists():
        shutil.copy2(original, link)
