"""The order in which the faults of one member are repaired: what others depend on comes first."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import statements
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr_training.corpus.dataset import Fault
from mutemapr_training.corpus.text import words

_DEFINITION = re.compile(
    rb"(\w+)\s*(?:\[[^\]]*\]\s*)*(?:(?:[-+*/%&|^]|<<|>>>?)?=(?!=)|\+\+|--|:)|(?:\+\+|--)(\w+)"
)
_JUMP = re.compile(rb"\b(?:return|throw|break|continue)\b")


class _Place(NamedTuple):
    start: int
    end: int
    code: bytes  # both before and after the fix


def in_repair_order(member: Node, faults: Sequence[Fault], rng: random.Random) -> tuple[Fault, ...]:
    """Takes the faults in source order. Unrelated ones come out in random order."""
    if len(faults) == 1:
        return tuple(faults)
    by_start = {statement.start_byte: statement for statement in statements(member)}
    places = [_place(fault, by_start.get(fault.statement)) for fault in faults]
    waiting = list(range(len(faults)))
    ordered = []
    while waiting:
        ready = [
            late
            for late in waiting
            if not any(_depends(places[late], places[early], by_start) for early in waiting if early < late)
        ]
        chosen = rng.choice(ready)
        waiting.remove(chosen)
        ordered.append(faults[chosen])
    return tuple(ordered)


def _place(fault: Fault, statement: Node | None) -> _Place:
    written = b" ".join(splice.text.encode() for splice in fault.splices)
    if statement is None:
        return _Place(fault.splices[0].start, fault.splices[0].end, written)
    start, end, code = statement.start_byte, statement.end_byte, statement.text or b""
    inside = [
        Splice(s.start - start, s.end - start, s.text)
        for s in fault.splices
        if start <= s.start <= s.end <= end
    ]
    return _Place(start, end, b" ; ".join([code, spliced(code, inside), written]))


def _depends(late: _Place, early: _Place, by_start: dict[int, Node]) -> bool:
    """Through a chain of variables, or by control: the early one holds it or may jump past it."""
    if late.start <= early.end or _JUMP.search(early.code):
        return True
    affected = _defined(early.code)
    for start, statement in by_start.items():
        code = statement.text or b""
        if early.end <= start < late.start and affected & words(code):
            if late.start < statement.end_byte:
                return True
            affected |= _defined(code)
    return bool(affected & words(late.code))


def _defined(code: bytes) -> set[bytes]:
    return {assigned or stepped for assigned, stepped in _DEFINITION.findall(code)}
