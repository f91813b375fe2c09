"""Cuts calls out of a test: each of its steps, with the earlier ones that build its operands."""

from collections.abc import Iterator, Mapping, Sequence

from mutemapr.jvm.steps import CONSTRUCTOR, Call, CarvedStep, Operand

_MOST_STEPS = 20
_MOST_LOOKED_AT = 60
_FARTHEST_STEP = 400


def calls_in(steps: Sequence[CarvedStep]) -> list[Call]:
    """Those that rest on a step which reaches the code in question, in the order of the test."""
    touched: set[int] = set()
    ends = []
    for at, (step, _, reaches) in enumerate(steps):
        used = step.inputs
        if reaches or not touched.isdisjoint(used):
            touched.update([at, *_changed_by(steps, at)])
            ends += [at] * (step.returns != "void" or bool(used) or any(e.elements for e in step.operands))
    half = _MOST_LOOKED_AT // 2
    slices = (_slice(steps, each) for each in sorted({*ends[:half], *ends[-half:]}))
    useful = (own for own in slices if len(own) <= _MOST_STEPS and any(steps[at].reaches for at in own))
    return list(dict.fromkeys(_renumbered(steps, each) for each in useful))


def _slice(steps: Sequence[CarvedStep], end: int) -> list[int]:
    needed, chosen = {end}, []
    for at in _earlier(end, needed):
        if at in needed or not needed.isdisjoint(_changed_by(steps, at)):
            chosen.append(at)
            needed.update(steps[at].step.inputs)
    return chosen[::-1]


def _changed_by(steps: Sequence[CarvedStep], at: int) -> Iterator[int]:
    """Its receiver, and any buffer or writer that it is given, with what that wraps."""
    step, changes_operands, _ = steps[at]
    pending = [
        each.step
        for place, each in enumerate(step.operands if changes_operands else ())
        if each.step is not None
        and (step.is_static or not place or steps[each.step].step.returns.startswith("java."))
    ]
    while pending:
        yield (changed := pending.pop())
        if (source := steps[changed].step).owner.startswith("java.io.") and source.name == CONSTRUCTOR:
            pending += source.inputs


def _earlier(end: int, needed: set[int]) -> Iterator[int]:
    """Far back, only the steps that are known to be needed."""
    at = end
    while at >= 0:
        yield at
        at = at - 1 if end - at < _FARTHEST_STEP else max((each for each in needed if each < at), default=-1)


def _renumbered(steps: Sequence[CarvedStep], chosen: Sequence[int]) -> Call:
    numbers = {old: new for new, old in enumerate(chosen)}
    own = (steps[at].step for at in chosen)
    return tuple(step._replace(operands=tuple(_moved(e, numbers) for e in step.operands)) for step in own)


def _moved(operand: Operand, numbers: Mapping[int, int]) -> Operand:
    if operand.elements:
        return operand._replace(elements=tuple(_moved(each, numbers) for each in operand.elements))
    return operand if operand.step is None else Operand(numbers[operand.step])
