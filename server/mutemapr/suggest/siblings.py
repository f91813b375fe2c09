"""The same mistake is often made twice. This repeats an edit at the statements that look like its own."""

import re
from collections.abc import Sequence
from functools import cached_property

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.rules.holes import Action
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.template import Edit, Site

_REACH = 40_000  # bytes on either side
_MOST_SIBLINGS = 6
_LEAST_LIKENESS = 0.5
_COMPARED_PIECES = 60
_WORD = rb'(?:"(?:\\.|[^"\\\r\n])*+"|[\w$\x80-\xff]++)'
_PIECE = re.compile(rb"(%s)|[^\s{]" % _WORD)


class Twin:
    """A statement, or a compound one's header, that differs from another in names and literals alone."""

    def __init__(self, snapshot: Snapshot, original: Node, statement: Node) -> None:
        self._snapshot, self._original, self.statement = snapshot, original, statement
        pairs = list(zip(_words(original), _words(statement), strict=False))
        self.likeness = sum(own == other for own, other in pairs) / max(len(pairs), 1)
        self._renaming = dict(pairs)

    @cached_property
    def start(self) -> Derivation:
        return Derivation.start(self._snapshot, self.statement)

    def repeat(self, edit: Edit, start: Derivation | None = None) -> Edit | None:
        """The edit's own actions, with this statement's names; None if the mask refuses one."""
        derivation = (start or self.start).with_template(edit.template)
        for action in edit.actions:
            same = derivation.hole and self._counterpart(action, derivation.hole.legal)
            if not same:
                return None
            derivation = derivation.then(same)
        return None if derivation.hole else derivation.edit()

    def _counterpart(self, action: Action, offered: Sequence[Action]) -> Action | None:
        alike = [
            each for each in offered if each.label == action.label and len(each.parts) == len(action.parts)
        ]
        if isinstance(action, Site):
            position = _position(self._original, action)
            alike = [
                each
                for each in alike
                if each.traits == action.traits and _position(self.statement, each) == position
            ]
            # The mistake itself, such as the wrong method, must be there too.
            return next(
                (each for each in alike if each.name in (action.name, self._renamed(action.name))), None
            )
        names = (self._renamed(action.name), action.name)
        return next((each for name in names for each in alike if each.name == name), None)

    def _renamed(self, code: str) -> str:
        return re.sub(_WORD, lambda word: self._renaming.get(word[0], word[0]), code.encode()).decode()


def twins_of(snapshot: Snapshot, statement: Node) -> list[Twin]:
    """Closest first."""
    pieces = list(_PIECE.finditer(_header(statement)))[:_COMPARED_PIECES]
    pattern = [_WORD if piece[1] else re.escape(piece[0]) for piece in pieces]
    search = re.compile(rb"(?<![\w$.])" + rb"[\s{]*+".join(pattern))
    start, words = statement.start_byte, [piece[0] for piece in pieces if piece[1]]
    matches = search.finditer(snapshot.data, max(0, start - _REACH), start + _REACH)
    twins = []
    for match in sorted(matches, key=lambda match: abs(match.start() - start)):
        shared = sum(own == other for own, other in zip(words, re.findall(_WORD, match[0]), strict=False))
        if match.start() != start and shared >= max(2, _LEAST_LIKENESS * len(words)):
            other = snapshot.statement_at(match.start())
            if other and other.start_byte == match.start() and other.type == statement.type:
                twins.append(Twin(snapshot, statement, other))
                if len(twins) == _MOST_SIBLINGS:
                    break
    return twins


def _header(statement: Node) -> bytes:
    body = statement.child_by_field_name("body") or statement.child_by_field_name("consequence")
    return (statement.text or b"")[: (body.start_byte if body else statement.end_byte) - statement.start_byte]


def _words(statement: Node) -> list[bytes]:
    return re.findall(_WORD, _header(statement))


def _position(statement: Node, site: Action) -> tuple[int, int] | None:
    """Which pieces of the statement the site points at."""
    if site.node is None or site.node == statement:
        return None
    before = (statement.text or b"")[: site.node.start_byte - statement.start_byte]
    return len(_PIECE.findall(before)), len(_PIECE.findall(site.node.text or b""))
