"""A member's control-flow graph, with the reads and writes of variables along it (JLS 16)."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from mutemapr.java.resolution.environment import Local
from mutemapr.java.syntax.nodes import (
    BLOCKS,
    CLASSES,
    COMMENTS,
    LOOPS,
    TRIES,
    children,
    is_switch_statement,
    part,
    text,
    unwrapped,
)
from mutemapr.java.syntax.statement_completion import (
    catches,
    finally_block,
    is_exhaustive,
    jump_of,
    labels_of,
)
from mutemapr.java.types.classes import members_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.resolver import Resolver

Key: TypeAlias = Local | str
"""A local, or the name of a field."""

START = 0

_STEPS = BLOCKS | {"local_variable_declaration", "explicit_constructor_invocation", "switch_expression"}
_SKIPPED = COMMENTS | {"modifiers"}


class Access(NamedTuple):
    point: int
    key: Key
    node: Node


class ControlFlowGraph:
    """Points are numbers. Each method takes the point before a node and gives the point after it."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.successors: list[list[int]] = [[]]
        self.before: dict[int, int] = {}  # for every node
        self.after: dict[int, int] = {}  # for statements
        self.entered: dict[int, Node] = {}  # the statement that begins at a point
        self.reads: list[Access] = []
        self.writes: list[Access] = []
        self.blanks: list[Access] = []  # declarations, before any initialiser
        self.blank_fields: set[str] = set()  # the final fields that this member sets
        self.end = self._point()
        self._jumps: dict[str, int] = {"return_statement": self.end}
        start = START
        for local in reversed(resolver.environment(resolver.member).locals):
            if (
                resolver.binding.parents.get(local.node.id) is None
            ):  # the components, in a compact constructor
                start = self._note(self.writes, local, local.node, start)
        self._link(self._visit(resolver.member, start), self.end)

    def _point(self, *sources: int) -> int:
        """Without sources it is out of reach, until something links to it."""
        self.successors.append([])
        for source in sources:
            self.successors[source].append(len(self.successors) - 1)
        return len(self.successors) - 1

    def _link(self, source: int, target: int) -> None:
        self.successors[source].append(target)

    def _note(self, accesses: list[Access], key: Key, node: Node, at: int) -> int:
        accesses.append(Access(self._point(at), key, node))
        return accesses[-1].point

    def _visit(self, node: Node, at: int) -> int:
        self.before[node.id] = at
        kind = node.type
        if kind not in _STEPS and not kind.endswith("_statement"):
            return self._inside(node, kind, at)
        if kind not in BLOCKS:
            self.entered[at := self._point(at)] = node
        at = self.after[node.id] = self._point(self._inside(node, kind, at))
        return at

    def _each(self, nodes: list[Node], at: int) -> int:
        for node in nodes:
            if node.type not in _SKIPPED:
                at = self._visit(node, at)
        return at

    def _inside(self, node: Node, kind: str, at: int) -> int:
        if kind in ("identifier", "field_access") and (key := self._key(node)):
            declares = isinstance(key, Local) and key.node == node
            return self._note(self.writes if declares else self.reads, key, node, at)
        match kind:
            case "binary_expression" if part(node, "operator").type not in ("&&", "||"):
                operands = []
                while node.type == kind and part(node, "operator").type not in ("&&", "||"):
                    self.before[node.id] = at
                    operands.append(part(node, "right"))
                    node = part(node, "left")
                return self._each([node, *reversed(operands)], at)
            case "binary_expression" | "ternary_expression":
                return self._point(*self._test(node, at))
            case "assignment_expression" | "update_expression":
                return self._assignment(node, at)
            case "variable_declarator":
                return self._declarator(node, at)
            case "if_statement":
                yes, no = self._test(part(node, "condition"), at)
                yes = self._visit(part(node, "consequence"), yes)
                return self._point(yes, self._each(node.children_by_field_name("alternative"), no))
            case "return_statement" | "throw_statement" | "yield_statement":
                return self._jump(kind, self._each(node.named_children, at))
            case "break_statement" | "continue_statement":
                return self._jump(jump_of(node), at)
            case "labeled_statement":
                end = self._point()
                self._link(self._with({f"break {text(node.children[0])}": end}, node.children[-1], at), end)
                return end
            case "assert_statement":  # which may not run
                self._each(node.named_children, at)
                return at
            case "switch_expression":
                return self._switch(node, at)
            case _ if kind in LOOPS:
                return self._loop(node, at)
            case _ if kind in TRIES:
                return self._try(node, at)
            case "lambda_expression":
                outer, self._jumps = self._jumps, {}
                self._each(node.named_children, at)
                self._jumps = outer
                return at
            case _ if kind == "class_body" or kind in CLASSES:
                outer, self._jumps = self._jumps, {}
                for member in members_of(node):
                    self._visit(member, at)
                self._jumps = outer
                return at
        return self._each(node.named_children, at)

    def _key(self, node: Node) -> Key | None:
        if node.type == "field_access":
            return text(part(node, "field")) if part(node, "object").type == "this" else None
        meaning = self._resolver.names.of(node) if node.type == "identifier" else None
        return meaning if meaning is None or isinstance(meaning, Local) else meaning.name

    def _test(self, node: Node, at: int) -> tuple[int, int]:
        """The points after it when it is true, and when it is false."""
        self.before[node.id] = at
        kind = node.type
        operator = part(node, "operator").type if kind in ("binary_expression", "unary_expression") else ""
        if kind in ("true", "false"):
            return (at, self._point()) if kind == "true" else (self._point(), at)
        if kind == "parenthesized_expression":
            return self._test(children(node)[0], at)
        if kind == "ternary_expression":
            yes, no = self._test(part(node, "condition"), at)
            one, other = self._test(part(node, "consequence"), yes), self._test(part(node, "alternative"), no)
            return self._point(one[0], other[0]), self._point(one[1], other[1])
        if operator == "!":
            no, yes = self._test(part(node, "operand"), at)
            return yes, no
        if operator in ("&&", "||"):
            yes, no = self._test(part(node, "left"), at)
            both, neither = self._test(part(node, "right"), yes if operator == "&&" else no)
            return (both, self._point(no, neither)) if operator == "&&" else (self._point(yes, both), neither)
        at = self._visit(node, at)
        return at, at

    def _assignment(self, node: Node, at: int) -> int:
        target, *value = children(node)
        key = self._key(name := unwrapped(target))
        self.before[target.id] = self.before[name.id] = at
        if key is None or not value or part(node, "operator").type != "=":
            at = self._visit(target, at)
        at = self._each(value, at)
        if isinstance(key, str) and self._resolver.environment(node).frame.node == self._resolver.member:
            field = self._resolver.environment(node).frame.symbol.fields.get(key)
            self.blank_fields |= {key} if field and field.is_final else set()
        return self._note(self.writes, key, name, at) if key else at

    def _declarator(self, node: Node, at: int) -> int:
        name, value = part(node, "name"), node.children_by_field_name("value")
        key = self._key(name)
        is_local = isinstance(key, Local) and self._resolver.parent(node).type == "local_variable_declaration"
        if key and is_local:
            at = self._note(self.blanks, key, name, at)
        at = self._each(value, at)
        return self._note(self.writes, key, name, at) if key and (value or not is_local) else at

    def _jump(self, jump: str, at: int) -> int:
        if jump in self._jumps:
            self._link(at, self._jumps[jump])
        return self._point()

    def _with(self, jumps: dict[str, int], node: Node, at: int) -> int:
        outer, self._jumps = self._jumps, self._jumps | jumps
        at = self._visit(node, at)
        self._jumps = outer
        return at

    def _loop(self, node: Node, at: int) -> int:
        condition, body = node.child_by_field_name("condition"), part(node, "body")
        start = self._point(
            self._each([*node.children_by_field_name("init"), *node.children_by_field_name("value")], at)
        )
        # Each round passes through the header again.
        self.entered[head := self._point()] = node
        self._link(head, start)
        again, end = self._point(), self._point()
        jumps = {"break": end, "continue": again} | {f"continue {each}": again for each in labels_of(node)}
        if node.type == "do_statement":
            self._link(self._with(jumps, body, start), again)
            yes, no = self._test(part(node, "condition"), again)
            self._link(yes, head)
        else:
            endless = node.type == "for_statement"
            yes, no = (
                self._test(condition, start) if condition else (start, self._point() if endless else start)
            )
            self._link(self._with(jumps, body, self._each(node.children_by_field_name("name"), yes)), again)
            self._link(self._each(node.children_by_field_name("update"), again), head)
        self._link(no, end)
        return end

    def _switch(self, node: Node, at: int) -> int:
        selected, end, falling = self._visit(part(node, "condition"), at), self._point(), self._point()
        is_statement = is_switch_statement(node)
        for case in children(part(node, "body")):
            jumps = {"break" if is_statement else "yield_statement": end}
            falling = self._with(jumps, case, self._point(selected, falling))
            if case.type == "switch_rule":
                self._link(falling, end)
                falling = self._point()
        self._link(falling, end)
        if is_statement and not is_exhaustive(node):
            self._link(selected, end)
        return end

    def _try(self, node: Node, at: int) -> int:
        first = len(self.writes)

        def interrupted() -> int:
            return self._point(at, *(write.point for write in self.writes[first:]))

        ends = [self._each([*node.children_by_field_name("resources"), part(node, "body")], at)]
        failure = interrupted()
        end = self._point(*ends, *(self._visit(clause, failure) for clause in catches(node)))
        if (cleanup := finally_block(node)) is None:
            return end
        # A path through the block would carry an interrupted state to the code after it, so its writes are
        # repeated on the normal path instead.
        entry, first = self._point(interrupted(), end), len(self.writes)
        self._visit(cleanup, entry)
        for write in self.writes[first:]:
            if not isinstance(write.key, Local) or write.key.node.start_byte < cleanup.start_byte:
                end = self._note(self.writes, write.key, write.node, end)
        return end if self._resolver.binding.completion.completes(cleanup) else self._point()
