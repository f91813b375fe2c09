"""Tells from the observed values that an edit of a condition cannot help any failing test."""

import operator
import re
from collections.abc import Sequence
from functools import cache

from tree_sitter import Node

from mutemapr.java.syntax.nodes import children, name_of, parse, part, unwrapped, walk
from mutemapr.java.syntax.source import Splice, is_import, spliced_part
from mutemapr.java.syntax.tokens import Tokens, tokens_of
from mutemapr.jvm.values import Values
from mutemapr.repair.baseline.outcomes import Baseline
from mutemapr.repair.diagnose.examination import Examination, Run
from mutemapr.repair.diagnose.places import Places
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.patch import Patch

_Truths = frozenset[bool]

_EITHER = frozenset({True, False})
_SIGNS = {"less": -1, "equal": 0, "greater": 1}
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARE |= {"==": operator.eq, "!=": operator.ne}
# In these, no operator that an edit adds can bind to something outside.
_WHOLES = ("parenthesized_expression", "return_statement", "for_statement", "variable_declarator")
_ONLY_ASKS = re.compile(
    r"(is|has|contains|equals|compare)([A-Z].*)?|size|length|startsWith|endsWith|charAt|(lastI|i)ndexOf"
)
_EFFECTS = ("assignment_expression", "update_expression", "object_creation_expression", "lambda_expression")


class Futility:
    def __init__(self, examination: Examination, baseline: Baseline, places: Places) -> None:
        self._examination, self._baseline, self._places = examination, baseline, places
        self._runs_through = cache(self._find_runs)

    def rules_out(self, suspect: Suspect, patch: Patch) -> bool:
        """For one edit of the user's own text."""
        file = self._places.program.files[suspect.statement.path]
        splices = [each for each in patch.splices.get(file.path, ()) if not is_import(each)]
        runs = self._runs_through(suspect)
        for number in self._examination.sites_of(suspect.statement) if runs and splices else ():
            site = self._examination.sites[number]
            if site.start <= splices[0].start and splices[-1].end <= site.end:
                old = file.parsed.root.named_descendant_for_byte_range(site.start, site.end)
                if old and self._is_futile(number, old, _edited(file.data, old, splices), runs):
                    return True
        return False

    def _find_runs(self, suspect: Suspect) -> list[Run]:
        """None at all, unless every target that comes there was observed."""
        known = {each.test.test: each for each in self._examination.runs if each.values is not None}
        coming = self._baseline.failing_coverage.through(self._places.probes(suspect))
        tests = [each.test for each in coming if each.test in self._baseline.targets]
        return [known[each] for each in tests] if known.keys() >= set(tests) else []

    def _is_futile(self, site: int, old: Node, new: Node | None, runs: Sequence[Run]) -> bool:
        seen = [(run, run.values[site]) for run in runs if run.values and site in run.values]
        if not (new and seen and all(each.is_complete and each.type == "boolean" for _, each in seen)):
            return False
        if self._examination.sites[site].comparison and all(_compares_alike(old, new, v) for _, v in seen):
            return True
        if not (old.parent and old.parent.type in _WHOLES and (_is_pure(old) or _begins_with(new, old))):
            return False
        for run, values in seen:
            had = frozenset(each for each in _EITHER if str(each).lower() in values.traits)
            flipped_in_vain = values.total == 1 and run.best_at([site]) == Kind.FAILS
            truths = _truths(new, tokens_of(old), had)
            if truths is None or not (flipped_in_vain or (truths == had and len(had) == 1)):
                return False
        return True


def _edited(data: bytes, old: Node, splices: Sequence[Splice]) -> Node | None:
    code = spliced_part(data, *old.byte_range, splices)
    root = parse(b"return " + code + b";").root_node
    is_one = not root.has_error and len(children(root)) == 1
    return next(iter(children(children(root)[0])), None) if is_one else None


def _compares_alike(old: Node, new: Node, values: Values) -> bool:
    """Only the operator differs, and not for the sides as they were."""
    if new.type != "binary_expression" or "unordered" in values.traits:
        return False
    before, after = (_COMPARE.get(part(each, "operator").type) for each in (old, new))
    signs = [sign for trait, sign in _SIGNS.items() if trait in values.traits]
    has_same_sides = all(tokens_of(part(old, e)) == tokens_of(part(new, e)) for e in ("left", "right"))
    return bool(before and after and has_same_sides and all(before(s, 0) == after(s, 0) for s in signs))


def _truths(node: Node, old: Tokens, had: _Truths) -> _Truths | None:
    """What it may be, where the old condition `had` those. None if it may do more than give a value."""
    node = unwrapped(node)
    if tokens_of(node) == old:
        return had
    if (decisive := _decisive_value(node)) is None:
        return _EITHER if _is_pure(node) else None
    left = _truths(part(node, "left"), old, had)
    if left is None or left == {decisive}:
        return left
    right = _truths(part(node, "right"), old, had)
    return None if right is None else right | (left & {decisive})


def _decisive_value(node: Node) -> bool | None:
    """That of the left side with which `&&` or `||` skips the right."""
    is_binary = node.type == "binary_expression"
    return {"&&": False, "||": True}.get(part(node, "operator").type) if is_binary else None


def _begins_with(new: Node, old: Node) -> bool:
    while tokens_of(new := unwrapped(new)) != tokens_of(old):
        if _decisive_value(new) is None:
            return False
        new = part(new, "left")
    return True


def _is_pure(node: Node) -> bool:
    return not any(
        each.type in _EFFECTS
        or (each.type == "method_invocation" and not _ONLY_ASKS.fullmatch(name_of(each)))
        for each in walk(node)
    )
