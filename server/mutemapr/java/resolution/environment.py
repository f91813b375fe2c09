"""What is in scope at a place, by name only. Types are worked out when someone asks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.types.classes import ClassSymbol
    from mutemapr.java.types.kinds import ClassType, Type, TypeVariable
    from mutemapr.java.types.unit import CompilationUnit


@dataclass(frozen=True, eq=False, slots=True)
class Local:
    """A local variable or parameter."""

    name: str
    node: Node  # the name in its declaration


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    """The code of one member or one lambda. `outer` is where its class, or the lambda, is written."""

    node: Node
    symbol: ClassSymbol
    is_static: bool
    outer: Environment | None
    type_variables: tuple[TypeVariable, ...] = ()

    @property
    def is_lambda(self) -> bool:
        return self.node.type == "lambda_expression"


@dataclass(frozen=True, slots=True)
class Environment:
    frame: Frame
    locals: tuple[Local, ...] = ()  # of this frame, innermost first
    classes: tuple[ClassType, ...] = ()  # local classes, likewise
    tries: tuple[Node, ...] = ()  # the try statements whose catch clauses apply
    can_break: bool = False
    can_continue: bool = False
    can_return: bool = True
    in_prologue: bool = False  # before this(...) or super(...) has run

    @property
    def unit(self) -> CompilationUnit[ClassSymbol]:
        return self.frame.symbol.unit

    def outwards(self) -> Iterator[tuple[Environment, bool]]:
        """This and each environment around it, and whether the instance of its class is within reach."""
        level: Environment | None = self
        has_instance = True
        while level is not None:
            has_instance = has_instance and not level.frame.is_static
            yield level, has_instance and not level.in_prologue
            has_instance = has_instance and (level.frame.is_lambda or not level.frame.symbol.is_static)
            level = level.frame.outer

    def find_type(self, name: str) -> Type | None:
        for local_class in self.classes:
            if local_class.simple_name == name:
                return local_class
        for variable in self.frame.type_variables:
            if variable.name == name:
                return variable
        outer = self.frame.outer
        return (outer if outer and self.frame.is_lambda else self.frame.symbol).find_type(name)
