"""Tests, how to run them, and how they went."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mutemapr.jvm.footprint import Footprint
from mutemapr.jvm.process import Message
from mutemapr.jvm.steps import Answer, CarvedStep
from mutemapr.jvm.values import Intervention, Slice, Values

Probes = NDArray[np.int32]
# A module, and a class that is handed to its test framework.
EntryClass = tuple[str, str]

# The id of a failure outside any test, as in a class's set-up.
WHOLE_CLASS = ""
NO_TICK_LIMIT = 1 << 62
_IDENTITY = re.compile(r"@[0-9a-f]+|\$Lambda\S*")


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


class Watch(NamedTuple):
    """Where inputs may be varied."""

    # Top-level classes.
    tests: Sequence[str]
    # As Cart#total, by the name of their file. What they return is kept.
    methods: Sequence[str]


class Variation(NamedTuple):
    # From 0 up, the values that a test supplies. From -1 down, the parameters of the watched methods.
    place: int = 0
    # From 1 to 5, the ways of Inputs.java. 0 changes nothing.
    kind: int = 0


class Trial(NamedTuple):
    groups: Sequence[Group]
    # Which of the candidates that were compiled together runs. 0 is none of them.
    candidate: int = 0
    # It ends at this many failures, and at a runaway. 0 runs everything.
    failure_limit: int = 0
    variation: Variation | None = None
    intervention: Intervention | None = None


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
    is_external: bool
    # It shares an application context, such as Spring's.
    uses_context: bool
    # By our limits, and not by a time-out of its own.
    was_stopped: bool
    # A file outside the sandbox that it could not write.
    refused_write: str | None
    # A name lookup or native code tried to reach the network, in vain.
    refused_network: bool
    # How often it ran without being skipped. TestNG runs a test once for each row of its data.
    runs: int
    # A digest of what the watched methods returned.
    results: int
    # By site, if they were observed.
    values: Mapping[int, Values]
    slice: Slice | None
    # Its calls, if they were carved.
    carved: Sequence[CarvedStep]
    # To the calls that were made in its place. None for one that cannot be made.
    answers: Sequence[Answer | None]

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.skipped

    @property
    def steady_message(self) -> str:
        """Without the identities of objects, which differ from run to run."""
        return _IDENTITY.sub("", self.message)

    @staticmethod
    def read(module: str, message: Message) -> "Outcome":
        return Outcome(
            Test(module, message["entry"], message["id"]),
            _printable(message["name"]),
            message.get("isContainer", False),
            message.get("skipped", False),
            message.get("failure"),
            _printable(message.get("message", "")),
            message.get("frames", ()),
            message.get("ranAway", False),
            message.get("steps", 0),
            message.get("ticks", 0),
            message.get("millis", 0),
            probes_of(message.get("covered", "")),
            probes_of(message.get("lastSteps", "")).reshape(-1, 2),
            message.get("isExternal", False),
            message.get("usesContext", False),
            message.get("wasStopped", False),
            message.get("refusedWrite"),
            message.get("refusedNetwork", False),
            int(not message.get("skipped")),
            message.get("results", 0),
            {int(site): Values.read(each) for site, each in message.get("values", {}).items()},
            Slice.read(message["slice"]) if "slice" in message else None,
            tuple(map(CarvedStep.read, message.get("carved", ()))),
            tuple(each and Answer.read(each) for each in message.get("answers", ())),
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
            "isExternal": self.is_external,
            "usesContext": self.uses_context,
            "refusedWrite": self.refused_write,
        }


@dataclass
class Survey:
    outcomes: list[Outcome] = field(default_factory=list)
    covered_by_initialisers: set[int] = field(default_factory=set)
    # Those that ran, with or without tests in them.
    entries: set[EntryClass] = field(default_factory=set)
    # Of those that ran to their end, with probes.
    footprints: dict[EntryClass, Footprint] = field(default_factory=dict)
    # Those in which no framework found a test.
    without_engine: set[EntryClass] = field(default_factory=set)

    def __or__(self, other: "Survey") -> "Survey":
        return Survey(
            self.outcomes + other.outcomes,
            self.covered_by_initialisers | other.covered_by_initialisers,
            self.entries | other.entries,
            self.footprints | other.footprints,
            self.without_engine | other.without_engine,
        )

    def without(self, entries: Set[EntryClass]) -> "Survey":
        return Survey(
            [each for each in self.outcomes if each.test[:2] not in entries],
            self.covered_by_initialisers,
            self.entries - entries,
            {entry: each for entry, each in self.footprints.items() if entry not in entries},
            self.without_engine - entries,
        )


def _printable(text: str) -> str:
    """A Java string may hold half a surrogate pair."""
    return text.encode(errors="replace").decode()


def top_level(class_name: str) -> str:
    return class_name.partition("$")[0]


def probes_of(encoded: str) -> Probes:
    return np.frombuffer(b64decode(encoded), dtype="<i4")
