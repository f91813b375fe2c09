"""The command as a process: its output, its exit codes, and how it ends."""

import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mutemapr.confinement.sandbox import protection
from tests.repair.projects import MAIN, junit, write

AGE = """\
class Age {
    static boolean isAdult(int years) {
        return years > 18; // \x1b[2J [bold]
    }
}
"""
FILE = f"{MAIN}/Age.java"
TEST = """
    public class AgeTest {
        @Test public void atEighteen() { assertTrue(Age.isAdult(18)); assertTrue(Age.isAdult(19)); }
        @Test public void atSeventeen() { assertFalse(Age.isAdult(17)); }
        %s
    }"""


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "my shop", Age=AGE, AgeTest=TEST % "")


def start(folder, *arguments, name="repair", **streams):
    command = [sys.executable, "-m", "mutemapr", name, "--classpath", junit(), "--jobs", "1", *arguments]
    environment = os.environ | {"TMPDIR": str(folder.parent), "TERM": "xterm"}
    environment.pop("NO_COLOR", None)
    streams = streams or {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, env=environment, encoding="utf-8", **streams)


def run(folder, *arguments, name="repair"):
    with start(folder, *arguments, name=name) as process:
        out, err = process.communicate()
    return process.returncode, out, err


def wait_for(process, message):
    assert any(message in line for line in process.stderr)


def test_explain_shows_the_failure_and_then_the_suspect_with_its_values(folder):
    code, out, _ = run(folder, name="explain")
    assert code == 0
    assert out.startswith("AgeTest#atEighteen fails:\n  AssertionError\n    at AgeTest.atEighteen (")
    assert (
        f"1. {FILE}:3, in Age.isAdult (100% of the suspicion)\n"
        "     return years > 18; // \\x1b[2J [bold]\n"
        "   - `years > 18` was false here, with `years` being 18. Had it been true, the test would pass.\n"
    ) in out
    assert (folder / FILE).read_text() == AGE


def test_explain_answers_in_json_when_all_pass_and_on_an_error(folder):
    code, out, _ = run(folder, "--json", "--test", "#atSeventeen", name="explain")
    assert (code, json.loads(out)["status"], json.loads(out)["fixes"]) == (0, "already-passing", [])
    code, out, _ = run(folder, "--json", "--test", "Missing", name="explain")
    assert (code, json.loads(out)["status"]) == (2, "error")


def test_a_partial_fix_names_the_option_that_applies_it(folder):
    name = 'class Name { static String of() { return "Ann"; } }'
    test = "public class NameTest { @Test public void it() { assertNotEquals(Name.of(), Name.of()); } }"
    write(folder, Name=name, NameTest=test)
    (folder / "mutemapr.toml").write_text('never_edit = ["**/Name.java"]')
    code, out, _ = run(folder, "--timeout", "5", "--rounds", "1")
    assert (code, "The 2 failures seem to have 2 different causes." in out) == (1, True)
    assert out.endswith("--test 'AgeTest#atEighteen' --apply\n")


def test_two_runs_at_once_both_repair_and_change_no_file(folder):
    files = sorted(folder.rglob("*"))
    patch, sarif = folder.parent / "fix.patch", folder.parent / "fix.sarif"
    with start(folder, "--json", "--top", "2", "--patch", patch, "--sarif", sarif) as other:
        code, out, _ = run(folder, "--top", "1", "--check")
        result = json.loads(other.communicate()[0])
    assert (code, other.returncode) == (1, 0)
    assert "(likely; passes 2 tests)\nsrc/main/java/Age.java:3\n class Age {\n" in out
    assert "  Turns green: AgeTest#atEighteen\n" in out
    assert (sorted(folder.rglob("*")), (folder / FILE).read_text()) == (files, AGE)
    assert not list(folder.parent.glob("mutemapr-run-*"))

    assert (result["schema"], result["status"]) == (1, "repaired")
    assert result["failing_tests"] == ["AgeTest#atEighteen"]
    assert [(e["file"], e["line"], e["score"], e["belief"]) for e in result["suspicious"]] == [
        (FILE, 3, 0.7071, 1)
    ]
    assert 0 < result["stats"]["search_seconds"] < result["stats"]["seconds"]
    first = result["fixes"][0]
    assert (first["grade"], result["stopped"], "years >= 18" in first["diff"]) == ("likely", "settled", True)
    assert first["alike"]
    assert (first["verified"], first["tests_run"], first["edits"][0]["line"]) == (True, 2, 3)
    (finding,) = json.loads(sarif.read_bytes())["runs"][0]["results"]
    assert finding["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == FILE
    assert [each["properties"]["grade"] for each in finding["fixes"]] == [e["grade"] for e in result["fixes"]]
    subprocess.run(["git", "apply", patch], cwd=folder, check=True)
    assert run(folder, "--check")[:2] == (0, "The tests already pass.\n")


def test_a_terminal_gets_colours_and_apply_writes_the_fix(folder):
    ours, theirs = pty.openpty()
    shown = b""
    with start(folder, "--apply", "--top", "1", stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux tells of the end
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
    os.close(ours)
    assert process.returncode == 0
    assert b"Running the" in shown
    assert b"\x1b[31m-        return years > 18; // \\x1b[2J [bold]" in shown
    assert (folder / FILE).read_text().splitlines()[2].encode().partition(b"//")[0] in shown
    assert (folder / FILE).read_text() != AGE


def test_in_a_terminal_an_answer_narrows_the_fixes_and_the_chosen_one_is_written(tmp_path, monkeypatch):
    test = "public class SumTest { @Test public void both() { assertEquals(4, Sum.of(2, 2)); } }"
    folder = write(
        tmp_path / "sum", Sum="class Sum { static int of(int a, int b) { return a - b; } }", SumTest=test
    )
    monkeypatch.delenv("CI", raising=False)
    ours, theirs = pty.openpty()
    shown = b""
    with start(
        folder, "--top", "2", "--timeout", "10", stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        os.close(theirs)
        os.write(
            ours, b"2\n1\n2\n"
        )  # the second fix's answer, a fix that is then ruled out, and the one left
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
    os.close(ours)
    assert (process.returncode, b"What should `Sum.of(" in shown) == (0, True)
    assert b"Applied fix 2 to src/main/java/Sum.java." in shown
    assert "a - b;" not in (folder / MAIN / "Sum.java").read_text()


def test_a_fix_that_is_not_likely_is_written_only_on_demand(tmp_path):
    name = """
        class Name {
            static int length(String name) {
                if (name.isEmpty()) throw new IllegalArgumentException();
                return name.length();
            }
        }"""
    test = 'public class NameTest { @Test public void empty() { Name.length(""); Name.length(null); } }'
    folder = write(tmp_path / "names", Name=name, NameTest=test)
    before = (folder / MAIN / "Name.java").read_text()
    options = "--at", f"{MAIN}/Name.java:3", "--at", f"{MAIN}/Name.java:4", "--timeout", "8", "--apply"
    code, out, _ = run(folder, *options)
    assert (code, (folder / MAIN / "Name.java").read_text()) == (1, before)
    assert "No file was changed, since the best fix is graded" in out
    code, out, _ = run(folder, *options, "--require", "any", "--json")
    assert (code, json.loads(out)["applied"], json.loads(out)["stopped"]) == (0, True, "timeout")


@pytest.mark.parametrize("name", ["repair", "explain", "verify", "suggest", "doctor", "mcp"])
def test_the_help_shows_no_type_of_python(name):
    shown = subprocess.run(
        [sys.executable, "-m", "mutemapr", name, "--help"], capture_output=True, text=True
    ).stdout
    assert ("Options:" in shown, re.findall(r"<\w[^>]*>|\[\[", shown)) == (True, [])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_prints_what_was_found_and_applies_nothing(folder, ending):
    with start(folder, "--json", "--apply") as process:
        wait_for(process, "Trying its rivals")
        process.send_signal(ending)
        result = json.loads(process.communicate()[0])
    assert (result["status"], result["applied"], result["fixes"][0]["verified"]) == ("repaired", False, True)
    assert (folder / FILE).read_text() == AGE


def test_nothing_is_applied_once_a_test_has_changed(folder):
    with start(folder, "--apply", "--top", "1") as process:
        wait_for(process, "Searching")
        write(folder, AgeTest=TEST.replace("isAdult(18)", "isAdult(20)") % "")
        err = process.communicate()[1]
    assert (process.returncode, (folder / FILE).read_text()) == (2, AGE)
    assert "AgeTest.java has changed since it was read" in err


def test_a_cache_that_cannot_be_written_is_done_without_and_doctor_tells(folder, monkeypatch):
    doctor = [sys.executable, "-m", "mutemapr", "doctor", folder, "--classpath", junit()]
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / FILE))
    assert json.loads(run(folder, "--json", "--top", "1")[1])["status"] == "repaired"
    done = subprocess.run(doctor, capture_output=True, text=True)
    assert (done.returncode, "cannot be written" in done.stdout) == (2, True)
    assert f"Safety  {protection()}" in done.stdout


def test_sigterm_during_the_first_run_is_an_error_in_json_and_sarif(folder):
    write(folder, AgeTest=TEST % "@Test public void slow() throws Exception { Thread.sleep(25_000); }")
    with start(folder, "--json", "--sarif", "out.sarif") as process:
        wait_for(process, "Running the tests")
        process.terminate()
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["status"]) == (2, "error")
    (invocation,) = json.loads((folder / "out.sarif").read_bytes())["runs"][0]["invocations"]
    assert invocation["toolExecutionNotifications"][0]["message"]["text"] == result["message"]


def test_no_jvm_outlives_a_kill_and_the_next_run_clears_up(folder):
    write(folder, AgeTest=TEST % "@Test public void hopeless() { new java.util.Timer(); fail(); }")
    with start(folder) as process:
        wait_for(process, "Searching")
        jvms = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    assert len(jvms) >= 2
    for jvm in jvms:
        with contextlib.suppress(psutil.NoSuchProcess):
            for _ in range(600):
                if jvm.status() == psutil.STATUS_ZOMBIE:
                    break
                time.sleep(0.05)
            else:
                pytest.fail(f"{jvm.cmdline()} is still alive")
    assert list(folder.parent.glob("mutemapr-run-*"))

    code, out, _ = run(folder, "--timeout", "0", "--test", "#hopeless")
    assert code == 1
    assert "No fix makes all the tests pass.\n\nAgeTest#hopeless fails:\n" in out
    assert not list(folder.parent.glob("mutemapr-run-*"))


@pytest.mark.parametrize(
    ("classes", "arguments", "message"),
    [
        ({"Age": "class Age { int years = ; }"}, [], "Age.java:1: illegal start of expression"),
        ({"AgeTest": "public class AgeTest {}"}, [], "none is marked as a test"),
        ({}, ["--at", "Age.java"], "--at takes FILE:LINE"),
        ({}, ["--patch", "nowhere/fix.patch"], "--patch needs a file in a folder that exists"),
        ({}, ["--encoding", "klingon"], "klingon"),
        ({}, ["--top", "many"], "--top"),
        ({}, ["--since", "yesterday"], "--since needs a commit"),
        ({}, ["--memory", "100"], "need 1800 MB or more"),
        ({}, ["--test", "AegTest"], "Did you mean AgeTest?"),
        ({}, ["--model", "nowhere"], "nowhere"),
    ],
)
def test_what_stops_a_repair_is_named(folder, classes, arguments, message):
    code, out, err = run(write(folder, **classes), "--json", *arguments)
    assert (code, json.loads(out)["status"]) == (2, "error")
    assert message in json.loads(out)["message"]
    assert "Traceback" not in err


def test_the_failure_gives_a_string_and_two_methods_change_together(tmp_path):
    seat = """
        public class Seat {
            final int row, number;
            Seat(int row, int number) { this.row = row; this.number = number; }
            public boolean equals(Object o) { return o instanceof Seat that && row == that.row; }
            public int hashCode() { return java.util.Objects.hash(row); }
            public String toString() { return "Rank " + row + ", seat " + number; }
        }"""
    test = """
        public class SeatTest {
            @Test public void text() { assertEquals("Row 3, seat 4", new Seat(3, 4).toString()); }
            @Test public void identity() {
                assertEquals(new Seat(1, 2), new Seat(1, 2));
                assertNotEquals(new Seat(1, 2), new Seat(1, 3));
                assertNotEquals(new Seat(1, 2), new Seat(2, 2));
                assertNotEquals(new Seat(1, 2).hashCode(), new Seat(1, 3).hashCode());
            }
        }"""
    folder = write(tmp_path / "hall", Seat=seat, SeatTest=test)
    (fix,) = json.loads(run(folder, "--json", "--top", "1", "--timeout", "40")[1])["fixes"]
    assert fix["verified"]
    assert {each["template"] for each in fix["edits"]} == {"MEQ1", "MLE4"}
