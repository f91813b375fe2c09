"""Reads a repository, and writes nothing to it. Only plumbing is used, which no diff setting changes."""

import os
import subprocess
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.repair.workspace.paths import relative

# As a revision.
INDEX = ":0"
_TRUNKS = ("@{upstream}", "origin/HEAD", "main", "master")


class Git:
    """Outside a repository, and without git, it knows nothing."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @property
    def tracks_files(self) -> bool:
        return bool(self._output("ls-files", "--", "*.java"))

    def commit(self, revision: str) -> str | None:
        return self._asked_for(revision).stdout.decode().strip() or None

    def named_commit(self, revision: str) -> str:
        """One that the user has named."""
        if commit := self.commit(revision):
            return commit
        said = " ".join(self._asked_for(revision).stderr.decode(errors="replace").split())
        if self._output("rev-parse", "--is-shallow-repository") == b"true\n":
            said = "The clone is shallow: fetch more of it, as with `git fetch --unshallow`."
        raise UserError(f"--since needs a commit, and git finds none for {revision} in {self._root}. {said}")

    def before_recent_changes(self, count: int) -> list[str]:
        """The parents of the last commits that changed Java code, newest first. Then the branch's base."""
        question = ("rev-list", "--first-parent", f"--max-count={count}", "HEAD", "--", "*.java")
        commits = (self._output(*question) or b"").decode().split()
        oldest = [self.commit(f"{commits[-1]}^")] if commits else []
        bases = (self.commit(f"{trunk}...") for trunk in _TRUNKS if len(commits) == count)
        return [*commits[1:], *filter(None, [*oldest, next(filter(None, bases), None)])]

    def files_changed_since(self, revision: str, pattern: str = "*.java") -> set[Path] | None:
        """Perhaps also some that were only touched. None if there is no such revision."""
        command = ["diff-files"] if revision == INDEX else ["diff-index", revision]
        listing = self._output(*command, "--name-only", "--relative", "-z", "--", pattern)
        if listing is None:
            return None
        listing += self._output("ls-files", "--others", "--exclude-standard", "-z", "--", pattern) or b""
        return {self._root / os.fsdecode(name) for name in listing.split(b"\0") if name}

    def contents(self, revision: str, files: Sequence[Path]) -> list[bytes]:
        """Empty for one that it does not have."""
        names = b"".join(os.fsencode(f"{revision}:./{relative(each, self._root)}\n") for each in files)
        answers, found = BytesIO(self._run("cat-file", "--batch=%(objectsize)", given=names).stdout), []
        for _ in files:
            size = answers.readline().strip()
            found.append(answers.read(int(size) + 1)[:-1] if size.isdigit() else b"")
        return found

    def _asked_for(self, revision: str) -> subprocess.CompletedProcess[bytes]:
        """For `main...` or `main...HEAD`, where the two parted."""
        one, dots, other = revision.partition("...")
        if dots:
            return self._run("merge-base", "--", one or "HEAD", other or "HEAD")
        return self._run("rev-parse", "--verify", "--end-of-options", f"{one}^{{commit}}")

    def _output(self, *arguments: str) -> bytes | None:
        done = self._run(*arguments)
        return None if done.returncode else done.stdout

    def _run(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = ["git", "--no-optional-locks", *arguments]
        environment = os.environ | {"GIT_NO_LAZY_FETCH": "1"}  # a partial clone would fetch and store
        try:
            return subprocess.run(command, cwd=self._root, env=environment, input=given, capture_output=True)
        except OSError as error:
            return subprocess.CompletedProcess(command, 1, b"", f"git: {error.strerror}.".encode())
