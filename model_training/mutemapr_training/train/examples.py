"""From a stored sample to training examples, through the server's own featuriser."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.java.syntax.source import Splice, moved
from mutemapr.model.earlier import Earlier
from mutemapr.model.features import Bag
from mutemapr.model.focus import Focus
from mutemapr.model.graph import Graph, location_windows, unmarked_graph
from mutemapr.model.outline import Outline
from mutemapr.model.sequel import AT_WRITTEN, END, with_sequel
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.ingredients import Extras
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.recognition import recognise_fix
from mutemapr_training.corpus.dataset import Fault, Sample, Signatures, snapshot_of

_MESSAGE = re.compile(r'(throw new \w+) ?\([^;]*?".*\);', re.DOTALL)
_HIDE_TYPES = 0.1  # of the training samples lose their project's types, as if a jar were missing
_UNTOUCHED = 0.06  # of the samples also give a "no edit" example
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
    faults = list(faults_in_turn(snapshot, sample))
    for at, fault in enumerate(faults):
        later = [node for each in fault.later if (node := statement_of(fault.snapshot, each))]
        outline = Outline(fault.snapshot, member_of(fault.statement))
        if fix := fault.derivation:
            if sample.origin != "synthetic":  # planted faults have nothing to do with each other
                fix = _ended(fix, fault, faults[at + 1].statement if at + 1 < len(faults) else None)
            focus = Focus(outline, fault.statement, later, fault.before)
            yield replace(_derived(focus, fix, sample.origin, len(fault.later) + 1), fix=fix)
        if not at:
            yield from _others(outline, [fault.statement, *later], sample, rng)


class Turn(NamedTuple):
    """One fault of a sample, in the code that the fixes before it have left."""

    snapshot: Snapshot
    fault: Fault
    later: tuple[Fault, ...]
    statement: Node
    derivation: Derivation | None
    edit: Earlier
    before: Earlier | None


def faults_in_turn(snapshot: Snapshot, sample: Sample) -> Iterator[Turn]:
    faults, before = sample.faults, None
    while faults:
        fault, later = faults[0], faults[1:]
        found = labelled(snapshot, fault, has_sequel=True)
        if not found and sample.split == "train" and (plain := _without_messages(fault)) != fault:
            found = labelled(snapshot, plain, has_sequel=True)
        statement, derivation = found or (statement_of(snapshot, fault), None)
        if statement is None:
            return
        actions = [action for _, action in derivation.steps] if derivation else []
        edit = Earlier.of(snapshot.data, statement, fault.splices, actions, before)
        yield Turn(snapshot, fault, later, statement, derivation, edit, before)
        if sample.origin == "synthetic" or not later:  # the rest of an augmented sample is one of its own
            return
        faults = tuple(shifted(each, fault.splices) for each in later)
        snapshot, before = snapshot.edited(fault.splices), edit


def sequel_to(turn: Turn, hole: Hole, following: Node) -> Action | None:
    """The choice that leads to the statement of the next turn."""
    splices, start = turn.fault.splices, following.start_byte
    for action in hole.actions:
        if (node := action.node) and moved(node.start_byte, splices) == start:
            return action
    is_written = turn.edit.places[-1] in range(start, following.end_byte)
    return next(each for each in hole.actions if each.label == AT_WRITTEN) if is_written else None


def _ended(derivation: Derivation, turn: Turn, following: Node | None) -> Derivation:
    """With the step that tells whether the fix goes on, and where, if that is within reach."""
    longer = with_sequel(derivation, turn.edit, turn.before)
    (hole,) = longer.pending
    if turn.later:
        action = following and sequel_to(turn, hole, following)
    else:
        action = next(each for each in hole.actions if each.label == END)
    return longer.then(action) if action else derivation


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
    starts = (moved(each.start, applied) for each in fault.splices)
    splices = (Splice(at, at + s.end - s.start, s.text) for at, s in zip(starts, fault.splices, strict=True))
    return Fault(moved(fault.statement, applied), tuple(splices))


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
        setting = focus.setting(derivation.steps[:step])
        example.relations += [sum(focus.related(each, setting), ()) for each in hole.actions]
    for action in numbers:
        bag, pointer = focus.action_features(action)
        example.actions.append(bag)
        example.pointers.append(pointer)
    return example
