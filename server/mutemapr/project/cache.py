"""Keeps a build tool's answer until something that it rests on changes."""

import json
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from mutemapr.storage import cache_folder, entry_name, mark_used, write_whole

VERSION = 4


@dataclass(frozen=True)
class CachedAnswer:
    answer: str
    fingerprint: str


class AnswerCache:
    def __init__(self, root: Path, tool: str, has_test_tasks: bool = False) -> None:
        self._stem = cache_folder("builds") / f"{tool}-{entry_name(root)}"
        self._file = Path(f"{self._stem}{'-tasks' * has_test_tasks}.json")

    def lock(self) -> FileLock:
        """Two builds at once in one folder would spoil each other's outputs."""
        return FileLock(f"{self._stem}.lock")

    def read(self) -> CachedAnswer | None:
        try:
            stored = json.loads(self._file.read_bytes())
            mark_used(self._file)
            return (
                CachedAnswer(stored["answer"], stored["fingerprint"])
                if stored["version"] == VERSION
                else None
            )
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def write(self, entry: CachedAnswer) -> None:
        stored = {"version": VERSION, "answer": entry.answer, "fingerprint": entry.fingerprint}
        write_whole(self._file, json.dumps(stored))
