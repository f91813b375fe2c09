"""How an expression of a known type can go on, or end."""

from collections.abc import Iterator
from functools import partial

from mutemapr.java.types.kinds import (
    BOOLEAN,
    DOUBLE,
    INT,
    LONG,
    OBJECT,
    STRING,
    UNKNOWN,
    ArrayType,
    Primitive,
    Type,
    is_numeric,
    is_reference,
    unboxed,
)
from mutemapr.rules import members
from mutemapr.rules.constraints import Standing, TypeConstraint
from mutemapr.rules.context import can_assign
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Hole, Slot, SoFar
from mutemapr.rules.nullness import null_test_veto
from mutemapr.rules.precedence import ANY, OF_OPERATOR, OR, RELATION, TERNARY, UNARY, right_of
from mutemapr.rules.rule import Rule

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ARITHMETIC = ("+", "-", "*", "/", "%", "&", "|", "^")
_SHIFTS = ("<<", ">>", ">>>")


def actions(grammar: Grammar, type: Type, constraint: TypeConstraint, standing: Standing) -> Iterator[Action]:
    if standing is Standing.BLANK:
        yield _assignment(grammar, type, "=")
        return
    if constraint.is_statement:
        yield Action("end", veto=Rule.IS_A_STATEMENT.unless(standing is Standing.CALL))
    else:
        yield Action("end", traits=(constraint.fit(type),), veto=constraint.veto(type))
    yield from continuations(grammar, type, constraint, standing)


def continuations(
    grammar: Grammar, type: Type, constraint: TypeConstraint, standing: Standing
) -> Iterator[Action]:
    if not isinstance(type, Primitive):
        yield from members.of_value(grammar, constraint, type, standing)
    if isinstance(type, ArrayType) or type is UNKNOWN:
        element = type.element if isinstance(type, ArrayType) else UNKNOWN
        parts = (SoFar(), "[", Slot(grammar.value(INT, "index")), "]")
        rest = grammar.tail(element, constraint, Standing.TARGET)
        yield Action("index", parts, type=element, traits=(constraint.fit(element),), rest=rest)
    if standing is Standing.TARGET:
        for operator in ("++", "--"):
            after = None if constraint.is_statement else grammar.tail(type, constraint)
            veto = Rule.OPERANDS_FIT.unless(is_numeric(type))
            yield Action(f"postfix:{operator}", (SoFar(), operator), veto=veto, rest=after, precedence=UNARY)
    if not constraint.is_statement:
        yield from _operators(grammar, type, constraint)
    elif standing is Standing.TARGET:
        yield from (
            _assignment(grammar, type, operator) for operator in ("=", "+=", "-=", "*=", "/=", "|=", "&=")
        )


def _assignment(grammar: Grammar, type: Type, operator: str) -> Action:
    value = grammar.value(OBJECT if type is STRING and operator == "+=" else type, "assigned")
    veto = Rule.OPERANDS_FIT.unless(can_assign(grammar.snapshot, operator, type, type))
    return Action(f"assign:{operator}", (SoFar(), f" {operator} ", Slot(value)), veto=veto, precedence=ANY)


def _operators(grammar: Grammar, left: Type, constraint: TypeConstraint) -> Iterator[Action]:
    yield from grammar.fitted(constraint, Standing.VALUE, _binary_operators, left)
    tested = Hole("tested-type", partial(_tested_types, grammar, left, constraint))
    veto = Rule.OPERANDS_FIT.unless(is_reference(left))
    yield Action("instanceof", (SoFar(RELATION), " instanceof "), veto=veto, rest=tested)
    branch = Slot(grammar.expression(constraint), TERNARY)
    veto = Rule.OPERANDS_FIT.unless(unboxed(left) in (BOOLEAN, UNKNOWN))
    yield Action("ternary", (SoFar(OR), " ? ", branch, " : ", branch), veto=veto, precedence=TERNARY)


def _binary_operators(grammar: Grammar, left: Type) -> Iterator[Action]:
    def binary(operator: str, right: Hole, result: Type | None, *traits: str) -> Action:
        level = OF_OPERATOR[operator]
        return Action(
            f"operator:{operator}",
            (SoFar(level), f" {operator} ", Slot(right, right_of(operator))),
            type=result or UNKNOWN,
            traits=traits,
            veto=Rule.OPERANDS_FIT.unless(result is not None),
            precedence=level,
        )

    def operand(type: Type) -> Hole:
        return grammar.value(type, "operand", Rule.OPERANDS_FIT)

    result_of = grammar.types.binary
    for operator in ("==", "!="):
        parts = (SoFar(OF_OPERATOR[operator]), f" {operator} null")
        veto = null_test_veto(left)
        yield Action(
            f"null-test:{operator}", parts, type=BOOLEAN, veto=veto, precedence=OF_OPERATOR[operator]
        )
    for operator in _COMPARISONS:
        right = grammar.compared_with(left, "==" if operator in ("==", "!=") else "<")
        yield binary(operator, right, result_of(operator, left, left) and BOOLEAN)
    for operator in ("&&", "||"):
        yield binary(operator, grammar.condition(), result_of(operator, left, BOOLEAN) and BOOLEAN)
    for operator in _SHIFTS:
        yield binary(operator, operand(LONG), result_of(operator, left, INT))
    for operator in _ARITHMETIC:
        # The result's type has to be known before the right operand is, so a wider one is its own action.
        same = result_of(operator, left, left)
        if same is not STRING:
            yield binary(operator, operand(same or UNKNOWN), same)
        for wider in (LONG, DOUBLE) if same and is_numeric(same) else ():
            if wider is not same and result_of(operator, left, wider) is wider:
                yield binary(operator, operand(wider), wider, f"widens:{wider}")
    yield binary("+", operand(OBJECT if left is STRING else STRING), STRING, "joins")


def _tested_types(grammar: Grammar, left: Type, constraint: TypeConstraint) -> Iterator[Action]:
    for type, (spelling, imports) in grammar.ingredients.types.items():
        action = Action("type", (SoFar(), spelling), spelling, type, imports=imports)
        action.veto = Rule.OPERANDS_FIT.unless(grammar.types.castable(left, type))
        action.rest, action.precedence = grammar.tail(BOOLEAN, constraint), RELATION
        yield action
