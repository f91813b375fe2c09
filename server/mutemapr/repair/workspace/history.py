"""Earlier versions of a program's sources: git's, or without git those of the last green run."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from mutemapr.java.syntax.lines import line_end_of
from mutemapr.java.syntax.source import source_text
from mutemapr.java.syntax.tokens import tokens
from mutemapr.repair.workspace.git import INDEX, Git
from mutemapr.repair.workspace.program import Program, SourceFile
from mutemapr.storage import cache_folder, entry_name, mark_used, write_whole

HEAD, BEFORE_HEAD = "HEAD", "HEAD~1"
_GREEN_RUN = "green run"
_NAMES = {HEAD: "HEAD", INDEX: "the index", _GREEN_RUN: "the last green run"}
_MOST_COMMITS = 64


@dataclass(frozen=True, eq=False)
class Version:
    # As in "they passed at HEAD".
    name: str
    # Those that differ in more than layout and comments, in UTF-8. Empty for one that did not exist.
    files: Mapping[Path, bytes]
    # Whether the changes since are not committed.
    is_recent: bool

    def changed_lines(self, file: SourceFile) -> set[int]:
        """New lines, and those on either side of a gap. Comparing pairs of lines takes no diff."""
        if file.path not in self.files:
            return set()
        old = [code for _, code in _squeezed(self.files[file.path])]
        known, neighbours, lines = set(old), set(pairwise(old)), _squeezed(file.data)
        changed = {number for number, code in lines if code not in known}
        for (first, one), (second, other) in pairwise(lines):
            if (one, other) not in neighbours and one in known and other in known:
                changed |= {first, second}
        return changed


class History:
    def __init__(self, program: Program, since: str | None = None) -> None:
        self._program, self._git = program, Git(program.project.root)
        self._since = self._git.named_commit(since) if since else None
        self._green_run = cache_folder("green") / f"{entry_name(program.project.root)}.json"
        self.version = cache(self._version)

    @cached_property
    def nearest(self) -> list[str]:
        """The revisions that the user's latest work began from, the likeliest to have passed first."""
        own = [INDEX, HEAD] if self._git.tracks_files else [_GREEN_RUN]
        return [*filter(None, [self._since]), *own]

    @cached_property
    def older(self) -> list[str]:
        """Newest first."""
        return self._git.before_recent_changes(_MOST_COMMITS)

    @cached_property
    def base(self) -> Version | None:
        """What counts as changed, if no version is known to have passed."""
        revisions = (each for each in (self._since, HEAD, INDEX, _GREEN_RUN) if each in self.nearest)
        return next(filter(None, map(self.version, revisions)), None)

    def note_green_run(self) -> None:
        if _GREEN_RUN in self.nearest:
            texts = {str(path): file.text for path, file in self._program.files.items()}
            write_whole(self._green_run, json.dumps(texts))

    def _version(self, revision: str) -> Version | None:
        texts = self._texts_of_green_run() if revision == _GREEN_RUN else self._texts_at(revision)
        if texts is None:
            return None
        files = {}
        for path, old in texts.items():
            now = file.text if (file := self._program.files.get(path)) else ""
            old = old.replace("\r\n", "\n").replace("\r", "\n").replace("\n", line_end_of(now.encode()))
            if old != now and tokens(old) != tokens(now):
                files[path] = old.encode()
        return Version(_NAMES.get(revision, f"commit {revision[:10]}"), files, revision in _NAMES)

    def _texts_at(self, revision: str) -> dict[Path, str] | None:
        if (changed := self._git.files_changed_since(revision)) is None:
            return None
        program = self._program
        units = {
            path: unit for path in sorted({*changed, *program.unsaved}) if (unit := program.unit_of(path))
        }
        contents = zip(units.items(), self._git.contents(revision, list(units)), strict=True)
        return {path: source_text(data, unit.sources.encoding) for (path, unit), data in contents}

    def _texts_of_green_run(self) -> dict[Path, str] | None:
        try:
            texts = {Path(name): text for name, text in json.loads(self._green_run.read_bytes()).items()}
        except (OSError, ValueError):
            return None
        mark_used(self._green_run)
        return {
            path: texts.get(path, "")
            for path in (*texts, *self._program.files)
            if self._program.unit_of(path)
        }


def _squeezed(data: bytes) -> list[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers and without their spaces."""
    return [(n, code) for n, line in enumerate(data.splitlines(), 1) if (code := b"".join(line.split()))]
