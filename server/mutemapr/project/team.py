"""`mutemapr.toml`: the settings that a team commits."""

import os
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from mutemapr.errors import UserError
from mutemapr.storage import DEFAULT_MEGABYTES

FILE = "mutemapr.toml"

_KINDS: dict[str, Callable[[Any], bool]] = {
    "a list of strings": lambda value: isinstance(value, list) and all(map(_is_text, value)),
    "a table of strings": lambda value: (
        isinstance(value, dict)
        and all(name and "=" not in name and _is_text(name) and _is_text(v) for name, v in value.items())
    ),
    "a positive number": lambda value: type(value) in (int, float) and value > 0,
    "a positive whole number": lambda value: type(value) is int and value > 0,
}
_KEYS = {
    "never_edit": "a list of strings",
    "environment": "a table of strings",
    "tests.include": "a list of strings",
    "tests.exclude": "a list of strings",
    "tests.writable": "a list of strings",
    "build.arguments": "a list of strings",
    "build.profiles": "a list of strings",
    "limits.timeout": "a positive number",
    "limits.jobs": "a positive whole number",
    "limits.memory_mb": "a positive whole number",
    "limits.cache_mb": "a positive whole number",
}
_TABLES = {key.partition(".")[0] for key in _KEYS if "." in key}


@dataclass(frozen=True)
class TeamSettings:
    """Each is named after the last part of its key."""

    never_edit: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    timeout: float | None = None
    jobs: int | None = None
    memory_mb: int | None = None
    cache_mb: int = DEFAULT_MEGABYTES


def read_team_settings(root: Path) -> TeamSettings:
    file = root / FILE
    if not file.exists():
        return TeamSettings()
    try:
        table = tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise UserError(f"{file} cannot be read as TOML in UTF-8: {error}") from error
    settings: dict[str, Any] = {}
    for key, value in _flattened(table):
        if key not in _KEYS:
            raise UserError(f"{file} has the unknown key {key}. {_hint(key)}")
        if not _KINDS[_KEYS[key]](value):
            raise UserError(f"In {file}, {key} must be {_KEYS[key]}.")
        settings[key.rpartition(".")[2]] = tuple(value) if isinstance(value, list) else value
    team = TeamSettings(**settings)
    try:
        os.fsencode("".join((*team.never_edit, *team.writable)))
    except UnicodeEncodeError as error:
        raise UserError(
            f"{file} names a path that {error.encoding} cannot hold. Use a UTF-8 locale."
        ) from error
    return team


def _flattened(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if key in _TABLES and isinstance(value, dict):
            yield from ((f"{key}.{inner}", each) for inner, each in value.items())
        else:
            yield key, value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _hint(key: str) -> str:
    close = get_close_matches(key, _KEYS, 1)
    return f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(_KEYS)}."
