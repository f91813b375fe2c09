"""A change that has turned the tests red: its culprit, and a fix that keeps the rest."""

from threading import Event

import pytest

from mutemapr.repair import loop, session
from mutemapr.repair.challenge.oracle import Oracle
from mutemapr.repair.report.formats import result_json
from mutemapr.repair.request import Request
from mutemapr.repair.search import wiring
from tests.repair.projects import MAIN, OnlyOperators, git, options, replacing, write

TILL = """
    import java.util.List;

    public class Till {
        static final int FREE_FROM = 50;

        public int total(List<Integer> prices, String code) {
            int sum = 0;
            for (int price : prices) {
                if (price > 0) {
                    sum += price;
                }
            }
            if (code.trim().equals("TEN")) {
                sum -= 10;
            }
            return sum >= FREE_FROM ? sum : sum + 5;
        }
    }"""
TEST = """
    public class TillTest {
        int total(String code, Integer... all) { return new Till().total(java.util.List.of(all), code); }
        @Test public void plain() { assertEquals(35, total("", 10, 20)); }
        @Test public void refund() { assertEquals(15, total("", 10, -4)); }
        @Test public void code() { assertEquals(25, total(" TEN ", 30)); }
        @Test public void free() { assertEquals(50, total("", 50)); assertEquals(70, total("", 70)); }
    }"""
LOOP = TILL[TILL.index("int sum = 0;") : TILL.index("if (code")].rstrip()
DISCOUNT = TILL[TILL.index("if (code") : TILL.index("return sum")].rstrip()
RULES = """
    class Rules {
        static int discounted(int amount, String voucher) {
            if (voucher.equals("TEN")) {
                amount -= 10;
            }
            return amount;
        }
    }"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("till"), Till=TILL, TillTest=TEST)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    git(folder, "tag", "start")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session, "DecoderPool", OnlyOperators)
        patch.setattr(loop, "_MOST_EXTRA_SECONDS", 2)
        patch.setattr(wiring, "_SHARE_BEFORE_LAST_RESORT", 0)
        with session.RepairSession(folder, options(), prior_only=True, jobs=1) as opened:
            yield folder, opened


@pytest.fixture
def folder(running):
    git(running[0], "reset", "--hard", "start")
    git(running[0], "clean", "-fd")
    return running[0]


@pytest.fixture
def repair(running, folder):
    def run(top=1, rounds=1, **classes):
        write(folder, **classes)
        return running[1].repair(Request(top=top, rounds=rounds))

    return run


def blamed(result):
    lines = (line for each in result.culprits for line in each.diff.splitlines()[3:])
    return [f"{line[0]} {line[1:].strip()}" for line in lines if line[0] != " "]


def fixed(result):
    return {each.path.stem: each.after for each in result.fixes[0].changes}


def test_a_slip_among_renamings_in_a_renamed_file(repair, folder):
    (folder / MAIN / "Till.java").unlink()
    renamed = TILL.replace("Till", "Register").replace("sum", "due").replace("FREE_FROM", "THRESHOLD")
    result = repair(Register=renamed.replace(">=", ">"), TillTest=TEST.replace("new Till", "new Register"))
    assert blamed(result) == [
        f"{sign} return due {op} THRESHOLD ? due : due + 5;" for sign, op in (("-", ">="), ("+", ">"))
    ]
    assert result.fixes[0].title == "Change `>` back to `>=` in `due > THRESHOLD`"
    answer = result_json(result)
    assert (answer["last_green"], answer["fixes"][0]["origin"]) == ("the index", "history")
    assert [(each["file"], each["line"]) for each in answer["culprits"]] == [(f"{MAIN}/Register.java", 16)]


def test_a_condition_that_a_stream_has_lost(repair):
    stream = "int sum = prices.stream()\n                .mapToInt(each -> each)\n                .sum();"
    result = repair(Till=TILL.replace(LOOP, stream), top=5)
    assert "stream()\n            .filter(each -> each > 0)\n            .mapToInt" in fixed(result)["Till"]
    assert (result.suspicious[0].line, result.fixes[0].warnings) == (7, {})


@pytest.mark.parametrize(
    ("old", "slipped", "expected", "right"),
    [
        (
            "for (int p : all) { if (p < 0) { return -1; } } return all.size();",
            "if (all.stream().noneMatch(p -> p >= 0)) { return -1; } return all.size();",
            (-1, 5),
            "if (!all.stream().allMatch(p -> p >= 0))",
        ),
        (
            "int i, n = 0; for (i = 1; i < 4 && i < all.size(); i++) { n += all.get(i); } return n;",
            "int i; return java.util.stream.IntStream.range(1, 4).map(at -> all.get(at)).sum();",
            (-3, 9),
            ".filter(at -> at < all.size()).map(",
        ),
        (
            "return scaled(all); } static int scaled(java.util.List<Integer> all) { "
            "int span = all.get(0) - all.size(); return span * 7;",
            "return all.get(0) * 7; ",
            (14, -28),
            "(all.get(0) - all.size()) * 7",
        ),
    ],
)
def test_the_new_form_stays(repair, folder, old, slipped, expected, right):
    code = "class Lists { static int of(java.util.List<Integer> all) { %s } }"
    test = """public class ListsTest {
        @Test public void few() { assertEquals(%d, Lists.of(java.util.List.of(4, -3))); }
        @Test public void many() { assertEquals(%d, Lists.of(java.util.List.of(1, 2, 3, 4, 5))); }
    }"""
    write(folder, Lists=code % old, ListsTest=test % expected)
    git(folder, "add", ".")
    assert right in fixed(repair(Lists=code % slipped))["Lists"]


def test_a_call_that_was_lost_on_the_way_into_another_file_beside_a_second_slip(repair):
    moved = TILL.replace(DISCOUNT, "sum = Rules.discounted(sum, code);")
    result = repair(Till=moved.replace("price > 0", "price != 0"), Rules=RULES, rounds=2)
    assert 'voucher.trim().equals("TEN")' in fixed(result)["Rules"]
    assert ("price > 0" in fixed(result)["Till"], "Rules.discounted" in fixed(result)["Till"]) == (True, True)
    assert {each.path.stem for each in result.culprits} == {"Rules", "Till"}


def test_undoing_is_called_a_last_resort(repair):
    result = repair(Till=TILL.replace(LOOP, "int sum = prices.hashCode() % 7;"))
    (fix,) = result.fixes
    assert (fix.title, list(fix.warnings)) == (
        "As a last resort, undo your change to `total`",
        ["undoes-uncommitted"],
    )
    assert fix.changes[0].after.split() == TILL.split()


def test_the_old_version_tells_apart_what_the_tests_cannot(running, folder):
    """No test has a total of 49."""
    write(folder, Till=TILL.replace("sum >= FREE_FROM ? sum : sum + 5", "sum + (sum > FREE_FROM ? 0 : 5)"))
    opened = running[1]
    findings = opened.prepare(Request(), lambda message: None, Event())
    baseline = findings.suite.baseline
    oracle, (till,) = (
        Oracle(baseline, findings.judge.trials, findings.regression),
        baseline.build.program.editable,
    )
    right, wrong = (
        oracle.departures(replacing(till, "sum > FREE_FROM", each), opened.pool.spare)
        for each in ("sum >= FREE_FROM", "sum > FREE_FROM - 5")
    )
    opened.rest()
    assert (right, wrong.added > 0) == ((0, 0), True)


def test_a_slip_that_was_committed_before_other_work(repair, folder):
    for number, till in enumerate([TILL.replace("-= 10", "+= 10")] * 4):
        write(folder, Till=till, Other=f"class Other {{ int n = {number}; }}")
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Work")
    result = repair()
    assert result.last_green == f"commit {git(folder, 'rev-parse', 'start')[:10]}"
    assert blamed(result) == ["- sum -= 10;", "+ sum += 10;"]
    assert list(result.fixes[0].warnings) == ["undoes-older-commit"]


def test_a_changed_value_may_have_left_the_test_out_of_date(repair):
    result = repair(Till=TILL.replace("= 50", "= 60"))
    assert blamed(result) == ["- static final int FREE_FROM = 50;", "+ static final int FREE_FROM = 60;"]
    assert "out of date" in result.notes[0] and "from 50 to 60" in result.notes[0]


def test_a_new_behaviour_with_one_test_forgotten(running, folder):
    test = "public class NewTest { @Test public void it() { assertEquals(55, new Till().total(%s)); } }"
    write(folder, Till=TILL.replace(">=", ">"), NewTest=test % 'java.util.List.of(50), ""')
    result = running[1].repair(Request(timeout=12, rounds=1, at=((folder / MAIN / "Till.java", 7),)))
    assert ([each.line for each in result.culprits], result.fixes) == ([16], ())
    assert result.notes[0].startswith("The failing tests may only be out of date: NewTest#it")


def test_a_new_expectation_is_left_alone(repair):
    result = repair(TillTest=TEST.replace("assertEquals(50,", "assertEquals(55,"))
    assert [each.path.stem for each in result.culprits] == ["TillTest"]
    assert (list(fixed(result)), "sum > FREE_FROM" in fixed(result)["Till"]) == (["Till"], True)
    assert result.notes[0].startswith("The test itself has changed")


def test_a_new_test_has_no_culprit_but_the_changed_lines_come_first(repair):
    test = TEST.replace("@Test", '@Test public void none() { assertEquals(6, total("")); }\n@Test', 1)
    result = repair(Till=TILL.replace("int sum = 0;", "int sum = 1 * 0;"), TillTest=test)
    assert (result.culprits, result.suspicious[0].line) == ((), 7)
