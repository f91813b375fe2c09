"""A known bug: an ordinary project, how to repair it, and the fixes that count as right."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from mutemapr.errors import UserError

SCHEMA = 1


@dataclass(frozen=True)
class Bug:
    folder: Path
    arguments: tuple[str, ...]
    environment: dict[str, str]
    encoding: str

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def project(self) -> Path:
        return self.folder / "project"

    @property
    def reference(self) -> Path:
        return self.folder / "fix.diff"

    @property
    def equivalents(self) -> list[Path]:
        return sorted(self.folder.glob("equivalent/*.diff"))


def find_bugs(folder: Path, patterns: Sequence[str] = ()) -> list[Bug]:
    folders = sorted((file.parent for file in folder.resolve().glob("*/bug.json")), key=_by_number)
    if not folders:
        raise UserError(f"{folder} holds no bugs. Each is a folder with bug.json, project/ and fix.diff.")
    for pattern in patterns:
        if not any(fnmatchcase(bug.name, pattern) for bug in folders):
            raise UserError(f"No bug in {folder} matches {pattern}.")
    return [
        read_bug(bug) for bug in folders if not patterns or any(fnmatchcase(bug.name, p) for p in patterns)
    ]


def _by_number(folder: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), folder.name)


def read_bug(folder: Path) -> Bug:
    file = folder / "bug.json"
    try:
        fields = json.loads(file.read_bytes())
    except ValueError as error:
        raise UserError(f"{file} is not JSON: {error}") from error
    if not isinstance(fields, dict) or fields.get("schema") != SCHEMA:
        raise UserError(f'{file} needs "schema": {SCHEMA}, the only one that this version reads.')
    arguments, environment = fields.get("arguments", []), fields.get("environment", {})
    well_formed = isinstance(arguments, list) and isinstance(environment, dict)
    if not well_formed or not all(isinstance(text, str) for text in (*arguments, *environment.values())):
        raise UserError(f'In {file}, "arguments" must be a list of strings and "environment" a map of them.')
    bug = Bug(folder, tuple(arguments), environment, str(fields.get("encoding", "UTF-8")))
    for part in (bug.project, bug.reference):
        if not part.exists():
            raise UserError(f"{part} is missing.")
    return bug
