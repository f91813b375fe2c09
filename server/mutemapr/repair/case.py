"""What is known of one repair once its tests have run, and how that becomes its result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.expectations import failure_of
from mutemapr.repair.history import History
from mutemapr.repair.judge import Judge
from mutemapr.repair.request import Request
from mutemapr.repair.result import Failure, Repair, Result, Stats, Status, Suspect
from mutemapr.repair.search import Search
from mutemapr.repair.shortlist import names_of
from mutemapr.repair.suite import Suite
from mutemapr.repair.targets import targeted

_SHOWN_SUSPECTS = 200
_NAMED_TESTS = 5


@dataclass(frozen=True)
class Case:
    request: Request
    suite: Suite
    judge: Judge
    history: History
    # None if there is no failure that candidates may meet.
    search: Search | None

    def failures(self) -> tuple[Failure, ...]:
        failing = list(self.suite.baseline.targets.values()) or self._failing_outside()
        return tuple(failure_of(each) for _, each in sorted({each.name: each for each in failing}.items()))

    def result(self, fixes: Sequence[Repair], stats: Stats) -> Result:
        baseline, failures = self.suite.baseline, self.failures()
        status: Status = "not-repaired" if failures else "already-passing"
        if fixes:
            status = "repaired" if fixes[0].verified else "partial"
        external = {
            each.name for each in baseline.outcomes.values() if each.goes_outside
        } | self.judge.stopped
        return Result(
            baseline.build.program.project,
            status,
            stats,
            failures=failures,
            external_tests=tuple(sorted(external)),
            flaky_tests=names_of(list(baseline.flaky.values())),
            suspicious=self._suspects(),
            fixes=tuple(fixes),
            notes=tuple(self._notes(status, bool(external))),
        )

    def _suspects(self) -> tuple[Suspect, ...]:
        suspects: dict[tuple[Path, int], Suspect] = {}
        places = self.search.first.places if self.search else ()
        for place in sorted(places, key=lambda each: -round(each.ochiai, 6)):
            path = place.file.path
            suspects.setdefault((path, place.line), Suspect(path, place.line, place.ochiai))
        return tuple(suspects.values())[:_SHOWN_SUSPECTS]

    def _notes(self, status: Status, has_external: bool) -> Iterator[str]:
        baseline = self.suite.baseline
        yield from baseline.build.program.notes
        if has_external and not baseline.allows_external and not self.request.is_after_save:
            yield (
                "No candidate may open a socket or start a process, so the tests that do were left out. If "
                "nothing of value is behind them, pass --allow-external (in an editor: repair.allowExternal)."
            )
        known = baseline.targets.keys() | baseline.flaky.keys()
        others = names_of([each for each in self._failing() if each.test not in known])
        if others and baseline.targets:
            more = f" and {len(others) - _NAMED_TESTS} more" * (len(others) > _NAMED_TESTS)
            yield f"These tests fail too, and were not repaired: {', '.join(others[:_NAMED_TESTS])}{more}."
        for each in baseline.outcomes.values() if status != "repaired" else ():
            if each.test in baseline.targets and each.millis >= baseline.limit_millis:
                yield (
                    f"{each.name} was stopped after {each.millis // 1000} seconds and counts as failing. If "
                    f"it is only slow, raise --timeout or leave it out with --test '!{each.name}'."
                )
        if self.search and not self.search.first.places:
            yield "The failing tests run no main code that may be edited. Name a line with --at."

    def _failing(self) -> list[Outcome]:
        """Those that were asked for. After a save, an external one fails because it is refused."""
        named = targeted(self.request.tests, list(self.suite.baseline.outcomes.values()))
        return [
            each for each in named if each.failure and not (each.goes_outside and self.request.is_after_save)
        ]

    def _failing_outside(self) -> list[Outcome]:
        return [each for each in self._failing() if not self.suite.baseline.is_usable(each)]
