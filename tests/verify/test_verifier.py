from threading import Event

import pytest

from mutemapr import storage
from mutemapr.errors import UserError
from mutemapr.repair.report.review import ChangedTest, NewTest
from mutemapr.repair.request import Request
from mutemapr.repair.session import RepairSession
from mutemapr.repair.verify.verifier import Verifier
from mutemapr.suggest.diff import unified_diff
from tests.repair.projects import git, options, write

MAIN, TEST, RATE = "src/main/java/Price.java", "src/test/java/PriceTest.java", "src/main/resources/rate.txt"
CLASSES = {
    "Price": """
        class Price {
            static int total(int amount) {
                if (amount > 100) {
                    return amount - 10;
                }
                return amount;
            }

            static String label(int amount) {
                return "EUR " + amount;
            }
        }
        """,
    "PriceTest": """
        public class PriceTest {
            @Test public void atThreshold() { assertEquals(90, Price.total(100)); }

            @Test public void small() { assertEquals(50, Price.total(50)); }

            @Test public void large() { assertEquals(190, Price.total(200)); }
        }
        """,
    "RateTest": """
        public class RateTest {
            @Test public void rate() {
                assertEquals(7, new java.util.Scanner(getClass().getResourceAsStream("/rate.txt")).nextInt());
            }
        }
        """,
}
FIX = MAIN, "amount > 100", "amount >= 100"
BREAKS = MAIN, "amount > 100", "amount > 40"


def project(folder):
    write(folder, **CLASSES)
    (folder / RATE).parent.mkdir()
    (folder / RATE).write_text("7\n")
    return folder.resolve()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return project(tmp_path_factory.mktemp("verify"))


@pytest.fixture(scope="module")
def session(folder):
    with RepairSession(folder, options(), jobs=1) as session:
        yield session


def diff(folder, *edits):
    texts = {name: (folder / name).read_text() for name, _, _ in edits}
    after = dict(texts)
    for name, old, new in edits:
        assert old in after[name]
        after[name] = after[name].replace(old, new)
    return "".join(unified_diff(name, texts[name], after[name]) for name in texts).encode()


def verify(session, *patches, evidence=False, is_warm=False, tests=()):
    diffs = {f"p{at}": diff(session.folder, *each) for at, each in enumerate(patches)}
    return Verifier(session, is_warm).verify(diffs, Request(tests), lambda _: None, Event(), evidence)


@pytest.mark.parametrize("is_warm", [False, True])
def test_each_patch_gets_its_verdict_and_the_best_comes_first(session, is_warm):
    uncompilable, idle = (MAIN, "amount > 100", "amout >= 100"), (MAIN, "EUR", "USD")
    result = verify(session, [uncompilable], [BREAKS], [idle], [FIX], is_warm=is_warm)
    assert [(each.title, each.verified) for each in result.fixes] == [
        ("p3", True),
        ("p2", False),
        ("p1", False),
        ("p0", False),
    ]
    fix, idle, breaks, uncompilable = result.fixes
    assert (result.status, fix.turned_green, fix.origin) == ("repaired", ("PriceTest#atThreshold",), "given")
    assert idle.still_failing == ("PriceTest#atThreshold",)
    assert (breaks.review.broken_tests, str(breaks.review.failures[0])) == (
        ("PriceTest#small",),
        "expected 50, but got 40",
    )
    assert uncompilable.review.compile_errors[0].startswith(f"{MAIN}:3: cannot find symbol")


def test_a_dodge_is_graded_below_the_fix_and_a_question_tells_them_apart(session):
    dodge = MAIN, "if (amount > 100)", "if (amount == 100) return 90;\n if (amount > 100)"
    wide = MAIN, "amount > 100", "amount > 98"
    result = verify(session, [dodge], [wide], [FIX], evidence=True)
    fixes = {each.title: each for each in result.fixes}
    assert (result.fixes[0].title, fixes["p2"].grade, fixes["p0"].grade) == ("p2", "likely", "workaround")
    assert "copies-expected-value" in fixes["p0"].warnings
    assert fixes["p1"].also_changes == (("Price.total(99)", "99", "89"),)
    (question,) = result.questions
    by_value = {each.value: {result.fixes[at].title for at in each.fixes} for each in question.answers}
    assert (question.call, by_value) == ("Price.total(99)", {"99": {"p0", "p2"}, "89": {"p1"}})


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("@Test public void atThreshold() { assertEquals(90, Price.total(100)); }", "", "deleted"),
        ("@Test public void atThreshold", "@Ignore @Test public void atThreshold", "disabled"),
        ("@Test public void atThreshold", "public void atThreshold", "disabled"),
        ("assertEquals(90, Price.total(100))", "assertTrue(Price.total(100) > 0)", "weakened"),
    ],
)
def test_a_patch_that_guts_the_failing_test_is_not_verified(session, old, new, change):
    (fix,) = verify(session, [(TEST, old, new)]).fixes
    assert (fix.verified, fix.turned_green) == (False, ())
    assert fix.review.changed_tests == (ChangedTest("PriceTest#atThreshold", change, True),)


def test_the_original_tests_show_what_a_changed_expectation_hides(session):
    hides, harmless = (
        (TEST, "assertEquals(50,", "assertEquals(40,"),
        (TEST, "assertEquals(190, Price.total(200));", ""),
    )
    good, bad = verify(session, [BREAKS, hides], [FIX, harmless]).fixes
    assert (bad.verified, bad.review.changed_tests) == (
        False,
        (ChangedTest("PriceTest#small", "weakened", True),),
    )
    assert (good.verified, good.review.changed_tests) == (
        True,
        (ChangedTest("PriceTest#large", "weakened", False),),
    )


def test_a_new_test_is_run_without_the_patch_too(session):
    added = "@Test public void also() { assertEquals(90, Price.total(100)); }\n@Test public void idle() {}\n"
    (fix,) = verify(
        session, [FIX, (TEST, "@Test public void small", f"{added}@Test public void small")]
    ).fixes
    assert fix.verified
    assert set(fix.review.new_tests) == {NewTest("PriceTest#also", True), NewTest("PriceTest#idle", False)}


def test_tests_may_follow_a_renamed_method(session):
    result = verify(session, [FIX, (MAIN, "total", "sum"), (TEST, "total", "sum")])
    assert result.fixes[0].verified
    assert any("do not build with the patched code" in each.why for each in result.not_run)


def test_a_renaming_is_no_cover_for_gutting_a_test(session):
    guts = TEST, "assertEquals(90, Price.total(100));", ""
    (fix,) = verify(session, [guts, (MAIN, "total", "sum"), (TEST, "total", "sum")]).fixes
    assert not fix.verified
    assert ChangedTest("PriceTest#atThreshold", "weakened", True) in fix.review.changed_tests


def test_a_change_of_another_test_leaves_the_failure(session):
    (fix,) = verify(session, [("src/test/java/RateTest.java", "rate()", "seven()")]).fixes
    assert (fix.verified, fix.still_failing) == (False, ("PriceTest#atThreshold",))


def test_a_changed_resource_reaches_the_tests(session):
    (fix,) = verify(session, [FIX, (RATE, "7", "8")]).fixes
    assert (fix.review.broken_tests, (session.folder / RATE).read_text()) == (("RateTest#rate",), "7\n")


def test_it_names_the_hunk_that_no_test_needs_and_the_line_that_none_pins_down(session):
    loose = MAIN, "amount > 100", "amount >= 100 && amount < 5000"
    (fix,) = verify(session, [loose, (MAIN, "EUR", "USD")], evidence=True).fixes
    assert [each[1:] for each in fix.review.unneeded_hunks] == [(10, 'return "USD " + amount;')]
    (_, line, why), untested = fix.review.unpinned_lines
    assert untested[1:] == (10, "No test runs its method.")
    assert (line, "amount < 5000" in why) == (3, True)
    assert verify(session, [FIX], evidence=True).fixes[0].review.unpinned_lines == ()


def test_without_a_patch_it_judges_the_working_tree_as_that_changes(tmp_path):
    folder = project(tmp_path)
    with RepairSession(folder, options(), jobs=1) as session:
        with pytest.raises(UserError, match="has no commit"):
            verify(session)
        for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
            git(folder, *command)
        with pytest.raises(UserError, match="nothing to verify"):
            verify(session)
        (folder / MAIN).write_text((folder / MAIN).read_text().replace("amount > 100", "Limit.isMet(amount)"))
        assert verify(session).fixes[0].review.compile_errors
        write(folder, Limit="class Limit { static boolean isMet(int amount) { return amount >= 100; } }")
        (fix,) = verify(session, evidence=True).fixes
        assert (fix.verified, fix.turned_green, len(fix.changes)) == (True, ("PriceTest#atThreshold",), 2)
        (folder / RATE).write_text("8\n")
        assert verify(session).fixes[0].review.broken_tests == ("RateTest#rate",)


def test_a_verdict_keeps_the_cache_within_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "user_cache_path", lambda name: tmp_path / "cache")
    (stale := storage.cache_folder("builds") / "stale.json").write_bytes(bytes(2_000_000))
    folder = project(tmp_path / "project")
    (folder / "mutemapr.toml").write_text("[limits]\ncache_mb = 1\n")
    with RepairSession(folder, options(), jobs=1) as own:
        Verifier(own).verify({"fix": diff(folder, FIX)}, Request(), print, Event(), wants_evidence=False)
    assert not stale.exists()
