"""Runs test classes on the unchanged code: first those that show the bug, then those that a fix needs."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from mutemapr.errors import UserError
from mutemapr.jvm.outcome import EntryClass, Group, Outcome, Survey, top_level
from mutemapr.project.description import Module
from mutemapr.project.reports import Report, failing_classes, report_folders, reports_in
from mutemapr.repair.baseline.coverage_cache import CoverageCache
from mutemapr.repair.baseline.dependencies import Dependencies
from mutemapr.repair.baseline.outcomes import Baseline, classes_of
from mutemapr.repair.baseline.patience import waited_for
from mutemapr.repair.baseline.targets import named_entries
from mutemapr.repair.execution.pool import Worker, WorkerPool
from mutemapr.repair.request import Request
from mutemapr.repair.workspace.build import Build

# Beside the classes that it starts from, the first run takes their closest neighbours for this long.
_MILLIS_FOR_NEIGHBOURS = 4000
_MILLIS_FOR_THEIR_TESTS = 1000
# A suite this quick is simply run, whatever the cache and the reports say.
_MILLIS_OF_SHORT_SUITE = 10_000
_MARKS_OF_TESTS = {
    *(f"org.junit.{each}" for each in ("Test", "runner.RunWith", "platform.suite.api.Suite")),
    *(f"org.junit.jupiter.api.{each}" for each in ("Test", "RepeatedTest", "TestFactory", "TestTemplate")),
    "org.junit.jupiter.params.ParameterizedTest",
    "org.testng.annotations.Test",
    "net.jqwik.api.Example",
    "net.jqwik.api.Property",
    "com.tngtech.archunit.junit.ArchTest",
}


class Suite:
    def __init__(
        self, build: Build, pool: WorkerPool, limit_millis: int, progress: Callable[[str], None]
    ) -> None:
        self.dependencies = Dependencies(build)
        self._build, self._pool, self._progress = build, pool, progress
        self._modules = build.program.project.modules
        self.entries = [(each.name, name) for each in self._modules for name in build.test_classes(each)]
        self._cache = CoverageCache(build, self.dependencies, pool.jdk)
        self._known = Survey()
        self._may_widen = False
        self._is_patient = True
        self._may_be_warm = False
        # How long each class has taken, of those that ran to their end.
        self._millis: dict[EntryClass, int] = {}
        self.tests_run = 0
        self.baseline = Baseline(build, limit_millis, pool.external.admits_candidates)

    @property
    def unknown(self) -> list[EntryClass]:
        """The classes that have neither run nor been found in the cache."""
        return [each for each in self.entries if each not in self._known.entries]

    @property
    def without_engine(self) -> list[EntryClass]:
        """The classes that are marked as tests, but in which no framework found any, filters aside."""
        launches = {each.name: each.launch for each in self._modules}
        return [
            entry
            for entry in sorted(self._known.without_engine)
            if self._is_marked(entry) and not launches[entry[0]].filters_tests
        ]

    def may_hold_tests(self, entry: EntryClass) -> bool:
        known = self.dependencies
        return not known.is_java(entry) or self._is_marked(entry) or known.inherits_or_holds_tests(entry)

    def seconds(self) -> float | None:
        """How long the build's tests take. None if neither our runs nor its reports tell."""
        settings = self._build.program.project.settings
        ours = sum(self._millis.values()) / 1000
        if self._millis.keys() >= set(self.entries) and not (settings.include or settings.exclude):
            return ours
        return max(ours, self._reported_seconds) if self._has_full_reports else None

    @property
    def is_short(self) -> bool:
        return (seconds := self.seconds()) is not None and 1000 * seconds < _MILLIS_OF_SHORT_SUITE

    def first_run(self, request: Request) -> None:
        self._progress("Running the tests")
        worker = self._pool.spare
        cached = self._cache.read()
        self._is_patient = not request.is_after_save
        self._may_be_warm = request.is_incremental
        if request.is_incremental or sum(each.millis for each in cached.outcomes) > _MILLIS_OF_SHORT_SUITE:
            self._known = cached
            self._time(cached)
        is_whole = not self._known.entries
        if starting := self._starting_entries(request):
            self._start_from(starting, worker)
        else:
            self._learn(self._run(self.unknown, worker))
        is_whole = is_whole and (not starting or len(starting) == len(self.entries))
        # A test that passes when it is named may still fail in the company that the build gives it.
        is_settled = (
            starting
            and request.tests
            and not self.is_short
            and not set(starting) & set(self._reported_failures)
        )
        if request.is_incremental:
            for module in {module for module, _ in self.entries}:
                worker.warm_runner(self._build, module).start()
        self._may_widen = not (request.is_incremental or is_whole or is_settled)
        if all(outcome.skipped for outcome in self._known.outcomes) and not self.unknown:
            raise UserError(_why_no_tests(self._build))

    def run_reaching(self, files: Iterable[str]) -> None:
        """In place of a first run: the classes that may reach these files, as far as the cache lacks them."""
        self._known = self._cache.read()
        self.catch_up(self.unknown_reaching(files), self._pool.spare)

    def widen(self) -> bool:
        """For when no failure is left to fix: "all pass" takes one run of all. Whether that ran now."""
        if self._may_widen:
            self._learn(self._run(self.entries, self._pool.spare))
            self._may_widen = False
            return True
        return False

    def unknown_reaching(self, files: Iterable[str] | None) -> list[EntryClass]:
        """The unknown classes that may reach these files; all, for None."""
        return self.unknown if files is None else self.dependencies.affected(self.unknown, files)

    def catch_up(self, entries: Collection[EntryClass], worker: Worker) -> None:
        self._learn(self._run(entries, worker))
        self.baseline.index()

    def _is_marked(self, entry: EntryClass) -> bool:
        return not _MARKS_OF_TESTS.isdisjoint(self.dependencies.mentions(entry))

    def _starting_entries(self, request: Request) -> list[EntryClass]:
        if request.tests:
            units = (unit for unit in self._build.program.units if unit.is_test)
            classes = [each.name for unit in units for each in self._build.classes(unit)]
            classes += [name for _, name in self.entries]
            return named_entries(request.tests, self.entries, classes)
        if request.is_incremental or 1000 * self._reported_seconds < _MILLIS_OF_SHORT_SUITE:
            return []
        return self._reported_failures

    @cached_property
    def _reports(self) -> list[Report]:
        return list(reports_in(folder for module in self._modules for folder in report_folders(module)))

    @cached_property
    def _has_full_reports(self) -> bool:
        """After a run of a few classes, they say little of the rest."""
        expected = {top_level(each[1]) for each in self.entries if self.may_hold_tests(each)}
        reported = {test.suite for report in self._reports for test in report.tests}
        return bool(reported) and 2 * len(reported) >= len(expected)

    @property
    def _reported_seconds(self) -> float:
        return sum(each.seconds for each in self._reports)

    @cached_property
    def _reported_failures(self) -> list[EntryClass]:
        failing = {module.name: failing_classes(report_folders(module)) for module in self._modules}
        return [each for each in self.entries if top_level(each[1]) in failing[each[0]]]

    def _start_from(self, starting: Sequence[EntryClass], worker: Worker) -> None:
        modules = {module for module, _ in starting}
        others = (each for each in self.unknown if each[0] in modules and each not in starting)
        survey = self._run(starting, worker, self.dependencies.closest_first(others, starting))
        # A neighbour may fail only because it is slow, or ran out of its usual order.
        doubtful = {each.test[:2] for each in survey.outcomes if each.failure} - set(starting)
        self._learn(survey.without(doubtful))

    def _run(
        self, entries: Collection[EntryClass], worker: Worker, neighbours: Sequence[EntryClass] = ()
    ) -> Survey:
        survey, limit, required = Survey(), self.baseline.limit_millis, set(entries)
        ordered = [*(each for each in self.entries if each in required), *neighbours]
        for module in self._modules:
            own = (entry for entry in ordered if entry[0] == module.name)
            groups = [
                Group(each[1], None, limit)
                if each in required
                else Group(each[1], None, _MILLIS_FOR_THEIR_TESTS, is_optional=True)
                for each in own
            ]
            if groups and (own_survey := self._run_warm(module, groups, worker)):
                survey |= own_survey
            elif groups:
                with worker.fresh_runner(self._build, module, "instrumented", is_first_run=True) as runner:
                    own_survey = runner.survey(
                        groups,
                        probes=max(1, self._build.program.probe_count),
                        watch=self._count,
                        millis_for_optional=_MILLIS_FOR_NEIGHBOURS,
                    )
                survey |= self._with_patience(own_survey, required, module, worker)
        self._time(survey)
        return survey

    def _run_warm(self, module: Module, groups: Sequence[Group], worker: Worker) -> Survey | None:
        """In a JVM that is running already, if the tests use no library that loads classes itself."""
        entries = [(module.name, each.entry) for each in groups]
        if not (self._may_be_warm and worker.has_warm_jvm(module.name)) or self.dependencies.affected(
            entries, ()
        ):
            return None
        runner, probes = worker.warm_runner(self._build, module.name), max(1, self._build.program.probe_count)
        survey = runner.survey(groups, (), probes, self._count, _MILLIS_FOR_NEIGHBOURS)
        return None if any(each.is_external or each.ran_away for each in survey.outcomes) else survey

    def _count(self, _: Outcome) -> None:
        self.tests_run += 1
        self._progress(f"Running the tests: {self.tests_run} done")

    def _with_patience(
        self, survey: Survey, required: set[EntryClass], module: Module, worker: Worker
    ) -> Survey:
        """Once a test has outlasted it, the code is likely to hang others too."""
        stopped = required & classes_of(each for each in survey.outcomes if each.was_stopped)
        if stopped and self._is_patient:
            self._progress("Giving slow tests more time")
            survey = waited_for(survey, stopped, module, self.baseline, worker)
            self._is_patient = not any(
                each.was_stopped and each.test[:2] in stopped for each in survey.outcomes
            )
        return survey

    def _time(self, survey: Survey) -> None:
        ended = survey.entries - classes_of(each for each in survey.outcomes if each.was_stopped)
        self._millis |= dict.fromkeys(ended, 0)
        for each in (each for each in survey.outcomes if each.test[:2] in ended):
            self._millis[each.test[:2]] += each.millis

    def _learn(self, survey: Survey) -> None:
        _check_framework(survey)
        self._known = self._known.without(survey.entries) | survey
        self.baseline.take(self._known)
        names = {module for module, _ in survey.entries}
        self._cache.write(self._known, [each for each in self._modules if each.name in names])


def _check_framework(survey: Survey) -> None:
    """A method that our runner misses in the framework is no failure of the user's tests."""
    for each in survey.outcomes:
        if each.failure == "java.lang.NoSuchMethodError" and "".join(each.frames[:1]).startswith("mutemapr/"):
            raise UserError(
                f"MuTemAPR cannot run {each.name} on this version of its test framework, which lacks "
                f"{each.message}. Use a later version."
            )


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
