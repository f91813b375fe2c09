"""Typed holes, and the actions that fill them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tree_sitter import Node

from mutemapr.java.types.kinds import UNKNOWN, Type
from mutemapr.rules.precedence import ANY, PRIMARY
from mutemapr.rules.rule import Rule


@dataclass(frozen=True, slots=True)
class Slot:
    """Where a hole's code goes. It gets parentheses if it binds less tightly than `precedence`."""

    hole: Hole
    precedence: int = ANY


@dataclass(frozen=True, slots=True)
class SoFar:
    """Where the code that an action continues goes: the `a` of `a.size()` or `a + 1`."""

    precedence: int = PRIMARY


Part = str | Slot | SoFar


@dataclass(eq=False, slots=True)
class Action:
    """One choice of the decoder. Its slots are filled left to right, and then `rest` continues its code."""

    label: str  # from a closed set, like the traits
    parts: tuple[Part, ...] = ()
    name: str = ""  # open text, which the model reads as sub-words
    type: Type = UNKNOWN
    node: Node | None = None  # the site or the copied subtree
    traits: tuple[str, ...] = ()
    veto: Rule | None = None
    rest: Hole | None = None
    precedence: int = PRIMARY
    imports: tuple[str, ...] = ()

    @property
    def holes(self) -> list[Hole]:
        holes = [part.hole for part in self.parts if isinstance(part, Slot)]
        return [*holes, self.rest] if self.rest else holes


class Hole:
    """The one answer to "what may come next?", for decoding, training and enumeration alike."""

    def __init__(
        self,
        label: str,
        offer: Callable[[], Iterable[Action]],
        expected: Type = UNKNOWN,
        *,
        is_open: bool = False,
        is_expression: bool = False,
        must_go_on: bool = False,
    ) -> None:
        self.label = label
        self.expected = expected
        self.is_expression = is_expression  # or a new part of one, or it leads to one
        self.must_go_on = must_go_on  # the code so far cannot end here
        self._offer = offer
        # An open hole always has a legal filling, so nobody need list its actions to know that.
        self._is_open = is_open or is_expression

    @cached_property
    def actions(self) -> Sequence[Action]:
        """Everything that the grammar allows here, vetoed or not."""
        return tuple(self._offer())

    @cached_property
    def legal(self) -> Sequence[Action]:
        return tuple(action for action in self.actions if action.veto is None)

    @cached_property
    def can_be_filled(self) -> bool:
        return self._is_open or any(action.veto is None for action in self._offer())

    def choices(self, masked: bool) -> Sequence[Action]:
        return self.legal if masked else self.actions

    @cached_property
    def notes(self) -> dict[Hashable, Any]:
        """What others have worked out about its actions."""
        return {}

    def forget(self) -> None:
        """Frees its actions. They are listed again, in the same order, if anybody asks."""
        for name in ("actions", "legal", "notes"):
            vars(self).pop(name, None)
