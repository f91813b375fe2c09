"""The template that adds an element to an array's initialiser, or takes one out."""

from collections.abc import Iterator

from tree_sitter import Node

from mutemapr.java.syntax.nodes import children
from mutemapr.java.types.kinds import ArrayType
from mutemapr.rules.holes import Slot
from mutemapr.templates.layout import Rewrite
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.sites import site
from mutemapr.templates.template import Site, Template

_LONGEST_LIST = 24


def _initialisers(place: Place) -> list[Node]:
    users = dict.fromkeys(map(user_of, place.values))
    return [
        each for each in users if each.type == "array_initializer" and len(children(each)) <= _LONGEST_LIST
    ]


def changed_elements(place: Place) -> Iterator[Site]:
    for initialiser in _initialisers(place):
        array, elements = place.snapshot.expected_type(initialiser), children(initialiser)
        if not isinstance(array, ArrayType):
            continue
        new = Slot(place.grammar_at(initialiser).value(array.element, "element"))
        start = elements[0].start_byte
        yield site(
            place, "add-first", elements[0], Rewrite(start, start, (new, ", ")), "Add {0} before {subject}"
        )
        for at, element in enumerate(elements):
            end, variant = element.end_byte, "add-last" if element == elements[-1] else "add"
            yield site(place, variant, element, Rewrite(end, end, (", ", new)), "Add {0} after {subject}")
            if len(elements) > 1:
                span = (elements[at - 1].end_byte, end) if at else (start, elements[1].start_byte)
                yield site(place, "remove", element, Rewrite(*span, ()), "Leave out {subject}")


TEMPLATES = (Template(74, "MAI1", changed_elements, changed_elements, odds_if_new=0.3),)
