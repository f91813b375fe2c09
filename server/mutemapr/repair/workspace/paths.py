"""Paths as git and the user name them."""

import os
from pathlib import Path


def relative(path: Path, root: Path) -> str:
    is_on_same_drive = path.drive == root.drive
    return (Path(os.path.relpath(path, root)) if is_on_same_drive else path).as_posix()


def repository_root(folder: Path) -> Path:
    """The folder itself if it is in no git repository."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
