"""Templates that change what happens when code throws, or runs in two threads."""

from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import TRIES, child_of_type, children, part, text
from mutemapr.java.types.kinds import OBJECT, UNKNOWN, ClassType, Type, is_reference
from mutemapr.java.types.symbols import Variable
from mutemapr.rules.context import THROWABLE, fits_in_place
from mutemapr.rules.flow import declared_by, last_use, skipping_veto
from mutemapr.rules.holes import Action, Hole, Part, Slot
from mutemapr.rules.naming import fresh_name, local_names
from mutemapr.rules.rule import Rule
from mutemapr.templates.branches import alternative_to
from mutemapr.templates.extents import extents, in_words
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, is_target
from mutemapr.templates.sites import at, choice, only, site, token
from mutemapr.templates.statements import unwrappings
from mutemapr.templates.template import Site, Template

_CLOSEABLE = ClassType("java.lang.AutoCloseable")
_EXCEPTION = ClassType("java.lang.Exception")


def _caught(place: Place, tried: Sequence[Node], suits: Callable[[Type], bool] | None = None) -> Slot:
    """The exceptions that a `catch` around this code may name."""
    snapshot = place.snapshot

    def actions() -> Iterator[Action]:
        thrown = frozenset[Type]().union(*map(snapshot.thrown_by, tried))
        for type, (spelling, imports) in place.grammar.ingredients.types_with(*thrown, THROWABLE).items():
            if spelling.endswith(("Exception", "Error", "Throwable")):
                veto = Rule.VALUE_FITS.unless(snapshot.types.assignable(type, THROWABLE))
                veto = veto or Rule.CATCH_HAS_THROWER.unless(
                    _may_catch(snapshot, type, thrown) and (suits is None or suits(type))
                )
                yield Action("type", (spelling,), spelling, type, veto=veto, imports=imports)

    return Slot(Hole("caught-type", actions, is_open=suits is None))


def _may_catch(snapshot: Snapshot, type: Type, thrown: frozenset[Type]) -> bool:
    types = snapshot.types
    return (
        types.is_checked(type) is not True
        or bool(types.assignable(_EXCEPTION, type))
        or any(types.assignable(each, type) is not False for each in thrown)
    )


def _handlers(
    place: Place, held: list[Node], caught: Slot
) -> Iterator[tuple[str, tuple[Part, ...], str, Rule | None]]:
    """An empty `catch` clause and one with a statement, each with its variant, title and veto."""
    layout = place.layout
    opening = f"{layout.after_brace}catch ("
    ignored = fresh_name(["ignored"], place.around.own_words)
    title, veto = f"Ignore any {{0}} from {in_words(held)}", skipping_veto(place.snapshot, held)
    yield "ignore", (opening, caught, f" {ignored}) {{{layout.next_line}}}"), title, veto
    for name in local_names(place.grammar.ingredients, "e"):
        # Its type is chosen in another hole.
        grammar = place.grammar_with(Variable(name, UNKNOWN, "local"))
        handler = layout.block((opening, caught, f" {name})"), [alternative_to(place, held, grammar)])
        yield "handle", handler, "{do} on any {0}", None


def try_wraps(place: Place) -> Iterator[Site]:
    layout, flow = place.layout, place.snapshot.flow
    for extent, held in place.memo(extents).items():
        tried = layout.block(["try"], [layout.code(held[0], held[-1])])
        needed = Rule.CATCH_HAS_THROWER.unless(not any(map(flow.is_needed_thrower, held)))
        for variant, handler, title, veto in _handlers(place, held, _caught(place, held)):
            rewrite = layout.replace((*tried, *handler), held[-1])
            yield site(place, f"{variant}-{extent}", place.statement, rewrite, title, veto or needed)


def _clauses(place: Place) -> dict[Node, list[Type]]:
    """The `catch` clauses of a `try`, with the types that each names."""
    clauses = [each for each in children(place.statement) if each.type == "catch_clause"]
    return {clause: list(map(place.snapshot.resolve, _written_types(clause))) for clause in clauses}


def _written_types(clause: Node) -> list[Node]:
    types = child_of_type(children(clause)[0], "catch_type")
    return children(types) if types else []


def _fits_between(
    place: Place, earlier: Sequence[list[Type]], later: Sequence[list[Type]]
) -> Callable[[Type], bool]:
    """No clause may name what one before it has caught already."""
    covers = place.snapshot.types.assignable
    return lambda type: (
        not (
            any(covers(type, other) for types in earlier for other in types)
            or any(covers(other, type) for types in later for other in types)
        )
    )


def changed_catches(place: Place) -> Iterator[Site]:
    statement = place.statement
    if statement.type not in TRIES or statement.has_error:
        return
    body, clauses = part(statement, "body"), _clauses(place)
    caught = list(clauses.values())
    for index, before in enumerate([body, *clauses]):
        slot = _caught(place, [body], _fits_between(place, caught[:index], caught[index:]))
        for variant, handler, title, veto in _handlers(place, [statement], slot):
            rewrite = Rewrite(before.end_byte, before.end_byte, handler)
            position = "last" if index == len(caught) else f"at-{min(index, 2)}"
            yield site(place, f"{variant}-{position}", statement, rewrite, title, veto)
    for index, clause in enumerate(clauses):
        last = _written_types(clause)[-1]
        slot = _caught(place, [body], _fits_between(place, caught[: index + 1], caught[index:]))
        rewrite = Rewrite(last.end_byte, last.end_byte, (" | ", slot))
        yield site(place, "also-catch", last, rewrite, "Catch {0} along with {subject}")
    yield from other_catch_types(place)


def other_catch_types(place: Place) -> Iterator[Site]:
    snapshot = place.snapshot
    clauses = _clauses(place) if place.statement.type in TRIES and not place.statement.has_error else {}
    caught = list(clauses.values())

    def retyped(index: int, clause: Node) -> Site:
        (written,), (old,), body = _written_types(clause), caught[index], part(place.statement, "body")
        is_in_order = _fits_between(place, caught[:index], caught[index + 1 :])
        variable = snapshot.variable_of(part(children(clause)[0], "name"))

        def suits(type: Type) -> bool:
            assignable = snapshot.types.assignable
            handled = (each for each in snapshot.thrown_by(body) if assignable(each, old))
            return (
                type is not old
                and is_in_order(type)
                and all(
                    assignable(each, type) or place.grammar.scope.handles(each) is not False
                    for each in handled
                )
                and all(
                    fits_in_place(snapshot, use, type) is not False
                    for use in (snapshot.uses_of(variable) if variable else ())
                )
            )

        rewrite = token(written, _caught(place, [body], suits))
        return site(place, "catch-type", written, rewrite, "Catch {0} instead of {subject}")

    return (retyped(index, clause) for index, clause in enumerate(clauses) if len(caught[index]) == 1)


def finally_wraps(place: Place) -> Iterator[Site]:
    layout = place.layout
    for extent, held in place.memo(extents).items():
        *tried, last = held
        parts = (
            *layout.block(["try"], [layout.code(held[0], last)]),
            *layout.block([f"{layout.after_brace}finally"], [Slot(place.grammar.effect()), ";"]),
        )
        veto = Rule.NAME_IN_SCOPE.unless(
            max(last_use(place.snapshot, each) for each in held) <= last.end_byte
        )
        title = f"Run {{0}} after {in_words(held)}, even after an exception"
        yield site(place, f"new-finally-{extent}", place.statement, layout.replace(parts, last), title, veto)
        if tried and last.type == "expression_statement":
            parts = (
                *layout.block(["try"], [layout.code(tried[0], tried[-1])]),
                *layout.block([f"{layout.after_brace}finally"], [layout.code(last, last)]),
            )
            rewrite, veto = layout.replace(parts, last), skipping_veto(place.snapshot, tried)
            title = "Run {subject} even after an exception"
            yield site(place, f"finally-{extent}", place.statement, rewrite, title, veto, text(last))


def resource_wraps(place: Place) -> Iterator[Site]:
    snapshot, layout, statement = place.snapshot, place.layout, place.statement
    variables = declared_by(snapshot, statement) if statement.type == "local_variable_declaration" else []
    if (
        len(variables) != 1
        or not snapshot.types.assignable(variables[0].type, _CLOSEABLE)
        or "=" not in text(statement)
    ):
        return
    closers = [
        each for each in place.grammar.scope.methods_of(variables[0].type) or () if each.name == "close"
    ]
    veto = next(filter(None, map(place.grammar.ingredients.throwing_veto, closers[:1])), None)
    veto = veto or Rule.TARGET_IS_WRITABLE.unless(not any(map(is_target, snapshot.uses_of(variables[0]))))
    for extent, held in place.memo(extents).items():
        if len(held) > 1:
            block = layout.block(
                [f"try ({text(statement).removesuffix(';')})"], [layout.code(held[1], held[-1])]
            )
            rewrite = layout.replace(block, held[-1])
            yield site(
                place,
                f"close-{extent}",
                statement,
                rewrite,
                "Close {subject} after use",
                veto,
                variables[0].name,
            )


def _resource_unwrappings(place: Place) -> Iterator[Site]:
    statement, layout = place.statement, place.layout
    if place.is_free and statement.type == "try_with_resources_statement" and len(children(statement)) == 2:
        resources, body = children(statement)
        code = f"{text(resources)[1:-1]};{layout.next_line}{layout.contents(body)}"
        yield site(place, "leave-open", statement, layout.replace([code]), "")


def lock_wraps(place: Place) -> Iterator[Site]:
    layout, grammar = place.layout, place.grammar

    def locks() -> Iterator[Action]:
        yield Action(
            "this", ("this",), "this", OBJECT, veto=Rule.INSTANCE_AT_HAND.unless(not grammar.scope.is_static)
        )
        for variable in grammar.scope.variables:
            veto = Rule.OPERANDS_FIT.unless(is_reference(variable.type)) or grammar.ingredients.reading_veto(
                variable
            )
            yield Action("variable", (variable.name,), variable.name, variable.type, veto=veto)

    header = ("synchronized (", choice("lock", locks), ")")
    for extent, held in place.memo(extents).items():
        rewrite = layout.replace(layout.block(header, [layout.code(held[0], held[-1])]), held[-1])
        yield site(place, f"lock-{extent}", place.statement, rewrite, f"Lock {{0}} around {in_words(held)}")


def _finally_unwrappings(place: Place) -> Iterator[Site]:
    statement, layout = place.statement, place.layout
    if place.is_free and statement.type == "try_statement":
        body, clause, *others = children(statement)
        blocks = (body, children(clause)[-1])
        if clause.type == "finally_clause" and not others and all(map(children, blocks)):
            code = layout.next_line.join(map(layout.contents, blocks))
            veto = Rule.CODE_IS_REACHABLE.unless(place.snapshot.flow.completes_normally(body))
            yield site(place, "in-turn", statement, layout.replace([code]), "", veto)


TEMPLATES = (
    Template(11, "IMS3", try_wraps, only(unwrappings, at("try_statement")), can_throw=True, is_retyped=True),
    Template(47, "MCC1", changed_catches, other_catch_types, is_retyped=True),
    Template(48, "IFB1", finally_wraps, _finally_unwrappings),
    Template(49, "ISB1", lock_wraps, only(unwrappings, at("synchronized_statement"))),
    Template(73, "ITR1", resource_wraps, _resource_unwrappings, odds_if_new=0.15),
)
