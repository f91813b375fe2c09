"""The simple statements that an edit may write."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.types.kinds import UNKNOWN, VOID
from mutemapr.rules.flow import break_veto
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Slot
from mutemapr.rules.rule import Rule


def returns(grammar: Grammar, veto: Rule | None = None) -> Iterator[Action]:
    type = grammar.scope.return_type
    veto = veto or Rule.JUMP_HAS_TARGET.unless(type is not None)
    veto = veto or Rule.PATHS_STAY_COMPLETE.unless(
        type is not VOID or not grammar.ingredients.has_blank_fields
    )
    value = Slot(
        grammar.value(
            UNKNOWN if type in (None, VOID) else type or UNKNOWN, "returned", Rule.RETURNED_VALUE_FITS
        )
    )
    yield Action(
        "statement:return",
        ("return;",),
        veto=veto or Rule.RETURNED_VALUE_FITS.unless(type in (VOID, UNKNOWN)),
    )
    yield Action(
        "statement:result",
        ("return ", value, ";"),
        veto=veto or Rule.RETURNED_VALUE_FITS.unless(type is not VOID),
    )


def jumps(grammar: Grammar, statement: Node, veto: Rule | None = None) -> Iterator[Action]:
    yield from returns(grammar, veto)
    yield Action("statement:throw", ("throw ", Slot(grammar.exception()), ";"), veto=veto)
    yield Action("statement:break", ("break;",), veto=veto or break_veto(grammar.snapshot, statement))
    in_loop = Rule.JUMP_HAS_TARGET.unless(grammar.scope.can_continue)
    yield Action("statement:continue", ("continue;",), veto=veto or in_loop)


def simple(
    grammar: Grammar, statement: Node, effect_veto: Rule | None = None, jump_veto: Rule | None = None
) -> Iterator[Action]:
    """A call, an assignment or a jump."""
    yield Action("statement:effect", (Slot(grammar.effect()), ";"), veto=effect_veto)
    yield from jumps(grammar, statement, jump_veto)
