"""How candidates are run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Way:
    # Many behind a switch in a warm JVM. Or else each alone, without probes, in a new one.
    is_warm: bool = True
    # What a test may take, beside ten times its own time.
    least_millis: int = 1000
    # For the user, if it is not the usual way.
    note: str | None = None
    # If in no way a patch has been seen to reach the tests.
    is_in_doubt: bool = False
    # Then none runs in our own JVMs.
    is_by_build: bool = False
