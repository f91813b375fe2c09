"""What an earlier test run still says after the user has changed some files."""

from collections.abc import Sequence

from mutemapr.java.stubs import stub_of
from mutemapr.jvm.runner import Survey
from mutemapr.repair.baseline import Baseline
from mutemapr.repair.coverage import Coverage
from mutemapr.repair.program import Program


def still_valid(earlier: Baseline, program: Program, touched: Sequence[str]) -> Survey:
    """The classes that passed and ran no changed file. Nothing, unless only bodies in main code have changed.

    `touched` are the files of the project's folder that were saved since.
    """
    old = earlier.build.program
    if old.files.keys() != program.files.keys() or not all(path.endswith(".java") for path in touched):
        return Survey()
    changed = [file for path, file in old.files.items() if file.text != program.files[path].text]
    for file in changed:
        if (
            file.first_probe is None
            or stub_of(file.data) != stub_of(program.files[file.path].data)
            or not earlier.covered_by_initialisers.isdisjoint(file.probes())
        ):
            return Survey()
    outcomes = list(earlier.outcomes.values())
    reached = Coverage(outcomes).through(tuple(file.probes() for file in changed))
    stale = {each.test[:2] for each in (*reached, *(each for each in outcomes if each.failure))}
    return Survey([each for each in outcomes if each.test[:2] not in stale], earlier.covered_by_initialisers)
