"""From a stored sample to training examples, through the server's own featuriser."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.java.syntax.source import Splice
from mutemapr.model.features import Bag
from mutemapr.model.focus import Focus
from mutemapr.model.graph import Graph, location_windows, unmarked_graph
from mutemapr.model.outline import Outline
from mutemapr.rules.holes import Action
from mutemapr.rules.ingredients import Extras
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.recognition import recognise_fix
from mutemapr_training.corpus.dataset import Fault, Sample, Signatures, snapshot_of

_MESSAGE = re.compile(r'(throw new \w+) ?\([^;]*?".*\);', re.DOTALL)
_HIDE_TYPES = 0.1  # of the training samples lose their project's types, as if a jar were missing
_UNTOUCHED = 0.25  # of the samples also give a "no edit" example
_LOCATED_MUTANTS = 0.3  # of the synthetic samples also train the location head, as all real ones do


@dataclass
class Example:
    """A derivation at a marked statement, or the faulty statements of an unmarked graph."""

    graph: Graph
    faults: int  # still in the code
    fix: Derivation | None = None  # None for a location and for "no edit"
    suspects: Sequence[int] = ()
    faulty: Sequence[int] = ()
    holes: list[Bag] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)
    actions: list[Bag] = field(default_factory=list)
    pointers: list[int] = field(default_factory=list)
    options: list[tuple[int, int, bool]] = field(default_factory=list)  # action, step, legal
    relations: list[Bag] = field(default_factory=list)


def examples_of(sample: Sample, rng: random.Random) -> Iterator[Example]:
    if sample.split == "train" and rng.random() < _HIDE_TYPES:
        sample = replace(sample, signatures=Signatures({}, sample.signatures.library))
    snapshot = snapshot_of(sample)
    if not sample.faults:
        yield from _untouched(snapshot, rng)
        return
    is_real = sample.origin != "synthetic"
    faults = sample.faults
    while faults:
        found = labelled(snapshot, faults[0], len(faults) > 1)
        if not found and sample.split == "train" and (plain := _without_messages(faults[0])) != faults[0]:
            found = labelled(snapshot, plain, len(faults) > 1)
        statement = found[0] if found else statement_of(snapshot, faults[0])
        if statement is None:
            return
        later = [node for fault in faults[1:] if (node := statement_of(snapshot, fault))]
        outline = Outline(snapshot, member_of(statement))
        if found:
            example = _derived(Focus(outline, statement, later), found[1], sample.origin, len(faults))
            yield replace(example, fix=found[1])
        if faults is sample.faults:
            yield from _others(outline, [statement, *later], sample, rng)
        if not is_real:  # the rest of an augmented sample is a sample of its own
            return
        fixed, *rest = faults
        faults = tuple(shifted(fault, fixed.splices) for fault in rest)
        snapshot = snapshot.edited(fixed.splices) if faults else snapshot


def labelled(snapshot: Snapshot, fault: Fault, has_sequel: bool = False) -> tuple[Node, Derivation] | None:
    """The faulty statement and the derivation of its fix, if the edit language has one."""
    return recognise_fix(snapshot, fault.statement, fault.splices, extras=Extras(has_sequel=has_sequel))


def _without_messages(fault: Fault) -> Fault:
    """A new guard that throws still teaches where and when to throw, though its words are out of reach."""
    if fault.statement >= 0:
        return fault
    return replace(
        fault, splices=tuple(replace(each, text=_MESSAGE.sub(r"\1();", each.text)) for each in fault.splices)
    )


def statement_of(snapshot: Snapshot, fault: Fault) -> Node | None:
    """For an insertion, the statement that follows it, or else the one before."""
    if fault.statement >= 0:
        return snapshot.statement_at(fault.statement)
    data, at = snapshot.data, fault.splices[0].start
    following = len(data) - len(data[at:].lstrip())
    statement = snapshot.statement_at(following)
    if statement is not None and statement.start_byte == following:
        return statement
    return snapshot.statement_at(len(data[:at].rstrip()) - 1)


def shifted(fault: Fault, applied: Sequence[Splice]) -> Fault:
    def moved(offset: int) -> int:
        return offset + sum(len(s.text.encode()) - (s.end - s.start) for s in applied if s.end <= offset)

    splices = tuple(Splice(moved(s.start), moved(s.start) + s.end - s.start, s.text) for s in fault.splices)
    return Fault(moved(fault.statement), splices)


def _others(
    outline: Outline, faulty: Sequence[Node], sample: Sample, rng: random.Random
) -> Iterator[Example]:
    """What a sample teaches even when its fix is out of reach: where faults are, and where they are not."""
    positions = [outline.position_of(node) for node in faulty]
    innocent = [e.node for at, e in enumerate(outline.entries) if e.is_statement and at not in positions]
    if not innocent:
        return
    if sample.origin != "synthetic" or rng.random() < _LOCATED_MUTANTS:
        span = rng.choice([span for span in location_windows(outline) if positions[0] in span])
        graph, statements = unmarked_graph(outline, span)
        rows = {position: graph.rows[position] for position in statements}
        at_fault = [row for position, row in rows.items() if position in positions]
        yield Example(graph, len(sample.faults), suspects=list(rows.values()), faulty=at_fault)
    if rng.random() < _UNTOUCHED:
        yield _no_edit(outline, rng.choice(innocent), sample.origin, len(sample.faults))


def _untouched(snapshot: Snapshot, rng: random.Random) -> Iterator[Example]:
    if statement := snapshot.statement_at(rng.randrange(len(snapshot.data))):
        yield _no_edit(Outline(snapshot, member_of(statement)), statement, "synthetic", faults=1)


def _no_edit(outline: Outline, statement: Node, origin: str, faults: int) -> Example:
    derivation = Derivation.start(outline.snapshot, statement).no_edit()
    return _derived(Focus(outline, statement), derivation, origin, faults)


def _derived(focus: Focus, derivation: Derivation, origin: str, faults: int) -> Example:
    example = Example(focus.graph, faults)
    numbers: dict[Action, int] = {}
    for step, (hole, chosen) in enumerate(derivation.steps):
        example.holes.append(focus.hole_features(hole, origin))
        example.chosen.append(len(example.options) + hole.actions.index(chosen))
        example.options += [(numbers.setdefault(a, len(numbers)), step, a.veto is None) for a in hole.actions]
        example.relations += focus.relations(hole.actions, focus.setting(derivation.steps[:step]))
    for action in numbers:
        bag, pointer = focus.action_features(action)
        example.actions.append(bag)
        example.pointers.append(pointer)
    return example
