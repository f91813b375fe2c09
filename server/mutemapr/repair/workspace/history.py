"""What git knows of recent changes. Outside a repository it knows nothing."""

import os
import subprocess
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import source_text
from mutemapr.repair.workspace.paths import relative
from mutemapr.repair.workspace.program import SourceFile

UNCOMMITTED, LAST_COMMIT = "HEAD", "HEAD~1"


class History:
    def __init__(self, root: Path, since: str | None) -> None:
        self._root = root
        self._since = self._commit(since) if since else UNCOMMITTED
        self._changed_files = cache(self._files_changed_since)
        self._lines = cache(self._lines_at)
        self.changed_lines = cache(self._changed_lines)

    def is_undone_by(self, file: SourceFile, after: bytes, revision: str) -> bool:
        """Whether the edit brings back only lines that the revision had, and takes only newer ones away."""
        lines = self._lines(file, revision)
        if not lines:
            return False
        then, now, fixed = Counter(lines), Counter(_squeezed(file.data)), Counter(_squeezed(after))
        return fixed - now <= then - now and now - fixed <= now - then

    def _commit(self, revision: str) -> str:
        """For `main...` or `main...HEAD`, where the two parted."""
        one, dots, other = revision.partition("...")
        question = ("merge-base", "--", one or "HEAD", other or "HEAD")
        done = self._run(
            *(question if dots else ("rev-parse", "--verify", "--end-of-options", f"{one}^{{commit}}"))
        )
        if not done.returncode:
            return done.stdout.decode().strip()
        said = " ".join(done.stderr.decode(errors="replace").split())
        if self._git("rev-parse", "--is-shallow-repository") == b"true\n":
            said = "The clone is shallow: fetch more of it, as with `git fetch --unshallow`."
        raise UserError(f"--since needs a commit, and git finds none for {revision} in {self._root}. {said}")

    def _changed_lines(self, file: SourceFile) -> set[int]:
        """New lines, and those on either side of a gap. Comparing pairs of lines takes no diff."""
        old = self._lines(file, self._since)
        if old is None:
            return set()
        known, neighbours = set(old), set(pairwise(old))
        lines = [(n, code) for n, line in enumerate(file.data.splitlines(), 1) for code in _squeezed(line)]
        changed = {number for number, code in lines if code not in known}
        for (first, one), (second, other) in pairwise(lines):
            if (one, other) not in neighbours and one in known and other in known:
                changed |= {first, second}
        return changed

    def _lines_at(self, file: SourceFile, revision: str) -> list[bytes] | None:
        """None for a file that has not changed since."""
        changed = self._changed_files(revision)
        if changed is None or (file.path not in changed and not file.is_unsaved):
            return None
        old = self._git("show", f"{revision}:./{relative(file.path, self._root)}")
        return _squeezed(source_text(old or b"", file.unit.sources.encoding).encode())

    def _files_changed_since(self, revision: str) -> set[Path] | None:
        listing = self._git("diff", "--name-only", "--relative", "-z", "--end-of-options", revision, "--")
        if listing is None:
            return None
        listing += self._git("ls-files", "--others", "--exclude-standard", "-z", "--", "*.java") or b""
        return {self._root / os.fsdecode(name) for name in listing.split(b"\0") if name}

    def _git(self, *arguments: str) -> bytes | None:
        done = self._run(*arguments)
        return None if done.returncode else done.stdout

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = ["git", "--no-optional-locks", *arguments]
        try:
            return subprocess.run(command, cwd=self._root, stdin=subprocess.DEVNULL, capture_output=True)
        except OSError as error:
            return subprocess.CompletedProcess(command, 1, b"", f"git: {error.strerror}.".encode())


def _squeezed(data: bytes) -> list[bytes]:
    """The lines that are not blank, without their spaces."""
    return [code for line in data.splitlines() if (code := b"".join(line.split()))]
