"""The part of the user's change that turns the tests red, as the user reads it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from mutemapr.java.syntax.nodes import text
from mutemapr.java.syntax.source import spliced
from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.patch import Patch
from mutemapr.repair.regression.change import undoing
from mutemapr.repair.regression.regression import Regression
from mutemapr.repair.report.result import Culprit
from mutemapr.repair.workspace.paths import relative

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CONTEXT = 1


def culprits_of(regression: Regression, best: Patch | None) -> Iterator[Culprit]:
    """A little old code that makes the tests pass pins the slip down, even in code that has moved."""
    if best and best.origin == "history" and not regression.is_last_resort(best):
        patch = best
    else:
        added = (each for each in regression.moved_code if not each.old or not each.before.data)
        patch = undoing([*(regression.in_main_code or regression.culprits), *added])
    program = regression.change.program
    for file, splices in program.files_in(patch).items():
        old, now = (_LINE.findall(each) for each in (spliced(file.data, splices).decode(), file.text))
        name = relative(file.path, program.project.root)
        for group in SequenceMatcher(None, old, now, False).get_grouped_opcodes(_CONTEXT):
            (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
            lines = [f"--- a/{name}", f"+++ b/{name}", f"@@ -{a + 1},{a_end - a} +{b + 1},{b_end - b} @@"]
            for kind, first, end, new_first, new_end in group:
                lines += [f"{' ' if kind == 'equal' else '-'}{each}" for each in old[first:end]]
                lines += [f"+{each}" for each in now[new_first:new_end] if kind != "equal"]
            line = next(new_first for kind, _, _, new_first, _ in group if kind != "equal") + 1
            diff = "".join(each.rstrip("\r\n") + "\n" for each in lines)
            yield Culprit(file.path, max(1, min(line, len(now))), diff)


def doubt_of_tests(regression: Regression, failures: Sequence[Failure]) -> str | None:
    """Why the tests, and not the code, may be what needs a change."""
    version = regression.change.version.name
    if not regression.in_main_code:
        return f"The test itself has changed since {version}. In its old form it passes with your code."
    if regression.supporters:
        return (
            f"The failing tests may only be out of date: {regression.supporters[0].name}, in a file that you "
            "have changed too, needs that part of your change. If you meant it, update them."
        )
    leaves = [
        leaf
        for member in dict.fromkeys(map(regression.change.holding, regression.in_main_code))
        for leaf in member.descendants()
        if not leaf.parts
    ]
    is_of_values = all(each.is_pair and each.new[0].type.endswith("_literal") for each in leaves)
    if is_of_values and all(each.expected is not None for each in failures):
        old, new = (
            text(side[0]) for side in (regression.in_main_code[0].old, regression.in_main_code[0].new)
        )
        return (
            f"The test may only be out of date: all that has changed there since {version} is a value, "
            f"from {old} to {new}. If you meant that, update the test."
        )
    return None
