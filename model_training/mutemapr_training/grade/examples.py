"""The challenged patches of a benchmark's traces, each with its features and whether it is right."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

from mutemapr.errors import UserError
from mutemapr_training.bench.bug import Bug, find_bugs
from mutemapr_training.bench.comparison import change_of
from mutemapr_training.bench.running import trace_of
from mutemapr_training.bench.traces import Recogniser


@dataclass(frozen=True)
class Example:
    # The name of its folder of bugs.
    benchmark: str
    bug: str
    patch: str
    is_right: bool
    is_identical: bool
    # Its order without the ranker: the lower, the better.
    cost: float
    others_fixed: int
    features: Mapping[str, float]
    # Whether it is the most natural of those that behave as it does. The others are never shown.
    leads_group: bool = True

    @property
    def project(self) -> str:
        """Lang for Lang-7. Bugs without a number all count as one."""
        name, _, number = self.bug.rpartition("-")
        return name if number.isdecimal() else self.benchmark


def examples_in(bugs: Path, results: Path) -> list[Example]:
    traces = {bug.name: (bug, trace) for bug in find_bugs(bugs) if (trace := trace_of(bug, results)).exists()}
    if not traces:
        raise UserError(f"{results} holds no trace of a bug in {bugs}. Run `mutemapr-train bench` first.")
    return [each for bug, trace in traces.values() for each in _examples_of(bug, trace)]


def _examples_of(bug: Bug, trace: Path) -> Iterator[Example]:
    try:
        with trace.open("rb") as lines:
            wanted = (b'{"event": "baseline"', b'{"event": "grade"', b'{"event": "result"')
            events = [json.loads(each) for each in lines if each.startswith(wanted) and each.endswith(b"\n")]
        if not events or events[-1].get("status") != "repaired" or events[-1]["culprits"]:
            return
        right = [change_of(bug, each.read_bytes()) for each in (bug.reference, *bug.equivalents)]
        root, known, human = PurePath(events[0]["root"]), Recogniser(bug, right), Recogniser(bug, right[:1])
        costs = {
            each["patch"]["id"]: (-each["others_fixed"], each["cost"], at)
            for at, each in enumerate(events[1:-1])
        }
        for event in events[1:-1]:
            splices = [(PurePath(p).relative_to(root).as_posix(), *e) for p, *e in event["patch"]["splices"]]
            yield Example(
                bug.folder.parent.name,
                bug.name,
                event["patch"]["id"],
                known.is_right(splices),
                human.is_right(splices),
                event["cost"],
                event["others_fixed"],
                event["features"],
                all(costs[event["patch"]["id"]] < costs[each] for each in event["alike"]),
            )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{trace} is damaged. Delete it to do without.") from error
