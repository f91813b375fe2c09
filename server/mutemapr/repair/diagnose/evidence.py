"""What the failing tests tell of a statement, beyond having run it."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, name_of
from mutemapr.jvm.outcome import Outcome, Test, top_level
from mutemapr.repair.decoding.jobs import Hints
from mutemapr.repair.diagnose.expected_exception import expected_exception
from mutemapr.repair.diagnose.failure import failure_of
from mutemapr.repair.patch import Patch
from mutemapr.repair.weights import WEIGHTS
from mutemapr.repair.workspace.program import Program, SourceFile
from mutemapr.rules.mismatches import Mismatch

_MOST_MISMATCHES = 3
_LONGEST_VALUE = 2000


class View(NamedTuple):
    """A file as the user has it, or with a partial fix for the statements which that touches."""

    file: SourceFile
    snapshot: Snapshot
    is_patched: bool


class Evidence:
    def __init__(self, failing: Sequence[Outcome], base: Patch, program: Program) -> None:
        self._base = base
        self._exception = expected_exception(failing, program)
        self._mismatches = _mismatches(failing)
        self._has_met_null = any(test.failure == "java.lang.NullPointerException" for test in failing)
        self._on_stack = cache(self._statements_on_stack)
        self._names = [name.lower().partition("#") for name in {test.name for test in failing}]
        # By file name and line, whether it is the one that threw.
        self._frames: dict[str, dict[int, bool]] = defaultdict(dict)
        for test in failing:
            tests_own = top_level(test.name.partition("#")[0]).rpartition(".")[2] + ".java"
            frames = [
                f for f in test.frames if not f.startswith(("java/", "sun/", "jdk/")) and tests_own not in f
            ]
            for depth, frame in enumerate(() if test.ran_away else frames):
                path, _, line = frame.rpartition(":")
                self._frames[path.rpartition("/")[2]].setdefault(int(line), depth == 0)

    def signs(self, view: View, statement: Node) -> dict[str, float]:
        threw, member = self._on_stack(view).get(statement), member_of(statement)
        stem = view.file.path.stem.lower()
        method = name_of(member).lower() if member.type == "method_declaration" else None
        return {
            "throws": threw is True,
            "on_stack": threw is False,
            "class_named": any(stem in owner.rpartition(".")[2] for owner, _, _ in self._names),
            "method_named": any(method in test for _, _, test in self._names) if method else False,
            "near_earlier_edit": view.is_patched or self._base.touches(view.file.path, *member.byte_range),
        }

    def hints(self, view: View, statement: Node) -> Hints:
        has_met_null = self._has_met_null and self._on_stack(view).get(statement, False)
        return Hints(has_met_null, self._exception, self._mismatches)

    def _statements_on_stack(self, view: View) -> dict[Node, bool]:
        file = view.file
        frames = self._frames.get(file.path.name, {})
        if not view.is_patched and file.path in self._base.splices:  # a trace counts the patched file's lines
            frames = {
                n: frames[now] for now, n in enumerate(file.original_lines(self._base)) if now in frames
            }
        rising = sorted(frames, key=frames.__getitem__)
        return {statement: frames[line] for line in rising for statement in view.snapshot.statements_on(line)}


def _mismatches(failing: Sequence[Outcome]) -> tuple[Mismatch, ...]:
    pairs = ((each.expected, each.actual) for each in map(failure_of, failing))
    found = (Mismatch(one, other) for one, other in pairs if one is not None and other is not None)
    return tuple(dict.fromkeys(each for each in found if max(map(len, each)) <= _LONGEST_VALUE))[
        :_MOST_MISMATCHES
    ]


def recency(failing: Sequence[Outcome], pass_alone: Container[Test], probe_count: int) -> NDArray[np.float64]:
    """A factor for each probe, which falls with how long before the failure it last ran.

    For a test that passes alone it is the other way round: its set-up has failed to give it a clean start.
    """
    factors = np.full(probe_count, WEIGHTS.ran_long_before)
    for test in failing:
        probes, steps = test.last_steps.T
        # Lines of the test that ran no main code do not count.
        age = np.unique(steps if test.test in pass_alone else -steps, return_inverse=True)[1]
        factors[probes] += (1 - WEIGHTS.ran_long_before) / (1 + age) ** 2 / len(failing)
    return factors
