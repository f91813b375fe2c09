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
    ClassType,
    Type,
    is_integral,
    is_numeric,
    is_reference,
)
from mutemapr.java.types.symbols import Variable
from mutemapr.rules import functions, members
from mutemapr.rules.constraints import Standing, TypeConstraint
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Hole, Slot, SoFar
from mutemapr.rules.ingredients import one_line, raw
from mutemapr.rules.literals import CHARACTERS, literal_type
from mutemapr.rules.precedence import PRIMARY, UNARY, precedence_of
from mutemapr.rules.rule import Rule

NUMBERS = (INT, LONG, DOUBLE, FLOAT, BYTE, SHORT, CHAR)
_COLLECTOR = ClassType("java.util.stream.Collector")
_EFFECTS = ("assignment_expression", "update_expression")


def actions(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    yield from (_variable(grammar, constraint, variable) for variable in grammar.ingredients.variables)
    yield from filter(
        None, (_copy(grammar, constraint, node) for node in grammar.ingredients.around.subtrees)
    )
    yield from members.without_receiver(grammar, constraint)
    yield from _receivers(grammar, constraint)
    yield Action(
        "new", ("new ",), rest=Hole("new", partial(_new_classes, grammar, constraint), constraint.type)
    )
    if not constraint.is_statement:
        yield from _literals(grammar, constraint)
        yield from _prefixes(grammar, constraint)
        yield from functions.actions(grammar, constraint)


def traits_of(variable: Variable) -> tuple[str, ...]:
    return ("constant" if variable.is_static and variable.is_final else variable.kind,)


def _variable(grammar: Grammar, constraint: TypeConstraint, variable: Variable) -> Action:
    veto = grammar.ingredients.reading_veto(variable)
    standing = Standing.VALUE if grammar.ingredients.writing_veto(variable) else Standing.TARGET
    if veto and constraint.is_statement and standing is Standing.TARGET:
        veto, standing = None, Standing.BLANK
    return Action(
        "variable",
        (variable.name,),
        variable.name,
        variable.type,
        traits=(*traits_of(variable), constraint.fit(variable.type)),
        veto=veto or constraint.dead_end(variable.type, standing),
        rest=grammar.tail(variable.type, constraint, standing),
    )


def _copy(grammar: Grammar, constraint: TypeConstraint, node: Node) -> Action | None:
    if node.type in _EFFECTS and not constraint.is_statement:
        return None
    type = grammar.snapshot.type_of(node)
    is_call = node.type in ("method_invocation", "object_creation_expression")
    standing = (
        Standing.CALL if is_call else Standing.TARGET if node.type == "array_access" else Standing.VALUE
    )
    code = one_line(text(node))
    action = Action(
        "copy", (code,), code, type, node, (node.type, constraint.fit(type)), precedence=precedence_of(node)
    )
    action.veto = grammar.ingredients.copying_veto(node)
    if node.type not in _EFFECTS:
        action.veto = action.veto or constraint.dead_end(type, standing)
        action.rest = None if type is VOID else grammar.tail(type, constraint, standing)
    return action


def _receivers(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    scope = grammar.scope
    veto = Rule.INSTANCE_AT_HAND.unless(not scope.is_static)
    traits = (constraint.fit(scope.this),)
    standing = Standing.UNDER_CONSTRUCTION if grammar.ingredients.has_blank_fields else Standing.VALUE
    yield Action(
        "this",
        ("this",),
        "this",
        scope.this,
        traits=traits,
        veto=veto,
        rest=grammar.tail(scope.this, constraint, standing),
    )
    inherited = Hole("member", partial(members.of_super, grammar, constraint), constraint.type)
    yield Action("super", ("super",), "super", scope.superclass, veto=veto, rest=inherited)
    for type, (spelling, imports) in grammar.ingredients.types_with(*_classes_like(constraint.type)).items():
        statics = Hole(
            "static-member",
            partial(members.of_class, grammar, constraint, type),
            constraint.type,
            must_go_on=True,
        )
        wanted = ("wanted",) if type is raw(constraint.type) else ()
        yield Action("class", (spelling,), spelling, type, traits=wanted, rest=statics, imports=imports)


def _classes_like(type: Type) -> list[Type]:
    if raw(type) is _COLLECTOR:
        return [ClassType(f"{_COLLECTOR.name}s")]
    return [raw(type)] if is_reference(type) and not isinstance(type, ArrayType) and type is not NULL else []


def _literals(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    is_function = isinstance(constraint.type, ClassType) and constraint.type.name.startswith(
        "java.util.function."
    )
    is_function = is_function and constraint.label != "compared"  # passing null for one only throws
    marks = CHARACTERS if constraint.type is CHAR else ()
    for word in dict.fromkeys([*grammar.ingredients.around.literals, *marks]):
        type = literal_type(word) or UNKNOWN
        action = Action("literal", (word,), word, type, traits=(f"literal:{type}", constraint.fit(type)))
        action.precedence = UNARY if word.startswith("-") else PRIMARY
        if type in (NULL, BOOLEAN):
            action.veto = constraint.veto(type) or Rule.CODE_IS_REACHABLE.unless(not constraint.varies)
            action.veto = action.veto or Rule.VALUE_FITS.unless(not is_function)
        else:
            action.rest = grammar.tail(type, constraint)
        yield action


def _prefixes(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    number = constraint.type if constraint.type in (LONG, DOUBLE, FLOAT) else INT
    for operator, type in (("!", BOOLEAN), ("-", number), ("~", number if is_integral(number) else INT)):
        parts = (operator, Slot(grammar.value(type, "operand", Rule.OPERANDS_FIT), PRIMARY))
        rest = grammar.tail(type, constraint)
        yield Action(
            f"prefix:{operator}",
            parts,
            type=type,
            traits=(constraint.fit(type),),
            rest=rest,
            precedence=UNARY,
        )
    yield Action("cast", rest=Hole("cast-type", partial(_casts, grammar, constraint), constraint.type))


def _casts(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    for type, (spelling, imports) in grammar.ingredients.types_with(constraint.type, *NUMBERS).items():
        operand = Slot(grammar.castable_to(type), UNARY if is_numeric(type) else PRIMARY)
        action = Action("type", (f"({spelling}) ", operand), spelling, type, traits=(constraint.fit(type),))
        action.rest, action.precedence, action.imports = grammar.tail(type, constraint), UNARY, imports
        yield action


def _new_classes(grammar: Grammar, constraint: TypeConstraint) -> Iterator[Action]:
    for type, (spelling, imports) in grammar.ingredients.types_with(*_classes_like(constraint.type)).items():
        arguments = Hole(
            "constructor", partial(members.constructors, grammar, constraint, type), constraint.type
        )
        veto = Rule.TYPE_IS_INSTANTIABLE.unless(grammar.ingredients.can_create(type))
        parts = (SoFar(), spelling + members.diamond(grammar, type))
        yield Action(
            "type", parts, spelling, type, None, (constraint.fit(type),), veto, arguments, imports=imports
        )
    element = isinstance(constraint.type, ArrayType) and grammar.scope.spell(raw(constraint.type.element))
    if element and "[" not in element[0]:
        sized = (SoFar(), f"{element[0]}[", Slot(grammar.value(INT, "index")), "]")
        yield Action("array", sized, element[0], constraint.type, precedence=UNARY, imports=element[1])
