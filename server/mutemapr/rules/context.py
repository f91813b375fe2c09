"""Whether the code around an expression still compiles when the expression's type changes."""

from collections.abc import Sequence

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import arguments_of, name_of, part, text
from mutemapr.java.types.kinds import (
    BOOLEAN,
    BYTE,
    CHAR,
    INT,
    NULL,
    SHORT,
    UNKNOWN,
    VOID,
    Answer,
    ArrayType,
    ClassType,
    Primitive,
    Type,
    Wildcard,
    boxed,
    is_integral,
    is_numeric,
    unboxed,
)
from mutemapr.java.types.symbols import Method
from mutemapr.rules.calls import argument_types, overloads_of, reached
from mutemapr.rules.precedence import operator_of

THROWABLE = ClassType("java.lang.Throwable")


def fits_in_place(snapshot: Snapshot, expression: Node, new: Type) -> Answer:
    """Follows the change outwards, until some enclosing expression keeps its type or refuses."""
    while (parent := expression.parent) is not None:
        if parent.type == "expression_statement" and not _is_switch_value(parent):
            return True
        if new is UNKNOWN:
            return None
        if new is snapshot.type_of(expression) and not is_narrowed(snapshot, expression):
            return True
        outcome = (
            new if parent.type == "parenthesized_expression" else _effect(snapshot, expression, parent, new)
        )
        if outcome is None or isinstance(outcome, bool):
            return outcome
        expression, new = parent, outcome
    return None


def call_fits(
    snapshot: Snapshot, call: Node, overloads: Sequence[Method] | None, arguments: Sequence[Type]
) -> Answer:
    """Whether the call compiles in its place with these overloads and arguments."""
    outcome = _result(snapshot, call, overloads, arguments)
    return outcome if outcome is None or isinstance(outcome, bool) else fits_in_place(snapshot, call, outcome)


def is_narrowed(snapshot: Snapshot, expression: Node) -> bool:
    """As in `byte b = 1`, where only a constant `int` will do."""
    if snapshot.type_of(expression) is not INT or not snapshot.is_constant(expression):
        return False
    return unboxed(snapshot.expected_type(expression) or UNKNOWN) in (BYTE, SHORT, CHAR)


def _is_switch_value(statement: Node) -> bool:
    return statement.parent is not None and statement.parent.type == "switch_rule"


def _effect(snapshot: Snapshot, child: Node, parent: Node, new: Type) -> Type | Answer:
    """The parent's new type, or the final answer."""
    types = snapshot.types

    def plays(field: str) -> bool:
        return parent.child_by_field_name(field) == child

    def type_of(field: str) -> Type:
        return new if plays(field) else snapshot.type_of(part(parent, field))

    if new is VOID:
        return parent.type == "for_statement" and not plays("condition")
    match parent.type:
        case "binary_expression":
            return types.binary(operator_of(parent), type_of("left"), type_of("right")) or False
        case "assignment_expression":
            if plays("left") and new is not NULL and is_narrowed(snapshot, part(parent, "right")):
                return is_numeric(new)
            fits = can_assign(snapshot, operator_of(parent), type_of("left"), type_of("right"))
            return fits and type_of("left")
        case "unary_expression" if operator_of(parent) == "!":
            return types.assignable(new, BOOLEAN)
        case "unary_expression":
            return types.binary("&" if operator_of(parent) == "~" else "*", new, INT) or False
        case "update_expression":
            return is_numeric(new) and new
        case "ternary_expression" if not plays("condition"):
            return True if new is NULL else new
        case "cast_expression":
            return types.castable(new, snapshot.resolve(part(parent, "type")))
        case "instanceof_expression" if plays("left") and (tested := parent.child_by_field_name("right")):
            return not isinstance(new, Primitive) and types.castable(new, snapshot.resolve(tested))
        case "array_access" if plays("array"):
            return isinstance(new, ArrayType) and new.element
        case "array_access" | "dimensions_expr":
            return is_integral(new) and types.assignable(new, INT)
        case "field_access" | "method_invocation" | "method_reference" if new is NULL or isinstance(
            new, Primitive
        ):
            return False
        case "field_access":
            scope, name = snapshot.scope_at(parent), text(part(parent, "field"))
            found = (field.type for field in scope.fields_of(new) or () if field.name == name)
            return next(found, False if scope.knows_all_of(new) else None)
        case "method_invocation":
            scope, name = snapshot.scope_at(parent), name_of(parent)
            overloads = [method for method in scope.methods_of(new) or () if method.name == name]
            if not overloads:
                return False if scope.knows_all_of(new) else None
            return _result(snapshot, parent, overloads, argument_types(snapshot, parent))
        case "argument_list" if parent.parent is not None:
            return _argument_fits(snapshot, parent.parent, child, new)
        case "enhanced_for_statement" if text(part(parent, "type")) != "var":
            element = snapshot.resolve(part(parent, "type"))
            if isinstance(new, ArrayType):
                return types.assignable(new.element, element)
            iterable = ClassType("java.lang.Iterable", (Wildcard(boxed(element)),))
            return new is not NULL and types.assignable(new, iterable)
        case "throw_statement":
            return types.assignable(new, THROWABLE) and (
                new is NULL or snapshot.scope_at(parent).handles(new)
            )
        case "synchronized_statement":
            return new is not NULL and not isinstance(new, Primitive)
        case "switch_expression":
            return unboxed(new) is unboxed(snapshot.type_of(child))
    return types.assignable(new, snapshot.expected_type(child) or snapshot.type_of(child))


def can_assign(snapshot: Snapshot, operator: str, target: Type, value: Type) -> Answer:
    if operator == "=":
        return snapshot.types.assignable(value, target)
    result = snapshot.types.binary(operator[:-1], target, value)
    return result is not None and snapshot.types.castable(result, target)


def _argument_fits(snapshot: Snapshot, call: Node, argument: Node, new: Type) -> Answer:
    overloads = overloads_of(snapshot, call)
    if overloads is None:
        # Whatever the unknown method is, it takes the present argument, which says nothing of others.
        return None
    arguments = argument_types(snapshot, call)
    arguments[arguments_of(call).index(argument)] = new
    return call_fits(snapshot, call, overloads, arguments)


def _result(
    snapshot: Snapshot, call: Node, overloads: Sequence[Method] | None, arguments: Sequence[Type]
) -> Type | Answer:
    if overloads is None:
        return None
    method = reached(snapshot, overloads, arguments)
    scope = snapshot.scope_at(call)
    if method is None or any(scope.handles(thrown) is False for thrown in method.throws):
        return False
    present = snapshot.method_of(call)
    if present and present.throws and not method.throws and snapshot.flow.is_needed_thrower(call):
        return False
    return method.result if call.type == "method_invocation" else True
