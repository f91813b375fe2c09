"""Lambdas and method references as arguments: where they fit, and what they tell of type variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mutemapr.java.resolution.binding import lambda_parameters
from mutemapr.java.syntax.nodes import CALLS, FUNCTIONS, part, results_of, text, unwrapped
from mutemapr.java.types.generics import closed, is_free, substitute
from mutemapr.java.types.inference import Inference
from mutemapr.java.types.kinds import INT, UNKNOWN, VOID, Answer, ArrayType, ClassType, Type
from mutemapr.java.types.naming import parameter_nodes, parameter_type
from mutemapr.java.types.overloads import Choice, choose
from mutemapr.java.types.symbols import Method

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.context import Context

_EFFECTS = CALLS | {"assignment_expression", "update_expression"}


def fits(context: Context, node: Node, parameter: Type) -> Answer:
    """By shape alone (JLS 15.12.2.1)."""
    members = context.members(node)
    function = members.function(parameter)
    if function is None:
        return False if members.knows_all(parameter) else None
    if node.type == "method_reference":
        reached = _referred(context, node, function)
        if reached is None:
            return None
        return any(function.result is VOID or each.method.result is not VOID for each, _ in reached)
    if len(lambda_parameters(node)) != len(function.parameters):
        return False
    body = part(node, "body")
    if body.type == "block":
        if results_of(node):
            return function.result is not VOID
        return function.result is VOID or not context.binding.completion.completes(body)
    if function.result is VOID:
        return body.type in _EFFECTS
    # The body can be typed before the overload is known only if it has no parameters to wait for.
    return bool(function.parameters) or context.expressions.early_type_of(body) is not VOID


def is_ill_typed(context: Context, node: Node) -> bool:
    """Apart from a lambda's body, which has a target of its own."""
    target = context.targets.of(node)
    if target is None or fits(context, node, target) is False:
        return target is None or not is_free(target)
    function = context.members(node).function(target)
    if function is None:
        return False
    if node.type == "lambda_expression":
        return _is_left_to_guess(context, node, function)
    reached = _referred(context, node, function)
    if reached is None:
        return context.members(node).knows_all(context.expressions.receiver_of(node))
    results = (_result(context, choice, function) for choice, _ in reached)
    return function.result is not VOID and all(
        context.types.assignable(each, function.result) is False for each in results
    )


def _is_left_to_guess(context: Context, node: Node, function: Method) -> bool:
    """As in `comparing(x -> x.name()).reversed()`, where `x` is a mere Object."""
    call = context.parent(context.parent(node))
    is_receiver = context.parent(call).child_by_field_name("object") == call
    is_implicit = part(node, "parameters").type != "formal_parameters"
    return is_receiver and is_implicit and any(map(is_free, function.parameters))


def constrain_parameters(context: Context, node: Node, pattern: Type, inference: Inference) -> None:
    """By what it says of its own parameters, as `Item::price` and `(Item a) -> ...` do."""
    function = context.members(node).function(pattern)
    if function is None:
        inference.obscure(pattern)
    elif node.type == "lambda_expression":
        for written, wanted in zip(
            parameter_nodes(part(node, "parameters")), function.parameters, strict=False
        ):
            inference.passes(parameter_type(written, context.environment(written)), wanted)
    elif len(reached := _referred(context, node, function) or []) == 1:
        choice, receiver = reached[0]
        taken = (receiver, *choice.parameters) if receiver else choice.parameters
        for given, wanted in zip(function.parameters, taken, strict=True):
            inference.gives(given, wanted)


def constrain_result(context: Context, node: Node, pattern: Type, inference: Inference) -> None:
    function, here = context.members(node).function(pattern), context.targets.function_of(node)
    if function is None or here is None or not inference.mentions(function.result):
        return
    if node.type == "method_reference":
        reached = _referred(context, node, here) or []
        results = {_result(context, choice, here) for choice, _ in reached}
        inference.passes(results.pop() if len(results) == 1 else UNKNOWN, function.result)
        return
    for result in map(unwrapped, results_of(node)):
        if result.type in FUNCTIONS:
            constrain_result(context, result, function.result, inference)
        else:
            inference.passes(context.expressions.type_of(result), function.result)


def _referred(context: Context, node: Node, function: Method) -> list[tuple[Choice, Type | None]] | None:
    """The methods that a reference may mean, each with the receiver that the first parameter supplies."""
    members, given = context.members(node), function.parameters
    type, name = context.expressions.receiver_of(node), text(node.children[-1])
    if name == "new" and isinstance(type, ArrayType):
        return [(each, None) for each in choose([Method(name, (INT,), type)], given, context.types)]
    is_raw = isinstance(type, ClassType) and not type.arguments
    if name == "new":
        methods = members.constructors(type, infers=is_raw)
    else:
        methods = members.methods(type, name, is_own=node.children[0].type == "super")
    if not methods:
        return None
    if name == "new" or context.names.type_named_by(node.children[0]) is None:
        return [(each, None) for each in choose(methods, given, context.types)]
    found: list[tuple[Choice, Type | None]] = [
        (each, None) for each in choose([each for each in methods if each.is_static], given, context.types)
    ]
    if given and context.types.assignable(given[0], type) is not False:
        if is_raw and isinstance(type, ClassType) and context.types.is_generic(type):
            seen = None if is_free(given[0]) else context.types.as_supertype(given[0], type.name)
            type = seen or ClassType(type.name, (UNKNOWN,))
        unbound = [each for each in members.methods(closed(type), name) or () if not each.is_static]
        receiver = type if UNKNOWN not in getattr(type, "arguments", ()) else UNKNOWN
        found += [(each, receiver) for each in choose(unbound, given[1:], context.types)]
    return found


def _result(context: Context, choice: Choice, function: Method) -> Type:
    inference = Inference(choice.method.type_parameters, context.types)
    given = function.parameters[len(function.parameters) - len(choice.parameters) :]
    for type, pattern in zip(given, choice.parameters, strict=True):
        inference.passes(type, pattern)
    return substitute(choice.method.result, inference.solution())
