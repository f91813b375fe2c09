"""Which method or constructor a call reaches, and with which type arguments."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from mutemapr.java.resolution import functions
from mutemapr.java.resolution.binding import is_diamond
from mutemapr.java.resolution.expressions import superclass_of
from mutemapr.java.syntax.nodes import (
    CALLS,
    FUNCTIONS,
    arguments_of,
    child_of_type,
    children,
    name_of,
    part,
    text,
    unwrapped,
)
from mutemapr.java.types.generics import Bindings, erase, is_free, is_open, specialise, substitute
from mutemapr.java.types.inference import Inference
from mutemapr.java.types.kinds import UNKNOWN, VOID, ClassType, Type
from mutemapr.java.types.overloads import Argument, Choice, by_arity, choose

if TYPE_CHECKING:
    from tree_sitter import Node

    from mutemapr.java.resolution.context import Context
    from mutemapr.java.types.symbols import Method


class Calls:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._calls: dict[int, Call] = {}

    def of(self, node: Node) -> Call:
        """For an invocation, a `new`, a `this(...)` or `super(...)`, or an enum constant."""
        if node.id not in self._calls:
            self._calls[node.id] = Call(self._context, node)
        return self._calls[node.id]


class Call:
    def __init__(self, context: Context, node: Node) -> None:
        self._context = context
        self._node = node
        self._arguments = arguments_of(node)
        self._positions = {each.id: position for position, each in enumerate(self._arguments)}
        self._name = name_of(node) if node.type == "method_invocation" else ""
        self._is_creation = node.type == "object_creation_expression"
        if node.type == "explicit_constructor_invocation":
            self._name = part(node, "constructor").type
        self._invokes_method = self._name not in ("", "this", "super")
        self._holder, self._overloads = self._find_overloads()
        self._choices = self._choose()
        self._inference: Inference | None = None
        self._solutions: list[Bindings] = []  # before each argument, and after the last

    @property
    def has_simple_name(self) -> bool:
        return self._invokes_method and self._node.child_by_field_name("object") is None

    @property
    def candidates(self) -> list[Method] | None:
        """All that could be named in its place, unless it has a simple name."""
        if not self._invokes_method:
            return self._overloads
        is_own = child_of_type(self._node, "super") is not None
        return self._context.members(self._node).methods(self._holder, is_own=is_own)

    def _find_overloads(self) -> tuple[Type, list[Method] | None]:
        context, node = self._context, self._node
        members, environment = context.members(node), context.environment(node)
        if self._is_creation:
            type, has_body = self._created(), child_of_type(node, "class_body") is not None
            return type, members.constructors(type, infers=is_diamond(part(node, "type")), is_own=has_body)
        if not self._invokes_method:
            symbol = environment.frame.symbol
            type = superclass_of(symbol.supertypes) if self._name == "super" else symbol.type
            return type, members.constructors(type, is_own=True)
        if node.child_by_field_name("object"):
            type = context.expressions.receiver_of(node)
            return type, members.methods(type, self._name, is_own=child_of_type(node, "super") is not None)
        for level, _ in environment.outwards():
            if found := members.methods(level.frame.symbol.type, self._name, is_own=True):
                return level.frame.symbol.type, found
        owners = list(context.unit.static_owners(self._name))
        imported = (method for each in owners for method in members.methods(each.type, self._name) or ())
        return UNKNOWN, list(dict.fromkeys(each for each in imported if each.is_static))

    def _created(self) -> Type:
        context, written = self._context, part(self._node, "type")
        if self._node.children[0].type == "new":
            return context.resolve(written)
        outer = context.expressions.type_of(self._node.children[0])  # `outer.new Inner()`
        symbol = context.unit.lookup(outer.name) if isinstance(outer, ClassType) else None
        inner = symbol and symbol.member_class(text(written))
        return ClassType(inner.name) if inner else UNKNOWN

    def _choose(self) -> list[Choice]:
        context, overloads = self._context, self._overloads or []
        if explicit := self._node.child_by_field_name("type_arguments"):
            values = [context.resolve(each) for each in children(explicit)]
            overloads = [specialise(m, dict(zip(m.type_parameters, values, strict=False))) for m in overloads]
        plausible = by_arity(overloads, len(self._arguments))
        knows_all = context.members(self._node).knows_all(self._holder)
        if not plausible or (len(plausible) == 1 and knows_all and not plausible[0].method.is_varargs):
            return plausible
        choices = choose(overloads, [self._as_argument(each) for each in self._arguments], context.types)
        if len(choices) > 1:
            choices = [each for each in choices if not self._drops_a_value(each, choices)] or choices
        return choices or (plausible if knows_all else [])

    def _as_argument(self, argument: Node) -> Argument:
        node = unwrapped(argument)
        if node.type in FUNCTIONS:
            return partial(functions.fits, self._context, node)
        type = self._context.expressions.early_type_of(node)
        # Its type arguments may yet give way to those of the parameter.
        return erase(type) if self._is_pliable(node) and isinstance(type, ClassType) else type

    def _is_pliable(self, node: Node) -> bool:
        if node.type in CALLS:
            return self._context.calls.of(node).is_generic
        return node.type in ("ternary_expression", "switch_expression")

    def _drops_a_value(self, choice: Choice, choices: list[Choice]) -> bool:
        """`submit(Callable)` is more specific than `submit(Runnable)` for a lambda that could be either."""
        function = self._context.members(self._node).function
        for position, argument in enumerate(self._arguments):
            if unwrapped(argument).type in FUNCTIONS:
                own, *others = (function(each.parameters[position]) for each in (choice, *choices))
                if own and own.result is VOID and any(each and each.result is not VOID for each in others):
                    return True
        return False

    @property
    def _generic(self) -> Choice | None:
        is_sure = len(self._choices) == 1
        return self._choices[0] if is_sure and self._choices[0].method.type_parameters else None

    @property
    def is_generic(self) -> bool:
        return self._generic is not None

    @property
    def is_refused(self) -> bool:
        """Whether surely no overload takes its arguments, or inference finds no type arguments."""
        context = self._context
        if self._overloads is None or not context.members(self._node).knows_all(self._holder):
            return False
        if not choose(self._overloads, list(map(self._as_argument, self._arguments)), context.types):
            return True
        choice = self._generic
        if choice is None:
            return False
        solution, type_of = self._solution(len(self._arguments)), context.expressions.type_of
        wanted = (substitute(each, solution, is_output=False) for each in choice.parameters)
        pairs = [
            *zip(map(type_of, self._arguments), wanted, strict=True),
            *zip(solution.values(), solution, strict=True),
        ]
        return any(context.types.assignable(*pair) is False for pair in pairs)

    @property
    def declared(self) -> Method | None:
        """The method before inference, if it is certain."""
        return self._choices[0].method if len(self._choices) == 1 else None

    @property
    def method(self) -> Method | None:
        choice = self._generic
        return specialise(choice.method, self._solution(len(self._arguments))) if choice else self.declared

    @property
    def result(self) -> Type:
        if choice := self._generic:
            if not is_open(choice.method.result):
                return self._as_created(choice.method.result)
            return self._as_created(substitute(choice.method.result, self._solution(len(self._arguments))))
        return self.early_result

    @cached_property
    def early_result(self) -> Type:
        """By the arguments that are no lambdas."""
        if choice := self._generic:
            inference = Inference(choice.method.type_parameters, self._context.types)
            self._constrain_early(choice, inference)
            return self._as_created(substitute(choice.method.result, inference.solution(from_above=False)))
        if self._is_creation:
            return self._as_created(self._holder)
        results = {each.method.result for each in self._choices} if self._invokes_method else {VOID}
        return UNKNOWN if len(results) != 1 or any(map(is_open, results)) else results.pop()

    def _as_created(self, type: Type) -> Type:
        """An anonymous class has members of its own, but with `<>` only its base has the inferred types."""
        body = child_of_type(self._node, "class_body") if self._is_creation else None
        if body is None or is_diamond(part(self._node, "type")):
            return type
        return self._context.binding.findings.classes[self._context.binding.key(body)[0]].type

    def target_of(self, argument: Node) -> Type:
        position = self._positions.get(argument.id)
        if position is None:
            return UNKNOWN
        if choice := self._generic:
            parameter = choice.parameters[position]
            if is_free(parameter) and unwrapped(argument).type not in CALLS | FUNCTIONS:
                return parameter
            return substitute(parameter, self._solution(position), is_output=False)
        parameters = {each.parameters[position] for each in self._choices}
        return parameters.pop() if len(parameters) == 1 else UNKNOWN

    def _constrain_early(self, choice: Choice, inference: Inference) -> None:
        for argument, pattern in zip(map(unwrapped, self._arguments), choice.parameters, strict=True):
            if argument.type in FUNCTIONS:
                functions.constrain_parameters(self._context, argument, pattern, inference)
            elif inference.mentions(pattern):
                inference.passes(self._context.expressions.early_type_of(argument), pattern)

    def _solution(self, position: int) -> Bindings:
        """By the call's place, the early types of all arguments, and the full types of those before."""
        context, choice = self._context, self._choices[0]
        if self._inference is None:
            inference = Inference(choice.method.type_parameters, context.types)
            if target := context.targets.of(self._node):
                inference.gives(choice.method.result, target)
            self._constrain_early(choice, inference)
            self._inference = inference
            self._solutions = [inference.solution()]
        while (done := len(self._solutions) - 1) < position:
            argument, pattern = unwrapped(self._arguments[done]), choice.parameters[done]
            if argument.type in FUNCTIONS:
                functions.constrain_result(context, argument, pattern, self._inference)
            elif self._is_pliable(argument) and self._inference.mentions(pattern):
                self._inference.passes(context.expressions.type_of(argument), pattern)
            self._solutions.append(self._inference.solution())
        return self._solutions[position]
