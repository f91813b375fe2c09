"""What a repair is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Request:
    # Patterns as in Maven's -Dtest. Only these failures have to be fixed.
    tests: tuple[str, ...] = ()
    # Files and lines. Only these statements are edited.
    at: tuple[tuple[Path, int], ...] = ()
    timeout: float = 120
    verify: Literal["affected", "full"] = "affected"
    top: int = 5
    rounds: int = 3
    seed: int = 0
    # Texts that stand in for the saved files.
    unsaved: Mapping[Path, str] = field(default_factory=dict)
    # Whether the first test run may leave out the tests that no change has touched since the last one.
    affected_only: bool = False
