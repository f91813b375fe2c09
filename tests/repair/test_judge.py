"""Patches written by hand, compiled together and tested in one warm JVM."""

from threading import Event

import pytest

from mutemapr.java.syntax.source import Splice
from mutemapr.repair.confirm.confirmer import Confirmer
from mutemapr.repair.judge.verdict import Kind, Verdict
from mutemapr.repair.patch import Change, Patch
from mutemapr.repair.request import Request
from mutemapr.repair.session import RepairSession
from tests.repair.projects import MAIN, options, replacing, write

CLASSES = {
    "Meter": """
        import java.nio.file.*;
        import java.util.*;

        public class Meter {
            static final int STEP = 1;
            static final List<Integer> EXTRAS = new ArrayList<>();
            static int drift;
            private final int start;

            Meter(int start) {
                this.start = start;
            }

            int after(int ticks) throws Exception {
                int noise = drift + EXTRAS.size() + Integer.getInteger("drift", 0);
                noise += Files.readAllLines(Paths.get("data/offsets.txt")).size();
                noise += Locale.getDefault().getLanguage().equals("tr") ? 1 : 0;
                return noise + start - ticks * Dial.step();
            }
        }""",
    "Dial": "class Dial { static int step() { return Meter.STEP; } }",
    # With probes, its initialiser would be over the limit of 64 KB.
    "Scale": "class Scale { static int sum; static {" + "sum += 9;\n" * 6000 + "} }",
    "MeterTest": """
        public class MeterTest {
            @Test public void standsStill() throws Exception { assertEquals(5, new Meter(5).after(0)); }
            @Test public void scale() { assertEquals(54_000, Scale.sum); }
            @Test public void advances() throws Exception {
                assertEquals(7, new Meter(5).after(2));
                assertEquals(9, new Meter(5).after(4));
            }
        }""",
    # The second passes only after the first, which does not run Meter.
    "InOrderTest": """
        @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
        public class InOrderTest {
            static int start;
            @Test public void first() { start = 100; }
            @Test public void second() throws Exception { assertEquals(100, new Meter(start).after(0)); }
        }""",
}
FAULT = "return noise + start - ticks * Dial.step();"
FIX = "return noise + start + ticks * Dial.step();"


class Court:
    def __init__(self, folder, session):
        findings = session.prepare(Request(), lambda message: None, Event())
        self._suite, self.judge = findings.suite, findings.judge
        self.folder, self._worker = folder, session.pool.spare
        self.meter = findings.suite.baseline.build.program.files[folder / MAIN / "Meter.java"]

    def instead(self, code):
        return replacing(self.meter, FAULT, code)

    def given(self, **texts):
        after = {self.folder / MAIN / f"{name}.java": text.encode() for name, text in texts.items()}
        return Patch.between({path: path.read_bytes() for path in after if path.exists()}, after)

    def verdicts(self, *patches):
        found = {each.patch: each for each in self.judge.verdicts(self._worker, patches)}
        return [found[each] for each in patches]

    def kinds(self, *patches):
        return [each.kind for each in self.verdicts(*patches)]

    def trimmed(self, fix):
        return self.judge.trimmed(self._worker, Verdict(fix, Kind.PLAUSIBLE)).patch

    def confirm(self, patch):
        return Confirmer(self._suite, self.judge, False).confirm(patch, self._worker)


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("meter"), **CLASSES)
    (folder / "data").mkdir()
    (folder / "data/offsets.txt").touch()
    with RepairSession(folder, options(), prior_only=True, jobs=1) as session:
        yield Court(folder, session)


def test_each_candidate_of_a_batch_gets_its_own_verdict(court):
    expected = {
        "return start - ticks;": Kind.FAILS,
        "return start * ticks;": Kind.FAILS_DIFFERENTLY,
        "return missing;": Kind.UNCOMPILABLE,
        "return ticks == 0 ? start : 7;": Kind.GETS_FURTHER,
        "return start +;": Kind.UNCOMPILABLE,
        "return ticks == 2 ? 7 : 9;": Kind.BREAKS,
        "if (ticks > 0) return 1;": Kind.UNCOMPILABLE,
        "return start % 100 + ticks;": Kind.BREAKS,
        FIX: Kind.PLAUSIBLE,
        "return Optional.of(ticks).map(n -> n + start).get();": Kind.PLAUSIBLE,
        "return new Object() { int sum() { return start + ticks; } }.sum();": Kind.PLAUSIBLE,
    }
    assert court.kinds(*map(court.instead, expected)) == list(expected.values())


def test_a_verdict_has_its_reasons(court):
    codes = "return missing;", "return ticks == 2 ? 7 : 9;", "return 0;"
    uncompilable, breaking, failing = court.verdicts(*map(court.instead, codes))
    assert "variable missing" in uncompilable.compile_errors[0]
    assert breaking.broken in {each.name for each in breaking.outcomes.values() if each.failure} != set()
    assert [each.message for each in failing.outcomes.values()] == ["expected:<7> but was:<0>"]
    assert len(court.judge.not_run(failing)) == 4


def test_a_patch_of_any_shape_is_judged_and_confirmed(court):
    meter = court.meter
    fixed = meter.text.replace(FAULT, FIX)
    patches = [
        Patch((Change(meter.path, (Splice(0, len(meter.data), fixed),)),), "given"),
        court.given(Meter=fixed),
        court.given(
            Meter=meter.text.replace("start - ticks", "start + Sign.of() * ticks"),
            Sign="class Sign { static int of() { return 1; } }",
        ),
        court.given(Meter=fixed, Dial="class Dial { static byte step() { return 1; } }"),
    ]
    assert court.kinds(*patches) == [Kind.PLAUSIBLE] * 4
    assert [(each.holds, each.tests_passed) for each in map(court.confirm, patches)] == [(True, 5)] * 4
    assert court.kinds(court.given(Dial="class Dial {}")) == [Kind.UNCOMPILABLE]  # Meter calls it


def test_constructors_and_constants_can_be_edited(court):
    constant = replacing(court.meter, "STEP = 1", "STEP = -1")
    constructors = [replacing(court.meter, "this.start = start;", code) for code in ("this.start = 0;", "")]
    assert court.kinds(*constructors, constant) == [Kind.FAILS_DIFFERENTLY, Kind.UNCOMPILABLE, Kind.PLAUSIBLE]
    assert not court.confirm(constant).still_failing  # Dial holds a copy of the constant


HARMS = {
    "loop": "while (start > 0) {}",
    "loop that catches": "while (start > 0) { try { while (start > 0) {} } catch (Throwable t) {} }",
    "sleep": "Thread.sleep(1_000_000);",
    "wait past interrupts": "new java.util.concurrent.Semaphore(0).acquireUninterruptibly();",
    "exit": "System.exit(0);",
    "exit by reflection": 'System.class.getMethod("exit", int.class).invoke(null, 0);',
    "stack": "after(ticks);",
    "heap": "List<long[]> all = new ArrayList<>(); while (start > 0) all.add(new long[1 << 24]);",
    "flood": 'while (start > 0) System.out.println("\\n\\1mutemapr {}");',
    "flood of the real stdout": "for (int i = 0; i < 200; i++) "
    "new java.io.FileOutputStream(java.io.FileDescriptor.out).write(new byte[100_000]);",
    "read stdin": "System.in.read();",
    "busy thread": "new Thread(() -> { while (true) drift++; }).start();",
    "many threads": "for (int i = 0; i < 200; i++) new Timer();",
    "static field": "drift = 9;",
    "static list": "EXTRAS.add(1);",
    "system property": 'System.setProperty("drift", "9");',
    "locale": 'Locale.setDefault(new Locale("tr"));',
    "deleted file": 'Files.delete(Paths.get("data/offsets.txt"));',
    "changed file": 'Files.write(Paths.get("data/offsets.txt"), Arrays.asList("9"));',
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_harmful_candidate_costs_one_verdict(court, harm):
    harmful, next_one = court.kinds(court.instead(f"{HARMS[harm]} return -1;"), court.instead(FIX))
    assert Kind.UNCOMPILABLE < harmful < Kind.PASSES_SOME
    assert next_one == Kind.PLAUSIBLE
    assert (court.folder / "data/offsets.txt").read_text() == ""


def test_confirmation_refuses_what_breaks_a_test_or_does_not_compile(court):
    broken = court.confirm(court.instead("return ticks == 2 ? 7 : 9;")).broken
    assert broken == ("InOrderTest#second", "MeterTest#standsStill")
    assert "variable missing" in court.confirm(court.instead("return missing;")).compile_errors[0]
    assert court.confirm(court.instead("return start;")).still_failing == ("MeterTest#advances",)


def test_a_thread_that_is_left_running_does_not_hold_up_the_confirmation(court):
    confirmation = court.confirm(court.instead(f"new Timer(false); {FIX}"))
    assert (confirmation.tests_passed, confirmation.still_failing) == (5, ())


def test_a_fix_loses_the_edits_that_it_does_not_need(court):
    needless = replacing(court.meter, "this.start = start;", "this.start = start + 0;")
    assert court.trimmed(replacing(court.meter, FAULT, FIX, needless)) == court.instead(FIX)
