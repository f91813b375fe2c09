"""The type of each expression (JLS 15)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mutemapr.java.resolution.members import classes_around
from mutemapr.java.syntax.nodes import child_of_type, children, is_switch_statement, part, results_of, text
from mutemapr.java.types.generics import closed, erase, is_free, is_open
from mutemapr.java.types.kinds import (
    BOOLEAN,
    BYTE,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NULL,
    OBJECT,
    SHORT,
    STRING,
    UNKNOWN,
    VOID,
    ArrayType,
    ClassType,
    Type,
    boxed,
    is_numeric,
    unboxed,
)
from mutemapr.java.types.relations import promoted

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.context import Context

_FIXED: dict[str, Type] = {
    "true": BOOLEAN,
    "false": BOOLEAN,
    "instanceof_expression": BOOLEAN,
    "character_literal": CHAR,
    "string_literal": STRING,
    "null_literal": NULL,
}
_TYPED = frozenset(
    {"identifier", "this", "super", "field_access", "array_access", "method_invocation", "array_initializer"}
)
_CHAINED = {"binary_expression": "left", "method_invocation": "object", "field_access": "object"}
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_INVOCATIONS = ("method_invocation", "object_creation_expression")


class Expressions:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._known = context.binding.findings.types
        self._key = context.binding.key

    def type_of(self, node: Node) -> Type:
        """In its place. Type variables that nothing there settles are left free."""
        kind = node.type
        if kind in _FIXED:
            return _FIXED[kind]
        if kind not in _TYPED and not kind.endswith(("_expression", "_literal")):
            return UNKNOWN
        key = self._key(node)
        if key not in self._known:
            # Long chains are typed from the inside, which keeps the recursion shallow.
            for link in reversed(list(self._untyped_chain(node))):
                self.type_of(link)
            self._known[key] = self._find(node)
        return self._known[key]

    def _untyped_chain(self, node: Node) -> Iterator[Node]:
        while (field := _CHAINED.get(node.type)) and (inner := node.child_by_field_name(field)):
            if self._key(inner) in self._known:
                return
            yield (node := inner)

    def early_type_of(self, node: Node) -> Type:
        """Without regard to its place or to the bodies of its lambdas: all that may decide an overload."""
        if node.type in _INVOCATIONS:
            return self._context.calls.of(node).early_result
        if node.type == "parenthesized_expression":
            return self.early_type_of(children(node)[0])
        if node.type in ("ternary_expression", "switch_expression"):
            return self._merged(node, self.early_type_of)
        return self.type_of(node)

    def _find(self, node: Node) -> Type:
        context = self._context
        match node.type:
            case "field_access" if part(node, "field").type == "this":
                return self._enclosing(node, self.receiver_of(node))
            case "identifier" | "field_access":
                variable = context.names.variable(node)
                return variable.type if variable else UNKNOWN
            case "method_invocation" | "object_creation_expression":
                return context.calls.of(node).result
            case "binary_expression":
                operator = part(node, "operator").type
                if operator in _TESTS:
                    return BOOLEAN
                left, right = (closed(self.type_of(part(node, side))) for side in ("left", "right"))
                if operator in "&|^" and BOOLEAN in (unboxed(left), unboxed(right)):
                    return BOOLEAN
                return context.types.binary(operator, left, right) or UNKNOWN
            case "parenthesized_expression" | "update_expression" | "assignment_expression":
                return self.type_of(children(node)[0])
            case "unary_expression":
                is_negation = part(node, "operator").type == "!"
                return BOOLEAN if is_negation else promoted(self.type_of(part(node, "operand")))
            case "this":
                return context.environment(node).frame.symbol.type
            case "super":
                return superclass_of(context.environment(node).frame.symbol.supertypes)
            case "array_access":
                array = self.type_of(part(node, "array"))
                return array.element if isinstance(array, ArrayType) else UNKNOWN
            case "cast_expression":
                written = node.children_by_field_name("type")
                return context.resolve(written[0]) if len(written) == 1 else UNKNOWN
            case "array_creation_expression":
                type = context.resolve(part(node, "type"))
                for each in node.children_by_field_name("dimensions"):
                    for _ in range(sum(token.type == "[" for token in each.children)):
                        type = ArrayType(type)
                return type
            case "array_initializer":
                return context.targets.of(node) or UNKNOWN
            case "class_literal":
                named = context.resolve(children(node)[0])
                argument = ClassType("java.lang.Void") if named is VOID else boxed(erase(named))
                return ClassType("java.lang.Class", (argument,))
            case "ternary_expression" | "switch_expression":
                type, target = self._merged(node, self.type_of), context.targets.of(node)
                # One type stands in for an intersection, and it may be the wrong one for this place.
                return target if target and context.types.assignable(type, target) is False else type
            case kind if kind.endswith("integer_literal"):
                return LONG if text(node)[-1] in "lL" else INT
            case kind if kind.endswith("floating_point_literal"):
                return FLOAT if text(node)[-1] in "fF" else DOUBLE
        return UNKNOWN

    def _merged(self, node: Node, type_of: Callable[[Node], Type]) -> Type:
        """JLS 15.25 and 15.28."""
        if node.type == "switch_expression" and is_switch_statement(node):
            return UNKNOWN
        typed = [(each, type_of(each)) for each in results_of(node)]
        types = list(dict.fromkeys(type for _, type in typed))
        if len(types) == 1:
            return types[0]
        if not types or UNKNOWN in types or VOID in types:
            return UNKNOWN
        if len(primitives := set(map(unboxed, types))) == 1:
            return primitives.pop()
        if all(map(is_numeric, types)):
            is_constant = self._context.names.is_constant
            varying = {unboxed(type) for each, type in typed if type is not INT or not is_constant(each)}
            if varying == {BYTE, SHORT}:
                return SHORT
            return varying.pop() if varying in ({BYTE}, {SHORT}, {CHAR}) else promoted(*types)
        settled = [each for each in types if each is not NULL and not is_open(each)]
        if any(map(is_free, types)) and not settled:
            return UNKNOWN
        # `least_upper_bound` keeps the later of two types that fit each other.
        return boxed(self._context.types.least_upper_bound([*filter(is_open, types), *settled]))

    def receiver_of(self, access: Node) -> Type:
        """The type before the dot of a field access or a call, or before the `::` of a method reference."""
        written = children(access)[0]
        type = self._context.names.type_named_by(written) or closed(self.type_of(written))
        if written.type == "super" or not child_of_type(access, "super"):
            return type
        # `Outer.super.m()` or `Interface.super.m()`
        symbol = self._context.environment(access).frame.symbol
        name = type.name if isinstance(type, ClassType) else ""
        outer = next((each for each in classes_around(symbol) if each.name == name), None)
        if outer:
            return superclass_of(outer.supertypes)
        return self._context.types.as_supertype(symbol.type, name) or UNKNOWN

    def _enclosing(self, node: Node, named: Type) -> Type:
        around = classes_around(self._context.environment(node).frame.symbol)
        return next((each.type for each in around if ClassType(each.name) is named), UNKNOWN)


def superclass_of(supertypes: tuple[Type, ...]) -> Type:
    return supertypes[0] if supertypes else OBJECT
