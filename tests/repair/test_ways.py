"""Tests that a warm JVM, a schema or a run by themselves would not do justice."""

from dataclasses import replace

import pytest

from mutemapr.repair import loop, session
from mutemapr.repair.request import Request
from tests.repair.projects import MAIN, OnlyOperators, jars, options, write
from tests.tools import jdk

GATE = """
    public class Gate {
        public static boolean admits(int age) {
            return age > 18;
        }
    }"""
THROUGH_A_LOADER = """
    public class GateTest {
        boolean admits(int age) throws Exception {
            java.net.URL classes = Gate.class.getProtectionDomain().getCodeSource().getLocation();
            Class<?> gate = %s.loadClass("Gate");
            return (Boolean) gate.getMethod("admits", int.class).invoke(null, age);
        }
        @Test public void adult() throws Exception { assertTrue(admits(18) && admits(19)); }
        @Test public void child() throws Exception { assertFalse(admits(17)); }
    }"""
SHAPE = """
    public class GateTest {
        @Test public void adult() { assertTrue(Gate.admits(18) && Gate.admits(19) && !Gate.admits(17)); }
        @Test public void shape() { Gate.admits(1); assertEquals(1, Gate.class.getDeclaredMethods().length); }
    }"""
IN_ORDER = """
    @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
    public class GateTest {
        static int age;
        @Test public void a() { assertFalse(Gate.admits(age += 17)); }
        @Test public void b() { assertTrue(Gate.admits(++age)); }
        @Test public void c() { assertTrue(Gate.admits(++age)); }
    }"""
DEPENDENT = """
    public class GateTest {
        int age;
        @org.testng.annotations.Test public void c() { assertFalse(Gate.admits(age += 17)); }
        @org.testng.annotations.Test(dependsOnMethods = "c")
        public void b() { assertTrue(Gate.admits(++age) && Gate.admits(19)); }
    }"""


@pytest.fixture
def repair(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "DecoderPool", OnlyOperators)
    monkeypatch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)

    def run(test, *libraries, **more):
        folder = write(tmp_path, Gate=GATE, GateTest=test)
        with session.RepairSession(
            folder, replace(options(*libraries), **more), prior_only=True, jobs=1
        ) as running:
            return running.repair(Request(top=1, rounds=1))

    return run


def is_right(result):
    return result.status == "repaired" and "age >= 18" in result.fixes[0].changes[0].after


@pytest.mark.parametrize(
    "loader",
    ["ClassLoader.getSystemClassLoader()", "new java.net.URLClassLoader(new java.net.URL[] {classes}, null)"],
    ids=["past ours", "without our probes"],
)
def test_code_that_another_loader_loads_is_repaired_in_new_jvms(repair, loader):
    result = repair(THROUGH_A_LOADER % loader)
    assert is_right(result)
    assert [(each.test, each.exception) for each in result.failures] == [
        ("GateTest#adult", "java.lang.AssertionError")
    ]
    (note,) = result.notes
    assert note.startswith("Each candidate gets a new JVM")


@pytest.mark.parametrize(
    ("test", "libraries"),
    [
        (SHAPE, ()),
        (IN_ORDER, ()),
        *((DEPENDENT, (f"org.testng:testng:{version}",)) for version in ("6.8.21", "7.11.0")),
    ],
    ids=["reflection", "ordered", "old-testng", "dependent"],
)
def test_these_need_no_slower_way(repair, test, libraries):
    result = repair(test, *libraries)
    assert is_right(result)
    assert result.notes == ()


def test_a_class_has_its_package_in_a_warm_jvm_of_java_8_and_an_old_junit_runs(repair, tmp_path):
    write(tmp_path, Hall="package hall; public class Hall {}")
    (tmp_path / MAIN / "hall").mkdir()
    (tmp_path / MAIN / "Hall.java").rename(tmp_path / MAIN / "hall" / "Hall.java")
    test = """public class GateTest {
        @Test public void adult() {
            assertEquals("hall", hall.Hall.class.getPackage().getName());
            assertTrue(Gate.admits(18) && Gate.admits(19) && !Gate.admits(17));
        }
    }"""
    result = repair(test, java_home=jdk(8), classpath=jars("junit:junit:4.3.1"))
    assert is_right(result)
    assert result.notes == ()


def test_a_test_that_fails_before_it_calls_the_code_starts_no_search(repair):
    result = repair("public class GateTest { @Test public void it() { fail(); Gate.admits(1); } }")
    assert (result.status, result.stats.candidates) == ("not-repaired", 0)
    assert "no main code" in result.notes[0]


def test_a_test_whose_name_is_no_valid_unicode(repair):
    test = """
        @org.junit.runner.RunWith(org.junit.runners.Parameterized.class)
        public class GateTest {
            @org.junit.runners.Parameterized.Parameter public String name;
            @org.junit.runners.Parameterized.Parameters(name = "{0}")
            public static Object[] names() { return new Object[] {"\\ud83d", "plain"}; }
            @Test public void it() { assertTrue(Gate.admits(18) && Gate.admits(19) && !Gate.admits(17)); }
        }"""
    result = repair(test)
    assert (is_right(result), len(result.failures), result.notes) == (True, 2, ())


def test_a_fix_that_is_only_partial_in_a_warm_jvm(repair):
    test = """
        public class GateTest {
            @Test public void it() { assertTrue(Gate.admits(18) && Gate.admits(19) && !Gate.admits(17)); }
            @Test public void fresh() {
                assertTrue(Gate.admits(18));
                assertTrue(Gate.class.getClassLoader() == ClassLoader.getSystemClassLoader());
            }
        }"""
    result = repair(test)
    assert (is_right(result), result.fixes[0].score) == (True, 1)
