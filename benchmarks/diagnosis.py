"""Where `mutemapr explain` ranks the faulty lines of known bugs, and weights that would rank them better.

    python benchmarks/diagnosis.py BUGS RESULTS [--fit]

BUGS holds bug folders called PROJECT-N. A bug that has its trace in RESULTS is not run again.
`--fit` prints weights for `second_look`, and judges each project by weights fitted on the others.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mutemapr.repair.weights import WEIGHTS
from mutemapr_training.bench.bug import Bug, find_bugs
from mutemapr_training.bench.comparison import change_of, faulty_lines
from mutemapr_training.bench.running import trace_of

SIGNS = list(WEIGHTS.second_look)
FIRST_LOOK, SECOND_LOOK = (
    np.array([look.get(each, 0) for each in SIGNS]) for look in (WEIGHTS.first_look, WEIGHTS.second_look)
)
# The fit is drawn towards half the weights of the first look, this strongly.
RIDGE = 3
NEWTON_STEPS = 20

Vector = NDArray[np.float64]


class Case(NamedTuple):
    bug: str
    # A row for each suspect.
    signs: Vector
    lines: NDArray[np.intp]
    is_faulty: NDArray[np.bool_]
    # Otherwise the first look stands.
    is_examined: bool
    seconds: float

    @property
    def project(self) -> str:
        return self.bug.rpartition("-")[0]

    def rank(self, weights: Vector) -> float:
        """Of the best faulty line. Ties count at their mean rank."""
        beliefs = np.bincount(self.lines, np.exp(self.signs @ (weights if self.is_examined else FIRST_LOOK)))
        if not self.is_faulty.any():
            return np.inf
        best = beliefs[self.lines[self.is_faulty]].max()
        tied = np.isclose(beliefs, best, rtol=1e-9, atol=0)
        return float(((beliefs > best) & ~tied).sum() + (tied.sum() + 1) / 2)


def events_of(bug: Bug, results: Path) -> dict[str, Any]:
    if not (trace := trace_of(bug, results)).exists():
        command = [sys.executable, "-P", "-m", "mutemapr", "explain", "--trace", str(trace), *bug.arguments]
        subprocess.run(command, cwd=bug.project, env=os.environ | bug.environment, capture_output=True)
    return {each["event"]: each for each in map(json.loads, trace.read_text().splitlines())}


def case_of(bug: Bug, results: Path) -> Case:
    diagnosis = events_of(bug, results).get("diagnosis", {"suspects": [], "after_first_run": np.inf})
    suspects = diagnosis["suspects"]
    faulty = faulty_lines(bug, change_of(bug, bug.reference.read_bytes()))
    places = [(Path(each["file"]).relative_to(bug.project).as_posix(), each["line"]) for each in suspects]
    return Case(
        bug.name,
        np.array([[each["signs"].get(name, 0) for name in SIGNS] for each in suspects]).reshape(
            -1, len(SIGNS)
        ),
        np.array([places.index(each) for each in places], np.intp),
        np.array([each in faulty for each in places], bool),
        any(each["signs"].keys() - WEIGHTS.first_look.keys() for each in suspects),
        diagnosis["after_first_run"],
    )


def fitted(cases: Sequence[Case]) -> Vector:
    """Those that give the faulty statements of each bug the largest share."""
    weights = prior = FIRST_LOOK / 2
    for _ in range(NEWTON_STEPS):
        gradient, curvature = RIDGE * (prior - weights), RIDGE * np.eye(len(SIGNS))
        for case in (each for each in cases if each.is_examined and each.is_faulty.any()):
            strengths = np.exp(case.signs @ weights)
            shares, wanted = (each / each.sum() for each in (strengths, strengths * case.is_faulty))
            centred = case.signs - shares @ case.signs
            gradient += wanted @ centred
            curvature += (centred.T * shares) @ centred
        step = np.linalg.solve(curvature, gradient)
        weights = weights + step / max(1, np.abs(step).max())
    return weights


def report(title: str, ranks: Sequence[float]) -> None:
    counts = (f"among {top}: {sum(each <= top for each in ranks)}" for top in (1, 3, 10))
    print(f"{title}, of {len(ranks)}:", *counts, sep="  ")


def main() -> None:
    results = Path(sys.argv[2]).resolve()
    results.mkdir(parents=True, exist_ok=True)
    cases = [case_of(bug, results) for bug in find_bugs(Path(sys.argv[1]))]
    weights = {each.project: SECOND_LOOK for each in cases}
    if "--fit" in sys.argv:
        weights = {name: fitted([each for each in cases if each.project != name]) for name in weights}
        print(json.dumps(dict(zip(SIGNS, fitted(cases).round(2).tolist(), strict=True)), indent=1))
    ranks = [(each.rank(FIRST_LOOK), each.rank(weights[each.project])) for each in cases]
    rows = (
        f"{case.bug},{one:g},{two:g},{case.seconds}\n" for case, (one, two) in zip(cases, ranks, strict=True)
    )
    (results / "ranks.csv").write_text("bug,first_look,second_look,seconds\n" + "".join(rows))
    report("First look", [first for first, _ in ranks])
    report("Second look", [second for _, second in ranks])
    print(f"Seconds after the first test run: {median(each.seconds for each in cases):.1f} at the median")


if __name__ == "__main__":
    main()
