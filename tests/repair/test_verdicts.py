"""What counts as a failing test, and what as a fix. Each project is so small that its fix is `>=`."""

from contextlib import contextmanager
from threading import Event

import pytest

from mutemapr.errors import UserError
from mutemapr.repair import loop, session
from mutemapr.repair.baseline import suite
from mutemapr.repair.confirm import selection
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.request import Request
from tests.repair.projects import MAIN, OnlyOperators, options, replacing, write

CART = """
    public class Cart {
        public static final int LIMIT = 100;
        static boolean isOpen;
        static Boolean kept;

        static boolean free(int total) {
            return total > LIMIT;
        }

        static boolean keptFree() {
            return kept = kept == null ? free(100) : kept;
        }
    }"""
CART_TEST = "assertTrue(Cart.free(100)); assertTrue(Cart.free(101)); assertFalse(Cart.free(99));"


def classes(**bodies):
    """Test classes with one test each. They run in the order of their names."""
    test = "public class %s { static boolean seen; @Test public void it() throws Exception { %s } }"
    return {name: test % (name, body) for name, body in bodies.items()}


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "DecoderPool", OnlyOperators)
    monkeypatch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
    monkeypatch.setattr(selection, "_MILLIS_OF_QUICK_TESTS", 0)  # else every class confirms

    @contextmanager
    def open_(*libraries, **sources):
        folder = write(tmp_path / "shop", **{"Cart": CART} | sources)
        with session.RepairSession(folder, options(*libraries), prior_only=True, jobs=1) as running:
            yield running

    return open_


@pytest.fixture
def repair(opened):
    def run(timeout=None, **sources):
        with opened(**sources) as running:
            return running.repair(Request(timeout=timeout, top=1, rounds=1))

    return run


NOTE = 'new java.io.File("note")'
PARAMETERS = """
    @org.junit.runner.RunWith(org.junit.runners.Parameterized.class)
    public class ATest {
        @org.junit.runners.Parameterized.Parameter public int n;
        @org.junit.runners.Parameterized.Parameters
        public static Object[] all() { return Cart.free(100) ? new Object[] {%s} : new Object[] {1, 2}; }
        @Test public void it() { assertTrue(n < 3); }
    }"""
# Each passes as it is, and is harmed by `>=`.
TRAPS = {
    "memoised": classes(ATest="Cart.keptFree();", BTest="assertEquals(false, Cart.kept);"),
    "a test's field": classes(ATest="seen = Cart.free(100);", BTest="assertFalse(ATest.seen);"),
    "only in company": classes(
        ATest="Cart.isOpen = true;", BTest="assertTrue(Cart.isOpen); assertFalse(Cart.free(100));"
    ),
    "property": classes(
        ATest='if (Cart.free(100)) System.setProperty("free", "true");',
        BTest='assertFalse(Boolean.getBoolean("free"));',
    ),
    "file": classes(
        ATest=f"new java.io.FileOutputStream({NOTE}).write(Cart.free(100) ? 1 : 0);",
        BTest=f"assertEquals(0, new java.io.FileReader({NOTE}).read());",
    ),
    "source file": classes(
        BTest="assertFalse(new String(java.nio.file.Files.readAllBytes("
        f'java.nio.file.Paths.get("{MAIN}/Cart.java"))).contains(">="));'
    ),
    "skipped": classes(ATest="Assume.assumeFalse(Cart.free(100));"),
    "no longer skipped, and failing": classes(ATest="Assume.assumeTrue(Cart.free(100)); fail();"),
    "class no longer skipped": {
        "ATest": """public class ATest { @Test public void it() { fail(); }
            @BeforeClass public static void assumes() { Assume.assumeTrue(Cart.free(100)); } }"""
    },
    "clean-up": {
        "ATest": """public class ATest { @Test public void it() {}
            @AfterClass public static void checks() { assertFalse(Cart.free(100)); } }"""
    },
    "invocation lost": {"ATest": PARAMETERS % "1"},
    "failing invocation added": {"ATest": PARAMETERS % "1, 2, 3"},
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_fix_that_harms_another_test_does_not_count(repair, trap):
    result = repair(**classes(CartTest=CART_TEST), **TRAPS[trap])
    assert (result.failing_tests, result.flaky_tests) == (("CartTest#it",), ())
    assert (result.status, result.stats.candidates > 0) == ("not-repaired", True)


def test_a_class_that_cannot_be_affected_is_named_as_not_run(repair):
    result = repair(**classes(CartTest=CART_TEST, ATest="assertEquals(2, 1 + 1);"))
    assert "total >= LIMIT" in result.fixes[0].changes[0].after
    assert result.not_run == (
        ("ATest", "it runs no changed code, and shares no state with a test that does"),
    )


def test_lines_may_end_at_a_carriage_return(repair):
    cart = CART.replace("total) {", "total) { // gross").replace("\n", "\r")
    result = repair(Cart=cart, **classes(CartTest=CART_TEST))
    assert [each.line for each in result.suspicious if each.ochiai == 1][:1] == [7]
    assert result.fixes[0].changes[0].after == cart.lstrip().replace("total >", "total >=")


def test_a_class_that_no_engine_runs_is_named(opened):
    jqwik = "class NewTest { @net.jqwik.api.Property void it() { fail(); } }"
    with opened("net.jqwik:jqwik-api:1.9.3", NewTest=jqwik, **classes(ATest="")) as running:
        result = running.repair()
    assert result.not_run == (("NewTest", "no engine on the tests' class path runs it"),)


def test_a_skipped_test_is_not_a_fixed_one(repair):
    assert repair(**classes(ATest="Assume.assumeFalse(Cart.free(100)); fail();")).status == "not-repaired"


def test_a_copy_of_a_constant_counts(opened, tmp_path):
    with opened(**classes(CartTest=CART_TEST, ATest="assertEquals(100, Cart.LIMIT);")) as running:
        case = running.prepare(Request(), lambda message: None, Event())
        cart = case.suite.baseline.build.program.files[tmp_path.resolve() / "shop" / MAIN / "Cart.java"]
        confirmer = Confirmer(case.suite, case.judge, False)
        assert confirmer.confirm(replacing(cart, "= 100", "= 99"), running.pool.spare).broken == ("ATest#it",)


def test_a_test_that_fails_only_in_company_is_repaired_at_its_set_up(repair):
    counter = """
        class Counter {
            static int count;
            static void reset() {
                count = count + 0;
            }
            static int next() {
                return ++count;
            }
        }"""
    body = "Counter.reset();\n assertEquals(1, Counter.next());"
    result = repair(Counter=counter, **classes(ATest=body, BTest=body))
    assert (result.failing_tests, result.flaky_tests) == (("BTest#it",), ())
    assert result.suspicious[0].line == 4
    assert "count * 0" in result.fixes[0].changes[0].after


def test_a_jump_that_javac_folds_into_its_test_is_suspected(repair):
    tally = """
        class Tally {
            static int of(int... values) {
                int count = 0;
                for (int each : values) {
                    if (each < 0 || each > 9) {
                        break;
                    }
                    count++;
                }
                return count;
            }
        }"""
    result = repair(Tally=tally, **classes(ATest="assertEquals(2, Tally.of(1, -1, 2));"))
    assert 6 in [each.line for each in result.suspicious]


def test_a_slow_test_is_not_a_failing_one(repair, monkeypatch):
    monkeypatch.setattr(session, "_LEAST_SECONDS_FOR_A_TEST", 1)
    sources = classes(ATest="Thread.sleep(1500);")
    result = repair(timeout=1, **sources)
    assert (result.status, result.not_run) == ("already-passing", ())

    result = repair(timeout=1, **classes(ATest="Thread.sleep(600_000);"))
    assert (result.status, result.failing_tests) == ("not-repaired", ())
    assert [(what, "did not end in time" in why) for what, why in result.not_run] == [("ATest#it", True)]


def test_a_test_that_writes_elsewhere_is_named_until_its_folder_is_allowed(opened, tmp_path):
    (tmp_path / "reports").mkdir()
    report = tmp_path.resolve() / "reports/today"
    with opened(**classes(ATest=f'new java.io.FileWriter("{report}").close();')) as running:
        result = running.repair()
        ((what, why),) = result.not_run
        assert (result.status, result.failing_tests, what) == ("not-repaired", (), "ATest#it")
        assert f"add {report.parent} to tests.writable" in why
        assert not report.exists()

        (tmp_path / "shop/mutemapr.toml").write_text("tests.writable = ['../reports']")
        assert (running.repair().status, report.exists()) == ("already-passing", True)


def test_a_log_that_is_refused_does_not_hide_a_real_failure(repair, tmp_path):
    log = f"""java.util.logging.Logger log = java.util.logging.Logger.getGlobal();
        if (log.getLevel() == null) {{
            log.setLevel(java.util.logging.Level.OFF);
            try {{ new java.io.FileWriter("{tmp_path}/log"); }} catch (Exception ignored) {{}}
        }}"""
    result = repair(**classes(CartTest=f"{log} {CART_TEST}"))
    assert (result.status, (tmp_path / "log").exists()) == ("repaired", False)


def test_nothing_stale_decides(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(suite, "_MILLIS_OF_SHORT_SUITE", -1)
    folder, quick = tmp_path.resolve() / "shop", Request(timeout=0, is_after_save=True)
    reads = classes(ATest="assertEquals('1', new java.io.FileReader(\"rate\").read()); Tax.due();")
    with opened(Tax="class Tax { static void due() {} }", **reads) as running:
        (folder / "rate").write_text("1")
        result = running.repair()
        assert (result.status, result.changed_input()) == ("already-passing", None)
        (folder / "rate").write_text("2")
        assert result.changed_input() == folder / "rate"
        assert running.repair(quick).failing_tests == ("ATest#it",)
        (folder / MAIN / "Tax.java").unlink()
        with pytest.raises(UserError, match="cannot find symbol"):
            running.repair(quick)


@pytest.mark.parametrize(
    ("more", "limit"),
    [(f"/*{' ' * 6_000_000}*/", "MB"), (f"int deep = {'(' * 520}1{')' * 520};", "Brackets")],
    ids=["large", "deep"],
)
def test_a_file_past_a_limit_is_named(repair, more, limit):
    result = repair(
        Cart=CART.replace("static Boolean", f"{more} static Boolean"), **classes(CartTest=CART_TEST)
    )
    (note,) = result.notes
    assert ["Cart.java was not edited" in note, limit in note] == [True, True]
