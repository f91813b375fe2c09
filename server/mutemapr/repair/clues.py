"""What the failing tests tell of a statement, beyond having run it."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, name_of
from mutemapr.jvm.outcome import Outcome, Test
from mutemapr.repair.awaited import expected_exception
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.place import Place
from mutemapr.repair.program import Program, SourceFile
from mutemapr.suggest.steering import CHECK_FOR_NULL, throwing

# Factors on a statement's weight.
_THROWS = 8.0
_ON_STACK = 2.0
_NAMED_BY_TEST = 2.0
_NEAR_EARLIER_EDIT = 2.0
_RAN_LONG_BEFORE = 0.1


class Clues:
    def __init__(self, failing: Sequence[Outcome], base: Candidate, program: Program) -> None:
        self._base = base
        self._awaited = expected_exception(failing, program)
        self._has_met_null = any(test.failure == "java.lang.NullPointerException" for test in failing)
        self._on_stack = cache(self._statements_on_stack)
        self._names = [name.lower().partition("#") for name in {test.name for test in failing}]
        self._frames: dict[str, dict[int, float]] = defaultdict(dict)
        for test in failing:
            tests_own = test.name.partition("#")[0].rpartition(".")[2].partition("$")[0] + ".java"
            frames = [
                f for f in test.frames if not f.startswith(("java/", "sun/", "jdk/")) and tests_own not in f
            ]
            for depth, frame in enumerate(() if test.ran_away else frames):
                path, _, line = frame.rpartition(":")
                self._frames[path.rpartition("/")[2]].setdefault(int(line), _ON_STACK if depth else _THROWS)

    def applied(self, place: Place) -> Place:
        on_stack = self._on_stack(place.file, place.snapshot, place.is_edited).get(place.statement, 1.0)
        hint = CHECK_FOR_NULL if self._has_met_null and on_stack == _THROWS else None
        hint = throwing(self._awaited) if self._awaited else hint
        return replace(place, weight=place.weight * on_stack * self._closeness(place), hint=hint)

    def _closeness(self, place: Place) -> float:
        """To the tests' names, and to the partial fix."""
        member, factor = member_of(place.statement), 1.0
        if any(place.file.path.stem.lower() in owner.rpartition(".")[2] for owner, _, _ in self._names):
            factor *= _NAMED_BY_TEST
        if member.type == "method_declaration" and any(
            name_of(member).lower() in m for _, _, m in self._names
        ):
            factor *= _NAMED_BY_TEST
        if place.is_edited or self._base.touches(place.file, *member.byte_range):
            factor *= _NEAR_EARLIER_EDIT
        return factor

    def _statements_on_stack(
        self, file: SourceFile, snapshot: Snapshot, is_edited: bool
    ) -> dict[Node, float]:
        frames = self._frames.get(file.path.name, {})
        if not is_edited and file in self._base.splices:  # a trace counts the lines of the edited file
            frames = {
                n: frames[now] for now, n in enumerate(self._base.original_lines(file)) if now in frames
            }
        rising = sorted(frames, key=frames.__getitem__)
        return {statement: frames[line] for line in rising for statement in snapshot.statements_on(line)}


def recency(failing: Sequence[Outcome], pass_alone: Container[Test], probe_count: int) -> NDArray[np.float64]:
    """A factor for each probe. What ran only early in a test has mostly passed its assertions.

    For a test that passes alone it is the other way round: its set-up has failed to give it a clean start.
    """
    factors = np.full(probe_count, _RAN_LONG_BEFORE)
    for test in failing:
        probes, steps = test.last_steps.T
        # Lines of the test that ran no main code do not count.
        age = np.unique(steps if test.test in pass_alone else -steps, return_inverse=True)[1]
        factors[probes] += (1 - _RAN_LONG_BEFORE) / (1 + age) ** 2 / len(failing)
    return factors
