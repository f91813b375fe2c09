"""Names whatever the build would run and we did not, each with its reason."""

from collections.abc import Iterator, Set
from dataclasses import replace
from pathlib import Path

from mutemapr.jvm.outcome import EntryClass, Outcome, top_level
from mutemapr.project.description import Module, NotRun
from mutemapr.project.team import FILE
from mutemapr.repair.baseline.outcomes import Baseline, classes_of, needs_to_write
from mutemapr.repair.baseline.suite import Suite

_EXTERNAL = "it uses the network or starts a process, which no candidate may without --allow-external"
_FLAKY = "it both passed and failed on your own code"
_SKIPPED = "an assumption skipped it"
_NO_ENGINE = "no engine on the tests' class path runs it"
UNAFFECTED = "it runs no changed code, and shares no state with a test that does"
UNREACHED = "it cannot reach the changed file"
_UNNEEDED = "it was not needed to find the failures"
_UNNAMED = "--test does not name it"
_FURTHER_TASK = "it runs only if --test names one of its own classes, or if it failed when Gradle last ran it"
MAY_BE_REFUSED = (
    "it fails in the confined build, perhaps only for want of the network or of a folder to write to"
)


def build_not_run(command: str, error: str) -> NotRun:
    return NotRun(command, f"it does not work in the confined scratch copy. {error}")


def not_run(
    suite: Suite, has_patterns: bool, confirmed: Set[EntryClass] | None, ran_in_build: Set[str]
) -> Iterator[NotRun]:
    """`confirmed` are the classes that the best fix was tested with. The build ran those `ran_in_build`."""
    baseline = suite.baseline
    project = baseline.build.program.project
    left_to_build = classes_of(baseline.overruled.values())
    for each in baseline.outcomes.values():
        if each.test[:2] not in left_to_build and (why := _why_set_aside(each, baseline)):
            yield NotRun(each.name, why)
    classes = dict.fromkeys(suite.without_engine, _NO_ENGINE)
    if confirmed is None:
        classes |= dict.fromkeys(suite.unknown, _UNNAMED if has_patterns else _UNNEEDED)
    else:
        classes |= dict.fromkeys(suite.unknown, UNREACHED)
        classes |= dict.fromkeys(sorted(classes_of(baseline.usable) - confirmed), UNAFFECTED)
    for entry, why in classes.items():
        if top_level(entry[1]) not in ran_in_build and suite.may_hold_tests(entry):
            yield NotRun(entry[1], why)
    for module in project.modules:
        yield from (each for each in _left_out_of(module, suite) if each.what not in ran_in_build)
        yield from module.not_run
        yield from (NotRun(each.name, _FURTHER_TASK) for each in module.undescribed_tasks)
    yield from (NotRun(each, f"{FILE} excludes it") for each in project.settings.exclude if "#" in each)
    names = {module.name for module in project.modules}
    for module in project.left_out:
        if names.intersection(module.dependencies) and module.test.files():
            yield NotRun(
                f"the tests of {module.name}", f"it is not in the folder named; run this in {project.root}"
            )


def _why_set_aside(test: Outcome, baseline: Baseline) -> str | None:
    if test.is_external and not baseline.allows_external:
        return _EXTERNAL
    if needs_to_write(test):
        return f"it needs to write to {test.refused_write}. {how_to_allow(test.refused_write or '')}"
    if test.test in baseline.flaky:
        return _FLAKY
    if baseline.is_unfinished(test):
        return "it did not end in time. Raise --timeout if it is slow, or name it with --test if it hangs"
    return _SKIPPED if test.skipped else None


def how_to_allow(file: str) -> str:
    folder = Path(file) if Path(file).is_dir() else Path(file).parent
    return f"To allow that, add {folder} to tests.writable in {FILE}"


def _left_out_of(module: Module, suite: Suite) -> Iterator[NotRun]:
    """The classes of the executions that were not asked for, and those that the team has excluded."""
    build = suite.baseline.build
    chosen = {each.name for each in build.program.project.modules}
    for execution in module.executions:
        if (further := module.module_for(execution)).name not in chosen:
            why = f"{execution.name} runs it after `mvn test`; name it with --test to run and repair it"
            yield from (NotRun(name, why) for name in build.classes_run_by(module, further.launch))
    unfiltered = replace(module.launch, class_filters=module.launch.class_filters[:-1])
    for name in sorted(set(build.classes_run_by(module, unfiltered)) - set(build.test_classes(module))):
        if suite.may_hold_tests((module.name, name)):
            yield NotRun(name, f"{FILE} excludes it")
