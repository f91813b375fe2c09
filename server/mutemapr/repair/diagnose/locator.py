"""Ranks statements by Ochiai's formula. The failing tests, the user's changes and the model weigh in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from math import log
from pathlib import Path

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
from mutemapr.repair.baseline.coverage import Coverage
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.decoding.jobs import Hints, Statement
from mutemapr.repair.decoding.pool import DecoderPool
from mutemapr.repair.diagnose.evidence import Evidence, View, recency
from mutemapr.repair.diagnose.suspect import Suspect, Tier, strength, weighed
from mutemapr.repair.patch import Patch
from mutemapr.repair.weights import WEIGHTS
from mutemapr.repair.workspace.program import Program, SourceFile

_MOST_LINES = 600
_MEMBERS_SHOWN_TO_MODEL = 40
# How many times longer a patch takes there.
_COMPILED_ALONE = 10
_STARTS_A_CONTEXT = 100


@dataclass
class _Located:
    view: View
    node: Node
    line: int
    ochiai: float
    signs: dict[str, float]
    hints: Hints
    slowness: float = 1.0
    tier: Tier = Tier.OLD

    @property
    def belief(self) -> float:
        return strength(self.signs, WEIGHTS.first_look)


class Locator:
    def __init__(
        self,
        baseline: Baseline,
        decoders: DecoderPool,
        only_at: Sequence[tuple[SourceFile, int]],
        tiers: Mapping[Tier, Callable[[SourceFile], Set[int]]],
    ) -> None:
        """Each tier has its lines of a file."""
        self._baseline, self._decoders, self._only_at = baseline, decoders, only_at
        self._tiers = {tier: cache(lines_in) for tier, lines_in in tiers.items()}
        self._program = baseline.build.program
        self._original = cache(lambda file: View(file, Snapshot(file.parsed), False))
        self._statements_on = cache(lambda file, line: self._original(file).snapshot.statements_on(line))
        self._passing = baseline.passing_coverage.counts(self._program.probe_count)
        # A static initialiser runs in one test, but every test of its class rests on it.
        for file in {self._program.place_of(probe)[0] for probe in baseline.covered_by_initialisers}:
            early = sorted(baseline.covered_by_initialisers.intersection(probes := file.probes()))
            self._passing[early] = self._passing[probes.start : probes.stop].max()

    def suspects(self, base: Patch, failing: Coverage, green: Coverage) -> list[Suspect]:
        """Most suspicious first, in the program as `base` leaves it. It passes the `green` targets."""
        count = self._program.probe_count
        scores = ochiai(failing.counts(count), self._passing + green.counts(count), len(failing.tests))
        probes = [file.probes().start - 1 + line for file, line in self._only_at]
        scores[probes] = np.maximum(scores[probes], 0.01)  # the user knows best, even of a line never run
        recent = recency(failing.tests, self._baseline.company, count)
        probes = probes or self._likeliest(scores**2 * recent)
        evidence, found = Evidence(failing.tests, base, self._program), []
        for probe, view, node, line in self._statements_at((each for each in probes if scores[each]), base):
            signs = {"ochiai": log(scores[probe]), "recency": log(recent[probe])} | evidence.signs(view, node)
            found.append(_Located(view, node, line, scores.item(probe), signs, evidence.hints(view, node)))
        if not self._only_at:
            found += [*_constants_used_by(found, base), *_lone_jumps_under(found, base)]
        for each in found:
            self._add_tier_and_slowness(each)
        self._add_model(found, base)
        suspects = [
            Suspect(_plain(e, base), e.line, e.ochiai, 0, e.slowness, e.hints, e.signs, e.tier) for e in found
        ]
        return weighed(suspects, WEIGHTS.first_look)

    def _likeliest(self, beliefs: NDArray[np.float64]) -> list[int]:
        """The probes of the best lines of all, and of the best ones in a tier."""
        ranked = np.argsort(-beliefs, kind="stable")[: np.count_nonzero(beliefs)]
        files = self._program.files_with(ranked.astype(np.int32))
        own = [f.probes().start - 1 + line for f in files for t in self._tiers.values() for line in t(f)]
        return list(
            dict.fromkeys(
                [*ranked[:_MOST_LINES].tolist(), *ranked[np.isin(ranked, own)][:_MOST_LINES].tolist()]
            )
        )

    def _statements_at(self, probes: Iterable[int], base: Patch) -> Iterator[tuple[int, View, Node, int]]:
        """Each once, with the first of its probes and with its line."""
        patched = cache(lambda f: View(f, self._original(f).snapshot.edited(base.splices[f.path]), True))
        moved = cache(lambda file: _lines_now(file, base))
        seen = set()
        for probe in probes:
            file, line = self._program.place_of(probe)
            view, nodes = self._original(file), self._statements_on(file, line)
            if any(base.touches(file.path, *each.byte_range) for each in nodes):
                view = patched(file)
                nodes = [each for now in moved(file)[line] for each in view.snapshot.statements_on(now)]
            for node in nodes:
                if (file, node) not in seen:
                    seen.add((file, node))
                    yield probe, view, node, line if view.is_patched else file.line_of(node.start_byte)

    def _add_tier_and_slowness(self, located: _Located) -> None:
        file, node = located.view.file, located.node
        is_early, lines = node.type in FIELDS, range(located.line, located.line + 1)
        if not located.view.is_patched:
            inner = next((each for each in statements(node) if each != node), None)
            head = file.data[node.start_byte : inner.start_byte if inner else node.end_byte]
            probes = file.probes(node.start_byte, node.start_byte + len(head.rstrip()))
            lines = range(located.line, located.line + len(probes))
            is_early |= not self._baseline.covered_by_initialisers.isdisjoint(probes)
        tiers = (tier for tier, lines_in in self._tiers.items() if not lines_in(file).isdisjoint(lines))
        located.tier = max(tiers, default=Tier.OLD)
        if is_early and self._baseline.has_contexts:
            located.slowness = _STARTS_A_CONTEXT
        elif node.type in FIELDS or is_delegation(node):
            located.slowness = _COMPILED_ALONE

    def _add_model(self, found: Sequence[_Located], base: Patch) -> None:
        """The model compares the statements of one member. On average its factor is 1."""
        members: dict[tuple[SourceFile, Node], list[_Located]] = defaultdict(list)
        for each in sorted(found, key=lambda each: -each.belief):
            members[each.view.file, member_of(each.node)].append(each)
        shown = [own for own in list(members.values())[:_MEMBERS_SHOWN_TO_MODEL] if len(own) > 1]
        for own in shown:
            own.sort(key=lambda each: each.node.start_byte)  # so that a later round asks the same
        answers = [self._decoders.blame([_plain(each, base) for each in own]) for own in shown]
        for own, answer in zip(shown, answers, strict=True):
            shares = answer.result()
            mean = sum(shares) / len(shares) or 1.0
            for each, share in zip(own, shares, strict=True):
                each.signs["model"] = log((1 + share / mean) / 2)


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


def _plain(located: _Located, base: Patch) -> Statement:
    path = located.view.file.path
    return Statement(path, base.splices[path] if located.view.is_patched else (), located.node.start_byte)


def _lines_now(file: SourceFile, base: Patch) -> dict[int, list[int]]:
    """For each line of the original, the lines that stand for it."""
    lines = defaultdict(list)
    for line, original in enumerate(file.original_lines(base)):
        lines[original].append(line)
    return lines


def _constants_used_by(found: Sequence[_Located], base: Patch) -> Iterator[_Located]:
    """Javac compiles a constant into its users, so no test covers its own line."""
    known = {(each.view.file, each.node) for each in found}
    fields = cache(lambda view: dict(_fields_of(view.snapshot.root)))
    for user in sorted(found, key=lambda each: -each.belief):
        view = user.view
        for node in walk(user.node.child_by_field_name("condition") or user.node):
            field = fields(view).get(text(node)) if node.type == "identifier" else None
            if field and (view.file, field) not in known:
                known.add((view.file, field))
                yield _borrowed(user, field, base, "constant")


def _lone_jumps_under(found: Sequence[_Located], base: Patch) -> Iterator[_Located]:
    """Javac may fold a `break` or `continue` into the test before it, so no test covers its own line."""
    known = {(each.view.file, each.node) for each in found}
    for test in found:
        branch = test.node.child_by_field_name("consequence") if test.node.type == "if_statement" else None
        jump = next(statements(branch), None) if branch else None
        if (
            jump
            and jump.type in ("break_statement", "continue_statement")
            and (test.view.file, jump) not in known
        ):
            yield _borrowed(test, jump, base, "folded_jump")


def _borrowed(user: _Located, node: Node, base: Patch, sign: str) -> _Located:
    view = user.view
    line = view.snapshot.line_of(node.start_byte)
    line = view.file.original_lines(base)[line] if view.is_patched else line
    return replace(user, node=node, line=line, signs=user.signs | {sign: 1})


def _fields_of(node: Node) -> Iterator[tuple[str, Node]]:
    for child in node.named_children:
        if child.type in FIELDS and is_statement(child):
            yield from ((name_of(each), child) for each in child.children_by_field_name("declarator"))
        elif child.type in CLASSES | CLASS_BODIES:
            yield from _fields_of(child)
