"""The probes through which a test can notice a patch."""

from mutemapr.repair.baseline.coverage import Reach
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.patch import Patch


def reach_of(patch: Patch, baseline: Baseline) -> Reach:
    """A test that enters none of the changed members runs as it did before."""
    bodies = baseline.build.program.bodies_changed_by(patch)
    if bodies is None:
        return None
    ranges = tuple(dict.fromkeys(file.probes(*member.byte_range) for file, member, _ in bodies))
    return ranges if all(map(baseline.covered_by_initialisers.isdisjoint, ranges)) else None


def lines_of(patch: Patch, baseline: Baseline) -> tuple[range, ...]:
    """The probes of the lines that it changes."""
    return tuple(
        file.probes(splice.start, splice.end)
        for file, splices in baseline.build.program.files_in(patch).items()
        if file.first_probe is not None
        for splice in splices
    )
