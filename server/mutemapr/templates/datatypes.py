"""Templates that change a type: that of a variable, of a cast, or of a clone."""

from collections.abc import Callable, Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import child_of_type, member_of, name_of, part, text, unwrapped
from mutemapr.java.types.kinds import BOOLEAN, OBJECT, Answer, ClassType, Type, boxed, unboxed
from mutemapr.rules.context import fits_in_place
from mutemapr.rules.heads import NUMBERS
from mutemapr.rules.holes import Action, Slot
from mutemapr.rules.ingredients import raw
from mutemapr.rules.precedence import UNARY
from mutemapr.rules.rule import Rule
from mutemapr.templates.place import Place
from mutemapr.templates.sites import choice, expression, site, token
from mutemapr.templates.template import Site, Template

_SUPERTYPES = [ClassType(f"java.{name}") for name in ("lang.Number", "lang.CharSequence", "util.Collection")]
_NOT_CLONEABLE = ClassType("java.lang.CloneNotSupportedException")


def _other_types(place: Place, old: Type, fits: Callable[[Type], Answer]) -> Slot:
    def actions() -> Iterator[Action]:
        primitives = (*NUMBERS, BOOLEAN, boxed(old), unboxed(old))
        for type, (spelling, imports) in place.grammar.ingredients.types_with(*primitives).items():
            if type is not raw(old):
                veto = Rule.VALUE_FITS.unless(fits(type))
                yield Action("type", (spelling,), spelling, type, veto=veto, imports=imports)

    return choice("other-type", actions)


def declared_types(place: Place) -> Iterator[Site]:
    snapshot, statement = place.snapshot, place.statement
    declaration = child_of_type(statement, "local_variable_declaration") or statement
    if declaration.type != "local_variable_declaration" or statement.type == "if_statement":
        return
    written = part(declaration, "type")
    declarators = declaration.children_by_field_name("declarator")
    values = [value for each in declarators if (value := each.child_by_field_name("value"))]
    if any(value.type in ("array_initializer", "lambda_expression", "method_reference") for value in values):
        return

    def fits(type: Type) -> bool:
        if any(snapshot.types.assignable(snapshot.type_of(value), type) is False for value in values):
            return False
        variables = filter(None, (snapshot.variable_of(part(each, "name")) for each in declarators))
        uses = (
            use
            for variable in variables
            for use in snapshot.uses_of(variable)
            if use.start_byte != variable.declaration
        )
        return all(fits_in_place(snapshot, use, type) is not False for use in uses)

    rewrite = token(written, _other_types(place, snapshot.resolve(written), fits))
    yield site(
        place, "declared-type", written, rewrite, "Declare {subject} as {0}", subject=name_of(declarators[0])
    )


def cast_types(place: Place) -> Iterator[Site]:
    snapshot = place.snapshot

    def retyped(cast: Node) -> Site:
        written, value = part(cast, "type"), snapshot.type_of(part(cast, "value"))

        def fits(type: Type) -> bool:
            return (
                snapshot.types.castable(value, type) is not False
                and fits_in_place(snapshot, cast, type) is not False
            )

        rewrite = token(written, _other_types(place, snapshot.resolve(written), fits))
        return site(
            place, "cast-type", cast, rewrite, "Cast to {0} instead of {subject}", subject=text(written)
        )

    return map(retyped, place.of_type("cast_expression"))


def tested_types(place: Place) -> Iterator[Site]:
    snapshot = place.snapshot

    def others(test: Node, old: Type) -> Iterator[Action]:
        name = test.child_by_field_name("name")
        variable = snapshot.variable_of(name) if name else None
        above = (each for each in _SUPERTYPES if snapshot.types.assignable(old, each))
        for type, (spelling, imports) in place.grammar.ingredients.types_with(*above).items():
            is_related = snapshot.types.assignable(old, type) or snapshot.types.assignable(type, old)
            if type not in (raw(old), OBJECT, snapshot.type_of(part(test, "left"))):
                fits = snapshot.types.castable(
                    snapshot.type_of(part(test, "left")), type
                ) is not False and all(
                    fits_in_place(snapshot, use, type) is not False
                    for use in (snapshot.uses_of(variable) if variable else ())
                )
                code = spelling + ("<?>" if type in _SUPERTYPES and snapshot.types.is_generic(type) else "")
                label, veto = "related-type" if is_related else "type", Rule.VALUE_FITS.unless(fits)
                yield Action(label, (code,), spelling, type, veto=veto, imports=imports)

    for test in place.of_type("instanceof_expression"):
        if written := test.child_by_field_name("right"):
            rewrite = token(written, choice("other-type", partial(others, test, snapshot.resolve(written))))
            yield site(
                place, "tested-type", test, rewrite, "Test for {0} instead of {subject}", None, text(written)
            )


def _is_in_clone(place: Place) -> bool:
    member = member_of(place.statement)
    return member.type == "method_declaration" and name_of(member) == "clone"


def super_clones(place: Place) -> Iterator[Site]:
    scope = place.grammar.scope
    for node in place.of_type("object_creation_expression") if _is_in_clone(place) else ():
        inherited = [each for each in scope.super_methods or () if each.name == "clone"]
        thrown = inherited[0].throws if inherited else (_NOT_CLONEABLE,)
        veto = Rule.EXCEPTION_IS_HANDLED.unless(all(scope.handles(each) is not False for each in thrown))
        rewrite = expression(node, [f"({text(part(node, 'type')).removesuffix('<>')}) super.clone()"], UNARY)
        yield site(place, "clone", node, rewrite, "Call `super.clone()` instead of {subject}", veto)


def _fresh_instances(place: Place) -> Iterator[Site]:
    for cast in place.of_type("cast_expression") if _is_in_clone(place) else ():
        constructors = place.grammar.scope.constructors_of(place.snapshot.type_of(cast)) or ()
        if text(unwrapped(part(cast, "value"))) == "super.clone()" and any(
            not each.parameters for each in constructors
        ):
            veto = Rule.CATCH_HAS_THROWER.unless(not place.snapshot.flow.is_needed_thrower(cast))
            yield site(place, "new", cast, expression(cast, [f"new {text(part(cast, 'type'))}()"]), "", veto)


TEMPLATES = (
    Template(18, "MCIC1", super_clones, _fresh_instances),
    Template(19, "MDT1", declared_types, declared_types),
    Template(20, "MDT2", cast_types, cast_types),
    Template(72, "MDT4", tested_types, tested_types),
)
