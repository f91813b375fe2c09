"""The paper's augmentation: a two-fault and a three-fault version of a real one-fault sample."""

import random
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, statements
from mutemapr.java.syntax.source import Splice, moved
from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.mutation import Mutation, mutate
from mutemapr_training.corpus.dataset import Fault, Sample, snapshot_of
from mutemapr_training.corpus.fixes import MAX_FAULTS
from mutemapr_training.corpus.order import in_repair_order

LAST_RESORTS = tuple(each.name for each in TEMPLATES if each.fits_anywhere)
MAX_PLACES = 24  # of a long member, chosen at random


class Poller:
    """Tries the templates in the order of their numbers, going on after the one that it used last."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        by_number = sorted(TEMPLATES, key=lambda template: template.number)
        self._turns = deque(t.name for t in by_number if t.reverse and t.name not in LAST_RESORTS)

    def versions(self, sample: Sample) -> Iterator[Sample]:
        """Each has one fault more than the one before, in the same member, for as long as there is room."""
        snapshot, faults = snapshot_of(sample), sample.faults
        while len(faults) < MAX_FAULTS and (mutation := self._next_mutation(snapshot, faults)):
            snapshot = mutation.snapshot
            kept = [_after(fault, mutation.splices) for fault in faults]
            in_source_order = sorted([*kept, fault_of(mutation)], key=_position)
            faults = in_repair_order(member_of(mutation.statement), in_source_order, self._rng)
            yield replace(sample, origin="synthetic", text=snapshot.data.decode(), faults=faults)

    def _next_mutation(self, snapshot: Snapshot, faults: Sequence[Fault]) -> Mutation | None:
        member = _member_with(snapshot, faults[0])
        taken = {fault.statement for fault in faults}
        free = [s for s in statements(member) if s.start_byte not in taken and member_of(s) == member]
        places = sorted(
            self._rng.sample(free, min(len(free), MAX_PLACES)), key=lambda place: place.start_byte
        )
        for turn, template in enumerate(
            [*self._turns, *self._rng.sample(LAST_RESORTS, len(LAST_RESORTS))], start=1
        ):
            for place in places:
                mutation = mutate(snapshot, place, template, self._rng)
                if mutation and all(_leaves_alone(mutation, fault) for fault in faults):
                    self._turns.rotate(0 if template in LAST_RESORTS else -turn)
                    return mutation
        return None


def fault_of(mutation: Mutation) -> Fault:
    return Fault(mutation.statement.start_byte, mutation.undo)


def _position(fault: Fault) -> int:
    return fault.statement if fault.statement >= 0 else fault.splices[0].start


def _member_with(snapshot: Snapshot, fault: Fault) -> Node:
    position = _position(fault)
    return member_of(snapshot.root.descendant_for_byte_range(position, position + 1) or snapshot.root)


def _leaves_alone(mutation: Mutation, fault: Fault) -> bool:
    """Whether the faults are in different statements, and either can be fixed without the other."""
    if any(splice.start <= fault.statement < splice.end for splice in mutation.splices):
        return False
    after = _after(fault, mutation.splices)
    return not (
        _touch(mutation.splices, fault.splices)
        or _touch(mutation.undo, after.splices)
        or mutation.statement.start_byte == after.statement
        or any(splice.start <= mutation.statement.start_byte < splice.end for splice in after.splices)
        or any(splice.start <= after.statement < splice.end for splice in mutation.undo)
    )


def _touch(splices: Sequence[Splice], others: Sequence[Splice]) -> bool:
    return any(one.start <= other.end and other.start <= one.end for one in splices for other in others)


def _after(fault: Fault, splices: Sequence[Splice]) -> Fault:
    """The fault's place once the splices, which lie elsewhere, are applied."""
    edges = ((moved(each.start, splices), moved(each.end, splices), each.text) for each in fault.splices)
    return Fault(moved(fault.statement, splices), tuple(starmap(Splice, edges)))
