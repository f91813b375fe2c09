"""The verdict on a given patch as lines for a terminal, each with its style."""

from collections.abc import Iterator
from pathlib import Path

from mutemapr.cli.diagnosis_display import Styled
from mutemapr.repair.diagnose.wording import counted, cut
from mutemapr.repair.report.formats import listed
from mutemapr.repair.report.result import Repair
from mutemapr.repair.workspace.paths import relative

_MOST_ROWS = 10
_LONGEST_FAILURE = 200


def review_lines(fix: Repair, root: Path) -> Iterator[Styled]:
    assert fix.review
    review = fix.review
    failures = ((f.test, cut(" ".join(str(f).splitlines()), _LONGEST_FAILURE)) for f in review.failures)
    tampered = (
        f"{test} was {change}{'. As it was, it does not pass with this patch' * hides_failure}."
        for test, change, hides_failure in sorted(review.changed_tests, key=lambda e: not e.hides_failure)
    )
    sections = {
        "The compiler says": list(review.compile_errors),
        "Failures": [f"{test}: {failure}" for test, failure in failures],
        "Tests that it changes": list(tampered),
        "New tests": [
            f"{test} {'fails' if fails else 'also passes'} without the patch."
            for test, fails in review.new_tests
        ],
        "Hunks that no test needs": [
            f"{relative(e.path, root)}:{e.line}: {e.text}" for e in review.unneeded_hunks
        ],
        "Lines that no test pins down": [
            f"{relative(e.path, root)}:{e.line}: {e.text}" for e in review.unpinned_lines
        ],
    }
    if review.broken_tests:
        yield f"  Breaks: {listed(review.broken_tests)}", "red"
    for heading, rows in sections.items():
        if rows:
            yield f"  {heading}:", "bold"
            yield from (("    " + each.replace("\n", "\n    "), "") for each in rows[:_MOST_ROWS])
            if rows[_MOST_ROWS:]:
                yield f"    ... and {counted(len(rows) - _MOST_ROWS, 'more line')}", "dim"
