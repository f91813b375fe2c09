from pathlib import Path

import pytest

from benchmarks import javac_types
from mutemapr.java.types.index import Index, SourceFolders
from mutemapr.java.types.kinds import INT, UNKNOWN, ClassType


def rows(table):
    return [tuple(part.strip() for part in line.rsplit(" :: ", 1)) for line in table.strip().splitlines()]


EXPRESSIONS = """
    «n + 1L» :: long
    «'a' + 'b'» :: int
    «n + s» :: String
    «n << 1L» :: int
    «1f * 0x1L» :: float
    «-(byte) n» :: int
    «c ^ Boolean.TRUE» :: boolean
    «c ? 'a' : 0» :: char
    «c ? 'a' : n» :: int
    «c ? 1 : null» :: Integer
    «c ? Integer.valueOf(1) : 2.0» :: double
    «new int[n][]» :: int[][]
    «new int[1].clone()» :: int[]
    «s.getClass()» :: Class<? extends String>
    «int.class» :: Class<Integer>
    «java.lang.Math.PI» :: double
    «Math.max(n, 1L)» :: long
    «Math.round(1f)» :: int
    «new ArrayList<Integer>().remove(n)» :: Integer
    «new ArrayList<Integer>().remove((Integer) n)» :: boolean
    «Arrays.asList(1, 2)» :: List<Integer>
    «Arrays.asList(new int[0])» :: List<int[]>
    «Arrays.asList(s.split(s))» :: List<String>
    «Arrays.asList(1, 2.0)» :: List<Number>
    «Collections.<String>emptyList().get(0)» :: String
    «new ArrayList<>(Set.of(s))» :: ArrayList<String>
    «new ArrayList().get(0)» :: Object
    «Map.of(s, n).entrySet().iterator().next().getValue()» :: Integer
    «Stream.of(s).map(x -> x.length())» :: Stream<Integer>
    «Stream.of(s).map(String::toCharArray)» :: Stream<char[]>
    «Stream.of(s).toArray(String[]::new)» :: String[]
    «Stream.of(s).collect(Collectors.groupingBy(x -> x.charAt(0)))» :: Map<Character, List<String>>
    «Comparator.comparing(String::length).reversed()» :: Comparator<String>
    «java.util.concurrent.Executors.newCachedThreadPool().submit(() -> s.trim())» :: Future<String>
    «switch (n) { case 1 -> 1; default -> { yield 2L; } }» :: long
    «new Object() { long size; }.size» :: long
    «Missing.make()» :: unknown
    «Math.abs(Missing.make())» :: unknown
    «String.valueOf(Missing.make())» :: String
    «Missing.make() + s» :: String
    «Stream.of(s).map(x -> Missing.make())» :: Stream<unknown>
"""

STATEMENTS = """
    List<Number> l = «Arrays.asList(1)»; :: List<Number>
    Map<String, int[]> m = «new HashMap<>()»; :: HashMap<String, int[]>
    List<? extends Number> l = null; var x = l.get(0); «x».toString(); :: Number
    for (var e : Map.of(s, n).entrySet()) «e».getKey(); :: Entry<String, Integer>
    int a[] = {}, b = 0; «a».clone(); :: int[]
    try (var in = new StringReader(s)) { «in».read(); } :: StringReader
    try { } catch (ClassCastException | ArithmeticException e) { throw «e»; } :: RuntimeException
    List.of(s).sort(Comparator.comparing(x -> «x».length())); :: String
    Function<Long, Function<String, Long>> g = a -> b -> «b».length() + a; :: String
    Object o = s; if (!(o instanceof Long s2)) return; «s2».intValue(); :: Long
    record P<T>(T x) { } «new P<>(s).x()».length(); :: String
    record P(long x) { } if ((Object) s instanceof P(var y)) n = (int) «y»; :: long
    switch ((Object) s) { case Long l when l > 0 -> «l».intValue(); default -> { } } :: Long
    enum E { X } switch (E.values()[0]) { case «X»: } :: E
    var x = «x»; :: unknown
"""


@pytest.mark.parametrize(("code", "expected"), rows(EXPRESSIONS))
def test_the_type_of_an_expression(marked, code, expected):
    snapshot, node = marked(f"var result = {code};")
    assert str(snapshot.type_of(node)) == expected


@pytest.mark.parametrize(("code", "expected"), rows(STATEMENTS))
def test_the_type_in_a_statement(marked, code, expected):
    snapshot, node = marked(code)
    assert str(snapshot.type_of(node)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import module java.base; class A { Object o = «List.of(1)»; }", "List<Integer>"),
        ("long n; void main() { int i = (int) «n»; }", "long"),
        ("class A { A(long n) { n++; this(«n», 1); } A(long a, int b) { } }", "long"),
        ("record R(long x) { R { if («x» < 0) x = 0; } }", "long"),
        ("import static java.lang.Math.*; class A { double d = «abs(PI)»; }", "double"),
        ("class A<T> { T t; class B extends A<String> { Object o = «t», p = A.this.t; } }", "String"),
        ("class A<T> { T t; class B extends A<String> { Object p = «A.this.t»; } }", "T"),
        ("class A { <T extends Number & CharSequence> void f(T t) { «t.charAt(0)»; } }", "char"),
        ("interface I { default long f() { } } class A implements I { long l = «I.super.f()»; }", "long"),
        ("class A { long g(Object o); int g(int... a); long l = «g(1)»; }", "long"),
        ("class A extends B { long l = «missing()»; } class B extends A { }", "unknown"),
    ],
)
def test_the_type_in_a_file(marked, source, expected):
    snapshot, node = marked(file=source)
    assert str(snapshot.type_of(node)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    rows("""
        long l = «1»; :: long
        while («c») { } :: boolean
        s.charAt(«n»); :: int
        String.format(s, 1, «n»); :: Object
        long[][] a = {{«1»}}; :: long
        Supplier<Long> l = () -> c ? «null» : 1L; :: Long
        long l = switch (n) { default: yield «1»; }; :: long
        Missing.call(«n»); :: unknown
        var v = «1»; :: None
        n += «1»; :: None
    """),
)
def test_the_type_that_a_place_asks_for(marked, code, expected):
    snapshot, node = marked(code)
    assert str(snapshot.expected_type(node)) == expected


@pytest.mark.parametrize(
    ("source", "target", "answer"),
    [
        ("int", "long", True),
        ("long", "int", False),
        ("byte", "char", False),
        ("int", "Object", True),
        ("int", "Long", False),
        ("Integer", "double", True),
        ("String[]", "Object[]", True),
        ("int[]", "long[]", False),
        ("ArrayList<String>", "Collection<? extends CharSequence>", True),
        ("List<String>", "List<Object>", False),
        ("List<Object>", "List<? super String>", True),
        ("List", "List<String>", True),
        ("Missing", "Runnable", None),
        ("Missing", "String", False),
    ],
)
def test_assignability_has_three_answers(marked, source, target, answer):
    snapshot, node = marked(f"{source} a; {target} b; b = «a»;")
    assert snapshot.types.assignable(snapshot.type_of(node), snapshot.expected_type(node)) is answer


@pytest.mark.parametrize(
    ("code", "is_constant"),
    [("K * 2 + 'c'", True), ("Integer.MAX_VALUE", True), ("k", True), ("n", False), ("LATE", False)],
)
def test_constants(marked, code, is_constant):
    members = "static final int K = 1, LATE = Math.abs(1);"
    snapshot, node = marked(f"final int k = K; int x = «{code}»;", members)
    assert snapshot.is_constant(node) is is_constant


def test_a_class_name_is_told_from_a_variable(marked):
    snapshot, node = marked("«java.util.Map.Entry».comparingByKey();")
    assert snapshot.type_named_by(node) is ClassType("java.util.Map.Entry")
    snapshot, node = marked("String Math = s; «Math».length();")
    assert snapshot.type_named_by(node) is None


@pytest.mark.parametrize("code", ["«n»();", "«n»: for (;;) break n;", "Runnable r = this::«n»;"])
def test_other_identifiers_are_no_variables(marked, code):
    snapshot, node = marked(code)
    assert snapshot.variable_of(node) is None
    assert snapshot.type_of(node) is UNKNOWN


def test_without_a_jdk_the_language_itself_is_still_known(marked):
    snapshot, node = marked("var x = «s.length() + Integer.valueOf(1)»;", index=Index())
    assert snapshot.type_of(node) is INT


def test_other_sources_of_the_project_are_read(marked, tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/Box.java").write_text("package p; public class Box<T> { public T get() { return null; } }")
    index = Index([SourceFolders([tmp_path])])
    snapshot, node = marked("var x = «new p.Box<String>().get()»;", index=index)
    assert str(snapshot.type_of(node)) == "String"


def test_every_type_in_the_sample_is_that_of_javac():
    folder = Path(__file__).parent
    compared = list(javac_types.comparisons(folder, [folder / "Sample.java"]))
    assert len(compared) > 100
    assert [(each.node.text, str(each.ours)) for each in compared if each.verdict != javac_types.SAME] == []


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        (INT, ["simple", "long"], javac_types.WRONG),
        (UNKNOWN, ["simple", "long"], javac_types.MISSING),
        (ClassType("a.B"), ["class", "c.B"], javac_types.WRONG),
        (ClassType("B", (ClassType("C"),)), ["class", "B", ["class", "D"]], javac_types.OTHER_ARGUMENTS),
    ],
)
def test_the_comparison_with_javac_notices_differences(ours, theirs, verdict):
    assert javac_types.verdict(ours, theirs) == verdict
