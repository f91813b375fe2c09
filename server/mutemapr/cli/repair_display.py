"""What people see of a repair: progress on stderr, results on stdout."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.segment import Segment, Segments
from rich.status import Status
from rich.style import Style
from rich.text import Text

from mutemapr.cli.program import printable
from mutemapr.repair.report import diff_of, relative
from mutemapr.repair.result import Failure, Repair, Result

_SHOWN_TESTS = 5
_SHOWN_EXTERNAL = 50
_SHOWN_SUSPECTS = 10
_SECONDS_BETWEEN_LOG_LINES = 10
_DIFF_STYLES = {"---": "bold", "+++": "bold", "@@": "cyan", "-": "red", "+": "green"}


class Display:
    def __init__(self, shows_fixes: bool) -> None:
        self._shows_fixes = shows_fixes
        self._out = Console(soft_wrap=True)
        self._err = Console(stderr=True, soft_wrap=True)
        self._spinner = Status("Starting", console=self._err) if self._err.is_terminal else None
        self._first: Repair | None = None
        self._logged = ("", 0.0)

    def __enter__(self) -> Self:
        if self._spinner:
            self._spinner.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._spinner:
            self._spinner.stop()

    def progress(self, message: str) -> None:
        if self._spinner:
            self._spinner.update(Text(printable(message)))
            return
        # A log gets each step once, and its counts now and then.
        step, now = re.sub(r"\d+", "", message), time.monotonic()
        if step != self._logged[0] or now - self._logged[1] > _SECONDS_BETWEEN_LOG_LINES:
            self._logged = step, now
            self._err.print(Text(printable(message)))

    def first_fix(self, fix: Repair) -> None:
        if self._shows_fixes:
            self._first = fix
            self.__exit__()
            self._show(fix, "First fix")
            self.__enter__()

    def result(self, result: Result) -> None:
        root = result.project.root
        for rank, fix in enumerate(result.fixes, 1):
            heading = f"Fix {rank} of {len(result.fixes)}" if fix.verified else "Best partial fix"
            if self._first is None or fix.changes != self._first.changes:
                self._show(fix, heading)
            elif len(result.fixes) > 1:
                self._say(f"{heading}: the first fix, above\n", "bold")
        if result.status == "already-passing":
            self._say("No test fails reliably." if result.flaky_tests else "The tests already pass.", "green")
        elif result.status != "repaired":
            self._say("No fix makes all the tests pass.", "bold red")
            self._tests("Failing", result.failing_tests)
            self._say("Most suspicious lines:" if result.suspicious else "")
            for each in result.suspicious[:_SHOWN_SUSPECTS]:
                self._say(f"  {each.score:.2f}  {relative(each.path, root)}:{each.line}")
        self._failures(result.failures)
        self._tests("Tests that open sockets or start processes", result.external_tests, _SHOWN_EXTERNAL)
        self._tests("Set aside as flaky", result.flaky_tests, limit=len(result.flaky_tests))
        for note in result.notes:
            self._say(note, "yellow")
        if result.stats.candidates:
            self._say(f"Tested {result.stats.candidates} candidates in {result.stats.seconds:.1f} s.", "dim")

    def next_step(self, result: Result, is_applied: bool, patch: Path | None) -> None:
        if is_applied:
            names = ", ".join(relative(each.path, result.project.root) for each in result.fixes[0].changes)
            self._say(f"Applied the best fix to {names}.", "green")
        elif result.status == "repaired":
            self._say(
                f"Wrote the best fix to {patch}."
                if patch
                else "No file was changed. --apply writes the best fix."
            )

    def _show(self, fix: Repair, heading: str) -> None:
        passed = fix.tests_run - len(fix.still_failing)
        left_out = f"; {fix.tests_not_run} not run" * bool(fix.tests_not_run)
        self._say(f"{heading}: {fix.title} (passes {passed} test{'s' * (passed != 1)}{left_out})", "bold")
        self._tests("Turns green", fix.turned_green)
        self._tests("Still failing", fix.still_failing)
        for warning in fix.warnings:
            self._say(f"Careful: {warning}", "yellow")
        for line in diff_of(fix).split("\n"):
            self._say(
                line, next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")
            )

    def _failures(self, failures: Sequence[Failure]) -> None:
        if failures:
            self._say("If a test expects the wrong thing, mend the test instead:")
        for each in failures[:_SHOWN_TESTS]:
            self._say(f"  {each.test}: {' '.join(str(each).splitlines())}")

    def _tests(self, heading: str, names: Sequence[str], limit: int = _SHOWN_TESTS) -> None:
        if names:
            self._say(
                f"{heading}: {', '.join(names[:limit])}"
                + f" and {len(names) - limit} more" * (len(names) > limit)
            )

    def _say(self, line: str, style: str = "") -> None:
        # Rich would turn the tabs of a diff into spaces.
        self._out.print(Segments([Segment(printable(f"{line}\n"), Style.parse(style) if style else None)]))
