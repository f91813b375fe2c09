"""Gives an old version the new names, so that a renaming hides no slip and binds no hunks together."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CLASSES, FIELDS, member_of, text, walk
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.java.syntax.tokens import similarity, tokens, tokens_of
from mutemapr.repair.regression.hunks import Hunk, Text
from mutemapr.repair.regression.variables import is_declared_name, is_variable
from mutemapr.repair.workspace.history import Version
from mutemapr.repair.workspace.program import Program

_NAMES = ("identifier", "type_identifier")
_MEMBERS = CLASSES | {"method_declaration", "enum_constant"}
_LEAST_SIMILARITY_OF_FILES = 0.6


def with_new_names(version: Version, program: Program) -> Version:
    now = {path: file.data if (file := program.files.get(path)) else b"" for path in version.files}
    old = _with_renamed_files(version.files, now)
    files = [Hunk.of_file(Text(path, data), Text(path, now[path])) for path, data in old.items()]
    changed = {file: list(_changed_names(file)) for file in files}
    members = {text(a): text(b) for own in changed.values() for a, b in own if _names_member(b)}
    renamed = {
        file.after.path: spliced(file.before.data, _splices(file, changed[file], members)) for file in files
    }
    differing = {p: data for p, data in renamed.items() if tokens(data.decode()) != tokens(now[p].decode())}
    return replace(version, files=differing)


def _with_renamed_files(old: Mapping[Path, bytes], now: Mapping[Path, bytes]) -> dict[Path, bytes]:
    moved = dict(old)
    for path in (each for each in old if not now[each]):
        words = Counter(tokens(old[path].decode()))
        added = (each for each, data in moved.items() if not data and each.parent == path.parent)
        scores = {each: similarity(words, Counter(tokens(now[each].decode()))) for each in added}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= _LEAST_SIMILARITY_OF_FILES:
            moved[best] = moved.pop(path)
    return moved


def _changed_names(file: Hunk) -> Iterator[tuple[Node, Node]]:
    pairs = ((each.old[0], each.new[0]) for each in file.descendants() if each.is_pair)
    return ((old, new) for old, new in pairs if old.type in _NAMES)


def _names_member(name: Node) -> bool:
    if not (is_declared_name(name) and (owner := name.parent) and owner.parent):
        return False
    return owner.type in _MEMBERS or owner.parent.type in FIELDS


def _splices(file: Hunk, changed: list[tuple[Node, Node]], members: Mapping[str, str]) -> list[Splice]:
    """A name that is still in use changes only where the user has changed it."""
    names = {old: text(new) for old, new in changed if members.get(text(old)) == text(new)}
    gone = members.keys() - set(tokens_of(*file.new))
    names |= {n: members[text(n)] for n in walk(file.old[0]) if gone and n.type in _NAMES and text(n) in gone}
    for old, new in changed:
        if is_declared_name(old) and is_declared_name(new) and not _names_member(new):
            before, after = ([n for n in walk(member_of(each)) if is_variable(n)] for each in (old, new))
            if text(old) not in map(text, after) and text(new) not in map(text, before):
                names |= {each: text(new) for each in before if each.text == old.text}
    return [Splice(*node.byte_range, name) for node, name in names.items()]
