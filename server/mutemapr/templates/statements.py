"""Templates that insert, delete or rewrite whole statements."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, children, part, text, walk
from mutemapr.rules import statements
from mutemapr.rules.flow import (
    binds_names,
    declared_by,
    deletion_veto,
    dropping_veto,
    may_end_in_jump,
)
from mutemapr.rules.holes import Action, Slot
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import at, choice, only, site, token
from mutemapr.templates.template import Site, Template

_JUMPS = ("return_statement", "throw_statement", "break_statement", "continue_statement")


def _after_veto(place: Place) -> Rule | None:
    return Rule.CODE_IS_REACHABLE.unless(place.snapshot.flow.completes_normally(place.statement))


def _jump_veto(place: Place) -> Rule | None:
    return Rule.CODE_IS_REACHABLE.unless(may_end_in_jump(place.snapshot, place.statement))


def insertions(place: Place) -> Iterator[Site]:
    layout, statement = place.layout, place.statement
    if place.is_free:
        rewrite = layout.before((Slot(place.grammar.effect()), ";"))
        yield site(place, "insert-before", statement, rewrite, "Insert {0} before this")
    if place.is_free or statement.type == "explicit_constructor_invocation":
        rewrite = layout.after((Slot(place.grammar_after.effect()), ";"))
        yield site(place, "insert-after", statement, rewrite, "Insert {0} after this", _after_veto(place))


def jump_insertions(place: Place) -> Iterator[Site]:
    """Only after the statement: before it, a jump would leave it unreachable."""

    if place.is_free:
        rewrite = place.layout.after(
            [choice("jump", partial(statements.jumps, place.grammar_after, place.statement))]
        )
        veto = _after_veto(place) or _jump_veto(place)
        yield site(place, "insert-after", place.statement, rewrite, "Insert {0} after this", veto)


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
        then, otherwise = map(statement.child_by_field_name, ("consequence", "alternative"))
        for variant, kept, dropped, title in (
            ("keep-then", then, otherwise, "Run this whether or not {subject}"),
            ("keep-else", otherwise, then, "Drop the case {subject}"),
        ):
            if kept is not None:
                veto = Rule.NAME_IN_SCOPE.unless(not binds_names(place.snapshot, condition))
                flow = place.snapshot.flow
                for gone in filter(None, (condition, dropped)):
                    veto = veto or Rule.CATCH_HAS_THROWER.unless(not flow.is_needed_thrower(gone))
                    veto = veto or Rule.CODE_IS_REACHABLE.unless(not flow.is_needed_jump(gone))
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


def rewrites(place: Place) -> Iterator[Site]:
    statement, snapshot = place.statement, place.snapshot

    def replacements() -> Iterator[Action]:
        jump_veto = _jump_veto(place)
        falls_veto = Rule.PATHS_STAY_COMPLETE.unless(snapshot.flow.may_be_skipped(statement))
        if statement.type == "expression_statement":
            jump_veto = jump_veto or falls_veto
        yield from statements.simple(place.grammar, statement, falls_veto, jump_veto)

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
    if is_plain_if(statement) or statement.type == "while_statement":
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


def is_plain_if(statement: Node) -> bool:
    return statement.type == "if_statement" and statement.child_by_field_name("alternative") is None


def _has_plain_else(statement: Node) -> bool:
    alternative = statement.child_by_field_name("alternative")
    return alternative is not None and alternative.type in BLOCKS


TEMPLATES = (
    Template(9, "IMS1", insertions, only(deletions, at("expression_statement"))),
    Template(10, "IMS2", jump_insertions, only(deletions, at(*_JUMPS)), can_throw=True),
    Template(
        13, "RBS1", lambda place: [*deletions(place), *unwrappings(place)], insertions, fits_anywhere=True
    ),
    Template(36, "MSL", rewrites, None, can_throw=True),
    Template(44, "MJS1", loop_switches, loop_switches),
)
