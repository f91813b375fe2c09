"""How an expression can begin."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import text
from mutemapr.java.types.kinds import (
    BOOLEAN,
    BYTE,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NULL,
    SHORT,
    UNKNOWN,
    VOID,
    ArrayType,
    Type,
    is_integral,
    is_numeric,
    is_reference,
)
from mutemapr.java.types.symbols import Variable
from mutemapr.rules import members
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Hole, Slot, SoFar
from mutemapr.rules.literals import literal_type
from mutemapr.rules.precedence import PRIMARY, UNARY, precedence_of
from mutemapr.rules.rule import Rule
from mutemapr.rules.stock import one_line, raw
from mutemapr.rules.wants import Standing, Want

NUMBERS = (INT, LONG, DOUBLE, FLOAT, BYTE, SHORT, CHAR)
_EFFECTS = ("assignment_expression", "update_expression")


def actions(grammar: Grammar, want: Want) -> Iterator[Action]:
    scope = grammar.scope
    yield from (_variable(grammar, want, variable) for variable in scope.variables)
    yield from filter(None, (_copy(grammar, want, node) for node in grammar.stock.around.subtrees))
    yield from members.calls(grammar, want, scope.methods, has_receiver=False)
    yield from _receivers(grammar, want)
    yield Action("new", ("new ",), rest=Hole("new", partial(_new_classes, grammar, want), want.type))
    if not want.is_statement:
        yield from _literals(grammar, want)
        yield from _prefixes(grammar, want)


def traits_of(variable: Variable) -> tuple[str, ...]:
    return ("constant" if variable.is_static and variable.is_final else variable.kind,)


def _variable(grammar: Grammar, want: Want, variable: Variable) -> Action:
    veto = grammar.stock.reading_veto(variable)
    standing = Standing.VALUE if grammar.stock.writing_veto(variable) else Standing.TARGET
    if veto and want.is_statement and standing is Standing.TARGET:
        veto, standing = None, Standing.BLANK
    return Action(
        "variable",
        (variable.name,),
        variable.name,
        variable.type,
        traits=(*traits_of(variable), want.fit(variable.type)),
        veto=veto or want.dead_end(variable.type, standing),
        rest=grammar.tail(variable.type, want, standing),
    )


def _copy(grammar: Grammar, want: Want, node: Node) -> Action | None:
    if node.type in _EFFECTS and not want.is_statement:
        return None
    type = grammar.snapshot.type_of(node)
    is_call = node.type in ("method_invocation", "object_creation_expression")
    standing = (
        Standing.CALL if is_call else Standing.TARGET if node.type == "array_access" else Standing.VALUE
    )
    code = one_line(text(node))
    action = Action(
        "copy", (code,), code, type, node, (node.type, want.fit(type)), precedence=precedence_of(node)
    )
    action.veto = grammar.stock.copying_veto(node)
    if node.type not in _EFFECTS:
        action.veto = action.veto or want.dead_end(type, standing)
        action.rest = None if type is VOID else grammar.tail(type, want, standing)
    return action


def _receivers(grammar: Grammar, want: Want) -> Iterator[Action]:
    scope = grammar.scope
    veto = Rule.INSTANCE_AT_HAND.unless(not scope.is_static)
    traits = (want.fit(scope.this),)
    yield Action(
        "this", ("this",), "this", scope.this, traits=traits, veto=veto, rest=grammar.tail(scope.this, want)
    )
    inherited = Hole("member", partial(members.of_super, grammar, want), want.type)
    yield Action("super", ("super",), "super", scope.superclass, veto=veto, rest=inherited)
    for type, (spelling, imports) in grammar.stock.types_with(*_classes_like(want.type)).items():
        statics = Hole("static-member", partial(members.of_class, grammar, want, type), want.type)
        wanted = ("wanted",) if type is raw(want.type) else ()
        yield Action("class", (spelling,), spelling, type, traits=wanted, rest=statics, imports=imports)


def _classes_like(type: Type) -> list[Type]:
    return [raw(type)] if is_reference(type) and not isinstance(type, ArrayType) and type is not NULL else []


def _literals(grammar: Grammar, want: Want) -> Iterator[Action]:
    for word in grammar.stock.around.literals:
        type = literal_type(word) or UNKNOWN
        action = Action("literal", (word,), word, type, traits=(f"literal:{type}", want.fit(type)))
        action.precedence = UNARY if word.startswith("-") else PRIMARY
        if type in (NULL, BOOLEAN):
            action.veto = want.veto(type) or Rule.CODE_IS_REACHABLE.unless(not want.varies)
        else:
            action.rest = grammar.tail(type, want)
        yield action


def _prefixes(grammar: Grammar, want: Want) -> Iterator[Action]:
    number = want.type if want.type in (LONG, DOUBLE, FLOAT) else INT
    for operator, type in (("!", BOOLEAN), ("-", number), ("~", number if is_integral(number) else INT)):
        parts = (operator, Slot(grammar.value(type, "operand", Rule.OPERANDS_FIT), PRIMARY))
        rest = grammar.tail(type, want)
        yield Action(
            f"prefix:{operator}", parts, type=type, traits=(want.fit(type),), rest=rest, precedence=UNARY
        )
    yield Action("cast", rest=Hole("cast-type", partial(_casts, grammar, want), want.type))


def _casts(grammar: Grammar, want: Want) -> Iterator[Action]:
    for type, (spelling, imports) in grammar.stock.types_with(want.type, *NUMBERS).items():
        operand = Slot(grammar.castable_to(type), UNARY if is_numeric(type) else PRIMARY)
        action = Action("type", (f"({spelling}) ", operand), spelling, type, traits=(want.fit(type),))
        action.rest, action.precedence, action.imports = grammar.tail(type, want), UNARY, imports
        yield action


def _new_classes(grammar: Grammar, want: Want) -> Iterator[Action]:
    for type, (spelling, imports) in grammar.stock.types_with(*_classes_like(want.type)).items():
        arguments = Hole("constructor", partial(members.constructors, grammar, want, type), want.type)
        veto = Rule.TYPE_IS_INSTANTIABLE.unless(grammar.stock.can_create(type))
        parts = (SoFar(), spelling + members.diamond(grammar, type))
        yield Action("type", parts, spelling, type, None, (want.fit(type),), veto, arguments, imports=imports)
    element = isinstance(want.type, ArrayType) and grammar.scope.spell(raw(want.type.element))
    if element and "[" not in element[0]:
        sized = (SoFar(), f"{element[0]}[", Slot(grammar.value(INT, "index")), "]")
        yield Action("array", sized, element[0], want.type, precedence=UNARY, imports=element[1])
