"""Tells when two edits make the same change."""

from collections.abc import Callable, Sequence

from mutemapr.java.syntax.source import Splice, digest, without_blanks
from mutemapr.templates.place import Place

_MARGIN = 5  # statements on either side: further than a move goes


def identity_of(place: Place) -> Callable[[Sequence[Splice]], int]:
    """A key for an edit's splices that is equal when the resulting text is, blanks aside."""
    data, index = place.snapshot.data, place.siblings.index(place.statement)
    first, last = place.siblings[max(0, index - _MARGIN)], place.siblings[: index + _MARGIN + 1][-1]

    def identity(splices: Sequence[Splice]) -> int:
        # Imports come first, and follow from the change itself.
        change = splices[-1] if splices else Splice(first.start_byte, first.start_byte, "")
        code = data[first.start_byte : change.start] + change.text.encode() + data[change.end : last.end_byte]
        return digest(without_blanks(code))

    return identity
