"""Reading a history with git's plumbing: one process for each stream of questions."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from mutemapr.errors import UserError

_JAVA = ("--", "*.java")
_DIFF = ("diff-tree", "--stdin", "-r", "--always", "--no-renames")


class Commit(NamedTuple):
    id: str
    parent: str  # empty for a root
    time: int
    message: str


class FileChange(NamedTuple):
    path: str
    before: str | None  # blob ids
    after: str | None


class Blobs(Protocol):
    def __call__(self, blob: str, /) -> bytes | None:
        """A blob's content, or None if the repository lacks it."""


def clone(url: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    _git(folder.parent, "clone", "--bare", "--quiet", "--", url, folder.name)


def fetch(url: str, folder: Path) -> None:
    _git(folder, "fetch", "--quiet", "--update-head-ok", "--", url, "+refs/heads/*:refs/heads/*")


def resolve(folder: Path, revision: str) -> str:
    return _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()


def has_pinned(folder: Path, revision: str) -> bool:
    """Whether the revision is a commit's id, which cannot move as a branch can, and that commit is there."""
    answer = _git(folder, "cat-file", "--batch-check", stdin=f"{revision}\n")
    return answer.startswith(revision) and answer.split()[1] == "commit"


def history(folder: Path, head: str) -> list[Commit]:
    """All commits but merges, oldest first."""
    log = _git(folder, "rev-list", "--no-merges", "--reverse", "--format=%P%n%ct%n%B%x00", head, "--")
    entries = (entry.lstrip("\n").split("\n", 3) for entry in log.split("\0")[:-1])
    return [
        Commit(header.split()[1], parent, int(time), message) for header, parent, time, message in entries
    ]


def java_files(folder: Path, commit: str) -> dict[str, str]:
    """Blob ids by path."""
    entries = (
        line.split("\t") for line in _git(folder, "ls-tree", "-r", "--full-tree", commit).split("\n")[:-1]
    )
    return {path: about.split()[2] for about, path in entries if path.endswith(".java")}


def java_changes(folder: Path, steps: Sequence[tuple[str, str]]) -> Iterator[list[FileChange]]:
    """For each (older, newer) pair of commits, the Java files that differ."""
    for lines in _diffs(folder, steps, "--raw"):
        changes = []
        for line in lines:
            about, path = line.split("\t")
            _, _, before, after, status = about.split()
            changes.append(
                FileChange(path, None if status == "A" else before, None if status == "D" else after)
            )
        yield changes


def changed_lines(folder: Path, steps: Sequence[tuple[str, str]]) -> Iterator[dict[str, int]]:
    """For each pair of commits, the added and removed lines by Java file, white space aside."""
    for lines in _diffs(folder, steps, "--numstat", "--ignore-all-space"):
        counts = (line.split("\t") for line in lines)
        yield {path: int(added) + int(removed) for added, removed, path in counts if added != "-"}


@contextmanager
def blobs(folder: Path) -> Iterator[Blobs]:
    command = ["git", "-C", str(folder), "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=_environment()) as git:

        def read(blob: str) -> bytes | None:
            assert git.stdin and git.stdout
            git.stdin.write(f"{blob}\n".encode())
            git.stdin.flush()
            header = git.stdout.readline().split()
            if not header:
                raise UserError(f"git cannot read {folder}: object {blob} is damaged.")
            return git.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None

        yield read


def _diffs(folder: Path, steps: Sequence[tuple[str, str]], *options: str) -> Iterator[list[str]]:
    questions = "".join(f"{newer} {older}\n" for older, newer in steps)
    lines: list[str] = []
    for line in _git(folder, *_DIFF, *options, *_JAVA, stdin=questions).split("\n")[1:]:
        if "\t" in line:
            lines.append(line)
        else:  # the next commit's id, or the end
            yield lines
            lines = []


def _git(folder: Path, *arguments: str, stdin: str = "") -> str:
    command = ["git", "-C", str(folder), "-c", "core.quotePath=false", *arguments]
    try:
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, env=_environment())
    except FileNotFoundError as error:
        raise UserError("Mining needs git, which is not on the PATH.") from error
    if done.returncode:
        raise UserError(
            f"git {arguments[0]} failed in {folder}: {done.stderr.decode(errors='replace').strip()}"
        )
    return done.stdout.decode(errors="replace")


def _environment() -> dict[str, str]:
    return {**os.environ, "GIT_TERMINAL_PROMPT": "0"}  # a worker has nobody to ask for a password
