"""Tests, how to run them, and how they went."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mutemapr.jvm.worker import Message

Probes = NDArray[np.int32]
# A module, and a class that is handed to its test framework.
Entry = tuple[str, str]

# The id of a failure outside any test, as in a class's set-up.
WHOLE_CLASS = ""
NO_TICK_LIMIT = 1 << 62


class Test(NamedTuple):
    module: str
    # The class that is handed to the framework. For a suite or a nested class, not the one that has the test.
    entry: str
    id: str


class Group(NamedTuple):
    """Tests of one entry class, all for None. The limits hold for each; a tick is a call or a loop round."""

    entry: str
    ids: Sequence[str] | None
    millis: int
    ticks: int = NO_TICK_LIMIT
    # It runs only while there is time.
    is_optional: bool = False


class Trial(NamedTuple):
    groups: Sequence[Group]
    # Which of the candidates that were compiled together runs. 0 is none of them.
    candidate: int = 0
    # It ends at this many failures, and at a runaway. 0 runs everything.
    failure_limit: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
    test: Test
    name: str
    is_container: bool
    skipped: bool
    # The class of what was thrown.
    failure: str | None
    message: str
    # As shop/Cart.java:21, innermost first.
    frames: Sequence[str]
    ran_away: bool
    # Lines of test code that ran.
    steps: int
    ticks: int
    millis: int
    covered: Probes
    # Only for a failure. Each row is a probe and the step that last hit it.
    last_steps: NDArray[np.int32]
    # It tried to open a socket or to start a process.
    goes_outside: bool
    # It shares an application context, such as Spring's.
    uses_context: bool

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.skipped

    @staticmethod
    def read(module: str, message: Message) -> "Outcome":
        return Outcome(
            Test(module, message["entry"], message["id"]),
            message["name"],
            message.get("isContainer", False),
            message.get("skipped", False),
            message.get("failure"),
            message.get("message", ""),
            message.get("frames", ()),
            message.get("ranAway", False),
            message.get("steps", 0),
            message.get("ticks", 0),
            message.get("millis", 0),
            probes_of(message.get("covered", "")),
            probes_of(message.get("lastSteps", "")).reshape(-1, 2),
            message.get("goesOutside", False),
            message.get("usesContext", False),
        )

    def written(self) -> Message:
        """As `read` takes it. Only for one that did not fail."""
        return {
            "entry": self.test.entry,
            "id": self.test.id,
            "name": self.name,
            "skipped": self.skipped,
            "steps": self.steps,
            "ticks": self.ticks,
            "millis": self.millis,
            "covered": b64encode(self.covered.astype("<i4").tobytes()).decode(),
            "goesOutside": self.goes_outside,
            "usesContext": self.uses_context,
        }


def probes_of(encoded: str) -> Probes:
    return np.frombuffer(b64decode(encoded), dtype="<i4")
