"""One project with a bug for each means of the search, which `--test` picks out."""

import json
from collections import defaultdict
from dataclasses import asdict
from threading import Event

import pytest

from mutemapr.errors import UserError
from mutemapr.jvm.process import StoppedError
from mutemapr.repair import descent, loop, session
from mutemapr.repair.baseline import reruns
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.request import Request
from mutemapr.repair.search.clock import Clock
from mutemapr.repair.weights import WEIGHTS
from tests.repair.projects import MAIN, OnlyOperators, options, write

CLASSES = {
    "Price": """
        class Price {
            static int total(int net, int tax) {
                return net - tax;
            }
        }""",
    "Size": """
        class Size {
            static int area(int width, int height) {
                return width + height;
            }
        }""",
    "ApartTest": """
        public class ApartTest {
            @Test public void total() { assertEquals(12, Price.total(10, 2)); }
            @Test public void area() { assertEquals(15, Size.area(3, 5)); }
        }""",
    "InTurnTest": """
        public class InTurnTest {
            @Test public void both() {
                assertEquals(12, Price.total(10, 2));
                assertEquals(15, Size.area(3, 5));
            }
        }""",
    "Box": """
        class Box {
            static String corner(int left, int top, int edge) {
                String text = "";
                text += (left - edge) + ",";
                text += (top - edge) + ",";
                text += (0 - edge) + ",";
                return text;
            }
        }""",
    "SiblingsTest": """
        public class SiblingsTest {
            @Test public void corner() { assertTrue(Box.corner(10, 20, 3).equals("13,23,3,")); }
        }""",
    "Lock": """
        class Lock {
            static boolean opens(int code, long turns) {
                if (code != 7) {
                    return false;
                }
                return turns < 3L;
            }
        }""",
    "PairTest": """
        public class PairTest {
            @Test public void opens() { assertTrue(Lock.opens(9, 3)); }
        }""",
    "HopelessTest": """
        public class HopelessTest {
            @Test public void total() { assertEquals(12, Price.total(10, 2)); }
            @Test public void wrongTest() { assertEquals(3, 1 - 2); }
        }""",
    "Rows": """
        class Rows {
            static int last(int[] rows) {
                int count = rows.length;
                int index = count + 1;
                int found = rows[index];
                return found;
            }

            static int first(int[] rows) {
                return rows[0];
            }
        }""",
    "RowsTest": """
        public class RowsTest {
            @Test public void throwsOut() { assertEquals(6, Rows.last(new int[] {4, 5, 6})); }
            @Test public void passes() { assertEquals(4, Rows.first(new int[] {4})); }
        }""",
    # The second passes only after the first. Run alone, it must not be held against a fix of Price.
    "EarlyTest": "public class EarlyTest { static int tax = 1; @Test public void sets() { tax = 0; } }",
    "LateTest": """
        public class LateTest {
            @Test public void noTax() { assertEquals(5, Price.total(5, EarlyTest.tax)); }
        }""",
    "FlakyTest": """
        public class FlakyTest {
            @Test public void failsOnlyOnce() throws Exception {
                assertFalse(new java.io.File("%s").createNewFile());
            }
        }""",
}


@pytest.fixture(scope="module")
def marker(tmp_path_factory):
    return tmp_path_factory.mktemp("flaky") / "has-run"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, marker):
    flaky = CLASSES["FlakyTest"] % marker.as_posix()
    folder = write(tmp_path_factory.mktemp("puzzles"), **CLASSES | {"FlakyTest": flaky})
    (folder / "mutemapr.toml").write_text(f"tests.writable = ['{marker.parent}']")
    return folder


@pytest.fixture(scope="module")
def repair(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session, "DecoderPool", OnlyOperators)
        patch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
        with session.RepairSession(folder, options(), prior_only=True, jobs=1) as running:
            yield lambda *tests, **more: running.repair(Request(tests, **{"top": 1} | more))


def edited_lines(fix):
    return [(edit.path.stem, edit.line) for edit in fix.edits]


def test_two_faults_in_two_files(repair):
    result = repair("ApartTest")
    (fix,) = result.fixes
    assert (result.status, fix.verified) == ("repaired", True)
    assert result.failing_tests == ("ApartTest#area", "ApartTest#total")
    assert set(fix.turned_green) > {*result.failing_tests, "InTurnTest#both"}
    assert "net + tax" in fix.changes[0].after
    assert "width * height" in fix.changes[1].after


def test_a_test_that_gets_further_leads_to_code_that_it_never_ran(repair):
    assert repair("InTurnTest", rounds=1).status == "not-repaired"
    result = repair("InTurnTest")
    assert {each.path.stem for each in result.suspicious} == {"Price"}
    assert edited_lines(result.fixes[0]) == [("Price", 3), ("Size", 3)]


def test_one_edit_is_repeated_at_its_siblings(repair):
    assert edited_lines(repair("SiblingsTest", rounds=1).fixes[0]) == [("Box", 4), ("Box", 5), ("Box", 6)]


def test_two_edits_of_which_neither_shows_alone(repair, folder):
    places = tuple((folder / MAIN / "Lock.java", line) for line in (3, 6))
    assert edited_lines(repair("PairTest", at=places).fixes[0]) == [("Lock", 3), ("Lock", 6)]


def test_the_best_partial_fix_is_shown_and_no_test_is_edited(repair):
    result = repair("HopelessTest")
    (fix,) = result.fixes
    assert (result.status, fix.verified) == ("partial", False)
    assert (fix.turned_green, fix.still_failing) == (("HopelessTest#total",), ("HopelessTest#wrongTest",))
    assert {each.path.stem for each in result.suspicious} == {"Price"}


def test_the_line_that_throws_is_covered_and_the_wrong_value_breaks_the_tie(repair):
    result = repair("RowsTest")
    lines = [each.line for each in result.suspicious]
    assert (lines[0], sorted(lines)) == (4, [3, 4, 5])
    assert {each.ochiai for each in result.suspicious} == {1.0}
    assert "count - 1" in result.fixes[0].changes[0].after


def test_a_flaky_test_is_set_aside_and_named(repair, marker):
    marker.unlink(missing_ok=True)
    result = repair("FlakyTest", "RowsTest")
    assert (result.status, result.failing_tests) == ("repaired", ("RowsTest#throwsOut",))
    assert result.flaky_tests == ("FlakyTest#failsOnlyOnce",)
    assert dict(result.not_run)["FlakyTest#failsOnlyOnce"] == "it both passed and failed on your own code"


def test_a_test_that_alternates_is_found_out_however_slowly_the_jvm_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(reruns, "_SECONDS_FOR_RERUNS", 0)
    coin = f"""public class CoinTest {{ @Test public void it() throws Exception {{
        java.io.File mark = new java.io.File("{tmp_path.as_posix()}/marks/mark");
        assertTrue(mark.createNewFile() ? Price.total(1, 1) > 5 : mark.delete());
    }} }}"""
    folder = write(tmp_path / "coin", Price=CLASSES["Price"], CoinTest=coin)
    (folder / "mutemapr.toml").write_text(f"tests.writable = ['{tmp_path / 'marks'}']")
    with session.RepairSession(folder, options(), jobs=1) as running:
        assert running.test(Request(), print, Event()).flaky_tests == ("CoinTest#it",)


def test_unsaved_text_stands_in_for_the_file(repair, folder):
    file = folder / MAIN / "Rows.java"
    fixed = {file: file.read_text().replace("count + 1", "count - 1")}
    assert repair("RowsTest", unsaved=fixed, is_after_save=True).status == "already-passing"
    assert repair("RowsTest", timeout=0, is_after_save=True).failing_tests == ("RowsTest#throwsOut",)


@pytest.mark.parametrize(
    ("file", "line", "message"),
    [(f"{MAIN}/Rows.java", 1, "holds no statement"), ("src/test/java/RowsTest.java", 2, "not main code")],
)
def test_a_place_that_cannot_be_edited_is_refused(repair, folder, file, line, message):
    with pytest.raises(UserError, match=message):
        repair(at=((folder / file, line),))


def test_the_trace_has_every_step(repair, tmp_path):
    result = repair("ApartTest", trace=tmp_path / "trace")
    events = defaultdict(list)
    for event in map(json.loads, (tmp_path / "trace").read_text().splitlines()):
        events[event["event"]].append(event)
    assert len(events["verdict"]) == result.stats.candidates
    assert events["start"][0]["weights"] == asdict(WEIGHTS)
    searched = [(each["file"], each["line"]) for each in events["suspects"][0]["suspects"]]
    assert searched == [(str(each.path), each.line) for each in result.suspicious]
    best = events["grade"][0]["patch"]
    assert best["title"] == result.fixes[0].title
    assert [each["verified"] for each in events["confirmation"] if each["patch"] == best] == [True]
    assert events["result"][0]["status"] == "repaired"


def test_a_confirmation_that_outlasts_the_timeout_is_given_up_and_named(repair, monkeypatch):
    def endless(confirmer, patch, worker):
        clocks[0].timeout = -60
        worker.conditions.stop.wait()
        raise StoppedError

    clocks = []
    monkeypatch.setattr(descent, "Clock", lambda *given: clocks.append(Clock(*given)) or clocks[0])
    monkeypatch.setattr(Confirmer, "confirm", endless)
    result = repair("RowsTest", timeout=600)
    assert (result.status, result.stats.stopped, result.fixes) == ("not-repaired", "timeout", ())
    assert "before it was confirmed" in result.notes[0]
