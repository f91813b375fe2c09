"""Which method a call would reach if its name, receiver or arguments changed."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import arguments_of, name_of, unwrapped
from mutemapr.java.types.kinds import NULL, UNKNOWN, ArrayType, Primitive, Type, TypeVariable, boxed
from mutemapr.java.types.symbols import Method

_FUNCTIONS = ("lambda_expression", "method_reference")


def argument_types(snapshot: Snapshot, call: Node) -> list[Type]:
    """A lambda counts as the interface that it implements now."""
    return [
        (snapshot.expected_type(argument) or UNKNOWN)
        if unwrapped(argument).type in _FUNCTIONS
        else snapshot.type_of(argument)
        for argument in arguments_of(call)
    ]


def overloads_of(snapshot: Snapshot, call: Node) -> list[Method] | None:
    candidates = snapshot.candidates_of(call)
    if candidates is None:
        return None
    if call.type != "method_invocation":
        return list(candidates)
    name = name_of(call)
    return [method for method in candidates if method.name == name] or None


def spread(method: Method, count: int) -> tuple[Type, ...] | None:
    """The parameter for each of `count` separate arguments; None if it does not take that many."""
    if not method.is_varargs:
        return method.parameters if len(method.parameters) == count else None
    *fixed, last = method.parameters
    element = last.element if isinstance(last, ArrayType) else UNKNOWN
    return (*fixed, *[element] * (count - len(fixed))) if count >= len(fixed) else None


def reached(snapshot: Snapshot, overloads: Iterable[Method], arguments: Sequence[Type]) -> Method | None:
    """The overload that takes these arguments. None if there is surely none, or no single best one."""

    def takes(parameters: Sequence[Type] | None, given: Sequence[Type]) -> bool:
        if parameters is None or len(parameters) != len(given):
            return False
        return all(
            snapshot.types.assignable(*pair) is not False for pair in zip(given, parameters, strict=True)
        )

    overloads = list(overloads)
    fitting = [method for method in overloads if takes(method.parameters, arguments)]
    if len(fitting) == 1:
        return _inferred(fitting[0], arguments)
    # Java boxes and unboxes only when no overload does without: `list.remove(Integer)` removes an object.
    fitting = [method for method in fitting if not _boxes(arguments, method.parameters)] or fitting
    fitting = fitting or [
        each for each in overloads if each.is_varargs and takes(spread(each, len(arguments)), arguments)
    ]
    best = [one for one in fitting if all(takes(other.parameters, one.parameters) for other in fitting)]
    exact = [method for method in fitting if list(method.parameters) == arguments]
    if exact or best or (fitting and NULL not in arguments):
        return _inferred((exact or best or fitting)[0], arguments)
    return None


def _boxes(arguments: Sequence[Type], parameters: Sequence[Type]) -> bool:
    pairs = (pair for pair in zip(arguments, parameters, strict=True) if UNKNOWN not in pair)
    return any(isinstance(given, Primitive) != isinstance(wanted, Primitive) for given, wanted in pairs)


def _inferred(method: Method, arguments: Sequence[Type]) -> Method:
    """Settles the result of the likes of `<T> T requireNonNull(T)`."""
    if isinstance(method.result, TypeVariable) and method.result.is_free:
        for parameter, argument in zip(method.parameters, arguments, strict=False):
            if parameter is method.result and argument is not NULL:
                return method._replace(result=boxed(argument))
    return method
