"""The template that moves a statement: past its neighbours, or across a brace."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import BLOCKS, children, is_statement, text, walk
from mutemapr.rules.flow import STATEMENT_LISTS, declared_by, deletion_veto
from mutemapr.rules.nearby import words_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Layout, Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import site
from mutemapr.templates.statements import is_plain_if
from mutemapr.templates.template import Site, Template

_FURTHEST_MOVE = 4
_TIED_TO_THEIR_PLACE = ("break_statement", "continue_statement", "yield_statement")
_CLAUSES = ("catch_clause", "finally_clause")


def moves(place: Place) -> Iterator[Site]:
    if place.is_free:
        yield from _within_block(place)
        if _can_cross_braces(place.statement) and not place.layout.is_lone:
            yield from _across_braces(place)


def _can_cross_braces(statement: Node) -> bool:
    can_leave = not any(each.type in _TIED_TO_THEIR_PLACE for each in walk(statement))
    return statement.type == "expression_statement" or (is_plain_if(statement) and can_leave)


def _within_block(place: Place) -> Iterator[Site]:
    layout, statement, siblings = place.layout, place.statement, place.siblings
    index = siblings.index(statement)
    own = layout.code(statement, statement)
    for steps in range(1, _FURTHEST_MOVE + 1):
        if index >= steps:
            passed = siblings[index - steps : index]
            code = own + layout.between(passed[-1], statement) + layout.code(passed[0], passed[-1])
            rewrite = layout.replace([code], first=passed[0])
            veto = _swapping_veto(place.snapshot, passed, [statement])
            yield site(
                place, f"up-{steps}", statement, rewrite, "Move this above {subject}", veto, text(passed[0])
            )
        if index + steps < len(siblings):
            passed = siblings[index + 1 : index + steps + 1]
            code = layout.code(passed[0], passed[-1]) + layout.between(statement, passed[0]) + own
            rewrite = layout.replace([code], passed[-1])
            veto = _swapping_veto(place.snapshot, [statement], passed)
            yield site(
                place,
                f"down-{steps}",
                statement,
                rewrite,
                "Move this below {subject}",
                veto,
                text(passed[-1]),
            )


def _across_braces(place: Place) -> Iterator[Site]:
    """Out of its block, or to the nearer end of a block next to it."""
    statement, siblings = place.statement, place.siblings
    index = siblings.index(statement)
    if owner := _owner_of(statement):
        yield _moved(place, "out-above", owner, "Move this above {subject}", owner, is_after=False)
        yield _moved(place, "out-below", owner, "Move this below {subject}", owner, is_after=True)
    for variant, neighbours, end in (
        ("into-above", siblings[:index][-1:], -1),
        ("into-below", siblings[index + 1 :][:1], 0),
    ):
        for neighbour in neighbours:
            blocks = [each for each in children(neighbour) if each.type in BLOCKS and children(each)]
            if blocks and is_statement(anchor := children(blocks[0])[end]):
                yield _moved(
                    place, variant, anchor, "Move this into {subject}", neighbour, is_after=end == -1
                )


def _owner_of(statement: Node) -> Node | None:
    """The statement with the block that holds this one, if it has neighbours itself."""
    owner = statement.parent and statement.parent.parent
    if owner is not None and owner.type in _CLAUSES:
        owner = owner.parent
    is_listed = owner is not None and owner.parent is not None and owner.parent.type in STATEMENT_LISTS
    return owner if owner and is_listed and is_statement(owner) else None


def _moved(place: Place, variant: str, anchor: Node, title: str, subject: Node, *, is_after: bool) -> Site:
    """A deletion and an insertion beside `anchor`, as one rewrite."""
    snapshot, statement = place.snapshot, place.statement
    there = Layout(snapshot.data, anchor)
    code = [there.code(statement, statement)]
    first, second = sorted((place.layout.remove(), there.after(code) if is_after else there.before(code)))
    between = snapshot.data[first.end : second.start].decode()
    rewrite = Rewrite(first.start, second.end, (*first.parts, between, *second.parts))
    grammar = place.grammar_in(snapshot.scope_after(anchor) if is_after else snapshot.scope_at(anchor))
    veto = Rule.CODE_IS_REACHABLE.unless(not is_after or snapshot.flow.completes_normally(anchor))
    veto = veto or deletion_veto(snapshot, statement) or grammar.ingredients.copying_veto(statement)
    return site(place, variant, statement, rewrite, title, veto, text(subject))


def _swapping_veto(snapshot: Snapshot, earlier: Sequence[Node], later: Sequence[Node]) -> Rule | None:
    if earlier[0].type == "explicit_constructor_invocation" or not snapshot.flow.completes_normally(
        later[-1]
    ):
        return Rule.CODE_IS_REACHABLE
    before, after = snapshot.scope_at(earlier[0]), snapshot.scope_after(earlier[-1])
    known = {
        variable.name
        for variable in before.variables
        if variable.kind != "field" and before.is_readable(variable)
    }
    provided = {
        variable.name
        for variable in after.variables
        if (variable.kind != "field" and variable.name not in known)
        or (variable.is_final and not before.is_readable(variable))
    }
    if provided and any(provided.intersection(words_of(text(each))) for each in later):
        return Rule.ASSIGNED_BEFORE_USE
    declared = {variable.name for each in later for variable in declared_by(snapshot, each)}
    return Rule.NAME_IN_SCOPE.unless(not any(declared.intersection(words_of(text(each))) for each in earlier))


TEMPLATES = (Template(14, "MS1", moves, moves, fits_anywhere=True),)
