"""Small changes to given lines, from those of our templates that need no model."""

from collections.abc import Iterator, Set

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.java.syntax.source import spliced_part
from mutemapr.java.syntax.tokens import differing
from mutemapr.repair.patch import Change, Patch, PlacedEdit
from mutemapr.repair.workspace.program import SourceFile
from mutemapr.templates.catalogue import BY_NAME
from mutemapr.templates.place import Place
from mutemapr.templates.rendering import render
from mutemapr.templates.template import Edit

# An operator, a negation, a clause, a literal, and the whole statement.
_TEMPLATES = ("MO1", "MNE1", "MCE2", "MLE1", "RBS1")
# Others, such as `!=` for `<` in a loop, mostly change nothing.
_OPERATORS = {
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "%": "*",
    "+=": "-=",
    "-=": "+=",
    "&": "|",
    "|": "&",
}
_OTHER_LITERALS = {"slip:next", "slip:first-dropped", "literal:boolean"}


def mutants_of(file: SourceFile, lines: Set[int]) -> Iterator[Patch]:
    snapshot = Snapshot(file.parsed)
    for statement in statements(snapshot.root):
        if not lines.isdisjoint(range(statement.start_point.row + 1, statement.end_point.row + 2)):
            for edit in _edits(Place(snapshot, statement)):
                first = edit.splices[0]
                start = first.end - len(file.data[first.start : first.end].lstrip())
                if (line := file.line_of(start)) in lines:
                    placed = PlacedEdit(file.path, line, edit.template, edit.title)
                    yield Patch((Change(file.path, edit.splices, (placed,)),))


def _edits(place: Place) -> Iterator[Edit]:
    for name in _TEMPLATES:
        for site in (each for each in BY_NAME[name].sites(place) if not each.checked().veto):
            fillers = (
                [[each] for each in site.holes[0].legal if not each.holes] if len(site.holes) == 1 else []
            )
            if name == "MLE1":
                fillers = [each for each in fillers if _OTHER_LITERALS.intersection(each[0].traits)][:1]
            edits = filter(
                None, (render(place, name, [site, *each]) for each in (fillers if site.holes else [[]]))
            )
            yield from (each for each in edits if name != "MO1" or _is_usual(each, place))


def _is_usual(edit: Edit, place: Place) -> bool:
    start, end = place.statement.byte_range
    data = place.snapshot.data
    gone, come = differing(data[start:end].decode(), spliced_part(data, start, end, edit.splices).decode())
    return _OPERATORS.get(gone) == come
