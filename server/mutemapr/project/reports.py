"""The XML reports in which Surefire and Gradle write down how tests went."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from mutemapr.project.description import Module

_USUAL_FOLDERS = ("target/surefire-reports", "build/test-results/test")
# Surefire writes this one report for all of TestNG's classes.
_ALL_OF_TESTNG = "TestSuite"


@dataclass(frozen=True)
class ReportedTest:
    # The top-level class that the report is named after.
    suite: str
    # These two may be display names.
    owner: str
    name: str
    status: Literal["passed", "failed", "skipped"]
    # The class of what was thrown, and its message.
    exception: str
    message: str

    @property
    def full_name(self) -> str:
        """As shop.CartTest#total, for each of its invocations."""
        owner = self.owner if self.owner.startswith(self.suite) else self.suite
        return f"{owner}#{without_arguments(self.name)}".removesuffix("#")


@dataclass(frozen=True)
class Report:
    tests: tuple[ReportedTest, ...]
    seconds: float


def report_folders(module: Module) -> list[Path]:
    own = module.launch.reports
    return [own] if own else [module.folder / each for each in _USUAL_FOLDERS]


def reports_in(folders: Iterable[Path]) -> Iterator[Report]:
    """One that cannot be read is passed over."""
    for file in (file for folder in dict.fromkeys(folders) for file in sorted(folder.glob("TEST-*.xml"))):
        with contextlib.suppress(OSError, ElementTree.ParseError, LookupError, ValueError):
            root, name = ElementTree.parse(file).getroot(), file.stem.removeprefix("TEST-")
            tests = tuple(_test(name, case) for case in root.iter("testcase"))
            yield Report(tests, float(root.get("time", "0").replace(",", "")))


def failing_classes(folders: Iterable[Path]) -> set[str]:
    """The top-level ones that failed when the user last ran the tests."""
    tests = (test for report in reports_in(folders) for test in report.tests)
    return {name for t in tests if t.status == "failed" for name in (t.suite, t.owner.partition("$")[0])}


def without_arguments(name: str) -> str:
    return re.sub(r"(?<=[\w$])[(\[{].*", "", name, flags=re.DOTALL)


def _test(report: str, case: ElementTree.Element) -> ReportedTest:
    owner = case.get("classname", "")
    suite = owner if report == _ALL_OF_TESTNG else report
    names = suite.partition("$")[0], owner, case.get("name", "")
    if failure := [each for each in case if each.tag in ("failure", "error")]:
        return ReportedTest(*names, "failed", failure[0].get("type", ""), failure[0].get("message", ""))
    return ReportedTest(*names, "passed" if case.find("skipped") is None else "skipped", "", "")
