"""What the edit language, the mask and the linking of places make of mined real fixes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutemapr.java.snapshot import Snapshot
from mutemapr.rules.ingredients import Extras
from mutemapr.suggest.links import linked_fix
from mutemapr.suggest.ranking import Ranker
from mutemapr.templates.catalogue import BY_NAME, DECLARATION, FREE_REWRITE
from mutemapr.templates.recognition import recognise_fix
from mutemapr.templates.screening import is_worth_offering
from mutemapr_training.corpus.dataset import Sample, Split, snapshot_of
from mutemapr_training.evaluate.mask_compiling import unknown_types
from mutemapr_training.figures import Trial
from mutemapr_training.train.examples import statement_of
from mutemapr_training.train.slices import Slice

THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3)

_ranker = cache(Ranker)


@dataclass(frozen=True)
class Coverage:
    split: Split

    def __call__(self, part: Slice) -> list[Trial]:
        return [
            trial
            for sample in _commits(part, self.split)
            for trial in (_coverage if len(sample.faults) == 1 else _first_fault)(sample, snapshot_of(sample))
        ]


def _first_fault(sample: Sample, snapshot: Snapshot) -> Iterator[Trial]:
    fault, extras = sample.faults[0], Extras(has_sequel=True)
    found = recognise_fix(snapshot, fault.statement, fault.splices, masked=False, extras=extras)
    yield "first of several faults: expressible", found is not None
    is_declaration = found is not None and found[1].steps[0][1].name == DECLARATION
    yield "first of several faults: expressible without template 66", found is not None and not is_declaration


def _coverage(sample: Sample, snapshot: Snapshot) -> Iterator[Trial]:
    (fault,) = sample.faults
    allowed = recognise_fix(snapshot, fault.statement, fault.splices)
    found = allowed or recognise_fix(snapshot, fault.statement, fault.splices, masked=False)
    yield "expressible", found is not None
    template = found[1].steps[0][1].name if found else None
    others = BY_NAME.keys() - {FREE_REWRITE}
    if template == FREE_REWRITE and recognise_fix(snapshot, fault.statement, fault.splices, False, others):
        template = "another, which the mask refuses"
    yield "expressible without template 36", template not in (None, FREE_REWRITE)
    if found:
        edit = allowed[1].edit() if allowed else None
        yield "allowed by the mask", bool(allowed and edit and is_worth_offering(allowed[1].place, edit))
    if statement := found[0] if found else statement_of(snapshot, fault):
        yield from unknown_types(snapshot, statement)


@dataclass(frozen=True)
class Linking:
    split: Split
    model: Path | None

    def __call__(self, part: Slice) -> list[Trial]:
        return [trial for sample in _commits(part, self.split) for trial in self._trials(sample)]

    def _trials(self, sample: Sample) -> Iterator[Trial]:
        snapshot = snapshot_of(sample)
        faulty = list(filter(None, (statement_of(snapshot, fault) for fault in sample.faults)))
        if not faulty:
            return
        for threshold in THRESHOLDS:
            found = linked_fix(_ranker(self.model), snapshot, faulty[0], threshold)
            yield f"threshold {threshold}: a linked place is offered", found is not None
            if found:
                places = {snapshot.statement_at(edit.splices[-1].start) for edit in found[1].edits[1:]}
                yield f"threshold {threshold}: the human fix changes it too", places <= set(faulty)


def _commits(part: Slice, split: Split) -> Iterator[Sample]:
    return (sample for sample in part.read() if sample.split == split and sample.origin == "commit")
