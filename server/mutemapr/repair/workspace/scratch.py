"""The temporary folder of one session."""

import contextlib
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from mutemapr.confinement.shadow import SCRATCH_PREFIX
from mutemapr.errors import UserError
from mutemapr.jvm.scratch_copy import remove


class Scratch:
    """It is locked while in use, so that the next session can remove what a killed one left."""

    def __init__(self) -> None:
        _remove_abandoned()
        try:
            self.folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX)).resolve()
        except OSError as error:
            raise UserError(f"Cannot make a temporary folder: {error}. Name a place with TMPDIR.") from error
        self._lock = FileLock(self.folder / "lock", thread_local=False)
        self._lock.acquire()
        (self.folder / "locked").touch()

    def new_folder(self, purpose: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=self.folder))

    def close(self) -> None:
        self._lock.release()
        remove(self.folder)


def _remove_abandoned() -> None:
    for marker in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}*/locked"):
        with contextlib.suppress(Timeout, OSError):
            with FileLock(marker.with_name("lock"), blocking=False):
                marker.unlink()
            remove(marker.parent)
