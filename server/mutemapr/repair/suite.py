"""Runs test classes on the unchanged code: first those that show the bug, then those that a fix needs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count

from mutemapr.errors import UserError
from mutemapr.jvm.outcome import Entry, Group
from mutemapr.jvm.runner import Survey
from mutemapr.project.reports import last_reports
from mutemapr.repair.baseline import Baseline
from mutemapr.repair.build import Build
from mutemapr.repair.coverage_cache import CoverageCache
from mutemapr.repair.crew import Crew, Station
from mutemapr.repair.dependencies import Dependencies
from mutemapr.repair.request import Request
from mutemapr.repair.targets import named_entries

# Beside the classes that it starts from, the first run takes their closest neighbours for this long.
_MILLIS_FOR_NEIGHBOURS = 4000
_MILLIS_FOR_THEIR_TESTS = 1000
# A suite this quick is simply run, whatever the cache and the reports say.
_MILLIS_OF_SHORT_SUITE = 10_000


class Suite:
    def __init__(self, build: Build, crew: Crew, limit_millis: int, progress: Callable[[str], None]) -> None:
        self.dependencies = Dependencies(build)
        self._build, self._crew, self._progress = build, crew, progress
        self._modules = build.program.project.modules
        self._entries = [(each.name, name) for each in self._modules for name in build.test_classes(each)]
        self._cache = CoverageCache(build, self.dependencies, crew.jdk)
        self._known = Survey()
        # Those that ran this time, and did not come from the cache.
        self._seen: set[Entry] = set()
        self._may_widen = False
        self._counter = count(1)
        self.baseline = Baseline(build, limit_millis, crew.door.admits_candidates)

    @property
    def unknown(self) -> list[Entry]:
        """The classes that have neither run nor been found in the cache."""
        return [each for each in self._entries if each not in self._known.entries]

    def first_run(self, request: Request, trusts_cache: bool) -> None:
        self._progress("Running the tests")
        station = self._crew.spare
        cached = self._cache.read() if trusts_cache else Survey()
        if request.is_after_save or sum(each.millis for each in cached.outcomes) > _MILLIS_OF_SHORT_SUITE:
            self._known = cached
        if starting := self._starting_entries(request):
            self._start_from(starting, station)
        else:
            self._learn(self._run(self.unknown, station))
        self._may_widen = not (request.is_after_save or (starting and request.tests))
        if all(outcome.skipped for outcome in self._known.outcomes) and not self.unknown:
            raise UserError(_why_no_tests(self._build))

    def widen(self) -> bool:
        """For when no failure is left to fix, since "all pass" must be no guess. Whether more tests ran."""
        entries = self.unknown or [each for each in self._entries if each not in self._seen]
        if self._may_widen and entries:
            self._learn(self._run(entries, self._crew.spare))
        return self._may_widen and bool(entries)

    def catch_up(self, files: Iterable[str] | None, station: Station) -> bool:
        """Runs the unknown classes that may reach these files; all, for None. Whether there were any."""
        entries = self.unknown if files is None else self.dependencies.affected(self.unknown, files)
        if entries:
            self._learn(self._run(entries, station))
        return bool(entries)

    def _starting_entries(self, request: Request) -> list[Entry]:
        if request.tests:
            units = (unit for unit in self._build.program.units if unit.is_test)
            classes = [each.name for unit in units for each in self._build.classes(unit)]
            return named_entries(request.tests, self._entries, classes)
        reports = last_reports(self._build.program.project)
        if request.is_after_save or 1000 * reports.seconds < _MILLIS_OF_SHORT_SUITE:
            return []
        return [each for each in self._entries if (each[0], each[1].partition("$")[0]) in reports.failing]

    def _start_from(self, starting: Sequence[Entry], station: Station) -> None:
        modules = {module for module, _ in starting}
        others = (each for each in self.unknown if each[0] in modules and each not in starting)
        survey = self._run(starting, station, self.dependencies.closest_first(others, starting))
        # A neighbour may fail only because it is slow, or ran out of its usual order.
        doubtful = {each.test[:2] for each in survey.outcomes if each.failure} - set(starting)
        self._learn(survey.without(doubtful))

    def _run(self, entries: Collection[Entry], station: Station, neighbours: Sequence[Entry] = ()) -> Survey:
        survey, limit, required = Survey(), self.baseline.limit_millis, set(entries)
        ordered = [*(each for each in self._entries if each in required), *neighbours]
        for module in self._modules:
            own = (entry for entry in ordered if entry[0] == module.name)
            groups = [
                Group(each[1], None, limit)
                if each in required
                else Group(each[1], None, _MILLIS_FOR_THEIR_TESTS, is_optional=True)
                for each in own
            ]
            if groups:
                with station.fresh_runner(self._build, module, "probed") as runner:
                    survey |= runner.survey(
                        groups,
                        probes=max(1, self._build.program.probe_count),
                        watch=lambda _: self._progress(f"Ran {next(self._counter)} tests"),
                        is_first_run=True,
                        millis_for_optional=_MILLIS_FOR_NEIGHBOURS,
                    )
        return survey

    def _learn(self, survey: Survey) -> None:
        self._known = self._known.without(survey.entries) | survey
        self._seen |= survey.entries
        self.baseline.take(self._known)
        names = {module for module, _ in survey.entries}
        self._cache.write(self._known, [each for each in self._modules if each.name in names])


def _why_no_tests(build: Build) -> str:
    modules = build.program.project.modules
    roots = ", ".join(str(root) for module in modules for root in module.test.roots[:1]) or "this project"
    jars = " ".join(entry.name for module in modules for entry in module.launch.classpath)
    if not any(file.unit.is_test for file in build.program.files.values()):
        return f"There are no tests in {roots}. Write one that fails because of the bug, and run this again."
    if not any(build.test_classes(module) for module in modules):
        return (
            f"The build's filters admit none of the classes in {roots}. Name a test class such as CartTest."
        )
    if "junit-jupiter-api" in jars and not ("junit-platform-launcher" in jars and "jupiter-engine" in jars):
        return "The tests need junit-jupiter-engine and junit-platform-launcher. Add them to the class path."
    return (
        f"No test ran in {roots}: none is marked as a test of JUnit or TestNG, or all are disabled or "
        "filtered out. Check that the build runs them."
    )
