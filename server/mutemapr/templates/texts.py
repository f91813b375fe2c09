"""Templates that edit inside a string: by the notation that it is in, or as a failing test suggests."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CALLS, arguments_of, text
from mutemapr.java.types.kinds import STRING
from mutemapr.rules import notations
from mutemapr.rules.holes import Action
from mutemapr.rules.mismatches import corrections
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.sites import choice, name_at, site, token
from mutemapr.templates.template import Site, Template

_NOTATIONS = (  # each with the calls that take it first, and what gives it away elsewhere
    (notations.FORMAT, r"format|formatted|printf", r"%[-0,]?[\d.]*[sdf]\b"),
    (notations.DATE, r"ofPattern|SimpleDateFormat", r"(?i)^.{0,8}(yyyy|hh:mm)"),
    (
        notations.REGULAR_EXPRESSION,
        r"compile|matches|split|replaceAll|replaceFirst",
        r"\\\\[dws.]|\[\^|\][*+]|\(\?",
    ),
)


def _taker(literal: Node) -> str:
    """The name of the call that has it as its receiver or its first argument."""
    user = user_of(literal)
    call = user.parent if user.type == "argument_list" else user
    takes = call is not None and call.type in CALLS and (call == user or arguments_of(call)[0] == literal)
    return name_at(call) if call and takes else ""


def _near_misses(literal: Node) -> Iterator[Action]:
    code, taker = text(literal), _taker(literal)
    quote = '"""' if code.startswith('"""') else '"'
    inner = code[len(quote) : -len(quote)]
    slips = [
        slip
        for notation, takers, sign in _NOTATIONS
        if re.fullmatch(takers, taker) or re.search(sign, inner)
        for slip in notation
    ]
    seen = {inner}
    for name, other in notations.near_misses(inner, [*slips, *notations.TEXT_BLOCK * (quote != '"')]):
        if other not in seen and (quote == '"' or not other.endswith('"')):
            seen.add(other)
            yield Action(f"notation:{name}", (quote + other + quote,), type=STRING)


def _change(place: Place, node: Node, label: str, actions: Callable[[], Iterable[Action]]) -> Iterator[Site]:
    slot = choice(label, actions)
    if slot.hole.can_be_filled:
        title = "Change the text block" if text(node).startswith('"""') else "Change {subject} to {0}"
        yield site(place, label, node, token(node, slot), title)


def mended_notations(place: Place) -> Iterator[Site]:
    for node in place.of_type("string_literal"):
        yield from _change(place, node, "notation", partial(_near_misses, node))


def _corrections(place: Place, literal: Node) -> Iterator[Action]:
    found = (
        each for mismatch in place.around.extras.mismatches for each in corrections(text(literal), mismatch)
    )
    return (
        Action("literal", (each,), each, place.snapshot.type_of(literal)) for each in dict.fromkeys(found)
    )


def corrected_texts(place: Place) -> Iterator[Site]:
    for node in place.of_type("string_literal", "character_literal"):
        yield from _change(place, node, "correction", partial(_corrections, place, node))


TEMPLATES = (
    Template(60, "MLE3", mended_notations, mended_notations, odds_if_new=2),
    Template(61, "MLE4", corrected_texts, None, follows_failure=True),
)
