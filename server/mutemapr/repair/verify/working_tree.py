"""The user's uncommitted work, as a patch."""

from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.repair.verify.given import Given
from mutemapr.repair.workspace.git import Git
from mutemapr.repair.workspace.history import HEAD

NAME = "The working tree"
# Where git is not told to ignore them.
_PRODUCTS = {"target", "build", "out", ".gradle", ".idea", ".vscode"}


def working_tree(root: Path) -> Given:
    git = Git(root)
    if (changed := git.files_changed_since(HEAD, "*")) is None:
        raise UserError(f"{root} has no commit of git to compare the working tree with. Name a patch file.")
    paths = sorted(each for each in changed if not (each.is_dir() or _is_product(each.relative_to(root))))
    old: dict[Path, bytes | None] = {}
    new: dict[Path, bytes | None] = {}
    for path, committed in zip(paths, git.contents(HEAD, paths), strict=True):
        data = path.read_bytes() if path.is_file() else None
        if data and b"\r\n" in data and b"\r" not in committed and b"\0" not in committed:  # core.autocrlf
            committed = committed.replace(b"\n", b"\r\n")
        if committed != (data or b"") and not path.is_symlink():
            old[path], new[path] = committed or None, data
    if not new:
        raise UserError(f"Nothing in {root} differs from HEAD, so there is nothing to verify.")
    return Given(NAME, old, new)


def _is_product(path: Path) -> bool:
    folders = path.parts[:-1]
    return not _PRODUCTS.isdisjoint(folders[: folders.index("src")] if "src" in folders else folders)
