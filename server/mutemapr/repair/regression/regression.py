"""Failures that the user's own change has caused."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CLASS_BODIES, CLASSES, is_member, name_of, text, walk
from mutemapr.java.syntax.tokens import tokens, tokens_of
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.patch import Patch
from mutemapr.repair.regression.change import UserChange, undoing
from mutemapr.repair.regression.hunks import Hunk, Text
from mutemapr.repair.regression.variables import is_declared_name
from mutemapr.repair.workspace.program import SourceFile

MOST_TOKENS_OF_A_SLIP = 16
# To drop a use of a new method or variable is to drop what it stands for.
_TOKENS_FOR_A_USE = 6
_TOKENS_FOR_LAST_USE = 20


class Member(NamedTuple):
    file: Text
    node: Node


@dataclass(frozen=True)
class Regression:
    change: UserChange
    # Of those that fail now, some that passed before it.
    tests: Sequence[Outcome]
    # Taking these back makes them pass.
    culprits: Sequence[Hunk]
    # The tests, in files that the user has changed, that pass only with the culprits.
    supporters: Sequence[Outcome] = ()

    @cached_property
    def old_version(self) -> Patch:
        return undoing(self.change.hunks)

    @cached_property
    def in_main_code(self) -> list[Hunk]:
        return [each for each in self.culprits if not self.change.is_in_test(each)]

    @cached_property
    def moved_code(self) -> list[Hunk]:
        """The new members that the culprits use. They have no old form, but may hold the slip."""
        return self.change.leads_to(self.in_main_code, is_old=False)

    @cached_property
    def members(self) -> tuple[list[Member], list[Member]]:
        """The old ones and the new ones that hold the culprits, or that those lead to."""
        own = list(dict.fromkeys(map(self.change.holding, self.in_main_code)))
        old, new = ([*own, *self.change.leads_to(own, is_old)] for is_old in (True, False))
        return (
            [Member(each.before, member) for each in old for node in each.old for member in _members(node)],
            [Member(each.after, member) for each in new for node in each.new for member in _members(node)],
        )

    @cached_property
    def by_member(self) -> list[list[Hunk]]:
        found: dict[Hunk, list[Hunk]] = {}
        for each in self.in_main_code:
            found.setdefault(self.change.holding(each), []).append(each)
        return list(found.values())

    def taken_back(self, patch: Patch) -> int:
        """In tokens: what it rewrites of changed files, the new names that it drops, and what it revives."""
        gone: Counter[str] = Counter()
        come: Counter[str] = Counter()
        for path, splices in patch.splices.items():
            file = self.change.program.files.get(path)
            for splice in splices if file and path in self.change.version.files else ():
                assert file
                start, end = (file.lines.span(file.line_of(at)) for at in (splice.start, splice.end))
                gone.update(tokens(file.data[start[0] : end[1]].decode()))
                head, tail = file.data[start[0] : splice.start], file.data[splice.end : end[1]]
                come.update(tokens(head.decode() + splice.text + tail.decode()))
        removed, added = gone - come, come - gone
        dropped = [removed[name] >= uses for name, uses in self._new_names.items() if removed[name]]
        is_swapped = not added.keys().isdisjoint(self._new_names)
        wasted = sum(
            _TOKENS_FOR_LAST_USE if is_last else _TOKENS_FOR_A_USE * (not is_swapped) for is_last in dropped
        )
        rewritten = removed.total() + added.total() + wasted if removed else 0
        return rewritten + _TOKENS_FOR_LAST_USE * any(added[each] for each in self._given_up)

    def is_last_resort(self, patch: Patch) -> bool:
        return patch.origin == "history" and self.taken_back(patch) > MOST_TOKENS_OF_A_SLIP

    @cached_property
    def _new_names(self) -> dict[str, int]:
        """Those that the change declares, each with how often it uses it."""
        hunks = [each for each in self.change.hunks if not self.change.is_in_test(each)]
        nodes = [node for each in hunks for node in each.new]
        words, before = Counter(tokens_of(*nodes)), set(tokens_of(*(n for each in hunks for n in each.old)))
        declared = Counter(text(each) for node in nodes for each in walk(node) if is_declared_name(each))
        methods = _methods(nodes) - _methods(n for each in hunks for n in each.old)
        return {
            name: words[name] - n for name, n in declared.items() if name not in before or name in methods
        }

    @cached_property
    def _given_up(self) -> set[str]:
        """The helpers that the change has done away with, and loops if it has brought streams."""
        old, new = ([each.node for each in side] for side in self.members)
        overrides = (each for each in old if "Override" in tokens_of(each))
        kept = _methods([*overrides, *(n for each in self.change.hunks for n in each.new)])
        lost, gained = (Counter(tokens_of(*a)) - Counter(tokens_of(*b)) for a, b in ((old, new), (new, old)))
        loops = {"for", "while"}.intersection(lost) if gained["->"] or gained["::"] else set()
        return _methods(old) - kept | loops

    def lines_in(self, file: SourceFile) -> set[int]:
        """Those of the culprits, and the changed ones of the code that they lead to."""
        own = [each for each in (*self.in_main_code, *self.moved_code) if each.after.path == file.path]
        leaves = (
            leaf for each in own for leaf in each.descendants() if not (leaf.parts and leaf.old and leaf.new)
        )
        spans = ((e.new[0].start_byte, e.new[-1].end_byte) if e.new else (e.gap, e.gap) for e in leaves)
        return {line for start, end in spans for line in range(file.line_of(start), file.line_of(end) + 1)}


def _methods(nodes: Iterable[Node]) -> set[str]:
    return {name_of(each) for node in nodes for each in walk(node) if each.type == "method_declaration"}


def _members(node: Node) -> Iterator[Node]:
    if node.type in CLASSES | CLASS_BODIES | {"program"}:
        yield from (each for child in node.named_children for each in _members(child))
    elif node.parent and is_member(node, node.parent):
        yield node
