"""Checked exceptions: what code throws, and what its surroundings accept (JLS 11.2)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mutemapr.java.resolution.environment import Environment, Local
from mutemapr.java.syntax.nodes import CALLS, CLASSES, TRIES, child_of_type, children, unwrapped
from mutemapr.java.syntax.statement_completion import catches
from mutemapr.java.types.generics import is_free
from mutemapr.java.types.kinds import UNKNOWN, Answer, ClassType, Type
from mutemapr.java.types.naming import thrown_types
from mutemapr.java.types.relations import some

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.resolver import Resolver

_EXCEPTION = ClassType("java.lang.Exception")
_DEFERRED = CLASSES | {"lambda_expression", "class_body"}


class Exceptions:
    def __init__(self, resolver: Resolver, is_reassigned: Callable[[Local], bool]) -> None:
        self._is_reassigned = is_reassigned
        self._resolver = resolver
        self._thrown: dict[int, frozenset[Type]] = {}

    def thrown_by(self, node: Node) -> frozenset[Type]:
        """The exceptions that escape it and may be checked. `UNKNOWN` stands for those of unknown methods."""
        if node.id not in self._thrown:
            self._thrown[node.id] = frozenset(self._escaping([node], None))
        return self._thrown[node.id]

    def _escaping(self, pending: list[Node], without: Node | None) -> set[Type]:
        resolver = self._resolver
        found: set[Type] = set()
        while pending:
            node = pending.pop()
            kind = node.type
            if kind in _DEFERRED or node == without:
                continue
            if kind in TRIES:
                caught = [type for clause in catches(node) for type in self._caught(clause)]
                found |= {each for each in self._in_try(node, without) if not self._covers(caught, each)}
                pending += [each for each in children(node) if each.type.endswith("_clause")]
                continue
            if kind in CALLS:
                call = resolver.calls.of(node)
                method = call.method if call.declared and call.declared.throws else call.declared
                found.update(method.throws if method else [UNKNOWN])
            elif kind == "throw_statement":
                found.update(self._thrown_value(unwrapped(children(node)[0])))
            elif kind == "resource":
                type = resolver.expressions.type_of(node.child_by_field_name("name") or children(node)[0])
                closers = [
                    each
                    for each in resolver.members(node).methods(type, "close") or ()
                    if not each.parameters
                ]
                found.update(closers[0].throws if closers else [UNKNOWN])
            pending += node.named_children
        return {each for each in found if resolver.types.is_checked(each) is not False}

    def _in_try(self, statement: Node, without: Node | None) -> set[Type]:
        guarded = [each for each in children(statement) if not each.type.endswith("_clause")]
        if without is None:
            return {type for each in guarded for type in self.thrown_by(each)}
        return self._escaping(guarded, without)

    def _thrown_value(self, value: Node) -> Iterator[Type]:
        """An untouched catch parameter throws only what its `try` can give it."""
        resolver = self._resolver
        local = resolver.names.of(value) if value.type == "identifier" else None
        clause = resolver.parent(resolver.parent(local.node)) if isinstance(local, Local) else value
        if clause.type != "catch_clause" or not isinstance(local, Local) or self._is_reassigned(local):
            yield resolver.expressions.type_of(value)
            return
        statement, caught = resolver.parent(clause), self._caught(clause)
        clauses = catches(statement)
        earlier = [type for each in clauses[: clauses.index(clause)] for type in self._caught(each)]
        for thrown in self._in_try(statement, None):
            if not self._covers(earlier, thrown):
                narrower = [each for each in caught if resolver.types.assignable(each, thrown)]
                yield from [thrown] if self._covers(caught, thrown) is not False else narrower

    def _caught(self, clause: Node) -> list[Type]:
        parameter = child_of_type(clause, "catch_formal_parameter")
        written = parameter and child_of_type(parameter, "catch_type")
        return [self._resolver.resolve(each) for each in children(written)] if written else []

    def _covers(self, handled: list[Type], thrown: Type) -> Answer:
        return some(is_free(each) or self._resolver.types.assignable(thrown, each) for each in handled)

    def handles(self, environment: Environment, thrown: Type) -> Answer:
        resolver, frame = self._resolver, environment.frame
        is_checked = resolver.types.is_checked(thrown)
        if is_checked is False:
            return True
        handled = [
            type for each in environment.tries for clause in catches(each) for type in self._caught(clause)
        ]
        if frame.is_lambda:
            function = resolver.targets.function_of(frame.node)
            handled += function.throws if function else [UNKNOWN]
        elif frame.node.child_by_field_name("parameters"):
            handled += thrown_types(frame.node, resolver.environment(frame.node))
        elif frame.symbol.base and not frame.is_static:  # an anonymous class passes it on to its creator
            handled.append(UNKNOWN)
        return some([self._covers(handled, thrown), None if is_checked is None else False])

    def is_needed_thrower(self, node: Node) -> bool:
        """Whether a catch clause would surely be refused without it."""
        types = self._resolver.types

        def reaches(thrown: set[Type] | frozenset[Type], caught: Type) -> Answer:
            return some(
                some([types.assignable(each, caught), types.assignable(caught, each)]) for each in thrown
            )

        for statement in self._resolver.environment(node).tries:
            for caught in (type for clause in catches(statement) for type in self._caught(clause)):
                needs_one = types.is_checked(caught) and not types.assignable(_EXCEPTION, caught)
                if needs_one and reaches(self._in_try(statement, node), caught) is False:
                    return True
        return False
