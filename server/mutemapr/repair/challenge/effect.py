"""What a fix changes in a failing run."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, statements
from mutemapr.java.syntax.source import Splice, is_import
from mutemapr.jvm.outcome import Outcome
from mutemapr.jvm.values import Values
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.decoding.jobs import Statement
from mutemapr.repair.diagnose.failure import failure_of
from mutemapr.repair.diagnose.observer import observer_of
from mutemapr.repair.diagnose.sites import Site, own_nodes, sites_in
from mutemapr.repair.diagnose.wording import (
    Sentence,
    Show,
    code,
    literal,
    sentences,
    test_name,
    which_time,
    with_operands,
)
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.patch import Patch

_MOST_DIFFERENCES = 2
_MOST_STATEMENTS = 20


class _Seen(NamedTuple):
    sites: Sequence[Site]
    values: Mapping[int, Values]

    def at(self, path: Path, start: int, end: int) -> int | None:
        spans = ((self.sites[each], each) for each in self.values)
        return next((n for s, n in spans if (s.statement.path, s.start, s.end) == (path, start, end)), None)


def bare_effect(test: Outcome) -> Sentence:
    """For a fix that turns the test green, where no values can be observed."""
    return _as_one(sentences(partial(_outcome, test)))


def effect_of(patch: Patch, test: Outcome, baseline: Baseline, trials: Trials, worker: Worker) -> Sentence:
    """For a fix that turns the test green."""
    old, new = (_observed(patch, test, is_patched, baseline, trials, worker) for is_patched in (False, True))
    if not (old and new):
        return bare_effect(test)

    def write(show: Show) -> list[str]:
        found = [*_differences(patch, old, new, show)] or [*_new_conditions(old, new, show)]
        return [*found[:_MOST_DIFFERENCES], *_outcome(test, show)]

    return _as_one(sentences(write))


def _observed(
    patch: Patch, test: Outcome, is_patched: bool, baseline: Baseline, trials: Trials, worker: Worker
) -> _Seen | None:
    sites: list[Site] = []
    for file, splices in baseline.build.program.files_in(patch).items():
        if file.first_probe is None:
            return None
        snapshot = Snapshot(file.patched(patch).decode()) if is_patched else Snapshot(file.parsed)
        spans = [_span(e, splices) if is_patched else (e.start, e.end) for e in splices if not is_import(e)]
        members = (snapshot.root.descendant_for_byte_range(*each) for each in spans)
        nodes = dict.fromkeys(node for each in members if each for node in statements(member_of(each)))
        touched = [node for node in nodes if any(_touches(node, *each) for each in spans)]
        for node in touched[:_MOST_STATEMENTS]:
            sites += sites_in(node, Statement(file.path, (), node.start_byte))
    with observer_of(baseline.build, trials, worker, sites, patch if is_patched else None) as observer:
        outcome = observer and observer.run([test], is_detailed=True, is_promising=is_patched).get(test.test)
    return (
        _Seen(observer.sites, outcome.values)
        if observer and outcome and outcome.passed == is_patched
        else None
    )


def _touches(statement: Node, start: int, end: int) -> bool:
    """Code of its own, and not only the statements inside it."""
    own = (each for each in own_nodes(statement) if each != statement)
    return any(each.start_byte <= end and start <= each.end_byte for each in own)


def _span(splice: Splice, splices: Sequence[Splice]) -> tuple[int, int]:
    """Of its new text."""
    start = splice.start + sum(each.growth for each in splices[: splices.index(splice)])
    return start, start + len(splice.text.encode())


def _differences(patch: Patch, old: _Seen, new: _Seen, show: Show) -> Iterator[str]:
    """For each edit, the innermost expression around it that gets another value."""
    told: set[Splice] = set()
    for number in sorted(old.values, key=lambda each: old.sites[each].end - old.sites[each].start):
        site = old.sites[number]
        splices = patch.splices[site.statement.path]
        inside = [each for each in splices if site.start <= each.start and each.end <= site.end]
        if site.is_literal or told.issuperset(inside):
            continue
        start = site.start + _span(inside[0], splices)[0] - inside[0].start
        end = start + site.end - site.start + sum(each.growth for each in inside)
        twin = new.at(site.statement.path, start, end)
        if twin is not None and (found := _difference(old, number, new, twin, show)):
            told.update(inside)
            yield found


def _difference(old: _Seen, site: int, new: _Seen, twin: int, show: Show) -> str | None:
    before = {each.number: each.value for each in old.values[site].evaluations}
    was_named, values = code(old.sites[site].code), new.values[twin]
    thrown = old.values[site].total + 1 if old.values[site].has_thrown else None
    for each in values.evaluations:
        if before.get(each.number, each.value) != each.value or each.number == thrown:
            was = "threw" if each.number == thrown else f"was {show(before[each.number])}"
            operands = with_operands(new.sites[twin], each.operands, new.sites, show)
            now = f"{code(new.sites[twin].code)} is {show(each.value)}{which_time(each.number, values.total)}"
            return f"{now}{operands}, where {was_named} {was}."
    return None


def _new_conditions(old: _Seen, new: _Seen, show: Show) -> Iterator[str]:
    """Or else any new expression. The rarer value of a condition is what it was added for."""
    known = {each.code for each in old.sites}
    added = [n for n in new.values if new.sites[n].code not in known and not new.sites[n].is_literal]
    for number in sorted(added, key=lambda each: not new.sites[each].is_condition):
        site, values = new.sites[number], new.values[number]
        if values.evaluations:
            seen = min(
                values.evaluations, key=lambda one: sum(e.value == one.value for e in values.evaluations)
            )
            operands = with_operands(site, seen.operands, new.sites, show)
            when = which_time(seen.number, values.total)
            yield f"The new {code(site.code)} is {show(seen.value)}{when}{operands}."
            return


def _outcome(test: Outcome, show: Show) -> Iterator[str]:
    failure, name = failure_of(test), test_name(test)
    if test.ran_away:
        yield f"{name} now comes to its end."
    elif failure.expected is not None and failure.actual is not None:
        expected, actual = (show(literal(each)) for each in (failure.expected, failure.actual))
        yield f"{name} now passes, where it got {actual} and expected {expected}."
    else:
        yield f"{name} no longer fails with {code(failure.exception.rpartition('.')[2])}."


def _as_one(parts: Sequence[Sentence]) -> Sentence:
    return Sentence(*(" ".join(each) for each in zip(*parts, strict=True)))
