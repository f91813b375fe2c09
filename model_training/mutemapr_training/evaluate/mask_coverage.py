"""What the edit language and the mask make of mined real fixes."""

from collections.abc import Iterator
from dataclasses import dataclass

from mutemapr.java.snapshot import Snapshot
from mutemapr.rules.ingredients import Extras
from mutemapr.templates.catalogue import BY_NAME, DECLARATION, FREE_REWRITE
from mutemapr.templates.recognition import recognise_fix
from mutemapr.templates.screening import is_worth_offering
from mutemapr_training.corpus.dataset import Sample, Split, snapshot_of
from mutemapr_training.evaluate.mask_compiling import unknown_types
from mutemapr_training.figures import Trial
from mutemapr_training.train.examples import statement_of
from mutemapr_training.train.slices import Slice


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


def _commits(part: Slice, split: Split) -> Iterator[Sample]:
    return (sample for sample in part.read() if sample.split == split and sample.origin == "commit")
