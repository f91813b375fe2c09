"""What people see of a repair: progress on stderr, results on stdout."""

import re
import shlex
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.segment import Segment, Segments
from rich.status import Status
from rich.style import Style
from rich.text import Text

from mutemapr.cli.diagnosis_display import Styled, diagnosis_lines, wrapped
from mutemapr.cli.program import printable
from mutemapr.cli.review_display import review_lines
from mutemapr.project.description import NotRun
from mutemapr.project.reports import without_arguments
from mutemapr.repair.diagnose.failure import Failure
from mutemapr.repair.diagnose.wording import counted
from mutemapr.repair.report.formats import listed_tests
from mutemapr.repair.report.result import FileChange, Repair, Result
from mutemapr.repair.workspace.paths import relative
from mutemapr.suggest.diff import LineMatcher

_SHOWN_TESTS = 5
_SHOWN_EXTERNAL = 50
_WIDEST_TEXT = 120
_CONTEXT_LINES = 2
_SECONDS_BETWEEN_LOG_LINES = 10
_GRADE_STYLES: dict[str | None, str] = {"likely": "green", "uncertain": "yellow", "workaround": "red"}
_DIFF_STYLES = {"---": "bold", "+++": "bold", "@@": "cyan", "-": "red", "+": "green"}


class Display:
    def __init__(self, shows_fixes: bool) -> None:
        self._shows_fixes = shows_fixes
        self._out = Console(soft_wrap=True)
        self._err = Console(stderr=True, soft_wrap=True)
        self._spinner = Status("Starting", console=self._err) if self._err.is_terminal else None
        self._width = min(self._out.width, _WIDEST_TEXT) if self._out.is_terminal else _WIDEST_TEXT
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
        if self._shows_fixes and fix.grade != "workaround":
            self._first = fix
            self.__exit__()
            self._prose(f"First fix: {fix.title} ({fix.verdict})", "bold")
            self._changes(fix)
            self.__enter__()

    def explanation(self, result: Result) -> None:
        self._diagnosis(result)
        self._culprits(result)
        self._remarks(result)
        if result.suspicious:
            self._say("`mutemapr repair` searches for a fix.", "dim")

    def result(self, result: Result) -> None:
        if result.has_only_workarounds:
            self._diagnosis(result)
        self._culprits(result)
        if result.has_only_workarounds:
            self._say(
                "No real fix was found. What follows passes the tests, but probably only dodges them.\n",
                "bold red",
            )
        for rank, fix in enumerate(result.fixes, 1):
            heading = f"Fix {rank} of {len(result.fixes)}" if len(result.fixes) > 1 else "Fix"
            if rank > 1 and fix.grade == "workaround":
                self._prose(f"{heading}: {fix.title} (workaround)", "dim")
            else:
                self._show(fix, heading if fix.verified else "Best partial fix", is_first=rank == 1)
        if result.fixes[1:] and result.fixes[-1].grade == "workaround":
            self._say("")
        if self._first and not any(fix.verified for fix in result.fixes):
            self._say("The first fix, above, did not hold.", "bold red")
        if by_build := sum(fix.verified and fix.confirmed_by == "build" for fix in result.fixes):
            subject = "each fix" if by_build > 1 else "the best fix"
            self._say(f"{result.project.tool.capitalize()} itself has confirmed {subject}.", "green")
        if result.status != "repaired":
            if result.failures:
                self._say("No fix makes all the tests pass.\n", "bold red")
            self._diagnosis(result)
        elif any(
            each.startswith("undoes") or each == "copies-expected-value" for each in result.fixes[0].warnings
        ):
            self._failures(result.failures)
        self._remarks(result)

    def verdicts(self, result: Result) -> None:
        for rank, fix in enumerate(result.fixes, 1):
            verdict = "Verified" if fix.verified else f"Not verified: {_objection(fix)}"
            self._say(
                f"{rank}. " * (len(result.fixes) > 1) + f"{fix.title}: {verdict}.",
                "bold green" if fix.verified else "bold red",
            )
            if fix.tests_run:
                self._evidence(fix, names_green=True)
            for line, style in review_lines(fix, result.project.root):
                self._say(line, style)
            self._say("")
        self.questions(result)
        if any(each.confirmed_by == "build" for each in result.fixes):
            self._say(f"{result.project.tool.capitalize()} itself has run the tests.", "dim")
        self._remarks(result)

    def questions(self, result: Result) -> None:
        for question in result.questions:
            choices = [
                f"{each.value} (fix {', '.join(str(at + 1) for at in each.fixes)})"
                for each in question.answers
            ]
            self._say(f"Should `{question.call}` give {' or '.join(choices)}?", "magenta")

    def _diagnosis(self, result: Result) -> None:
        if result.status == "already-passing":
            self._say(_passing(result), "green")
        elif not result.failures:
            self._say("No verdict: no test failed, but some could not run to their end.", "bold yellow")
        else:
            for line, style in diagnosis_lines(result, self._width):
                self._say(line, style)

    def _culprits(self, result: Result) -> None:
        if result.culprits:
            self._say(
                f"The tests passed at {result.last_green}. This part of the change since fails them:", "bold"
            )
            self._diff("".join(each.diff for each in result.culprits))

    def _remarks(self, result: Result) -> None:
        self._tests("Tests that open sockets or start processes", result.external_tests, _SHOWN_EXTERNAL)
        self._tests("Set aside as flaky", result.flaky_tests, limit=len(result.flaky_tests))
        self._not_run(result.not_run)
        for note in result.notes:
            self._prose(note, "yellow")
        if (stats := result.stats).candidates:
            search = f"Tested {counted(stats.candidates, 'candidate')} in {stats.search_seconds:.1f} s."
            rest = stats.seconds - stats.search_seconds
            self._say(f"{search} The build, your tests and confirmations took {rest:.1f} s more.", "dim")

    def next_step(self, result: Result, applied: Repair | None, patch: Path | None, is_refused: bool) -> None:
        if applied:
            names = ", ".join(relative(each.path, result.project.root) for each in applied.changes)
            which = "the best fix" if applied is result.fixes[0] else f"fix {result.fixes.index(applied) + 1}"
            self._say(f"Applied {which} to {names}.", "green")
        elif is_refused:
            grade = result.fixes[0].grade
            self._say(
                f"No file was changed, since the best fix is graded {grade}. {_how_to_apply(result)}",
                "yellow",
            )
        elif result.status == "repaired":
            self._say(
                f"Wrote the best fix to {patch}."
                if patch
                else f"No file was changed. {_how_to_apply(result)}"
            )
        elif result.status == "partial" and (mended := _mended_methods(result)):
            tests = shlex.quote(",".join(mended))
            self._say(f"No file was changed. To fix only what the partial fix does: --test {tests} --apply")

    def _show(self, fix: Repair, heading: str, is_first: bool) -> None:
        is_shown = self._first is not None and fix.changes == self._first.changes
        if is_shown and is_first and fix.verified:
            self._say(f"{heading}: the first fix, above, is the best.", "bold")
        else:
            self._prose(f"{heading}: {fix.title}" + " (the first fix, above)" * is_shown, "bold")
        self._evidence(fix, names_green=is_first)
        if is_shown:
            self._say("")
        else:
            self._changes(fix)

    def _evidence(self, fix: Repair, names_green: bool) -> None:
        chance = "" if fix.confidence is None else f" ({min(max(fix.confidence, 0.01), 0.99):.0%})"
        grade = f"{fix.grade.capitalize()}{chance}. " if fix.grade else ""
        self._say(f"  {grade}It {fix.proof}.", _GRADE_STYLES.get(fix.grade, ""))
        if fix.explanation:
            self._prose(f"  {fix.explanation.text}")
        self._tests("  Turns green", fix.turned_green if names_green else ())
        self._tests("  Still failing", fix.still_failing)
        for call, before, after in fix.also_changes:
            self._say(f"  Also changes `{call}`: {before} → {after}")
        for warning in fix.warnings.values():
            self._prose(f"  Careful: {warning}", "yellow")
        if fix.alike:
            self._say(f"  {counted(len(fix.alike), 'other edit')} behaved the same way.", "dim")

    def _changes(self, fix: Repair) -> None:
        for change in fix.changes:
            for line, style in _change_lines(change):
                self._say(line, style)
        self._say("")

    def _diff(self, diff: str) -> None:
        for line in diff.split("\n"):
            self._say(
                line, next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "")
            )

    def _not_run(self, entries: Sequence[NotRun]) -> None:
        by_reason: dict[str, list[str]] = {}
        for what, why in entries:
            by_reason.setdefault(why, []).append(what)
        if by_reason:
            self._say("Not run:", "yellow")
        for why, names in by_reason.items():
            self._prose(f"  {listed_tests(names)}: {why.removesuffix('.')}.")

    def _failures(self, failures: Sequence[Failure]) -> None:
        if failures:
            self._say("If a test expects the wrong thing, fix the test instead:")
        first_of_each: dict[str, Failure] = {}
        for each in failures:
            first_of_each.setdefault(without_arguments(each.test), each)
        for each in list(first_of_each.values())[:_SHOWN_TESTS]:
            self._say(f"  {each.test}: {' '.join(str(each).splitlines())}")

    def _tests(self, heading: str, names: Sequence[str], limit: int = _SHOWN_TESTS) -> None:
        if names:
            self._prose(f"{heading}: {listed_tests(names, limit)}")

    def _prose(self, text: str, style: str = "") -> None:
        """A terminal would break it inside a word. A log keeps it whole, for grep."""
        for line in printable(text).split("\n"):
            indent = len(line) - len(line.lstrip()) + 2
            self._say(wrapped(line, self._width, indent) if self._out.is_terminal else line, style)

    def _say(self, line: str, style: str = "") -> None:
        # Rich would turn the tabs of a diff into spaces.
        self._out.print(Segments([Segment(printable(f"{line}\n"), Style.parse(style) if style else None)]))


def _change_lines(change: FileChange) -> Iterator[Styled]:
    """Each hunk stands under its place, which terminals make a link. --patch writes what git takes."""
    # Unlike a string, bytes split only where Java's lines end.
    old, new = ([line.decode() for line in e.encode().splitlines()] for e in (change.before, change.after))
    for hunk in LineMatcher(old, new).get_grouped_opcodes(_CONTEXT_LINES):
        first = next(start for kind, start, *_ in hunk if kind != "equal")
        yield f"{change.name}:{first + 1}", "cyan"
        for kind, start, end, new_start, new_end in hunk:
            if kind == "equal":
                yield from ((f" {line}", "") for line in old[start:end])
            else:
                yield from ((f"-{line}", "red") for line in old[start:end])
                yield from ((f"+{line}", "green") for line in new[new_start:new_end])


def _objection(fix: Repair) -> str:
    assert fix.review
    if fix.review.compile_errors:
        return "it does not build"
    if fix.review.broken_tests:
        return f"it breaks {counted(len(fix.review.broken_tests), 'test')}"
    return "it passes only by changing the tests" if fix.review.hides_failures else "tests still fail"


def _how_to_apply(result: Result) -> str:
    option = {"uncertain": " --require uncertain", "workaround": " --require any"}.get(
        result.fixes[0].grade or "", ""
    )
    return f"--apply{option} writes the best fix."


def _mended_methods(result: Result) -> list[str]:
    """Those of the causes that the partial fix mends whole, if they are few enough to type."""
    green = set(result.fixes[0].turned_green)
    tests = (test for each in result.causes if green.issuperset(each.tests) for test in each.tests)
    failing = set(map(without_arguments, result.fixes[0].still_failing))
    methods = [each for each in dict.fromkeys(map(without_arguments, tests)) if each not in failing]
    return methods if len(methods) <= _SHOWN_TESTS else []


def _passing(result: Result) -> str:
    if result.flaky_tests:
        return "No test fails reliably."
    if not result.not_run:
        return "The tests already pass."
    return {0: "No test ran to its end.", 1: "The one test that ran passes."}.get(
        result.tests_passed, f"The {result.tests_passed} tests that ran pass."
    )
