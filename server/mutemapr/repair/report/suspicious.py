"""A diagnosis as the user reads it: lines with their reasons, and the frames of each failure."""

from collections.abc import Iterable

from mutemapr.java.syntax.nodes import CLASSES, CONSTRUCTORS, ancestors, member_of, name_of
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.baseline.outcomes import names_of
from mutemapr.repair.diagnose.diagnosis import Diagnosis
from mutemapr.repair.diagnose.examination import Line
from mutemapr.repair.diagnose.suspect import Suspect
from mutemapr.repair.diagnose.wording import cut
from mutemapr.repair.report.result import FailureGroup, Frame, SuspiciousLine
from mutemapr.repair.workspace.program import Program, SourceFile

_MOST_LINES = 200
_MOST_FRAMES = 12
_LONGEST_SOURCE = 160


def suspicious_lines(diagnosis: Diagnosis) -> tuple[tuple[SuspiciousLine, ...], tuple[FailureGroup, ...]]:
    """The statements of one line add up. It gets the reasons of its best."""
    diagnosis = diagnosis.with_verdicts()
    best, beliefs = dict[Line, Suspect](), dict[Line, float]()
    for suspect in diagnosis.suspects:
        place = suspect.statement.path, suspect.line
        best.setdefault(place, suspect)
        beliefs[place] = beliefs.get(place, 0) + suspect.belief
    shown = [best[each] for each in sorted(best, key=lambda each: -beliefs[each])[:_MOST_LINES]]
    reasons, files, lines = diagnosis.reasons(), diagnosis.places.program.files, []
    for each in shown:
        file = files[each.statement.path]
        about = _source(file, each.line), _method(file, each.statement.start), reasons.of(each)
        lines.append(SuspiciousLine(file.path, each.line, each.ochiai, beliefs[file.path, each.line], *about))
    indices = {each: at for at, each in enumerate(shown)}
    groups = [
        FailureGroup(
            names_of(diagnosis.baseline.targets[each] for each in tests),
            tuple(sorted(indices[each] for each in suspects if each in indices)),
        )
        for tests, suspects in diagnosis.causes()
    ]
    return tuple(lines), tuple(groups)


def frames_of(failing: Iterable[Outcome], program: Program) -> dict[str, tuple[Frame, ...]]:
    """Recursion, and the causes of an exception, repeat frames."""
    found = {}
    for test in failing:
        places = list(dict.fromkeys(filter(None, map(program.frame_at, test.frames))))[:_MOST_FRAMES]
        found[test.name] = tuple(
            Frame(file.path, line, _source(file, line), _method(file, _code_start(file, line)))
            for file, line in places
        )
    return found


def _source(file: SourceFile, line: int) -> str:
    return cut(file.data[slice(*file.lines.span(line))].decode("utf-8-sig").strip(), _LONGEST_SOURCE)


def _code_start(file: SourceFile, line: int) -> int:
    start, end = file.lines.span(line)
    return end - len(file.data[start:end].lstrip())


def _method(file: SourceFile, offset: int) -> str:
    """As Cart.total, `new Cart`, or for a field or an initialiser Cart."""
    node = file.parsed.root.descendant_for_byte_range(offset, offset + 1) or file.parsed.root
    owner = next((name_of(each) for each in ancestors(node) if each.type in CLASSES), file.path.stem)
    member = member_of(node)
    if member.type == "method_declaration":
        return f"{owner}.{name_of(member)}"
    return f"new {owner}" if member.type in CONSTRUCTORS else owner
