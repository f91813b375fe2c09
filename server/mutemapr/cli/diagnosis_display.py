"""A diagnosis as lines for a terminal, each with its style."""

from collections.abc import Iterator, Sequence
from textwrap import fill

from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.diagnose.wording import counted, cut
from mutemapr.repair.report.result import FailureGroup, Result, SuspiciousLine
from mutemapr.repair.workspace.paths import relative

Styled = tuple[str, str]

_SHOWN_FAILURES = 3
_SHOWN_FRAMES = 6
_SHOWN_SUSPECTS = 5
_SUSPECTS_OF_ONE_AMONG_SEVERAL = 3
_LONGEST_FAILURE = 400


def diagnosis_lines(result: Result, width: int) -> Iterator[Styled]:
    causes = result.causes or (FailureGroup(result.failing_tests, ()),)
    count = _SHOWN_SUSPECTS if len(causes) == 1 else _SUSPECTS_OF_ONE_AMONG_SEVERAL
    if len(causes) > 1:
        yield f"The {len(result.failures)} failures seem to have {len(causes)} different causes.\n", "bold"
    for number, cause in enumerate(causes, 1):
        if len(causes) > 1:
            yield f"Cause {number}", "bold underline"
        yield from _failures([each for each in result.failures if each.test in cause.tests], result)
        for rank, at in enumerate(cause.suspicious[:count], 1):
            yield from _suspect(rank, result.suspicious[at], result, width)


def wrapped(text: str, width: int, indent: int) -> str:
    """Names and options stay whole, so that they can be copied."""
    return fill(text, width, subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=False)


def _failures(failures: Sequence[Failure], result: Result) -> Iterator[Styled]:
    """The first stands for those that fail at the same place."""
    by_place: dict[object, list[Failure]] = {}
    for each in failures:
        by_place.setdefault((each.exception, result.frames.get(each.test, ())[:1]), []).append(each)
    shown = list(by_place.values())[:_SHOWN_FAILURES]
    for first, *alike in shown:
        more = f" (and {len(alike)} more at the same place)" * bool(alike)
        yield f"{first.test} fails{more}:", "bold red"
        yield f"  {cut(' '.join(str(first).splitlines()), _LONGEST_FAILURE)}", ""
        frames = result.frames.get(first.test, ())
        for frame in (*frames[: _SHOWN_FRAMES - 1], *frames[_SHOWN_FRAMES - 1 :][-1:]):
            yield f"    at {frame.method} ({relative(frame.path, result.project.root)}:{frame.line})", "dim"
    if others := len(failures) - sum(map(len, shown)):
        yield f"... and {counted(others, 'more failure')}", "red"
    yield "", ""


def _suspect(rank: int, line: SuspiciousLine, result: Result, width: int) -> Iterator[Styled]:
    place = f"{relative(line.path, result.project.root)}:{line.line}"
    yield f"{rank}. {place}, in {line.method} ({max(line.belief, 0.01):.0%} of the suspicion)", "bold"
    yield f"     {line.source}", "cyan"
    for reason in line.why:
        yield wrapped(f"   - {reason.text}", width, indent=5), ""
    yield "", ""
