"""Fixes at several places that data flow ties together: mark the faults, repair the first, update, go on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import exp, inf, log

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, text
from mutemapr.java.syntax.source import Splice
from mutemapr.rules.nearby import words_of
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.ranking import Ranker
from mutemapr.templates.catalogue import DECLARATION
from mutemapr.templates.place import Place, is_target
from mutemapr.templates.template import Edit

# The least confidence in a further place. `mutemapr-train evaluate links` shows what each value lets in.
THRESHOLD = 0.05
_MOST_FURTHER_PLACES = 2


def linked_fix(
    ranker: Ranker, snapshot: Snapshot, statement: Node, threshold: float = THRESHOLD
) -> tuple[float, Fix] | None:
    """The fix, with the confidence in its weakest further place: that it is faulty, and its edit is right."""
    shares = _suspects(ranker, snapshot, statement, threshold)
    while shares:
        required = {each: threshold / share for each, share in shares.items()}
        edits = _repaired_in_turn(ranker, snapshot, {statement: 0.0, **required})
        confidences = {each: share * edits[each][0] if each in edits else 0 for each, share in shares.items()}
        weakest = min(confidences, key=lambda each: (confidences[each], each.start_byte))
        if statement in edits and confidences[weakest] >= threshold:
            fix: Fix | None = Fix.of(*edits[statement])
            for each in shares:
                fix = fix and fix.joined(edits[each][1], fix.score * confidences[each])
            return (confidences[weakest], fix) if fix and _uses_what_it_declares(fix) else None
        del shares[weakest]
    return None


def _uses_what_it_declares(fix: Fix) -> bool:
    written = words_of(" ".join(each.text for each in fix.splices))
    declarations = (each.actions[1].parts[0] for each in fix.edits if each.template == DECLARATION)
    return all(written[str(each).split()[-2]] > 1 for each in declarations)


def _suspects(ranker: Ranker, snapshot: Snapshot, statement: Node, threshold: float) -> dict[Node, float]:
    """Linked statements, each with its share of the suspicion that is not on the chosen one."""
    scores = dict(ranker.fault_scores(snapshot, member_of(statement)))
    scores.pop(statement.start_byte, None)
    # A lone other statement would get all of it, so the chosen one keeps an average share.
    total = sum(scores.values()) + 1 / (len(scores) + 1)
    written, used = _variables(snapshot, statement)
    found = {}
    for start in sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_FURTHER_PLACES]:
        if scores[start] / total >= threshold and (other := snapshot.statement_at(start)):
            other_written, other_used = _variables(snapshot, other)
            if written & other_used or used & other_written:
                found[other] = scores[start] / total
    return found


def _variables(snapshot: Snapshot, statement: Node) -> tuple[set[str], set[str]]:
    """The names that its own expressions write, and all that they use."""
    names = Place(snapshot, statement).of_type("identifier", "field_access")
    declared = (each.child_by_field_name("name") for each in statement.children_by_field_name("declarator"))
    written = [*filter(None, declared), *filter(is_target, names)]
    return {_last_name(each) for each in written}, {_last_name(each) for each in names}


def _last_name(node: Node) -> str:
    return text(node).rpartition(".")[2]


def _repaired_in_turn(
    ranker: Ranker, snapshot: Snapshot, faults: Mapping[Node, float]
) -> dict[Node, tuple[float, Edit]]:
    """Each fault's best edit, until one is less likely than its fault requires. Definitions come first."""
    edits: dict[Node, tuple[float, Edit]] = {}
    waiting = sorted(faults, key=lambda each: each.start_byte)
    done: list[Splice] = []
    while waiting:
        current = snapshot.edited(done) if done else snapshot
        first, *later = (current.statement_at(_moved(each.start_byte, done)) for each in waiting)
        fault = waiting.pop(0)
        least = log(faults[fault]) if faults[fault] else -inf
        best = first and next(ranker.edits(current, first, list(filter(None, later)), least=least), None)
        if not best:
            break
        if splices := _as_before(best[1].splices, done):
            edits[fault] = (
                exp(best[0]),
                replace(best[1], splices=splices, line=snapshot.line_of(splices[-1].start)),
            )
            done += splices
            waiting = [each for each in waiting if each.start_byte >= splices[-1].end]
    return edits


def _moved(offset: int, done: Sequence[Splice]) -> int:
    return offset + sum(each.growth for each in done if each.end <= offset)


def _as_before(splices: Sequence[Splice], done: Sequence[Splice]) -> tuple[Splice, ...] | None:
    """Splices of the edited text, as splices of the first one. None unless they come after every edit."""
    growth, last = sum(each.growth for each in done), max((each.end for each in done), default=-1)
    moved = tuple(Splice(each.start - growth, each.end - growth, each.text) for each in splices)
    return moved if all(each.start > last for each in moved) else None
