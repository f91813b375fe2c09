"""Which test classes run when the suite is too long to run whole."""

import pytest

from mutemapr.jvm.process import Jvm
from mutemapr.repair import loop, session
from mutemapr.repair.baseline import suite
from mutemapr.repair.confirm import selection
from mutemapr.repair.request import Request
from tests.repair.projects import MAIN, OnlyOperators, options, write

MAIN_CLASSES = {
    "Tax": "public class Tax { public static int on(int net, int rate) {\n return net - rate; } }",
    "Bill": "class Bill { static int total() { return Tax.on(3, 6); } static int items() { return 3; } }",
    "Name": "class Name { static int length() { return 4; } }",
}
# Both `+` and `*` fix TaxTest. Only BillTest, which the first run leaves out, rules out the `+`.
ASSERTIONS = {
    "TaxTest": "assertEquals(4, Tax.on(2, 2));",
    "BillTest": "assertNotEquals(9, Bill.total());",
    "ItemsTest": "assertEquals(3, Bill.items());",
    "NameTest": "assertEquals(4, Name.length());",
    "MirrorTest": 'assertNotNull(Class.forName("T".concat("ax")));',
}
TEST = "public class %s { @Test public void runs() throws Exception { %s } }"
REPORT = '<testsuite time="600"><testcase classname="%s" name="runs"><failure/></testcase></testsuite>'


class Project:
    def __init__(self, folder, running, started):
        self.folder, self._session, self.started = folder, running, started
        write(folder, **MAIN_CLASSES, **{name: TEST % (name, code) for name, code in ASSERTIONS.items()})

    def repair(self, *tests, **more):
        """The result, and the test classes that ran."""
        self.started.clear()
        result = self._session.repair(Request(tests, top=1, **more))
        return result, {name.removesuffix("Test") for name in self.started}

    def edit(self, name, old, new):
        file = self.folder / MAIN / f"{name}.java"
        file.write_text(file.read_text().replace(old, new))

    def report(self, failing):
        file = self.folder / f"target/surefire-reports/TEST-{failing}.xml"
        file.parent.mkdir(parents=True)
        file.write_text(REPORT % failing)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Its suite counts as a long one."""
    monkeypatch.setattr(suite, "_MILLIS_FOR_NEIGHBOURS", 0)
    monkeypatch.setattr(suite, "_MILLIS_OF_SHORT_SUITE", -1)
    monkeypatch.setattr(selection, "_MILLIS_OF_QUICK_TESTS", 0)
    monkeypatch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
    monkeypatch.setattr(session, "DecoderPool", OnlyOperators)
    started = []

    def receive(*given, real=Jvm.receive, **more):
        reply = real(*given, **more)
        started.extend([reply["started"]["entry"]] if reply.get("started", {}).get("id") else [])
        return reply

    monkeypatch.setattr(Jvm, "receive", receive)
    with session.RepairSession(tmp_path / "shop", options(), prior_only=True, jobs=1) as running:
        yield Project(tmp_path / "shop", running, started)


def test_it_runs_what_may_be_affected_and_next_time_what_was(project):
    result, ran = project.repair("TaxTest")
    (fix,) = result.fixes
    assert "net * rate" in fix.changes[0].after
    assert ran == {"Tax", "Bill", "Items", "Mirror"}
    assert (fix.tests_run, fix.tests_not_run) == (2, 3)

    project.edit("Name", "class Name", "\n\n// Moves the probes of Tax.\nclass Name")
    result, ran = project.repair("TaxTest")
    assert (result.status, ran) == ("repaired", {"Tax", "Bill"})

    project.edit("Bill", "return 3;", "return 3 + 0 * Tax.on(1, 1);")
    result, ran = project.repair("TaxTest")
    assert (result.fixes[0].tests_run, ran) == (3, {"Tax", "Bill", "Items"})

    result, ran = project.repair("TaxTest", verify="full")
    assert (result.fixes[0].tests_run, result.fixes[0].tests_not_run) == (5, 0)


def test_it_starts_from_the_last_reports_and_believes_no_pass_that_it_has_not_seen(project):
    project.report("TaxTest")
    result, ran = project.repair(timeout=0)
    assert (result.failing_tests, ran) == (("TaxTest#runs",), {"Tax"})

    project.edit("Tax", "net - rate", "net * rate")
    project.edit("Name", "4", "5")
    assert project.repair(timeout=0)[0].failing_tests == ("NameTest#runs",)

    project.edit("Name", "5", "4")
    result, ran = project.repair()
    assert (result.status, len(ran)) == ("already-passing", len(ASSERTIONS))


def test_a_neighbour_that_outlasts_its_time_is_cut_short_and_not_believed(project, monkeypatch):
    monkeypatch.setattr(suite, "_MILLIS_FOR_NEIGHBOURS", 400)
    tests = "".join(
        f"""@Test public void waits{number}() throws Exception {{
            Thread.sleep(200); assertNotEquals(9, Tax.on(3, 6)); }}"""
        for number in range(10)
    )
    write(project.folder, BillTest=f"public class BillTest {{ {tests} }}")
    assert project.repair("TaxTest", timeout=0)[0].failing_tests == ("TaxTest#runs",)
    assert 0 < project.started.count("BillTest") <= 3

    (fix,) = project.repair("TaxTest")[0].fixes
    assert ("net * rate" in fix.changes[0].after, fix.tests_run) == (True, 11)
