"""The few shapes that all sites take."""

from collections.abc import Callable, Iterable, Sequence

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, LOOPS, text, unwrapped
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.java.types.kinds import UNKNOWN
from mutemapr.rules.context import fits_in_place
from mutemapr.rules.flow import dropping_veto
from mutemapr.rules.holes import Action, Hole, Part, Slot
from mutemapr.rules.precedence import PRIMARY, UNARY, grouped, operator_of, precedence_of, required_at
from mutemapr.rules.rule import Rule
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, is_literal, user_of, with_parentheses
from mutemapr.templates.template import Site, Sites


def site(
    place: Place,
    variant: str,
    node: Node,
    rewrite: Rewrite,
    title: str,
    veto: Rule | None = None,
    subject: str = "",
) -> Site:
    """`node` is what the model points at, and the title's subject unless another is given."""
    is_expression = node != place.statement and node in place.expressions
    return Site(
        f"site:{variant}",
        rewrite.parts,
        name=name_at(node),
        type=place.snapshot.type_of(node) if is_expression else UNKNOWN,
        node=node,
        traits=(node.type,),
        veto=veto,
        start=rewrite.start,
        end=rewrite.end,
        title=title,
        subject=subject or text(node),
    )


def token(node: Node, *parts: Part) -> Rewrite:
    """Replaces exactly this node."""
    return Rewrite(node.start_byte, node.end_byte, parts)


def splice_at(node: Node, code: str) -> Splice:
    return Splice(node.start_byte, node.end_byte, code)


def at_once(place: Place, splices: Sequence[Splice], start: int | None = None) -> Rewrite:
    """Changes that are apart, as one rewrite with the code between them."""
    start, end = min(splices).start if start is None else start, max(splices).end
    shifted = (Splice(each.start - start, each.end - start, each.text) for each in splices)
    return Rewrite(start, end, (spliced(place.snapshot.data[start:end], shifted).decode(),))


def expression(node: Node, parts: Sequence[Part], precedence: int = PRIMARY) -> Rewrite:
    """Replaces an expression by code of this precedence, adding or dropping parentheses to suit."""
    return token(with_parentheses(node), *(("(", *parts, ")") if precedence < needed_at(node) else parts))


def needed_at(node: Node) -> int:
    """Parentheses that the author chose to write stay, unless they would hold a mere name or call."""
    outer = with_parentheses(node)
    return required_at(outer) if outer == node else max(required_at(outer), UNARY)


def operand(node: Node, required: int) -> str:
    """The code of an expression that is reused where `required` is the least precedence."""
    return grouped(text(node), precedence_of(node), required)


def choice(label: str, offer: Callable[[], Iterable[Action]]) -> Slot:
    return Slot(Hole(label, offer))


def replacement(place: Place, node: Node, rule: Rule) -> Site:
    """Any expression that fits, in place of this one."""
    grammar = place.grammar_at(node)
    hole = grammar.expression(grammar.in_place_of(node, rule, varies=user_of(node).type in {*LOOPS, "guard"}))
    veto = dropping_veto(place.snapshot, node) or constant_condition_veto(place, node)
    rewrite = expression(node, [Slot(hole, needed_at(node))])
    return site(place, "replace", node, rewrite, "Replace {subject} with {0}", veto)


def reduction(place: Place, variant: str, node: Node, kept: Node, title: str, subject: str = "") -> Site:
    """A part of an expression, in place of the whole."""
    kept = unwrapped(kept)
    veto = Rule.VALUE_FITS.unless(fits_in_place(place.snapshot, node, place.snapshot.type_of(kept)))
    if user_of(node).type in LOOPS and place.snapshot.is_constant(kept):
        veto = Rule.CODE_IS_REACHABLE
    rewrite = expression(node, [text(kept)], precedence_of(kept))
    return site(
        place, variant, node, rewrite, title, veto or dropping_veto(place.snapshot, node, kept), subject
    )


def constant_condition_veto(place: Place, node: Node) -> Rule | None:
    """`while (true)` may be all that keeps a method from running off its end."""
    if user_of(node).type in LOOPS and place.snapshot.is_constant(node):
        return Rule.PATHS_STAY_COMPLETE.unless(place.snapshot.flow.may_be_skipped(place.statement))
    return None


def only(sites: Sites, keep: Callable[[Site], object]) -> Sites:
    return lambda place: filter(keep, sites(place))


def at(*kinds: str) -> Callable[[Site], bool]:
    return lambda site: site.node is not None and site.node.type in kinds


def name_at(node: Node) -> str:
    if node.type == "identifier" or is_literal(node):
        return text(node)
    fields = ("name", "type") if node.type in CALLS else ("field",)
    named = next(filter(None, map(node.child_by_field_name, fields)), None)
    return text(named) if named else operator_of(node)
