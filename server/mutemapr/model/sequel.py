"""The decoder's last choice: the fix ends with this edit, or it goes on at another statement."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise

from tree_sitter import Node

from mutemapr.java.syntax.nodes import is_statement, member_of, statements, text
from mutemapr.model.earlier import Earlier, overlap, terms
from mutemapr.model.usage import Phrase
from mutemapr.rules.holes import Action, Hole
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.donors import header_of
from mutemapr.templates.place import Place

SEQUEL = "sequel"
END, AT_WRITTEN, AT_STATEMENT = "sequel:end", "sequel:written", "sequel:statement"

_MOST_STATEMENTS = 40  # the closest ones
_ASSIGNING = frozenset({"=", "+=", "-=", "*=", "/=", "|=", "&=", "++", "--"})
# These make a sequel likely at all, so the choice to end is told of them too.
_TELLING = frozenset({"same-site", "has-removed", "same-shape", "overlap-4", "overlap-5", "overlap-6"})


def with_sequel(derivation: Derivation, edit: Earlier, before: Earlier | None) -> Derivation:
    """A complete derivation with one more hole. `edit` is its own, and `before` the one that it follows."""
    hole = Hole(SEQUEL, partial(_actions, derivation.place, edit, before))
    return Derivation(derivation.place, derivation.steps, (hole,))


def _actions(place: Place, edit: Earlier, before: Earlier | None) -> Iterator[Action]:
    done = {place.snapshot.statement_at(each) for each in before.places} if before else set()
    further = [
        Action(AT_STATEMENT, node=each, traits=(*_relations(edit, each, header), *["done"] * (each in done)))
        for each, header in place.memo(_closest_statements).items()
    ]
    telling = {trait for each in further if each.node not in done for trait in each.traits} & _TELLING
    yield Action(END, traits=tuple(f"some-{each}" for each in sorted(telling)))
    yield Action(AT_WRITTEN)
    yield from further


def _closest_statements(place: Place) -> dict[Node, Phrase]:
    """Each with the terms of its header."""
    found = list(statements(member_of(place.statement)))
    first = max(0, found.index(place.statement) - _MOST_STATEMENTS // 2)
    return {each: terms(header_of(each)) for each in found[first : first + _MOST_STATEMENTS]}


def _relations(edit: Earlier, other: Node, theirs: Phrase) -> Iterator[str]:
    statement, own = edit.statement, edit.header
    if other == statement:
        yield "itself"
        return
    yield f"overlap-{overlap(own, theirs)}"
    site = edit.actions[1].node
    holds = {
        "same-site": site and not is_statement(site) and _contains(theirs, terms(text(site))),
        "same-shape": (other.type, _shape(theirs)) == (statement.type, _shape(own)),
        "same-head": own[:1] == theirs[:1],  # `lock.lock()` and `lock.unlock()`
        "has-removed": edit.removed and edit.removed.issubset(theirs),
        "has-written": edit.written and edit.written.issubset(theirs),
        "has-new-name": any(each.isidentifier() and each not in own for each in edit.written & set(theirs)),
        "reads-result": not _assigned(own).isdisjoint(theirs),
        "sets-input": not _assigned(theirs).isdisjoint({*own, *edit.written}),
        "inside": statement.start_byte < other.start_byte < statement.end_byte,
        "around": other.start_byte < statement.start_byte < other.end_byte,
        "same-block": other.parent == statement.parent,
    }
    yield from (name for name, answer in holds.items() if answer)


def _contains(whole: Phrase, part: Phrase) -> bool:
    return any(whole[at : at + len(part)] == part for at in range(len(whole)))


@lru_cache(maxsize=256)
def _shape(phrase: Phrase) -> list[str]:
    return ["" if term[-1].isalnum() or term[-1] in "_\"'" else term for term in phrase]


@lru_cache(maxsize=256)
def _assigned(phrase: Phrase) -> set[str]:
    return {name for name, operator in pairwise(phrase) if operator in _ASSIGNING}
