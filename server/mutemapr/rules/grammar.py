"""The typed grammar of new code. An expression is a head, continued left to right by tails.

So each step knows the type of the code so far. No step is a dead end: any value can go on to a test,
and any test to `? :` with branches of the wanted type.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, partial

from tree_sitter import Node

from mutemapr.java.scope import LambdaScope
from mutemapr.java.types.kinds import BOOLEAN, NULL, UNKNOWN, VOID, Answer, Type, is_reference
from mutemapr.java.types.symbols import Method
from mutemapr.rules.constraints import Standing, TypeConstraint
from mutemapr.rules.context import THROWABLE, fits_in_place
from mutemapr.rules.holes import Action, Hole
from mutemapr.rules.ingredients import Ingredients
from mutemapr.rules.rule import Rule


class Grammar:
    """The holes of one scope. Each is made once, so its actions are listed once."""

    def __init__(
        self,
        ingredients: Ingredients,
        heads: Callable[[Grammar, TypeConstraint], Iterator[Action]],
        tails: Callable[[Grammar, Type, TypeConstraint, Standing], Iterator[Action]],
    ) -> None:
        """`heads` and `tails` are its productions, whose actions open further holes of it."""
        self._heads, self._tails = heads, tails
        self.ingredients = ingredients
        self.snapshot = ingredients.snapshot
        self.scope = ingredients.scope
        self.types = ingredients.snapshot.types
        self._constraints: dict[Hashable, TypeConstraint] = {}
        self._holes: dict[Hashable, Hole] = {}
        self._listings: dict[Hashable, list[Action]] = {}
        self._lambdas: dict[Hashable, Grammar] = {}

    def fitted(
        self,
        constraint: TypeConstraint,
        standing: Standing,
        listing: Callable[..., Iterable[Action]],
        *types: Type,
    ) -> Iterator[Action]:
        """The actions of a listing that many holes offer, with what depends on this one's constraint."""
        if (listing, types) not in self._listings:
            self._listings[listing, types] = list(listing(self, *types))

        @cache
        def ending(result: Type, traits: tuple[str, ...]) -> tuple[tuple[str, ...], Rule | None, Hole | None]:
            rest = None if result is VOID else self.tail(result, constraint, standing)
            return (*traits, constraint.fit(result)), constraint.dead_end(result, standing), rest

        for each in self._listings[listing, types]:
            traits, veto, rest = ending(each.type, each.traits)
            veto = each.veto or veto
            yield Action(
                each.label, each.parts, each.name, each.type, None, traits, veto, rest, each.precedence
            )

    def forget(self) -> None:
        for hole in self._holes.values():
            hole.forget()
        for grammar in self._lambdas.values():
            grammar.forget()

    def in_lambda(self, names: tuple[str, ...], function: Method) -> Grammar:
        if (names, function) not in self._lambdas:
            ingredients = Ingredients(self.ingredients.around, LambdaScope(self.scope, names, function))
            self._lambdas[names, function] = Grammar(ingredients, self._heads, self._tails)
        return self._lambdas[names, function]

    def expression(self, constraint: TypeConstraint) -> Hole:
        if constraint not in self._holes:
            self._holes[constraint] = Hole(
                constraint.label, partial(self._heads, self, constraint), constraint.type, is_expression=True
            )
        return self._holes[constraint]

    def tail(self, type: Type, constraint: TypeConstraint, standing: Standing = Standing.VALUE) -> Hole:
        if standing is Standing.CALL and not constraint.is_statement:
            standing = Standing.VALUE
        key = (type, constraint, standing)
        if key not in self._holes:
            offer = partial(self._tails, self, type, constraint, standing)
            label = "statement-tail" if constraint.is_statement else "tail"
            must_go_on = (
                standing is not Standing.CALL if constraint.is_statement else bool(constraint.veto(type))
            )
            self._holes[key] = Hole(label, offer, constraint.type, is_open=True, must_go_on=must_go_on)
        return self._holes[key]

    def value(self, type: Type, label: str = "value", rule: Rule = Rule.VALUE_FITS) -> Hole:
        return self._constrained(
            (label, type, rule), type, lambda given: self.types.assignable(given, type), rule
        )

    def assignable_to(self, type: Type) -> TypeConstraint:
        self.value(type)
        return self._constraints["value", type, Rule.VALUE_FITS]

    def condition(self) -> Hole:
        return self.value(BOOLEAN, "condition")

    def argument(self, parameters: tuple[Type, ...]) -> Hole:
        """An argument for whichever of these overloaded parameters it fits."""

        def accepts(given: Type) -> Answer:
            answers = [self.types.assignable(given, parameter) for parameter in parameters]
            if given is NULL and answers.count(True) > 1:
                return False
            return True in answers or (None if None in answers else False)

        typical = parameters[0] if len(parameters) == 1 else UNKNOWN
        hole = self._constrained(("argument", parameters), typical, accepts, Rule.GENERATED_ARGUMENT_FITS)
        self._constraints["argument", parameters].overloaded = parameters
        return hole

    def compared_with(self, left: Type, operator: str) -> Hole:
        def accepts(right: Type) -> Answer:
            return self.types.binary(operator, left, right) is not None

        return self._constrained(("compared", left, operator), left, accepts, Rule.OPERANDS_FIT)

    def castable_to(self, type: Type) -> Hole:
        return self._constrained(
            ("cast", type), UNKNOWN, lambda given: self.types.castable(given, type), Rule.VALUE_FITS
        )

    def exception(self) -> Hole:
        def accepts(given: Type) -> Answer:
            is_throwable = (
                given is not NULL and is_reference(given) and self.types.assignable(given, THROWABLE)
            )
            return is_throwable and self.scope.handles(given)

        return self._constrained(("exception",), THROWABLE, accepts, Rule.EXCEPTION_IS_HANDLED)

    def effect(self) -> Hole:
        """An expression that can stand as a statement."""
        return self._constrained(("effect",), VOID, lambda _: True, Rule.IS_A_STATEMENT)

    def in_place_of(self, expression: Node, rule: Rule, *, varies: bool = False) -> TypeConstraint:
        key = (expression.id, rule)
        if key not in self._constraints:
            type = self.snapshot.type_of(expression)
            typical = (
                (self.snapshot.expected_type(expression) or UNKNOWN) if type in (NULL, UNKNOWN) else type
            )
            accepts = partial(fits_in_place, self.snapshot, expression)
            typical = UNKNOWN if typical is VOID else typical
            self._constraints[key] = TypeConstraint("replacement", typical, accepts, rule, varies=varies)
        return self._constraints[key]

    def _constrained(
        self,
        key: tuple[str, *tuple[Hashable, ...]],
        type: Type,
        accepts: Callable[[Type], Answer],
        rule: Rule,
    ) -> Hole:
        if key not in self._constraints:
            self._constraints[key] = TypeConstraint(key[0], type, accepts, rule)
        return self.expression(self._constraints[key])
