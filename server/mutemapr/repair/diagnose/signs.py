"""The signs of the second look: what the examination and the tests' text say of a statement."""

from collections.abc import Sequence
from dataclasses import replace

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.diagnose.examination import Examination
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.suspect import Signs, Suspect
from mutemapr.repair.judge.verdict import Kind


def with_signs(
    suspects: Sequence[Suspect], examination: Examination, failing: Sequence[Outcome], places: Places
) -> list[Suspect]:
    return [replace(each, signs={**each.signs, **_of_runs(each, examination, places)}) for each in suspects]


def _of_runs(suspect: Suspect, examination: Examination, places: Places) -> Signs:
    runs, lines, sites = examination.runs, places.lines(suspect), examination.sites_of(suspect.statement)
    conditions = [each for each in sites if examination.sites[each].is_condition]
    return {
        "in_slice": sum(any(line in run.distances for line in lines) for run in runs) / len(runs),
        "flip_passes": sum(run.best_at(conditions) == Kind.PASSES_SOME for run in runs) / len(runs),
        "change_passes": sum(run.best_at(sites) == Kind.PASSES_SOME for run in runs) / len(runs),
        "unusual": bool(examination.oddities(suspect.statement)),
    }
