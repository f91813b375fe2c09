"""Each verdict on a generated project is held against `mvn test`. MUTEMAPR_PROJECTS says on how many."""

import os
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from mutemapr.repair import loop
from mutemapr.repair.confirm import selection
from mutemapr.repair.request import Request
from mutemapr.repair.session import RepairSession
from tests.builds.generated import generate

STATUSES = {"failure": "failed", "error": "failed", "skipped": "skipped"}


def maven_test(folder):
    """How often each test method had each status."""
    shutil.rmtree(folder / "target", ignore_errors=True)
    done = subprocess.run(["mvn", "-q", "-B", "test"], cwd=folder, capture_output=True)
    found = {status: Counter() for status in ("passed", "failed", "skipped")}
    for report in folder.glob("target/surefire-reports/TEST-*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            status = next((STATUSES[each.tag] for each in case if each.tag in STATUSES), "passed")
            method = case.get("name").partition("(")[0]  # none for a class's set-up or clean-up
            found[status][f"{case.get('classname')}#{method}".removesuffix("#")] += 1
    assert (done.returncode != 0) == bool(found["failed"]), done.stdout.decode()
    return found


@pytest.mark.parametrize("seed", range(int(os.environ.get("MUTEMAPR_PROJECTS", "3"))))
def test_maven_agrees(seed, tmp_path, monkeypatch, record_property):
    # Three in four get no help from the build, and no suite counts as so quick that all of it confirms.
    request = Request(timeout=4, top=1, verify="affected" if seed % 4 else None)
    monkeypatch.setattr(selection, "_MILLIS_OF_QUICK_TESTS", 0)
    monkeypatch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
    folder = generate(tmp_path.resolve() / "project", seed)
    with RepairSession(folder, prior_only=True, jobs=1) as session:
        result = session.repair(request)
    record_property("status", result.status)

    before = maven_test(folder)
    assert {name.partition("[")[0] for name in result.failing_tests} == set(before["failed"])
    assert (result.status == "already-passing") == (not before["failed"])
    assert not result.flaky_tests
    if result.status == "repaired":
        for change in result.fixes[0].changes:
            change.path.write_text(change.after)
        after = maven_test(folder)
        assert not after["failed"]
        fixed = Counter({name: count for name, count in before["failed"].items() if "#" in name})
        assert after["passed"] >= before["passed"] + fixed
        assert after["skipped"] <= before["skipped"]
