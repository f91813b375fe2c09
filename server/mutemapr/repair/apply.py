"""Writes a fix into the user's files: all of them or none."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mutemapr.errors import UserError
from mutemapr.repair.result import FileChange


def apply(changes: Sequence[FileChange]) -> None:
    # Both versions of every file are written out first, so that all that is left to fail is a rename.
    drafts: list[Path] = []
    replaced: list[tuple[Path, Path]] = []
    try:
        steps = []
        for change in changes:
            target = change.path.resolve()
            if not os.access(target, os.W_OK) and target.exists():
                raise UserError(f"{change.path} is read-only. Nothing was changed.")
            old, new = (
                _draft(target, text.encode(change.encoding), drafts) for text in (change.before, change.after)
            )
            steps.append((target, old, new))
        for target, old, _ in steps:
            if target.read_bytes() != old.read_bytes():
                raise UserError(
                    f"{target} has changed since it was read. Nothing was changed. Repair it again."
                )
        for target, old, new in steps:
            new.replace(target)
            replaced.append((old, target))
        replaced.clear()
    except (OSError, UnicodeError) as error:
        raise UserError(f"Cannot apply the fix: {error}. Nothing was changed.") from error
    finally:
        for old, target in replaced:
            old.replace(target)
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _draft(target: Path, data: bytes, drafts: list[Path]) -> Path:
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".mutemapr-", delete=False) as file:
        drafts.append(Path(file.name))
        file.write(data)
    shutil.copymode(target, drafts[-1])
    return drafts[-1]
