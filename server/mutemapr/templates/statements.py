"""Templates that insert, delete, move or rewrite whole statements."""

from collections.abc import Iterator, Sequence
from itertools import count

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax import BLOCKS, children, part, text, walk
from mutemapr.java.types import ClassType, Type
from mutemapr.rules import statements
from mutemapr.rules.context import THROWABLE
from mutemapr.rules.flow import (
    binds_names,
    declared_by,
    deletion_veto,
    dropping_veto,
    may_end_in_jump,
    skipping_veto,
)
from mutemapr.rules.holes import Action, Slot
from mutemapr.rules.nearby import words_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import at, choice, only, site, token
from mutemapr.templates.template import Site, Template

_FURTHEST_MOVE = 4
_JUMPS = ("return_statement", "throw_statement", "break_statement", "continue_statement")
_EXCEPTION = ClassType("java.lang.Exception")


def _after_veto(place: Place) -> Rule | None:
    return Rule.CODE_IS_REACHABLE.unless(place.snapshot.flow.completes_normally(place.statement))


def _jump_veto(place: Place) -> Rule | None:
    return Rule.CODE_IS_REACHABLE.unless(may_end_in_jump(place.snapshot, place.statement))


def insertions(place: Place) -> Iterator[Site]:
    layout, statement = place.layout, place.statement
    if not place.is_free:
        return
    effect = (Slot(place.grammar.effect()), ";")
    yield site(place, "insert-before", statement, layout.before(effect), "Insert {0} before this")
    rewrite = layout.after((Slot(place.grammar_after.effect()), ";"))
    yield site(place, "insert-after", statement, rewrite, "Insert {0} after this", _after_veto(place))
    if _is_plain_if(statement) and part(statement, "consequence").type in BLOCKS:
        rewrite = Rewrite(
            statement.end_byte, statement.end_byte, layout.block([f"{layout.after_brace}else"], effect)
        )
        yield site(place, "insert-else", statement, rewrite, "Otherwise run {0}")


def jump_insertions(place: Place) -> Iterator[Site]:
    """Only after the statement: before it, a jump would leave it unreachable."""

    def jumps() -> Iterator[Action]:
        yield from statements.exits(place.grammar_after)
        yield from statements.loop_jumps(place.grammar_after, place.statement)

    if place.is_free:
        rewrite = place.layout.after([choice("jump", jumps)])
        veto = _after_veto(place) or _jump_veto(place)
        yield site(place, "insert-after", place.statement, rewrite, "Insert {0} after this", veto)


def try_wraps(place: Place) -> Iterator[Site]:
    layout, statement, types = place.layout, place.statement, place.snapshot.types

    def caught() -> Iterator[Action]:
        thrown = place.snapshot.thrown_by(statement)
        for type, (spelling, imports) in place.grammar.stock.types_with(*thrown).items():
            if spelling.endswith(("Exception", "Error", "Throwable")):
                veto = Rule.VALUE_FITS.unless(types.assignable(type, THROWABLE))
                veto = veto or Rule.CATCH_HAS_THROWER.unless(_may_catch(place.snapshot, type, thrown))
                yield Action("type", (spelling,), spelling, type, veto=veto, imports=imports)

    if place.is_free:
        name = next(name for n in count() if (name := f"ignored{n or ''}") not in place.around.own_words)
        handler = (
            f"{layout.after_brace}catch (",
            choice("caught-type", caught),
            f" {name}) {{{layout.next_line}}}",
        )
        rewrite = layout.replace((*layout.block(["try"], [layout.code(statement, statement)]), *handler))
        veto = skipping_veto(place.snapshot, [statement])
        veto = veto or Rule.CATCH_HAS_THROWER.unless(not place.snapshot.flow.is_needed_thrower(statement))
        yield site(place, "try", statement, rewrite, "Ignore any {0} from this", veto)


def _may_catch(snapshot: Snapshot, type: Type, thrown: frozenset[Type]) -> bool:
    types = snapshot.types
    return (
        types.is_checked(type) is not True
        or bool(types.assignable(_EXCEPTION, type))
        or any(types.assignable(each, type) is not False for each in thrown)
    )


def deletions(place: Place) -> Iterator[Site]:
    statement = place.statement
    if not place.is_free:
        return
    rewrite = place.layout.remove()
    if (owner := statement.parent) and owner.child_by_field_name("alternative") == statement:
        rewrite = Rewrite(part(owner, "consequence").end_byte, statement.end_byte, ())
    yield site(
        place, "delete", statement, rewrite, "Delete {subject}", deletion_veto(place.snapshot, statement)
    )


def unwrappings(place: Place) -> Iterator[Site]:
    """One branch in place of the whole `if`, or the body in place of a `try` or `synchronized`."""
    statement = place.statement
    if not place.is_free:
        return
    if statement.type == "if_statement":
        condition = part(statement, "condition")
        branches = [part(statement, "consequence"), statement.child_by_field_name("alternative")]
        for variant, kept, dropped, title in (
            ("keep-then", *branches, "Run this whether or not {subject}"),
            ("keep-else", *reversed(branches), "Drop the case {subject}"),
        ):
            if kept is not None:
                veto = Rule.NAME_IN_SCOPE.unless(not binds_names(place.snapshot, condition))
                for gone in filter(None, (condition, dropped)):
                    veto = veto or dropping_veto(place.snapshot, gone)
                    veto = veto or Rule.CODE_IS_REACHABLE.unless(not place.snapshot.flow.is_needed_jump(gone))
                yield from _unwrapped(place, variant, kept, title, veto, text(condition)[1:-1])
        if _has_plain_else(statement):
            rewrite = Rewrite(part(statement, "consequence").end_byte, statement.end_byte, ())
            veto = deletion_veto(place.snapshot, part(statement, "alternative"))
            yield site(place, "drop-else", statement, rewrite, "Delete the `else` branch", veto)
    elif statement.type in ("try_statement", "synchronized_statement"):
        body = part(statement, "body")
        is_handled = all(
            place.grammar.scope.handles(each) is not False for each in place.snapshot.thrown_by(body)
        )
        keyword = statement.type.removesuffix("_statement")
        title = "Remove the {subject} around this code"
        yield from _unwrapped(
            place, "keep-body", body, title, Rule.EXCEPTION_IS_HANDLED.unless(is_handled), keyword
        )


def _unwrapped(
    place: Place, variant: str, kept: Node, title: str, veto: Rule | None, subject: str
) -> Iterator[Site]:
    held = children(kept) if kept.type in BLOCKS else [kept]
    if not held:
        return
    later = place.siblings[place.siblings.index(place.statement) + 1 :]
    names = {variable.name for each in held for variable in declared_by(place.snapshot, each)}
    if names and any(
        node.type == "identifier" and text(node) in names for each in later for node in walk(each)
    ):
        veto = Rule.NAME_IN_SCOPE
    if not place.snapshot.flow.completes_normally(kept):
        veto = veto or _jump_veto(place)
    is_else_if = place.layout.is_lone and kept.type == "if_statement"
    code = place.layout.contents(kept)
    rewrite = token(place.statement, text(kept)) if is_else_if else place.layout.replace([code])
    yield site(place, variant, place.statement, rewrite, title, veto, subject)


def moves(place: Place) -> Iterator[Site]:
    layout, statement, siblings = place.layout, place.statement, place.siblings
    index = siblings.index(statement)
    own = layout.code(statement, statement)
    for steps in range(1, _FURTHEST_MOVE + 1) if place.is_free else ():
        if index >= steps:
            passed = siblings[index - steps : index]
            code = own + layout.between(passed[-1], statement) + layout.code(passed[0], passed[-1])
            rewrite, veto = (
                layout.replace([code], first=passed[0]),
                _swapping_veto(place.snapshot, passed, [statement]),
            )
            yield site(
                place, f"up-{steps}", statement, rewrite, "Move this above {subject}", veto, text(passed[0])
            )
        if index + steps < len(siblings):
            passed = siblings[index + 1 : index + steps + 1]
            code = layout.code(passed[0], passed[-1]) + layout.between(statement, passed[0]) + own
            rewrite, veto = (
                layout.replace([code], passed[-1]),
                _swapping_veto(place.snapshot, [statement], passed),
            )
            yield site(
                place,
                f"down-{steps}",
                statement,
                rewrite,
                "Move this below {subject}",
                veto,
                text(passed[-1]),
            )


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


def rewrites(place: Place) -> Iterator[Site]:
    statement, snapshot = place.statement, place.snapshot

    def replacements() -> Iterator[Action]:
        jump_veto = _jump_veto(place)
        falls_veto = Rule.PATHS_STAY_COMPLETE.unless(snapshot.flow.may_be_skipped(statement))
        if statement.type == "expression_statement":
            # A first assignment may be rewritten, and the mask cannot know yet that it stays one.
            jump_veto, falls_veto = jump_veto or falls_veto, None if _is_assignment(statement) else falls_veto
        yield statements.effect(place.grammar, falls_veto)
        yield from statements.exits(place.grammar, jump_veto)
        yield from statements.loop_jumps(place.grammar, statement, jump_veto)

    if place.is_free and statement.type in (*_JUMPS, "expression_statement"):
        veto = Rule.CODE_IS_REACHABLE.unless(not snapshot.flow.is_needed_jump(statement))
        rewrite = token(statement, choice("statement", replacements))
        yield site(
            place,
            "rewrite",
            statement,
            rewrite,
            "Rewrite this as {0}",
            veto or dropping_veto(snapshot, statement),
        )


def loop_switches(place: Place) -> Iterator[Site]:
    statement = place.statement
    if _is_plain_if(statement) or statement.type == "while_statement":
        keyword = statement.children[0]
        other = "while" if keyword.type == "if" else "if"
        has_jumps = any(node.type in ("break_statement", "continue_statement") for node in walk(statement))
        veto = Rule.JUMP_HAS_TARGET.unless(
            not has_jumps or other == "while" or place.grammar.scope.can_continue
        )
        veto = veto or Rule.CODE_IS_REACHABLE.unless(
            not place.snapshot.is_constant(part(statement, "condition"))
        )
        yield site(
            place, other, statement, token(keyword, other), f"Change `{keyword.type}` to `{other}`", veto
        )


def _is_plain_if(statement: Node) -> bool:
    return statement.type == "if_statement" and statement.child_by_field_name("alternative") is None


def _has_plain_else(statement: Node) -> bool:
    alternative = statement.child_by_field_name("alternative")
    return alternative is not None and alternative.type in BLOCKS


def _is_assignment(statement: Node) -> bool:
    return children(statement)[0].type == "assignment_expression"


TEMPLATES = (
    Template(9, "IMS1", insertions, only(deletions, at("expression_statement"))),
    Template(10, "IMS2", jump_insertions, only(deletions, at(*_JUMPS))),
    Template(11, "IMS3", try_wraps, only(unwrappings, at("try_statement"))),
    Template(13, "RBS1", lambda place: [*deletions(place), *unwrappings(place)], insertions),
    Template(14, "MS1", moves, moves),
    Template(36, "MSL", rewrites, None),
    Template(44, "MJS1", loop_switches, loop_switches),
)
