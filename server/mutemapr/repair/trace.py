"""Every step of a repair, as lines of JSON. docs/commands.md lists the events."""

import json
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from mutemapr.errors import UserError
from mutemapr.repair.patch import Patch


class Trace:
    """Any thread may write. Without a file it is off, and nothing need be described for it."""

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._began = file, time.monotonic()
        try:
            self._stream = file.open("w", encoding="ascii", newline="\n", buffering=1) if file else None
        except OSError as error:
            raise self._unwritable(error) from error
        self._turn = Lock()
        self.is_on = file is not None

    def write(self, event: str, **fields: object) -> None:
        if self._stream:
            line = {"event": event, "seconds": round(time.monotonic() - self._began, 3), **fields}
            try:
                with self._turn:
                    self._stream.write(json.dumps(line, default=_as_json) + "\n")
            except OSError as error:
                raise self._unwritable(error) from error

    def close(self) -> None:
        if self._stream:
            with suppress(OSError):  # only what `write` has complained of can be left
                self._stream.close()

    def _unwritable(self, error: OSError) -> UserError:
        return UserError(f"Cannot write the trace to {self._file}: {error.strerror}.")


def _as_json(value: object) -> Any:
    if not isinstance(value, Patch):
        return str(value)
    return {
        "id": f"{value.key:016x}",
        "origin": value.origin,
        "cost": round(value.cost, 3),
        "title": value.title,
        "templates": [edit.template for edit in value.edits],
        "splices": [(path, s.start, s.end, s.text) for path, own in value.splices.items() for s in own],
    }
