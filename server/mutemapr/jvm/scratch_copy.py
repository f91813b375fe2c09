"""A scratch copy of a folder, for tests to run in. Nothing in it leads to an original that can be written."""

import contextlib
import os
import re
import shutil
import stat
from collections.abc import Collection, Set
from itertools import islice
from pathlib import Path

from mutemapr.confinement.shadow import SCRATCH_PREFIX
from mutemapr.errors import UserError

_LEFT_OUT = {".gradle", ".idea"}
_LINKED = {".git", ".hg", ".svn", ".venv", "node_modules"}
# In bytes, of a file or of what a link leads to.
_LARGEST_IF_LINKS_ARE_SAFE = 256_000_000
_LARGEST = 4_000_000_000
_BYTES_FOR_AN_ENTRY = 50_000  # many small files take as long as one large one
# Tests and builds may read ../shared or ../../pom.xml.
_LEVELS_AROUND = 2
_MOST_NEIGHBOURS = 200

# The paths in a folder that may differ, each as its parts.
_Scope = Set[tuple[str, ...]]
_ALL: _Scope = {()}


class ScratchCopy:
    def __init__(self, origin: Path, top: Path, may_link: bool = False) -> None:
        """The copy is made somewhere in `top`. It `may_link` to originals where the kernel protects them."""
        self.origin = origin
        self._top, self._may_link = top, may_link
        self.folder = top.joinpath(*origin.parts[1:][-_LEVELS_AROUND:], "" if origin.name else "root")
        # The origin and what its links lead to, with the copy of each.
        self._copies = {origin: self.folder}
        self._is_small: dict[Path, bool] = {}

    def relocated(self, text: str) -> str:
        """The text with its paths to originals leading into the copy."""
        originals = "|".join(re.escape(str(each)) for each in sorted(self._copies, reverse=True))
        return re.sub(rf"({originals})(?![\w.-])", lambda found: str(self._copies[Path(found[1])]), text)

    def copy_of(self, original: Path) -> Path | None:
        holder = next((each for each in (original, *original.parents) if each in self._copies), None)
        return holder and self._copies[holder] / original.relative_to(holder)

    def original_of(self, copy: Path) -> Path | None:
        for original, each in reversed(self._copies.items()):
            if copy.is_relative_to(each):
                return original / copy.relative_to(each)
        is_neighbour = copy.is_relative_to(self._top)
        return (
            Path(os.path.normpath(self.origin / os.path.relpath(copy, self.folder))) if is_neighbour else None
        )

    def holds(self, copy: Path) -> bool:
        """Whether no link leads from the way to it to an original."""
        return copy.parent.resolve().is_relative_to(self._top)

    def write(self, original: Path, data: bytes | None) -> bool:
        """Changes its copy until the next refresh, or for None removes it. False if it has none."""
        copy = self.copy_of(original)
        if copy is None or not self.holds(copy):
            return False
        remove(copy)
        if data is not None:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
        return True

    def refresh(self, written: Collection[Path] | None = None) -> None:
        """Makes the copy equal to the origin again. Where the `written` paths are known, only those."""
        own = [self._top] if written is None else [each for each in written if each.is_relative_to(self._top)]
        try:
            if all(self.folder in each.parents for each in own):
                self._refresh_folder(
                    self.origin, self.folder, {e.relative_to(self.folder).parts for e in own}
                )
            else:
                self._refresh_around()
                self._refresh_folder(self.origin, self.folder, _ALL)
        except OSError as error:
            raise UserError(
                f"Cannot copy the project to {self.folder}: {error}. Name another place with TMPDIR."
            ) from error

    def _refresh_around(self) -> None:
        inner = [each for each in (self.folder, *self.folder.parents) if self._top in each.parents]
        for step, original in reversed(list(zip(inner, (self.origin, *self.origin.parents), strict=False))):
            present = _real_folder(step.parent)
            present.pop(step.name, None)
            with contextlib.suppress(OSError):
                entries = list(islice(os.scandir(original.parent), _MOST_NEIGHBOURS + 1))
                for entry in entries if self._may_link and len(entries) <= _MOST_NEIGHBOURS else ():
                    if entry.name != step.name and not entry.name.startswith(SCRATCH_PREFIX):
                        present.pop(entry.name, None)
                        _link(step.with_name(entry.name), Path(entry))
            for stray in present.values():
                remove(Path(stray))

    def _refresh_folder(self, origin: Path, copy: Path, scope: _Scope) -> None:
        present = _real_folder(copy)
        for entry in os.scandir(origin):
            is_left_out = entry.name in _LEFT_OUT or (entry.name in _LINKED and not self._may_link)
            inner = _ALL if () in scope else {parts[1:] for parts in scope if parts[0] == entry.name}
            if not inner:
                present.pop(entry.name, None)
            elif not (is_left_out or entry.name.startswith(SCRATCH_PREFIX)):
                # What cannot be read, or is gone by now, is missing for the tests too.
                with contextlib.suppress(PermissionError, FileNotFoundError):
                    self._refresh_entry(entry, present.get(entry.name), copy / entry.name, inner)
                    present.pop(entry.name, None)
        for stray in present.values():
            remove(Path(stray))

    def _refresh_entry(
        self, entry: os.DirEntry[str], old: os.DirEntry[str] | None, target: Path, scope: _Scope
    ) -> None:
        original = Path(entry)
        if entry.is_symlink():
            original = Path(os.path.realpath(entry))
            if (copy := self.copy_of(original)) not in (None, target) and _link(target, copy or target):
                return
        if entry.name in _LINKED or not self._fits(entry, original):
            _link(target, original) if self._may_link else remove(target)
            return
        if entry.is_symlink():
            self._copies[original] = target
        if entry.is_dir():
            self._refresh_folder(original, target, scope)
        elif not (old and _stamp(old.stat(follow_symlinks=False)) == _stamp(entry.stat())):
            remove(target)
            shutil.copy2(entry, target)

    def _fits(self, entry: os.DirEntry[str], original: Path) -> bool:
        limit = _LARGEST_IF_LINKS_ARE_SAFE if self._may_link else _LARGEST
        if entry.is_file():
            fits = entry.stat().st_size <= limit
        elif not entry.is_dir() or (entry.is_symlink() and self.folder.is_relative_to(original)):
            return False  # a device, a broken link, or a link to where the copy itself is
        elif entry.is_symlink() and original not in self._is_small:
            fits = self._is_small[original] = _is_smaller(original, limit)
        else:
            fits = self._is_small.get(original, True)
        if not (fits or self._may_link):
            raise UserError(
                f"{entry.path} is over the limit of {limit // 10**9} GB for the scratch copy, and only Linux "
                "can protect a link to it. Move it out of the project."
            )
        return fits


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


def _real_folder(folder: Path) -> dict[str, os.DirEntry[str]]:
    """Makes it a real folder, whatever a test has put in its place. Returns what is in it."""
    if folder.is_symlink() or not folder.is_dir():
        remove(folder)
        folder.mkdir(parents=True)
    folder.chmod(0o700)
    return {entry.name: entry for entry in os.scandir(folder)}


def _link(link: Path, destination: Path) -> bool:
    """Windows lets few users make one."""
    if not (link.is_symlink() and link.readlink() == destination):
        remove(link)
        with contextlib.suppress(OSError):
            link.symlink_to(destination)
    return link.is_symlink()


def _is_smaller(folder: Path, limit: int) -> bool:
    for parent, subfolders, names in os.walk(folder):
        limit -= sum(
            _BYTES_FOR_AN_ENTRY + Path(parent, each).lstat().st_size for each in (*subfolders, *names)
        )
        if limit < 0:
            return False
    return True


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_mode
