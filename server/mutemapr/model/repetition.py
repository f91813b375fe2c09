"""How an action compares with the one that the edit before took at the same step."""

from collections.abc import Collection

from tree_sitter import Node

from mutemapr.java.syntax.nodes import is_statement, text
from mutemapr.model.earlier import Earlier, overlap, terms
from mutemapr.model.features import Bag, bucket, likeness
from mutemapr.rules.holes import Action
from mutemapr.templates.donors import adapted, header_of, renaming
from mutemapr.templates.tokens import tokens


class Repetition:
    def __init__(self, earlier: Earlier, statement: Node, known_names: Collection[str]) -> None:
        self._earlier, self._statement = earlier, statement
        names = renaming(*(tokens(header_of(each)) for each in (earlier.statement, statement)))
        # The name and the site of each earlier action, as they would read at this statement.
        self._renamed = [
            (adapted(known_names, each.name, names), adapted(known_names, _site_text(each), names))
            for each in earlier.actions
        ]
        own = terms(header_of(statement))
        self.summary: Bag = (
            f"edits-before:{len(earlier.places)}",
            f"after:{earlier.actions[0].label if earlier.actions else 'unknown'}",
            f"overlap:{overlap(earlier.header, own)}",
            f"holds:{_share(earlier.removed, own)}+{_share(earlier.written, own)}",
        )

    def at_step(self, action: Action, step: int) -> Bag:
        if step >= len(self._renamed) or action.label != (earlier := self._earlier.actions[step]).label:
            return ()
        name, site = self._renamed[step]
        like = "renamed" if action.name == name != earlier.name else likeness(action.name, earlier.name)
        bag = (f"again:{like}+{name != earlier.name}", f"again-traits:{action.traits == earlier.traits}")
        if step != 1 or not (action.node and earlier.node):
            return bag
        code = _site_text(action)
        shift = _position(self._statement, action.node) - _position(self._earlier.statement, earlier.node)
        return (*bag, f"again-site:{code == _site_text(earlier)}+{code == site}+{min(bucket(abs(shift)), 3)}")


def _site_text(action: Action) -> str:
    return "" if action.node is None or is_statement(action.node) else " ".join(terms(text(action.node)))


def _position(statement: Node, node: Node) -> int:
    return len(terms((statement.text or b"")[: max(0, node.start_byte - statement.start_byte)].decode()))


def _share(wanted: frozenset[str], present: Collection[str]) -> str:
    return "none" if wanted.isdisjoint(present) else "all" if wanted.issubset(present) else "some"
