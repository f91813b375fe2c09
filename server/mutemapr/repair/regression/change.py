"""All that the user has changed since a version, and which of its hunks only compile together."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CLASS_BODIES, CLASSES, FIELDS, member_of, name_of, text
from mutemapr.java.syntax.source import Splice
from mutemapr.java.syntax.tokens import tokens_of
from mutemapr.jvm.outcome import Outcome, top_level
from mutemapr.repair.patch import Change, Patch
from mutemapr.repair.regression.hunks import Hunk, Text
from mutemapr.repair.regression.variables import declared_in
from mutemapr.repair.workspace.history import Version
from mutemapr.repair.workspace.program import Program

_CONTAINERS = CLASSES | CLASS_BODIES | {"program"}


class _Names(NamedTuple):
    """A local variable's name is paired with its member."""

    used_before: set[object]
    used_now: set[object]
    # Whose declarations it takes away, and brings. A changed signature does both.
    lost: set[object]
    added: set[object]


class UserChange:
    def __init__(self, version: Version, program: Program) -> None:
        self.version, self.program = version, program
        now = {path: file.data if (file := program.files.get(path)) else b"" for path in version.files}
        files = [Hunk.of_file(Text(path, old), Text(path, now[path])) for path, old in version.files.items()]
        # One for each member, import, part of a class's header, or file that is new or gone.
        self.hunks = [each for file in files for each in _members(file)]
        self._names = cache(_names)

    def is_in_test(self, hunk: Hunk) -> bool:
        unit = self.program.unit_of(hunk.after.path)
        return unit is not None and unit.is_test

    def has_changed(self, test: Outcome) -> bool:
        """Its file, in more than names."""
        name = top_level(test.test.entry).rpartition(".")[2]
        return any(path.stem == name for path in self.version.files)

    def closure(self, chosen: Iterable[Hunk], among: Sequence[Hunk]) -> list[Hunk]:
        """With the hunks that declare what their old code uses, or use what their new code declares."""
        found = set(pending := list(chosen))
        while pending:
            own = self._names(pending.pop())
            for other in (each for each in among if each not in found):
                theirs = self._names(other)
                if own.used_before & theirs.lost or own.added & theirs.used_now:
                    found.add(other)
                    pending.append(other)
        return [each for each in among if each in found]

    def leads_to(self, hunks: Sequence[Hunk], is_old: bool) -> list[Hunk]:
        """The members that their old code used and that are gone, or that are new and their new code uses."""
        found, pending = [], list(hunks)
        while pending:
            own = self._names(pending.pop())
            for other in (each for each in self.hunks if each not in found and each not in hunks):
                theirs = self._names(other)
                if own.used_before & theirs.lost if is_old else own.used_now & theirs.added:
                    found.append(other)
                    pending.append(other)
        return [each for each in found if all(n.type != "import_declaration" for n in (*each.old, *each.new))]

    def holding(self, part: Hunk) -> Hunk:
        return next(each for each in self.hunks if part in each.descendants())


def undoing(hunks: Iterable[Hunk]) -> Patch:
    """Those at one place become one splice, which keeps their order."""
    changes = []
    by_place = sorted(hunks, key=lambda each: (each.after.path, each.undoing.start, each.undoing.end))
    for (path, start), own in groupby(by_place, lambda each: (each.after.path, each.undoing.start)):
        splices = [each.undoing for each in own]
        changes.append(Change(path, (Splice(start, splices[-1].end, "".join(s.text for s in splices)),)))
    return Patch(tuple(changes), "history")


def _members(hunk: Hunk) -> Iterator[Hunk]:
    if hunk.is_pair and hunk.new[0].type in _CONTAINERS and hunk.before.data and hunk.after.data:
        yield from (each for part in hunk.parts for each in _members(part))
    else:
        yield hunk


def _names(hunk: Hunk) -> _Names:
    member = member_of(hunk.parent)
    used = [_words(side, member) for side in (hunk.old, hunk.new)]
    if member.parent is None or hunk.parent.type in _CONTAINERS:
        old, new = ({each for node in side for each in _declarations(node)} for side in (hunk.old, hunk.new))
        return _Names(used[0], used[1], {name for name, _ in old - new}, {name for name, _ in new - old})
    before, now = ({(member, text(each)) for each in declared_in(*side)} for side in (hunk.old, hunk.new))
    body = member.child_by_field_name("body")
    signature = {name_of(member)} if body and hunk.undoing.start < body.start_byte else set()
    return _Names(used[0], used[1], {*(before - now), *signature}, {*(now - before), *signature})


def _words(nodes: Sequence[Node], member: Node) -> set[object]:
    return {each for word in tokens_of(*nodes) for each in (word, (member, word))}


def _declarations(node: Node) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each name with what its users depend on."""
    if node.type == "program":
        yield from ((name_of(each), ()) for each in node.named_children if each.type in CLASSES)
    elif node.type == "import_declaration":
        yield tokens_of(node)[-2], tokens_of(node)
    elif node.type in FIELDS:
        kind = tokens_of(*node.children_by_field_name("type"))
        yield from ((name_of(each), kind) for each in node.children_by_field_name("declarator"))
    elif node.child_by_field_name("name"):
        parameters = [
            each for own in node.children_by_field_name("parameters") for each in own.named_children
        ]
        kinds = (kind for each in (node, *parameters) for kind in each.children_by_field_name("type"))
        yield name_of(node), (*tokens_of(*kinds), str(len(parameters)))
