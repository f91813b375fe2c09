"""The few fixes that are shown for a statement when no test has run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tree_sitter import Node

from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.java.syntax.source import spliced
from mutemapr.suggest.chains import likeliest_chains
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.ranking import Ranker
from mutemapr.suggest.siblings import Twin, twins_of

_REPEATED_FIXES = 2  # of the best ones are also offered at the statement's siblings
# How often a real fix also changed a lone, equal statement of another member: 22 of 91 in the training split.
# It did so half as often where a quarter of the words differed, and seldom where there were more statements.
_AT_EQUAL_SIBLING = 0.25
_STATEMENTS_PER_FIX = 4
_MAX_DEPTH = 2_500


class Suggester(Ranker):
    def quick_fixes(self, snapshot: Snapshot, statements: Sequence[Node], top: int = 5) -> list[Fix]:
        """Best first. Several statements share the probability by how suspicious each is."""
        statements = _within_limit(snapshot, statements)
        weights = {
            each: 1.0 if len(statements) == 1 else self._suspicion(snapshot, each) for each in statements
        }
        total = sum(weights.values()) or 1.0
        chosen = sorted(weights, key=weights.__getitem__, reverse=True)[: top * _STATEMENTS_PER_FIX]
        fixes = [
            replace(fix, score=fix.score * weights[statement] / total)
            for statement in chosen
            for fix in self._fixes_at(snapshot, statement, top)
        ]
        return list(islice(_distinct(snapshot, sorted(fixes, key=lambda fix: -fix.score)), top))

    def _suspicion(self, snapshot: Snapshot, statement: Node) -> float:
        """Every statement of the file is as likely as any other until the model has compared its member's."""
        return self.fault_score(snapshot, statement) * len(self.fault_scores(snapshot, member_of(statement)))

    def _fixes_at(self, snapshot: Snapshot, statement: Node, top: int) -> list[Fix]:
        fixes = [each.fix for each in likeliest_chains(self, snapshot, statement, top)]
        twins = twins_of(snapshot, statement)
        singles = [each for each in fixes if len(each.edits) == 1][:_REPEATED_FIXES]
        return [*fixes, *filter(None, (_at_twins(each, twins) for each in singles))]


def _within_limit(snapshot: Snapshot, statements: Sequence[Node]) -> list[Node]:
    within = [each for each in statements if not _is_too_deep(each)]
    if statements and not within:
        line = snapshot.line_of(statements[0].start_byte)
        raise UserError(f"Line {line} chains more operators or calls than the limit of {_MAX_DEPTH:,}.")
    return within


def _is_too_deep(statement: Node) -> bool:
    level = [statement]
    for left in range(_MAX_DEPTH, 0, -1):
        # A node with fewer descendants than there are levels left cannot reach the limit.
        level = [child for node in level if node.descendant_count > left for child in node.children]
        if not level:
            return False
    return True


def _at_twins(single: Fix, twins: Sequence[Twin]) -> Fix | None:
    """The model's chains stay in one member, and have at most three edits. This has neither limit."""
    fix = single
    for twin in twins:
        if edit := twin.repeat(single.edits[0]):
            score = single.score * _AT_EQUAL_SIBLING * twin.likeness**3 / len(fix.edits)
            fix = fix.joined(edit, min(fix.score, score)) or fix
    return None if fix is single else fix


def _distinct(snapshot: Snapshot, fixes: Sequence[Fix]) -> Iterator[Fix]:
    """Two statements can give the same text, as an insertion between them does."""
    seen = set()
    for fix in fixes:
        if (changed := spliced(snapshot.data, fix.splices)) not in seen:
            seen.add(changed)
            yield fix
