"""What is observed of a failing run, and what the user is told of it."""

import json
from threading import Event

import pytest

from mutemapr.repair import loop, session
from mutemapr.repair.generate.source import change_of
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.patch import Patch
from mutemapr.repair.report.formats import result_json
from mutemapr.repair.report.sarif import result_sarif
from mutemapr.repair.request import Request
from tests.repair.projects import options, replacing, write

CLASSES = {
    "Prices": """
        class Prices {
            static final int THRESHOLD = 10_000;
            static int discount(int subtotal) {
                Log.count++;
                if (subtotal > THRESHOLD) {
                    return subtotal / 10;
                }
                return 0;
            }
        }""",
    "Log": """
        class Log {
            static final java.util.regex.Pattern UNUSED = java.util.regex.Pattern.compile("a+");
            static int count;
        }""",
    "PricesTest": """
        public class PricesTest {
            @Test public void atThreshold() { assertEquals(1000, Prices.discount(10_000)); }
            @Test public void below() { assertEquals(0, Prices.discount(9_999)); }
            @Test public void above() { assertEquals(2000, Prices.discount(20_000)); }
        }""",
    "Version": """
        class Version {
            static final String DOT = String.valueOf("\\\\.");
            static String patch(String text) {
                String[] parts = text.split(DOT);
                int last = 2;
                return text.isEmpty() ? "" : parts[last];
            }
        }""",
    "VersionTest": """
        public class VersionTest {
            @Test public void lacksPatch() { assertEquals("hard to guess", Version.patch("1.2")); }
            @Test public void full() { assertEquals("3", Version.patch("1.2.3")); }
        }""",
    "Greeting": """
        class Greeting {
            static String of(String name) {
                String trimmed = name.trim();
                return trimmed;
            }
        }""",
    "GreetingTest": """
        public class GreetingTest {
            @Test public void secret() {
                assertEquals("hunter3", Greeting.of("hunter2\\u001b[0m" + "x".repeat(500)));
            }
            @Test public void absent() { assertNull(Greeting.of(null)); }
            @Test public void plain() { assertEquals("a", Greeting.of(" a")); }
        }""",
    "Nosy": """
        class Nosy extends java.util.AbstractList<String> {
            static int calls;
            public int size() { return calls++; }
            public String get(int index) { return "" + calls++; }
            public int hashCode() { return calls++; }
            public boolean equals(Object other) { return calls++ < 0; }
            public String toString() { return "" + calls++; }
            static int check(Object nosy, Object view) {
                int same = nosy == view ? 1 : 0;
                return same + calls;
            }
        }""",
    "NosyTest": """
        public class NosyTest {
            @Test public void quiet() {
                Nosy nosy = new Nosy();
                assertEquals(7, Nosy.check(nosy, java.util.Collections.unmodifiableList(nosy)));
            }
        }""",
    "Flow": """
        import java.util.*;
        class Flow {
            final List<Integer> kept = new ArrayList<>();
            final long[] cells = new long[2];
            int ignored;
            Flow(int seed) {
                cells[1] = seed * 2L;
                ignored = seed + 1;
            }
            void keep(int value) {
                StringBuilder unread = new StringBuilder().append(value);
                kept.add(value + 1);
            }
            long sum() {
                long sum = cells[1];
                try {
                    sum += parse("x");
                } catch (NumberFormatException error) {
                    sum += kept.stream().mapToInt(each ->
                        each * 3).sum();
                }
                return sum;
            }
            static void print(java.io.Writer out, int count) {
                var printer = new java.io.PrintWriter(out, true);
                printer.print(count + 4);
                printer.flush();
            }
            static int parse(String text) {
                return Integer.parseInt(text);
            }
            static void check(int count) {
                if (count < -1) {
                    throw new IllegalArgumentException();
                }
            }
        }""",
    "FlowTest": """
        public class FlowTest {
            @Test public void sums() {
                Flow flow = new Flow(1);
                flow.keep(2);
                assertEquals(99, flow.sum());
            }
            @Test public void prints() {
                var out = new java.io.StringWriter();
                Flow.print(out, 1);
                Flow.parse("1");
                assertEquals("6", out.toString());
            }
            @Test(expected = IllegalArgumentException.class) public void refuses() {
                Flow.parse("1");
                Flow.check(-1);
            }
        }""",
    "Modern": """
        import java.util.*;
        class Modern {
            static final int SMALL = 3;
            record Box<T>(T value) {}
            static int depth(int n) {
                return n <= 0 ? 0 : 1 + depth(n - 1);
            }
            static <T> T first(List<T> list) {
                return list.get(0);
            }
            static int all(Object any, String text) {
                byte narrow = SMALL;
                final int label = SMALL + 1;
                int assigned;
                if (!(any instanceof Box<?> box) || (assigned = text.length()) < 0) {
                    return-1;
                }
                char letter = text.isEmpty() ? 'a' : 98;
                var names = new ArrayList<>(List.of(text + letter, \"""
                    block\"""));
                names.forEach(each -> Objects.requireNonNull(each));
                switch (assigned) { case label: narrow++; default: break; }
                int number = first(List.of(narrow + depth(2)));
                do { number--; } while (number > java.lang.Byte.SIZE && box.value() != null);
                return number + names.get(0).length();
            }
        }""",
    "ModernTest": """
        public class ModernTest {
            @Test public void all() { assertEquals(-5, Modern.all(new Modern.Box<>(1), "é")); }
        }""",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("diagnosis"), **CLASSES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
        with session.RepairSession(folder, options(), prior_only=True, jobs=1) as running:
            yield running


def explained(running, *tests):
    return running.repair(Request(tests, only_explains=True))


def examined(running, *tests):
    return running.prepare(Request(tests), lambda message: None, Event()).examined(running.pool)


def why(result, source):
    return [reason.text for each in result.suspicious if source in each.source for reason in each.why]


def sliced(findings):
    (run,) = findings.diagnosis.examination.runs
    files = findings.diagnosis.places.program.files
    return " ".join(files[path].text.splitlines()[line - 1].strip() for path, line in run.distances)


def test_a_wrong_comparison_comes_first_with_its_values(running):
    result = explained(running, "PricesTest")
    assert (result.status, result.fixes, result.stats.candidates) == ("not-repaired", (), 0)
    first = result_json(result)["suspicious"][0]
    assert (first["method"], first["source"]) == ("Prices.discount", "if (subtotal > THRESHOLD) {")
    assert first["why"][:2] == [
        "`subtotal > THRESHOLD` was false here, with both 10000. Had it been true, the test would pass.",
        "The sides of `subtotal > THRESHOLD` were equal in a failing test, "
        "and never in the 2 passing tests that were compared.",
    ]


def test_the_line_that_throws_comes_first_and_the_failure_has_its_frames(running):
    result = explained(running, "VersionTest")
    assert result.suspicious[0].why[0].text == (
        "The exception began here, in `parts[last]`, with `parts` being an array of size 2 and `last` 2."
    )
    frames = result_json(result)["failures"][0]["frames"]
    assert [(each["method"], each["line"]) for each in frames] == [
        ("Version.patch", 6),
        ("VersionTest.lacksPatch", 2),
    ]


def test_lines_that_merely_ran_fall_away(running):
    findings = examined(running, "PricesTest")
    assert "Log.count++" not in sliced(findings)
    assert "UNUSED" not in sliced(findings)
    assert {each.line for each in findings.suspects[:2]} == {5, 8}


def test_a_value_is_followed_through_fields_arrays_lists_lambdas_and_exceptions(running):
    lines = sliced(examined(running, "FlowTest#sums"))
    for needed in ("cells[1] = seed", "kept.add", "each * 3", "Integer.parseInt", "return sum"):
        assert needed in lines
    assert "ignored =" not in lines
    assert "unread" not in lines


def test_what_is_written_through_a_wrapper_is_followed(running):
    assert "count + 4" in sliced(examined(running, "FlowTest#prints"))


def test_a_missing_exception_rests_on_the_last_call(running):
    lines = sliced(examined(running, "FlowTest#refuses"))
    assert "count < -1" in lines
    assert "parseInt" not in lines


def test_observing_calls_no_method_of_the_project(running):
    assert (
        "`same + calls` was 0 here, with `same` being 0 and `calls` 0. Had it been 7, the test would pass."
        in why(explained(running, "NosyTest"), "same + calls")
    )


def test_every_kind_of_code_keeps_its_meaning_when_it_is_observed(running):
    examination = examined(running, "ModernTest").diagnosis.examination
    (run,) = examination.runs
    last = {examination.sites[site].code: each.evaluations[-1] for site, each in run.values.items()}
    assert last["text + letter"].value == '"éb"'
    assert last["narrow + depth(2)"].value == "5"
    assert last["number + names.get(0).length()"].value == "6"
    # In a recursion, an operand is named only with the evaluation that it belongs to.
    assert last["1 + depth(n - 1)"].value == "2"
    assert list(last["1 + depth(n - 1)"].operands.values()) == ["1"]


def test_strings_are_cut_short_stay_text_and_never_reach_sarif(running):
    result = explained(running, "GreetingTest#secret")
    told = " ".join(why(result, "name.trim()"))
    assert '"hunter2\\u001b[0m' + "x" * 29 + '…"' in told
    sarif = json.dumps(result_sarif(result))
    assert "`name.trim()` was a string" in sarif
    assert "hunter" not in sarif


def test_failures_with_different_causes_are_told_apart(running):
    result = explained(running, "PricesTest", "VersionTest")
    leaders = {tests: line.path.stem for tests, line in result.leading_suspects(1)}
    assert leaders == {("PricesTest#atThreshold",): "Prices", ("VersionTest#lacksPatch",): "Version"}


def test_a_repair_mends_the_cause_that_it_can_and_explains_the_other(running):
    result = running.repair(Request(("PricesTest", "VersionTest"), timeout=6, top=1, rounds=1))
    assert result.status == "partial"
    assert result.fixes[0].turned_green == ("PricesTest#atThreshold",)
    assert any("began here" in each for each in why(result, "parts[last]"))
    assert any("made a failing test pass" in each for each in why(result, "subtotal > THRESHOLD"))


@pytest.mark.parametrize(
    ("test", "explanation"),
    [
        (
            "PricesTest",
            "`subtotal >= THRESHOLD` is true, with both 10000, where `subtotal > THRESHOLD` was false. "
            "`atThreshold` now passes, where it got 0 and expected 1000.",
        ),
        (
            "GreetingTest#absent",
            "The new `name == null` is true, with `name` being null. "
            "`absent` no longer fails with `NullPointerException`.",
        ),
    ],
)
def test_a_fix_says_what_it_changes_in_the_failing_run(running, test, explanation):
    (fix,) = result_json(running.repair(Request((test,), timeout=20, top=1)))["fixes"]
    assert fix["explanation"] == explanation


@pytest.mark.parametrize(
    ("new", "is_futile"),
    [
        ("subtotal < THRESHOLD", True),
        ("subtotal != THRESHOLD", True),
        ("subtotal > THRESHOLD && Log.count++ > 0", True),
        ("subtotal != 3 && subtotal > THRESHOLD", True),
        ("subtotal >= THRESHOLD", False),
        ("subtotal > THRESHOLD - 1", False),
        ("subtotal > THRESHOLD || subtotal == 10_000", False),
        ("subtotal++ > 0 && subtotal > THRESHOLD", False),
    ],
)
def test_an_edit_that_cannot_give_the_value_needed_is_ruled_out(prices, new, is_futile):
    suspect = prices.suspects[0]
    file = prices.diagnosis.places.program.files[suspect.statement.path]
    patch = replacing(file, "subtotal > THRESHOLD", new)
    assert prices.diagnosis.futility().rules_out(suspect, patch) == is_futile


@pytest.fixture(scope="module")
def prices(running):
    return examined(running, "PricesTest")


@pytest.mark.parametrize("test", ["PricesTest", "FlowTest#refuses", "ModernTest"])
def test_no_edit_that_is_ruled_out_would_have_helped(running, test):
    findings, futile = examined(running, test), []
    futility = findings.diagnosis.futility()
    for suspect in findings.suspects:
        for _, edit, _ in running.decoders.decode(suspect.statement, suspect.hints, 0, 150).result():
            patch = Patch((change_of(suspect, edit, 0),))
            futile += [patch] * futility.rules_out(suspect, patch)
    assert futile
    verdicts = running.pool.submit(lambda worker: list(findings.judge.verdicts(worker, futile))).result()
    assert not [each.patch.title for each in verdicts if each.kind >= Kind.GETS_FURTHER]
