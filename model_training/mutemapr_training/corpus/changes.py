"""The difference between two versions of a file, statement by statement."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from tree_sitter import Node

from mutemapr.java.syntax.nodes import (
    BLOCKS,
    CLASS_BODIES,
    FIELDS,
    is_statement,
    member_of,
    modifiers_of,
    statements,
    text,
)
from mutemapr.java.syntax.source import Splice
from mutemapr_training.corpus.text import tokens

_LISTS = BLOCKS | CLASS_BODIES | {"program", "switch_block", "switch_block_statement_group"}
_IGNORED = frozenset({"import_declaration", ";"})


@dataclass(frozen=True)
class Change:
    """One changed, inserted, deleted, moved or wrapped statement, or else a changed declaration."""

    member: Node | None  # None for a declaration: a signature, a modifier, a new field or method
    statement: Node | None  # in the old tree; None for an insertion
    splices: tuple[Splice, ...]
    size: int  # the simple statements that it writes or overwrites: 1 for `if (a) return;`, 0 for a wrapping


def changes_between(old: Node, new: Node) -> list[Change]:
    """In source order. Imports, layout and braces around a single statement do not count."""
    return _with_moves(_one_per_statement(_compare(old, new)))


def _compare(old: Node, new: Node) -> Iterator[Change]:
    if old.text == new.text:
        return
    if (old.type == "block") != (new.type == "block") and _is_lone_statement(old, new):
        yield from _compare(
            *(node.named_children[0] if node.type == "block" else node for node in (old, new))
        )
    elif old.type in FIELDS and modifiers_of(old) != modifiers_of(new):
        yield Change(None, None, (Splice(old.start_byte, old.end_byte, text(new)),), 0)
    elif old.type == new.type and old.type in _LISTS:
        yield from _compare_lists(old, new)
    elif old.type == new.type and old.child_count == new.child_count > 0 and not _wraps([old], [new]):
        for pair in zip(old.children, new.children, strict=True):
            yield from _compare(*pair)
    elif _key(old) != _key(new):
        yield _replacement([old], [new])


def _is_lone_statement(old: Node, new: Node) -> bool:
    block, other = (old, new) if old.type == "block" else (new, old)
    return block.named_child_count == 1 and is_statement(other)


def _compare_lists(old: Node, new: Node) -> Iterator[Change]:
    olds, news = ([child for child in node.children if child.type not in _IGNORED] for node in (old, new))
    matcher = SequenceMatcher(
        None, [node.text for node in olds], [node.text for node in news], autojunk=False
    )
    for kind, i, j, k, m in matcher.get_opcodes():
        if kind != "equal":
            yield from _compare_runs(old, olds[i - 1].end_byte if i else old.start_byte, olds[i:j], news[k:m])


def _compare_runs(parent: Node, offset: int, olds: list[Node], news: list[Node]) -> Iterator[Change]:
    """Compares neighbours that all differ. `offset` is where the old ones begin, or would."""
    if not olds:
        yield from (_insertion(parent, offset, node) for node in news)
    elif not news:
        yield from (_replacement([node], []) for node in olds)
    elif _wraps(olds, news):
        yield _replacement(olds, news)
    elif len(olds) == len(news):
        for pair in zip(olds, news, strict=True):
            yield from _compare(*pair)
    else:
        i, k = _most_alike(olds, news)
        yield from _compare_runs(parent, offset, olds[:i], news[:k])
        yield from _compare_runs(parent, offset, [olds[i]], [news[k]])
        yield from _compare_runs(parent, olds[i].end_byte, olds[i + 1 :], news[k + 1 :])


def _most_alike(olds: list[Node], news: list[Node]) -> tuple[int, int]:
    before, after = ([set(tokens(node.text or b"")) for node in nodes] for nodes in (olds, news))
    pairs = ((i, k) for i in range(len(olds)) for k in range(len(news)))
    return max(pairs, key=lambda p: len(before[p[0]] & after[p[1]]) / len(before[p[0]] | after[p[1]]))


def _wraps(olds: Sequence[Node], news: Sequence[Node]) -> bool:
    """Whether either side is one statement that holds the other side."""
    if not all(is_statement(node) and node.type not in FIELDS for node in [*olds, *news]):
        return False
    before, after = _key(*olds), _key(*news)
    return before != after and ((len(news) == 1 and before in after) or (len(olds) == 1 and after in before))


def _insertion(parent: Node, offset: int, new: Node) -> Change:
    splices = (Splice(offset, offset, "\n" + text(new)),)
    if parent.type in CLASS_BODIES or parent.type == "program":
        return Change(None, None, splices, 0)
    statement = None if is_statement(new) else _statement_around(parent)  # a new case changes its switch
    return Change(member_of(parent), statement, splices, _simple_statements([new]).total())


def _replacement(olds: Sequence[Node], news: Sequence[Node]) -> Change:
    first = olds[0]
    splices = (Splice(first.start_byte, olds[-1].end_byte, "\n".join(map(text, news))),)
    statement = _statement_around(first)
    replaces_member = first == member_of(first) and (not news or news[0].type != first.type)
    if statement is None or replaces_member:
        return Change(None, None, splices, 0)
    before, after = _simple_statements(olds), _simple_statements(news)
    size = max((after - before).total(), (before - after).total()) if news else 1
    return Change(member_of(statement), statement, splices, size)


def _statement_around(node: Node) -> Node | None:
    current: Node | None = node
    while current is not None and current.type not in CLASS_BODIES:
        if is_statement(current):
            return current
        current = current.parent
    return None


def _simple_statements(nodes: Sequence[Node]) -> Counter[bytes]:
    """Those that hold no other statement."""
    found = [statement for node in nodes for statement in statements(node)]
    return Counter(
        _key(statement)
        for statement, following in zip(found, [*found[1:], None], strict=False)
        if following is None or following.start_byte >= statement.end_byte
    )


def _key(*nodes: Node) -> bytes:
    return _spaced(b" ".join(node.text or b"" for node in nodes))


def _spaced(code: bytes) -> bytes:
    return b" %b " % b" ".join(tokens(code))


def _one_per_statement(changes: Iterator[Change]) -> list[Change]:
    merged: dict[Node | int, Change] = {}
    for number, change in enumerate(changes):
        key = change.statement or number
        if earlier := merged.get(key):
            change = replace(
                change, splices=earlier.splices + change.splices, size=earlier.size + change.size
            )
        merged[key] = change
    return list(merged.values())


def _with_moves(changes: list[Change]) -> list[Change]:
    """Joins the deletion and the insertion of the same statement in one member."""
    insertions = {
        (change.member, _spaced(change.splices[0].text.encode())): change
        for change in changes
        if change.member and not change.statement
    }
    joined, moved = [], []
    for change in changes:
        statement = change.statement
        is_deletion = statement and change.splices == (Splice(statement.start_byte, statement.end_byte, ""),)
        if (
            statement
            and is_deletion
            and change.member
            and (insertion := insertions.pop((change.member, _key(statement)), None))
        ):
            moved.append(insertion)
            change = replace(change, splices=tuple(sorted(change.splices + insertion.splices)))
        joined.append(change)
    return [change for change in joined if change not in moved]
