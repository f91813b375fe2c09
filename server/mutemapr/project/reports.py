"""What Surefire or Gradle wrote down when the user last ran the tests."""

import contextlib
from dataclasses import dataclass, field
from xml.etree import ElementTree

from mutemapr.project.description import Project

_FILES = ("target/surefire-reports/TEST-*.xml", "build/test-results/test/TEST-*.xml")


@dataclass
class Reports:
    # Each a module and a top-level class.
    failing: set[tuple[str, str]] = field(default_factory=set)
    seconds: float = 0


def last_reports(project: Project) -> Reports:
    """They only say where to start, so one that cannot be read is passed over."""
    reports = Reports()
    for module in project.modules:
        for file in (file for pattern in _FILES for file in module.folder.glob(pattern)):
            with contextlib.suppress(OSError, ElementTree.ParseError, LookupError, ValueError):
                suite = ElementTree.parse(file).getroot()
                for case in suite.iter("testcase"):
                    if case.find("failure") is not None or case.find("error") is not None:
                        # Either may be a display name instead.
                        names = case.get("classname", ""), file.stem.removeprefix("TEST-")
                        reports.failing.update((module.name, name.partition("$")[0]) for name in names)
                reports.seconds += float(suite.get("time", "0").replace(",", ""))
    return reports
