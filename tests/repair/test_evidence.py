"""What the failing tests tell of the place and of the kind of the fix."""

from threading import Event

import pytest

from mutemapr.repair import loop, session
from mutemapr.repair.request import Request
from tests.repair.projects import options, write

CLASSES = {
    "Steps": """
        class Steps {
            static int one() { return 1; }
            static int two() { return 2; }
            static int three() { return 3; }
        }""",
    "OrderTest": """
        public class OrderTest {
            @Test public void runs() {
                assertEquals(1, Steps.one());
                assertEquals(3, Steps.three());
                assertEquals(4, Steps.two());
            }
        }""",
    "Seats": """
        class Seats {
            static int book(int count) {
                int price = 5 * count;
                return price;
            }
        }""",
    "AwaitingTest": """
        public class AwaitingTest {
            @Test(expected = IllegalArgumentException.class) public void annotated() { Seats.book(-1); }
            @Test public void asserted() { assertThrows(ArithmeticException.class, () -> Seats.book(-1)); }
            @Test public void caught() {
                try {
                    Seats.book(-1);
                    fail();
                } catch (IllegalStateException expected) {}
            }
            @Test public void flagged() {
                boolean hasThrown = false;
                try { Seats.book(-1); } catch (SecurityException expected) { hasThrown = true; }
                assertTrue(hasThrown);
            }
            @Test public void unwanted() {
                try {
                    assertEquals(0, Seats.book(1));
                } catch (IllegalStateException thrown) { fail(); }
            }
            @Test public void unexpected() { Seats.book(1); fail("Unexpected IllegalStateException"); }
            @Test public void passes() { assertEquals(10, Seats.book(2)); }
        }""",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("clues"), **CLASSES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
        with session.RepairSession(folder, options(), prior_only=True, jobs=1) as running:
            yield running


@pytest.fixture
def repair(running):
    return lambda *tests, **more: running.repair(Request(tests, top=1, **more))


def test_what_ran_last_before_the_failure_is_suspected_first(repair):
    assert [each.line for each in repair("OrderTest", timeout=0).suspicious] == [3, 4, 2]


@pytest.mark.parametrize(
    ("test", "exception"),
    [
        ("annotated", "IllegalArgumentException"),
        ("asserted", "ArithmeticException"),
        ("caught", "IllegalStateException"),
        ("flagged", "SecurityException"),
        ("unwanted", None),
        ("unexpected", None),
    ],
)
def test_the_exception_that_a_test_waits_for_is_read_from_it(running, test, exception):
    findings = running.prepare(Request((f"AwaitingTest#{test}",)), lambda message: None, Event())
    assert {each.hints.exception for each in findings.suspects} == {exception}


def test_the_fix_throws_it(repair):
    (fix,) = repair("AwaitingTest#flagged", timeout=30).fixes
    assert fix.verified
    assert "throw new SecurityException(" in fix.changes[0].after
