import pytest

from mutemapr.java.syntax.nodes import statements
from mutemapr.java.types.kinds import STRING, ArrayType, ClassType

IO = ClassType("java.io.IOException")


def rights(snapshot, node, name="x"):
    """Whether the variable may be read and written just before the node; None if it is not in scope."""
    scope = snapshot.scope_at(node)
    variable = next((each for each in scope.variables if each.name == name), None)
    if variable is None:
        return None
    allowed = {"r": scope.is_readable(variable), "w": scope.is_writable(variable)}
    return "".join(right for right in allowed if allowed[right] and scope.is_reachable(variable))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("«f();» int x = 1;", None),
        ("{ int x = 1; } «f();»", None),
        ("for (int x = 0; c; ) { } «f();»", None),
        ("int x = 1; «f();»", "rw"),
        ("int x = «1»;", "w"),
        ("final int x = 1; «f();»", "r"),
        ("final int x; «f();» x = 1;", "w"),
        ("final int x; if (c) x = 1; «f();»", ""),
        ("final int x; while (c) { «f();» x = 1; }", ""),
        ("int x; if (c) x = 1; «f();»", "w"),
        ("int x; if (c) x = 1; else x = 2; «f();»", "rw"),
        ("int x; if (c) x = 1; else return; «f();»", "rw"),
        ("int x; if (c && (x = n) > 0) «f();»", "rw"),
        ("int x; if (c || (x = n) > 0) «f();»", "w"),
        ("int x; while (c) x = 1; «f();»", "w"),
        ("int x; do x = 1; while (c); «f();»", "rw"),
        ("int x; while (true) { if (c) { x = 1; break; } } «f();»", "rw"),
        ("int x; out: for (;;) { for (;;) { if (c) break out; x = 1; } } «f();»", "w"),
        ("int x; switch (n) { case 1: x = 1; } «f();»", "w"),
        ("int x; switch (n) { case 1: x = 1; break; default: x = 2; } «f();»", "rw"),
        ("switch (n) { case 1: int x = 1; break; default: «f();» }", "w"),
        ("int x; try { x = 1; } catch (Error e) { «f();» }", "w"),
        ("int x; try { x = 1; } finally { f(); } «f();»", "rw"),
        ("int x; try { x = 1; } finally { «f();» }", "w"),
        ("int x; try { f(); } finally { x = 1; } «f();»", "rw"),
        ("int x; assert (x = 1) > 0; «f();»", "w"),
        ("int x = 1; Runnable r = () -> «f()»;", "r"),
        ("int x = 1; Runnable r = () -> «f()»; x++;", ""),
        ("int x; if (c) x = 1; else x = 2; Runnable r = () -> «f()»;", "r"),
        ("for (int x : new int[0]) { Runnable r = () -> «f()»; }", "r"),
        ("for (int x = 0; c; x++) { Runnable r = () -> «f()»; }", ""),
        ("int x = 1; «f();» Runnable r = () -> f(x);", "r"),
        ("int x = 1; record R() { void g() { «f();» } }", ""),
        ("try (var x = new StringReader(s)) { «f();» }", "r"),
        ("if (s instanceof String x) «f();»", "rw"),
        ("if (s instanceof String x) { } else «f();»", None),
    ],
)
def test_what_may_be_done_with_a_local(marked, body, expected):
    assert rights(*marked(body)) == expected


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("int x; void g() { «f();» }", "rw"),
        ("int x; static void g() { «f();» }", ""),
        ("int x; class B { void g() { «f();» } }", "rw"),
        ("int x; static class B { void g() { «f();» } }", ""),
        ("int x; A() { this(«1»); }", ""),
        ("final int x = 1; A() { «f();» }", "r"),
        ("final int x; A() { «f();» this.x = 1; }", "w"),
        ("final int x; A() { x = 1; «f();» }", "r"),
        ("int y = «1»; int x;", "w"),
        ("int x; int y = «1»;", "rw"),
        ("int y = «1»; static int x;", "rw"),
        ("enum E { X; static int x; E() { «f();» } }", "w"),
    ],
)
def test_what_may_be_done_with_a_field(marked, members, expected):
    assert rights(*marked(members=members)) == expected


@pytest.mark.parametrize(
    ("members", "answer"),
    [
        ("void g() { «f();» }", False),
        ("void g() throws Exception { «f();» }", True),
        ("void g() throws FileNotFoundException { «f();» }", False),
        ("void g() throws Missing { «f();» }", False),
        ("void g() { try { «f();» } catch (Error | IOException e) { } }", True),
        ("void g() { try { } catch (IOException e) { «f();» } }", False),
        ("void g() throws IOException { Runnable r = () -> «f()»; }", False),
        ("Closeable r = () -> «f()»;", True),
        ("Missing r = () -> «f()»;", None),
    ],
)
def test_where_a_checked_exception_may_be_thrown(marked, members, answer):
    snapshot, node = marked(members=members)
    assert snapshot.scope_at(node).handles(IO) is answer


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("long g() { while (true) «f();» }", ("long", True, True)),
        ("void g() { switch (1) { default: «f();» } }", ("void", True, False)),
        ("void g() { for (;;) { Supplier<Long> l = () -> { «f();» }; } }", ("Long", False, False)),
        ("void g() { for (;;) f(switch (1) { default -> { «f();» } }); }", ("None", False, False)),
        ("static { «f();» }", ("None", False, False)),
    ],
)
def test_which_jumps_have_a_target(marked, members, expected):
    snapshot, node = marked(members=members)
    scope = snapshot.scope_at(node)
    assert (str(scope.return_type), scope.can_break, scope.can_continue) == expected


def test_identical_scopes_are_one_object(marked):
    snapshot, _ = marked("«f();» f(); int x = 1; f();")
    first, second, declaration, last = statements(snapshot.root)
    assert snapshot.scope_at(first) is snapshot.scope_at(second) is snapshot.scope_at(declaration)
    assert snapshot.scope_after(declaration) is snapshot.scope_at(last) is not snapshot.scope_at(first)


def test_only_accessible_members_are_offered(marked):
    other = "class B { private int hidden; int shown; }"
    snapshot, node = marked(file=f"class A {{ Object o = «1»; }} {other}")
    scope = snapshot.scope_at(node)
    assert [each.name for each in scope.fields_of(ClassType("B"))] == ["shown"]
    assert "clone" not in {each.name for each in scope.methods_of(scope.superclass)}
    assert "clone" in {each.name for each in scope.super_methods} & {each.name for each in scope.methods}
    assert scope.methods_of(ClassType("Missing")) is None


def test_an_inner_name_hides_an_outer_one(marked):
    snapshot, node = marked(members="long x; void g(long a) { } class B { int x; void g() { «f();» } }")
    scope = snapshot.scope_at(node)
    assert [str(each.type) for each in scope.variables] == ["int"]
    assert [each.parameters for each in scope.methods if each.name == "g"] == [()]


def test_a_missing_superclass_leaves_the_list_open(marked):
    snapshot, node = marked(file="class A extends Missing { Object o = «1»; }")
    scope = snapshot.scope_at(node)
    assert scope.knows_all_of(STRING)
    assert not scope.knows_all_of(scope.this)


@pytest.mark.parametrize(
    ("name", "count"), [("A", 1), ("A.Inner", 0), ("java.util.List", 0), ("java.lang.Math", 0)]
)
def test_which_classes_can_be_created(marked, name, count):
    snapshot, node = marked(members="class Inner { } static Object o = «1»;")
    assert len(snapshot.scope_at(node).constructors_of(ClassType(name))) == count


@pytest.mark.parametrize(
    ("type", "spelling"),
    [
        (ArrayType(STRING), ("String[]", ())),
        (ClassType("java.util.Set", (IO,)), ("Set<IOException>", ("java.util.Set", "java.io.IOException"))),
        (ClassType("java.util.Map.Entry"), ("Map.Entry", ("java.util.Map",))),
        (ClassType("java.util.List"), ("java.util.List", ())),
        (ClassType("java.lang.AbstractStringBuilder"), None),
    ],
)
def test_spelling(marked, type, spelling):
    snapshot, node = marked(file="package p; class List { Object o = «1»; }")
    assert snapshot.scope_at(node).spell(type) == spelling


def test_the_uses_of_a_local_leave_out_its_namesakes(marked):
    snapshot, node = marked("{ int «x» = 1; x++; this.x = x; } x = 2;", "int x;")
    assert [use.parent.text for use in snapshot.uses_of(snapshot.variable_of(node))] == [
        b"x++",
        b"this.x = x",
    ]


def test_the_methods_of_a_library_type_are_worked_out_once_for_all_files(marked):
    def getter(body):
        snapshot, node = marked(body)
        return next(m for m in snapshot.scope_at(node).methods_of(snapshot.type_of(node)) if m.name == "get")

    assert getter("List<Long> a = null; g(«a»);") is getter("List<Long> b = null; h(«b»);")
