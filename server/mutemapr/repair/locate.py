"""Ranks statements by Ochiai's formula. Clues from the failing tests, git and the model weigh in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import (
    CLASS_BODIES,
    CLASSES,
    FIELDS,
    is_delegation,
    is_statement,
    member_of,
    name_of,
    statements,
    text,
    walk,
)
from mutemapr.repair.baseline import Baseline
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.clues import Clues, recency
from mutemapr.repair.coverage import Coverage
from mutemapr.repair.history import History
from mutemapr.repair.place import Place
from mutemapr.repair.program import Program, SourceFile
from mutemapr.repair.proposals import Proposals
from mutemapr.repair.snapshots import Snapshots

_MOST_LINES = 600
_MEMBERS_SHOWN_TO_MODEL = 40
# Factors on a statement's weight.
_CONSTANT_IN_USE = 0.5
_RECENTLY_CHANGED = 8.0
# How many times longer a candidate takes there.
_COMPILED_ALONE = 10
_STARTS_A_CONTEXT = 100


class _Line(NamedTuple):
    file: SourceFile
    number: int
    ochiai: float
    weight: float


class Locator:
    def __init__(
        self,
        baseline: Baseline,
        passing: Coverage,
        snapshots: Snapshots,
        proposals: Proposals,
        only_at: Sequence[tuple[SourceFile, int]],
        history: History,
    ) -> None:
        self._history = history
        self._baseline = baseline
        self._program = baseline.build.program
        self._snapshots = snapshots
        self._proposals = proposals
        self._only_at = only_at
        self._passing = passing.counts(self._program.probe_count)
        # A static initialiser runs in one test, but every test of its class rests on it.
        for file in {self._program.place_of(probe)[0] for probe in baseline.covered_by_initialisers}:
            early = sorted(baseline.covered_by_initialisers.intersection(probes := file.probes()))
            self._passing[early] = self._passing[probes.start : probes.stop].max()

    def places(self, base: Candidate, failing: Coverage, green: Coverage) -> list[Place]:
        """Most suspicious first, in the program as `base` leaves it. It passes the `green` targets."""
        count = self._program.probe_count
        scores = ochiai(failing.counts(count), self._passing + green.counts(count), len(failing.tests))
        probes = [file.probes().start - 1 + line for file, line in self._only_at]
        scores[probes] = np.maximum(scores[probes], 0.01)  # the user knows best, even of a line never run
        weights = scores**2 * recency(failing.tests, self._baseline.company, count)
        probes = probes or np.argsort(-weights, kind="stable")[:_MOST_LINES].tolist()
        lines = [
            _Line(*self._program.place_of(p), scores.item(p), weights.item(p)) for p in probes if scores[p]
        ]
        clues = Clues(failing.tests, base, self._program)
        places = list(map(clues.applied, self._at(lines, base)))
        if not self._only_at:
            places += _constants_used_by(places)
        places = list(map(self._scheduled, places))
        places = self._with_model(sorted(places, key=lambda each: -each.weight))
        total = sum(each.weight for each in places)
        return sorted((replace(each, weight=each.weight / total) for each in places), key=lambda p: -p.weight)

    def _scheduled(self, place: Place) -> Place:
        statement = place.statement
        is_early = statement.type in FIELDS
        is_recent = False
        if not place.is_edited:
            inner = next((each for each in statements(statement) if each != statement), None)
            head = place.file.data[statement.start_byte : inner.start_byte if inner else statement.end_byte]
            probes = place.file.probes(statement.start_byte, statement.start_byte + len(head.rstrip()))
            lines = range(place.line, place.line + len(probes))
            is_recent = not self._history.changed_lines(place.file).isdisjoint(lines)
            is_early |= not self._baseline.covered_by_initialisers.isdisjoint(probes)
        slowness = _COMPILED_ALONE if statement.type in FIELDS or is_delegation(statement) else 1
        if is_early and self._baseline.has_contexts:
            slowness = _STARTS_A_CONTEXT
        return replace(place, weight=place.weight * _RECENTLY_CHANGED**is_recent, slowness=slowness)

    def _at(self, lines: Sequence[_Line], base: Candidate) -> list[Place]:
        found: dict[tuple[SourceFile, Node], Place] = {}
        moved = {file: _lines_now(file, base) for file in base.splices}
        for file, line, score, weight in lines:
            snapshot = self._snapshots.of(file, Candidate())
            statements = snapshot.statements_on(line)
            places = [Place(file, snapshot, each, score, weight) for each in statements]
            if any(base.touches(file, *each.byte_range) for each in statements):
                edited = self._snapshots.of(file, base)
                statements = [each for now in moved[file][line] for each in edited.statements_on(now)]
                places = [Place(file, edited, each, score, weight, is_edited=True) for each in statements]
            for place in places:
                found.setdefault((file, place.statement), place)
        return list(found.values())

    def _with_model(self, places: Sequence[Place]) -> list[Place]:
        """The model compares the statements of one member. On average its factor is 1."""
        members: dict[tuple[SourceFile, Node], list[Place]] = defaultdict(list)
        for place in places:
            members[place.file, member_of(place.statement)].append(place)
        weighed = []
        for rank, own in enumerate(members.values()):
            is_shown = rank < _MEMBERS_SHOWN_TO_MODEL and len(own) > 1
            shares = [self._proposals.fault_score(p.snapshot, p.statement) if is_shown else 1.0 for p in own]
            mean = sum(shares) / len(shares) or 1.0
            weighed += [
                replace(p, weight=p.weight * (1 + s / mean) / 2) for p, s in zip(own, shares, strict=True)
            ]
        return weighed


def ochiai(failing: NDArray[np.intp], passing: NDArray[np.intp], failures: int) -> NDArray[np.float64]:
    """From how many failing and how many passing tests ran each line."""
    scores: NDArray[np.float64] = failing / np.sqrt(np.maximum(1, failures * (failing + passing)))
    return scores


def checked_places(at: Sequence[tuple[Path, int]], program: Program) -> list[tuple[SourceFile, int]]:
    places = []
    for path, line in at:
        file = program.files.get(path.resolve())
        if file is None or file.first_probe is None:
            raise UserError(f"--at names {path}, which is not main code that may be edited in this project.")
        if not Snapshot(file.parsed).statements_on(line):
            raise UserError(
                f"--at names line {line} of {path}, which holds no statement. Name one that does."
            )
        places.append((file, line))
    return places


def _lines_now(file: SourceFile, base: Candidate) -> dict[int, list[int]]:
    """For each line of the original, the lines that stand for it."""
    lines = defaultdict(list)
    for line, original in enumerate(base.original_lines(file)):
        lines[original].append(line)
    return lines


def _constants_used_by(places: Sequence[Place]) -> Iterator[Place]:
    """Javac compiles a constant into its users, so no test covers its own line."""
    known = {(place.file, place.statement) for place in places}
    fields: dict[SourceFile, dict[str, Node]] = {}
    for place in sorted(places, key=lambda each: -each.weight):
        if place.file not in fields:
            fields[place.file] = {
                name_of(declarator): field
                for field in _fields_of(place.snapshot.root)
                for declarator in field.children_by_field_name("declarator")
            }
        for node in walk(place.statement.child_by_field_name("condition") or place.statement):
            field = fields[place.file].get(text(node)) if node.type == "identifier" else None
            if field and (place.file, field) not in known:
                known.add((place.file, field))
                yield replace(place, statement=field, weight=place.weight * _CONSTANT_IN_USE)


def _fields_of(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type in FIELDS:
            yield from filter(is_statement, [child])
        elif child.type in CLASSES | CLASS_BODIES:
            yield from _fields_of(child)
