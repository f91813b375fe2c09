"""Templates that add a branch with a statement of its own."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, children, part, text
from mutemapr.rules import statements
from mutemapr.rules.flow import last_use, may_end_in_jump, skipping_veto
from mutemapr.rules.grammar import Grammar
from mutemapr.rules.holes import Action, Slot
from mutemapr.rules.precedence import operator_of
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place
from mutemapr.templates.sites import at, choice, only, site
from mutemapr.templates.statements import is_plain_if, unwrappings
from mutemapr.templates.template import Site, Template


def alternative_to(place: Place, held: list[Node], grammar: Grammar) -> Slot:
    """A statement that runs instead of these. It has to jump if what follows relies on them."""

    def actions() -> Iterator[Action]:
        falls = skipping_veto(place.snapshot, held)
        yield from statements.simple(grammar, place.statement, falls)
        if (
            held == [place.statement]
            and held[0].type == "expression_statement"
            and operator_of(own := children(held[0])[0]) == "="
        ):
            value = Slot(grammar.value(place.snapshot.type_of(own), "assigned"))
            yield Action("statement:reassign", (f"{text(part(own, 'left'))} = ", value, ";"))

    return choice("alternative", actions)


def added_branches(place: Place) -> Iterator[Site]:
    snapshot, layout, statement = place.snapshot, place.layout, place.statement
    if not place.is_free:
        return
    header, otherwise = ("if (", Slot(place.grammar.condition()), ")"), f"{layout.after_brace}else"
    if is_plain_if(statement) and part(statement, "consequence").type in BLOCKS:
        goes_on = snapshot.flow.completes_normally(part(statement, "consequence"))
        jumps = Rule.CODE_IS_REACHABLE.unless(goes_on or may_end_in_jump(snapshot, statement))
        last, further = (
            choice("otherwise", partial(statements.simple, place.grammar, statement, None, veto))
            for veto in (jumps, None)
        )
        end = partial(Rewrite, statement.end_byte, statement.end_byte)
        yield site(place, "else", statement, end(layout.block([otherwise], [last])), "{do} otherwise")
        rewrite = end(layout.block([f"{otherwise} ", *header], [further]))
        yield site(place, "else-if", statement, rewrite, "{do} otherwise when {0}")

    other = [alternative_to(place, [statement], place.grammar)]
    veto = Rule.NAME_IN_SCOPE.unless(last_use(snapshot, statement) <= statement.end_byte)
    if statement.type == "if_statement":
        chain = layout.in_chain()
        parts = (*chain.block(header, other), f"{chain.after_brace}else ")
        rewrite = Rewrite(statement.start_byte, statement.start_byte, parts)
        yield site(place, "case-before", statement, rewrite, "{do} instead when {0}", veto)
    elif statement.type != "local_variable_declaration":
        own = [layout.code(statement, statement)]
        for variant, first, second, word in (
            ("as-else", other, own, "when"),
            ("as-then", own, other, "unless"),
        ):
            rewrite = layout.replace((*layout.block(header, first), *layout.block([otherwise], second)))
            yield site(place, variant, statement, rewrite, f"{{do}} instead {word} {{0}}", veto)


TEMPLATES = (Template(46, "IMB1", added_branches, only(unwrappings, at("if_statement"))),)
