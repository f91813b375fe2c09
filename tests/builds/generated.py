"""Seeded Maven projects whose tests share state, depend on their order, assume and take parameters.

Nothing here knows the right verdict. Some tests pin a fault down, so its obvious fix breaks them.
"""

import random
from pathlib import Path

POM = Path(__file__).parents[2] / "examples/shop/pom.xml"
SUREFIRE = "<artifactId>maven-surefire-plugin</artifactId>"
IMPORTS = """import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.*;
import java.nio.file.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;
"""
RULE = """public class Rule {{
    public static final int LIMIT = {limit};

    public static int of(int n) {{
        if (n {comparison} LIMIT) {{
            return n {operator} 2;
        }}
        return n;
    }}
}}
"""
STATE = """public class State {{
    public static boolean isOpen;
    private static int count;
    private static Integer kept;

    public static void reset() {{
        count = count * {factor};
    }}

    public static int next() {{
        return ++count;
    }}

    public static int kept(int n) {{
        if (kept == null) {{
            kept = Rule.of(n);
        }}
        return kept;
    }}
}}
"""
# The bodies of the test classes of each kind. `got` is what the rule gives for `n`, as is or as meant.
SCENES = {
    "memo": (
        "@Test void fills() { assertTrue(State.kept($n) > -9); }",
        "@Test void reads() { assertEquals($got, State.kept($n)); }",
    ),
    "field": (
        "static int seen = -1; @Test void notes() { seen = Rule.of($n); }",
        "@Test void reads() { assertTrue($0.seen == -1 || $0.seen == $got); }",
    ),
    "flag": (
        "@Test void opens() { State.isOpen = true; }",
        "@Test void reads() { if (State.isOpen) assertEquals($got, Rule.of($n)); }",
    ),
    "property": (
        '@Test void sets() { System.setProperty("rule", "" + Rule.of($n)); }',
        '@Test void reads() { assertEquals("$got", System.getProperty("rule", "$got")); }',
    ),
    "file": (
        """@Test void saves() throws Exception { Path file = Path.of("target/rule");
            Files.writeString(file, "" + Rule.of($n)); file.toFile().deleteOnExit(); }""",
        """@Test void loads() throws Exception { Path file = Path.of("target/rule");
            if (Files.exists(file)) assertEquals("$got", Files.readString(file)); }""",
    ),
    "counter": (
        """@BeforeEach void reset() { State.reset(); }
        @Test void one() { assertEquals(1, State.next()); }
        @Test void two() { assertEquals(1, State.next()); }""",
    ),
    "counter apart": ("@Test void starts() { State.reset(); assertEquals(1, State.next()); }",) * 2,
    "in order": (
        """static int value;
        @Test void a() { value = Rule.of($n); }
        @Test void b() { assertEquals($got, value); }""",
    ),
    "constant": ("@Test void limit() { assertEquals($limit, Rule.LIMIT); }",),
    "assumption": ("@Test void assumes() { assumeTrue(Rule.of($n) == $got); assertEquals(0, Rule.of(0)); }",),
    "failing assumption": (
        "@Test void hides() { assumeTrue(Rule.of($n) == $got); assertEquals(7, Rule.of(9)); }",
    ),
    "class assumption": (
        """@BeforeAll static void assumes() { assumeTrue(Rule.of($n) == $got); }
        @Test void runs() { assertEquals(1, Rule.of(1)); }""",
    ),
    "failing class assumption": (
        """@BeforeAll static void assumes() { assumeTrue(Rule.of($n) == $got); }
        @Test void hides() { assertEquals(1, Rule.of(2)); }""",
    ),
    "clean-up": (
        "@Test void idles() {} @AfterAll static void checks() { assertEquals($got, Rule.of($n)); }",
    ),
    "empty factory": (
        """@Test void idles() {}
        @TestFactory Stream<DynamicTest> made() { return Stream.of(Rule.of($n)).filter(n -> n != $got)
            .map(n -> DynamicTest.dynamicTest("n" + n, () -> fail())); }""",
    ),
    "values": (
        """@ParameterizedTest @CsvSource({"1,1", "$n,$got"})
        void values(int n, int expected) { assertEquals(expected, Rule.of(n)); }""",
    ),
    "source": (
        """static IntStream numbers() { return IntStream.rangeClosed(0, Math.min(20, Rule.of($n))); }
        @ParameterizedTest @MethodSource("numbers") void each(int n) { assertTrue(n <= $got); }""",
    ),
    "factory": (
        """@TestFactory Stream<DynamicTest> made() {
            return IntStream.rangeClosed(0, Math.min(20, Rule.of($n)))
            .mapToObj(n -> DynamicTest.dynamicTest("n" + n, () -> assertTrue(n <= $got))); }""",
    ),
}
ORDERS = ("filesystem", "alphabetical", "reversealphabetical")
FAULTS = ({}, {"comparison": ">"}, {"comparison": ">"}, {"operator": "+"}, {"factor": 1})


def rule(n, limit, comparison, operator, factor):
    reaches = n >= limit if comparison == ">=" else n > limit
    return n + (2 if operator == "+" else -2) * reaches


def generate(folder, seed):
    chance = random.Random(seed)
    meant = {"limit": chance.randint(3, 8), "comparison": ">=", "operator": "-", "factor": 0}
    actual, limit = meant | chance.choice(FAULTS), meant["limit"]
    names = iter(f"{letter}Test" for letter in chance.sample("ABCDEFGHIJKLMNOP", 16))
    checks = (
        f"@Test void of{n}() {{ assertEquals({rule(n, **meant)}, Rule.of({n})); }}"
        for n in range(limit - 1, limit + 2)
    )
    tests = {next(names): "\n".join(checks)} if chance.random() < 0.7 else {}
    for kind in (
        chance.sample(sorted(SCENES), 3) + ["counter", "counter apart"][seed % 2 :][: actual["factor"]]
    ):
        n, own = limit + (chance.random() < 0.2), [next(names) for _ in SCENES[kind]]
        got = rule(n, **(actual if chance.random() < 0.3 else meant))
        for name, body in zip(own, SCENES[kind], strict=True):
            for word, value in {"$0": own[0], "$n": n, "$got": got, "$limit": limit}.items():
                body = body.replace(word, str(value))
            tests[name] = body
    settings = f"{SUREFIRE}<configuration><runOrder>{chance.choice(ORDERS)}</runOrder></configuration>"
    files = {
        "pom.xml": POM.read_text().replace(SUREFIRE, settings),
        "src/main/java/Rule.java": RULE.format(**actual),
        "src/main/java/State.java": STATE.format(**actual),
    }
    for name, body in tests.items():
        order = "@TestMethodOrder(MethodOrderer.MethodName.class)"
        files[f"src/test/java/{name}.java"] = f"{IMPORTS}\n{order}\nclass {name} {{\n{body}\n}}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
