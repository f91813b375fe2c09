import random
import subprocess
from threading import Event

import pytest

from mutemapr.jvm.jdk import find_jdk
from mutemapr.repair.challenge.challenger import Challenger
from mutemapr.repair.challenge.questions import questions_on, side_effects
from mutemapr.repair.challenge.snippets import lines_of_call, snippet_of
from mutemapr.repair.request import Request
from mutemapr.repair.session import RepairSession
from tests.repair.projects import options, replacing, write

CLASSES = {
    "Box": """
        import java.util.*;
        public class Box {
            enum Size { SMALL, LARGE }
            static final Box NONE = new Box("none", null);
            final List<Long> weights = new ArrayList<>();
            final String name;
            final Size size;
            Box(String name, Size size) { this.name = name; this.size = size; }
            Box add(long weight) { weights.add(weight); return this; }
            void addAll(List<Long> more) { weights.addAll(more); }
            long fee(char zone, double rate, int... extras) {
                long sum = name.length() + zone;
                for (long each : weights) sum += each;
                for (int each : extras) sum += each;
                if (sum > 1000) {
                    return (long) (sum * rate);
                }
                return sum;
            }
            long fee(Box other) { return fee('a', 1) + other.fee('b', 2); }
            long fee(Object other) { return fee('c', 3); }
            void print(java.io.PrintWriter out) { out.print(fee('a', 2)); out.flush(); }
            long stamp() { return fee('a', 2) + System.nanoTime(); }
            public boolean equals(Object o) { return o instanceof Box && ((Box) o).name.equals(name); }
            @Override public int hashCode() { return name.hashCode(); }
        }""",
    "BoxTest": """
        import java.io.*;
        import java.util.*;
        public class BoxTest {
            Box box;
            @Before public void make() { box = new Box("a\\"\\u00e9", Box.Size.LARGE); }
            @Test public void atTheLimit() { assertEquals(2000, box.add(900).fee('a', 2.0)); }
            @Test public void heavy() { assertEquals(4206, box.add(2000).fee('a', 2.0, 1, 2)); }
            @Test public void lists() {
                List<Long> more = new ArrayList<>();
                more.add(-5L);
                box.addAll(more);
                Map<String, Box> boxes = new HashMap<>();
                boxes.put("k", box);
                assertTrue(boxes.get("k").fee(Box.NONE) > 0 && box.fee((Object) box) > 0 && box.stamp() != 0);
            }
            @Test public void prints() {
                StringWriter text = new StringWriter();
                box.add(1).print(new PrintWriter(text));
                assertEquals("101", text.toString());
            }
            @Test public void same() { assertEquals(new Box("a", null), new Box("a", Box.Size.SMALL)); }
        }""",
}


@pytest.fixture(scope="module")
def challenge(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("challenge"), **CLASSES)
    with RepairSession(folder, options(), jobs=1) as session:
        findings = session.tested(Request(), lambda _: None, Event())
        baseline = findings.suite.baseline
        (file,) = baseline.build.program.editable
        challenger = Challenger(baseline, findings.judge.trials)
        yield lambda old, new: challenger.behaviour(replacing(file, old, new), session.pool.spare)


def test_patches_that_behave_alike_are_alike_and_a_question_parts_the_others(challenge):
    right, same, wider = (challenge("sum > 1000", each) for each in ("sum >= 1000", "sum > 999", "sum > 990"))
    assert None is not right.likeness == same.likeness != wider.likeness
    (question,) = questions_on([right, wider, same])
    assert question.call.startswith("new Box(")
    (once, by_two), (twice, by_one) = question.answers
    assert (990 < int(once) < 1000, int(twice), by_two, by_one) == (True, 2 * int(once), (0, 2), (1,))
    assert question.test == "BoxTest#atTheLimit"


def test_what_no_test_asserts_shows_as_a_side_effect_and_the_clock_does_not(challenge):
    behaviour = challenge("return sum;", "return sum == 1000 ? 2000 : sum == 101 ? sum : 1;")
    assert behaviour.features["passing_calls_changed"] > 0
    assert {each.after for each in side_effects(behaviour)} >= {"1"}
    snippets = [snippet_of(each) for each in behaviour.answers]
    assert not any(
        each.endswith("stamp()") and behaviour.answers[call][0].value
        for each, call in zip(snippets, behaviour.answers, strict=True)
    )
    assert any(".print(new PrintWriter(" in each and each.endswith("writer.toString()") for each in snippets)


def test_code_that_nothing_reaches_and_a_broken_contract_are_seen(challenge):
    assert challenge("sum > 1000", "sum > sum + 1").strands_code
    assert challenge("((Box) o).name.equals(name)", "true").breaks_equality
    sound = challenge("((Box) o).name.equals(name)", "name.equals(((Box) o).name)")
    assert (sound.breaks_equality, sound.strands_code, len(sound.answers) > 5) == (False, False, True)


def test_each_call_is_java_that_gives_its_answer(challenge, tmp_path):
    answers = challenge("sum > 1000", "sum >= 1000").answers
    plain = [call for call, (old, _) in answers.items() if old.thrown or call[-1].returns == "long"]
    calls = [*random.Random(0).sample(plain, 100), *(each for each in answers if each not in plain)]
    methods = "".join(
        f"static Object m{at}() {{ {' '.join(lines[:-1])} return {lines[-1]}; }}\n"
        for at, lines in enumerate(map(lines_of_call, calls))
    )
    prints = "".join(f"show(Calls::m{at});\n" for at in range(100))
    main = f"""import java.io.*; import java.util.*;
        public class Calls {{
            public static void main(String[] a) {{ {prints} }}
            static void show(java.util.function.Supplier<Object> call) {{
                try {{ System.out.println(call.get()); }}
                catch (Exception e) {{ System.out.println("throws " + e.getClass().getSimpleName()); }}
            }}
            {methods} }}"""
    sources, jdk = write(tmp_path, Box=CLASSES["Box"], Calls=main) / "src/main/java", find_jdk(None)
    javac = [jdk.home / "bin/javac", "-encoding", "UTF-8", "Box.java", "Calls.java"]
    compiled = subprocess.run(javac, cwd=sources, capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr
    printed = subprocess.run([jdk.java, "-cp", ".", "Calls"], cwd=sources, capture_output=True, text=True)
    assert printed.stdout.splitlines() == [answers[each][0].text for each in calls[:100]]
