"""Has the user's own Maven or Gradle run the tests, confined, in a scratch copy."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mutemapr.confinement.sandbox import Sandbox
from mutemapr.errors import UserError
from mutemapr.jvm.command import agent_option, sandbox_options
from mutemapr.jvm.process import StoppedError
from mutemapr.jvm.scratch_copy import ScratchCopy, remove
from mutemapr.project import gradle, maven
from mutemapr.project.description import Project
from mutemapr.project.failure import cause_of
from mutemapr.project.reports import ReportedTest, report_folders, reports_in
from mutemapr.project.tool import ToolRunner
from mutemapr.repair.execution.pool import Worker

_COMMANDS = {"maven": maven.test_command, "gradle": gradle.test_command}

# The build failed, and for this reason alone.
_TESTS_FAILED = re.compile(
    r"Failed to execute goal .*(surefire|failsafe).*: There are test failures|^> There were failing tests",
    re.MULTILINE,
)


@dataclass(frozen=True)
class BuildRun:
    # As the user would type it.
    command: str
    tests: tuple[ReportedTest, ...] = ()
    # Why it failed, if no test is the reason.
    error: str | None = None
    # Whether anything in it was refused a write or the network.
    was_hindered: bool = False


def run_build(
    project: Project,
    java_home: Path | None,
    sources: Mapping[Path, bytes | None],
    seconds: float,
    worker: Worker,
    classes: Sequence[str] = (),
) -> BuildRun:
    """With the `sources` in place of the saved ones, for at most that long. Without `classes`, all tests."""
    conditions, scratch_copy = worker.conditions, worker.scratch_copy(project.root)
    has_network = conditions.external.admits_candidates
    sandbox = Sandbox(conditions.limits, has_network)
    try:
        runner = ToolRunner(scratch_copy.folder, java_home, conditions.stop, project.settings)
        name, words, added = _COMMANDS[project.tool](
            project, runner, sandbox.folder, not has_network, classes
        )
        if problem := _prepare(scratch_copy, project, sources):
            return BuildRun(name, error=problem)
        options = sandbox_options(sandbox) + [agent_option(sandbox)] * (
            not conditions.limits.protection.seccomp
        )
        environment = runner.environment(" ".join(f'"{each}"' for each in options)) | added
        environment = {key: scratch_copy.relocated(value) for key, value in environment.items()}
        command, environment = sandbox.confined(
            words, {**environment, "PWD": str(scratch_copy.folder)}, is_build=True
        )
        try:
            with conditions.external.turn(has_network):
                outcome = replace(runner, deadline=time.monotonic() + seconds).run(command, environment)
        except UserError as error:
            if conditions.stop.is_set():
                raise StoppedError from error
            return BuildRun(name, error=str(error))
        tests = tuple(test for report in reports_in(_reports(scratch_copy, project)) for test in report.tests)
        problem = None if tests else "It wrote no test report."
        if not (outcome.succeeded or _TESTS_FAILED.search(outcome.output)):
            problem = cause_of(outcome.output)
        assert project.installation
        # Gradle opens even its read-only cache for writing at first.
        return BuildRun(name, tests, problem, sandbox.has_refused(project.installation.repository.resolve()))
    finally:
        remove(sandbox.folder)
        scratch_copy.refresh()


def _prepare(scratch_copy: ScratchCopy, project: Project, sources: Mapping[Path, bytes | None]) -> str | None:
    """What is in the way, if anything. No class and no report of an earlier build stays."""
    scratch_copy.refresh()
    built = [each for source_set in project.source_sets for each in source_set.outputs]
    # Maven 4 would go by that record, and delete the original classes.
    outputs = map(scratch_copy.copy_of, [*built, *(each.with_name("maven-status") for each in built)])
    roots = [scratch_copy.copy_of(root) for source_set in project.source_sets for root in source_set.roots]
    for folder in filter(None, (*outputs, *_reports(scratch_copy, project))):
        if scratch_copy.holds(folder) and not any(root and root.is_relative_to(folder) for root in roots):
            remove(folder)
    outside = [path for path, data in sources.items() if not scratch_copy.write(path, data)]
    return f"{outside[0]} is outside the project's folder." if outside else None


def _reports(scratch_copy: ScratchCopy, project: Project) -> list[Path]:
    folders = [
        copy for m in project.modules for each in report_folders(m) if (copy := scratch_copy.copy_of(each))
    ]
    # Gradle's `test` may bring other test tasks along.
    return folders + [
        other for each in folders if project.tool == "gradle" for other in each.parent.glob("*/")
    ]
