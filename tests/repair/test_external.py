"""A database on loopback, which a candidate that drops a guard would empty."""

import re
import subprocess
from threading import Event

import pytest

from mutemapr.jvm.jdk import find_jdk
from mutemapr.repair import loop, session
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.request import Request
from tests.repair.projects import MAIN, OnlyOperators, jars, options, replacing, write

H2 = "com.h2database:h2:2.3.232"
CLASSES = {
    "Accounts": """
        import java.sql.*;

        class Accounts {
            private static Connection shared;

            static Statement sql() throws SQLException {
                shared = shared == null ? DriverManager.getConnection("%s") : shared;
                return shared.createStatement();
            }

            static int close(int days, int grace) throws SQLException {
                if (days > 365) {
                    sql().execute("DELETE FROM accounts");
                }
                return days - grace;
            }
        }""",
    "FeeTest": """
        public class FeeTest {
            @Test public void late() throws Exception { assertEquals(12, Accounts.close(10, 2)); }
        }""",
    "StoreTest": """
        public class StoreTest {
            @Test public void a_connects() throws Exception { Accounts.sql(); Accounts.close(0, 0); }
            @Test public void b_usesTheSameConnection() throws Exception { Accounts.sql().execute("CALL 1"); }
            @Test public void staysInside() throws Exception { assertEquals(1, Accounts.close(1, 0)); }
        }""".replace(
        "public class", "@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class"
    ),
    "ToolTest": """
        public class ToolTest {
            @Test public void fails() throws Exception {
                Runtime.getRuntime().exec(new String[] {"git", "--version"}).waitFor();
                assertEquals(12, Accounts.close(10, 2));
            }
        }""",
}
EXTERNAL = ("StoreTest#a_connects", "StoreTest#b_usesTheSameConnection", "ToolTest#fails")


class Database:
    def __init__(self, url):
        self.url = url

    def run(self, sql):
        shell = [find_jdk().java, "-cp", jars(H2), "org.h2.tools.Shell", "-url", self.url, "-user", ""]
        return subprocess.run([*shell, "-password", "", "-sql", sql], capture_output=True, text=True).stdout

    def count(self):
        return int(self.run("SELECT COUNT(*) FROM accounts").splitlines()[1])


@pytest.fixture(scope="module")
def database():
    command = [find_jdk().java, "-Dh2.bindAddress=127.0.0.1", "-cp", jars(H2), "org.h2.tools.Server"]
    with subprocess.Popen(
        [*command, "-tcp", "-tcpPort", "0", "-ifNotExists"], stdout=subprocess.PIPE
    ) as server:
        port = int(re.search(rb":(\d+) ", server.stdout.readline())[1])
        database = Database(f"jdbc:h2:tcp://127.0.0.1:{port}/mem:bank;DB_CLOSE_DELAY=-1")
        database.run("CREATE TABLE accounts AS VALUES (1), (2)")
        yield database
        server.kill()


@pytest.fixture(scope="module")
def bank(tmp_path_factory, database):
    folder = write(
        tmp_path_factory.mktemp("bank"), **CLASSES | {"Accounts": CLASSES["Accounts"] % database.url}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session, "DecoderPool", OnlyOperators)
        patch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
        with session.RepairSession(folder, options(H2), prior_only=True, jobs=1) as running:
            yield folder, running


def meet_the_candidate_without_a_guard(bank, request):
    folder, running = bank
    case = running.prepare(request, lambda message: None, Event())
    file = case.suite.baseline.build.program.files[folder / MAIN / "Accounts.java"]
    candidate = replacing(file, "days > 365", "true", replacing(file, "days - grace", "days + grace"))
    (verdict,) = case.judge.verdicts(running.pool.spare, [candidate])
    Confirmer(case.suite, case.judge, True).confirm(candidate, running.pool.spare)
    running.pool.rest()
    return verdict.kind


def test_external_tests_are_named_and_left_out(bank, database):
    result = bank[1].repair(Request(top=1))
    (fix,) = result.fixes
    assert set(EXTERNAL) <= set(result.external_tests)
    assert all("--allow-external" in dict(result.not_run)[name] for name in EXTERNAL)
    assert (fix.turned_green, fix.tests_run, fix.tests_not_run) == (("FeeTest#late",), 2, 3)
    assert ["--allow-external" in result.notes[0], "ToolTest#fails" in result.notes[1]] == [True, True]
    assert database.count() == 2


def test_a_failure_that_only_an_external_test_shows_needs_the_option_and_no_varied_call_gets_it(
    bank, database
):
    result = bank[1].repair(Request(("ToolTest",), top=1))
    assert (result.status, result.stats.candidates, result.external_tests) == ("not-repaired", 0, EXTERNAL)
    assert (
        bank[1]
        .repair(
            Request(("ToolTest",), top=1, allows_external=True, at=((bank[0] / MAIN / "Accounts.java", 15),))
        )
        .status
        == "repaired"
    )
    assert database.count() == 2


def test_a_candidate_reaches_the_database_only_with_the_option_and_never_after_a_save(bank, database):
    for request in (Request(), Request(allows_external=True, is_after_save=True)):
        assert meet_the_candidate_without_a_guard(bank, request) < Kind.PASSES_SOME
        assert database.count() == 2
    assert meet_the_candidate_without_a_guard(bank, Request(allows_external=True)) == Kind.PLAUSIBLE
    assert database.count() == 0
    database.run("INSERT INTO accounts VALUES (1), (2)")
