"""What a repair is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

DEFAULT_SECONDS = 120


@dataclass(frozen=True)
class Request:
    # Patterns as in Maven's -Dtest. Only these failures have to be fixed.
    tests: tuple[str, ...] = ()
    # Files and lines. Only these statements are edited.
    at: tuple[tuple[Path, int], ...] = ()
    # None leaves it to the team's settings.
    timeout: float | None = None
    # None is as "affected", but like "full" it lets a quick build have the last word on the best fix.
    verify: Literal["affected", "full", "build"] | None = None
    top: int = 5
    rounds: int = 3
    seed: int = 0
    # Texts that stand in for the saved files.
    unsaved: Mapping[Path, str] = field(default_factory=dict)
    # The commit to try first, as the one in which the tests passed.
    since: str | None = None
    allows_external: bool = False
    # Nobody asked for this run. It allows no socket and no process.
    is_after_save: bool = False
    # As an agent's calls are.
    is_one_of_many: bool = False
    # Then it ends with the diagnosis.
    only_explains: bool = False
    # The file that gets every step.
    trace: Path | None = None

    @property
    def seconds(self) -> float:
        return DEFAULT_SECONDS if self.timeout is None else self.timeout

    @property
    def is_incremental(self) -> bool:
        """Then the cached passes count however quick the suite is, and test JVMs stay warm."""
        return self.is_after_save or self.is_one_of_many
