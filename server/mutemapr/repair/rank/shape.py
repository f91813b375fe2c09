"""The kind of edit that a patch makes, as features for the ranker."""

from collections import Counter
from collections.abc import Iterable
from math import log1p

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, part, text
from mutemapr.java.syntax.source import Splice, is_import, spliced_part
from mutemapr.java.syntax.tokens import tokens
from mutemapr.repair.rank.diff import Diff
from mutemapr.repair.workspace.program import SourceFile

# As an operator, a name or a `+ 1`.
_MOST_TOKENS_OF_SMALL_EDIT = 2


def shape_of(diff: Diff) -> dict[str, float]:
    before, after = (_tokens(each) for each in (diff.before, diff.after))
    gone, come = before - after, after - before
    sizes = [
        _size(file, each)
        for file, own in diff.program.files_in(diff.patch).items()
        for each in own
        if not is_import(each)
    ]
    features = {
        "further_edits": log1p(max(0, len(diff.patch.edits) - 1)),
        "is_small": all(sum(each) <= _MOST_TOKENS_OF_SMALL_EDIT for each in sizes),
        "tokens_lost": log1p(sum(max(0, removed - added) for removed, added in sizes)),
        "only_operators": not any(each[0].isalnum() or each[0] in "\"'_$" for each in (*gone, *come)),
        "adds_clause": bool(come["&&"] or come["||"]) and not diff.adds(_is_null_check),
        "removes_call": diff.removes(lambda node: node.type in CALLS),
        "leaves_name_unused": bool(_unused(diff.after) - _unused(diff.before)),
    }
    return {name: float(value) for name, value in features.items()}


def _size(file: SourceFile, splice: Splice) -> tuple[int, int]:
    """How many tokens go, and how many come."""
    start, end = file.lines.span(file.line_of(splice.start))[0], file.lines.span(file.line_of(splice.end))[1]
    old, new = (
        Counter(tokens(spliced_part(file.data, start, end, each).decode())) for each in ([], [splice])
    )
    return (old - new).total(), (new - old).total()


def _tokens(nodes: Iterable[Node]) -> Counter[str]:
    return Counter(token for each in nodes if each.type == "program" for token in tokens(text(each)))


def _is_null_check(node: Node) -> bool:
    return node.type == "binary_expression" and "null_literal" in (
        part(node, e).type for e in ("left", "right")
    )


def _unused(nodes: list[Node]) -> set[str]:
    uses = Counter(text(each) for each in nodes if each.type == "identifier")
    declarations = (each for each in nodes if each.type in ("formal_parameter", "variable_declarator"))
    return {name for each in declarations if uses[name := text(part(each, "name"))] == 1}
