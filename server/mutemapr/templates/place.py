"""A suspicious statement, with what the templates need to know about it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import TypeVar, cast

from tree_sitter import Node

from mutemapr.java.scope import InnerScope, Scope
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import (
    FIELDS,
    LOOPS,
    child_of_type,
    children,
    is_statement,
    is_switch_statement,
    part,
)
from mutemapr.java.types.symbols import Variable
from mutemapr.rules import heads, tails
from mutemapr.rules.flow import siblings_of
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.ingredients import NO_EXTRAS, Extras, Ingredients, Neighbourhood
from mutemapr.rules.precedence import operator_of
from mutemapr.templates.layout import Layout

# A generated statement can have thousands of parts, each a site for a dozen templates.
_EXPRESSION_LIMIT = 120
_EXPRESSION_BYTES = 2000

_EXPRESSIONS = {"identifier", "this", "true", "false", "method_invocation", "field_access", "array_access"}
_EXPRESSIONS |= {"method_reference"}
_HOLDERS = {"argument_list", "variable_declarator", "array_initializer", "dimensions_expr", "resource"}
_HOLDERS |= {"resource_specification", "parenthesized_expression", "local_variable_declaration"}
_NAMING_FIELDS = ("name", "field", "parameters", "constructor")

T = TypeVar("T")


class Place:
    def __init__(self, snapshot: Snapshot, statement: Node, extras: Extras = NO_EXTRAS) -> None:
        self.snapshot = snapshot
        self.statement = statement
        self.around = Neighbourhood(snapshot, statement, extras)
        self._grammars: dict[Scope, Grammar] = {}
        self._inner_scopes: dict[Variable, Scope] = {}
        self._memos: dict[object, object] = {}

    def memo(self, compute: Callable[["Place"], T]) -> T:
        """For what several templates need to know about one place."""
        if compute not in self._memos:
            self._memos[compute] = compute(self)
        return cast(T, self._memos[compute])

    def forget_actions(self) -> None:
        """Most of its memory, and the least of its work."""
        for grammar in self._grammars.values():
            grammar.forget()

    def grammar_at(self, node: Node) -> Grammar:
        return self.grammar_in(self.snapshot.scope_at(node))

    @cached_property
    def grammar(self) -> Grammar:
        return self.grammar_at(self.statement)

    @cached_property
    def grammar_after(self) -> Grammar:
        return self.grammar_in(self.snapshot.scope_after(self.statement))

    def grammar_with(self, variable: Variable) -> Grammar:
        """For a new block that declares it."""
        if variable not in self._inner_scopes:
            self._inner_scopes[variable] = InnerScope(self.grammar.scope, [variable])
        return self.grammar_in(self._inner_scopes[variable])

    def grammar_in(self, scope: Scope) -> Grammar:
        if scope not in self._grammars:
            self._grammars[scope] = Grammar(Ingredients(self.around, scope), heads.actions, tails.actions)
        return self._grammars[scope]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.snapshot.data, self.statement)

    @cached_property
    def siblings(self) -> list[Node]:
        return siblings_of(self.statement)

    @cached_property
    def is_free(self) -> bool:
        """Whether other statements may come before it, around it or instead of it."""
        parent = self.statement.parent
        if parent is None or parent.type == "labeled_statement" or self.statement.type in FIELDS:
            return False
        if parent.type == "switch_rule":
            return bool(parent.parent and parent.parent.parent and is_switch_statement(parent.parent.parent))
        return self.statement.type != "explicit_constructor_invocation"

    @cached_property
    def expressions(self) -> list[Node]:
        """Its own expressions, outermost first: not those of the statements inside it."""
        return list(islice(self._find_expressions(), _EXPRESSION_LIMIT))

    @cached_property
    def values(self) -> list[Node]:
        """The expressions that are read, and not assigned to or run for their effect."""
        read = (each for each in self.expressions if not is_target(each) and not is_effect(each))
        return [each for each in read if not self._holds_final(each)]

    def _holds_final(self, node: Node) -> bool:
        """The `this` of `this.x = 1`, for which nothing else will do if `x` is final."""
        access = user_of(node)
        if node.type != "this" or access.type != "field_access" or not is_target(access):
            return False
        field = self.snapshot.variable_of(access)
        return field is not None and field.is_final

    def of_type(self, *kinds: str) -> list[Node]:
        return [each for each in self.expressions if each.type in kinds]

    def _find_expressions(self) -> Iterator[Node]:
        if self.statement.has_error and self.statement.type not in LOOPS | {"if_statement"}:
            return
        pending = [] if self.statement.type in ("break_statement", "continue_statement") else [self.statement]
        while pending:
            node = pending.pop()
            if node != self.statement and node.type not in _HOLDERS:
                if is_statement(node) or not is_expression(node) or self.snapshot.type_named_by(node):
                    continue
                if node.end_byte - node.start_byte <= _EXPRESSION_BYTES and not node.has_error:
                    yield node
            elif node != self.statement and is_statement(node):
                continue
            names = [node.child_by_field_name(field) for field in _NAMING_FIELDS]
            inner = children(node)[:1] if node.type == "method_reference" else children(node)
            inner += _guards_of(node) if node.type == "switch_expression" else ()
            pending += [child for child in reversed(inner) if child not in names]


def _guards_of(switch: Node) -> list[Node]:
    """The conditions after `when`."""
    labels = (each for case in children(part(switch, "body")) for each in children(case))
    guards = (child_of_type(each, "guard") for each in labels if each.type == "switch_label")
    return [children(each)[0] for each in guards if each]


def is_expression(node: Node) -> bool:
    return node.type in _EXPRESSIONS or node.type.endswith(("_expression", "_literal"))


def is_literal(node: Node) -> bool:
    return node.type in ("true", "false") or (node.type.endswith("_literal") and node.type != "class_literal")


def with_parentheses(expression: Node) -> Node:
    """The expression with the parentheses that group it. Those of `if (...)` and the like are not its own."""
    while (parent := expression.parent) and parent.type == "parenthesized_expression":
        owner = parent.parent
        is_header = owner and owner.type in ("if_statement", "while_statement", "do_statement")
        if is_header or (owner and owner.type in ("switch_expression", "synchronized_statement")):
            break
        expression = parent
    return expression


def user_of(expression: Node) -> Node:
    """The closest node around it that is no mere parenthesis."""
    parent = expression.parent
    assert parent is not None
    return user_of(parent) if parent.type == "parenthesized_expression" else parent


def is_target(expression: Node) -> bool:
    user = user_of(expression)
    if user.type == "assignment_expression":
        return user.child_by_field_name("left") == with_parentheses(expression)
    return user.type == "update_expression"


def is_effect(expression: Node) -> bool:
    user = user_of(expression)
    if user.type == "for_statement":
        return user.child_by_field_name("condition") != with_parentheses(expression)
    if user.type == "expression_statement" and (rule := user.parent) and rule.type == "switch_rule":
        return bool(rule.parent and rule.parent.parent and is_switch_statement(rule.parent.parent))
    return user.type == "expression_statement"


def is_condition(expression: Node) -> bool:
    """A test that steers control, or a part of one."""
    user = user_of(expression)
    if user.type == "guard" or operator_of(user) in ("&&", "||", "!"):
        return True
    tested = user.child_by_field_name("condition")
    return (
        user.type != "switch_expression"
        and tested is not None
        and tested.start_byte <= expression.start_byte < tested.end_byte
    )
