import pytest

from mutemapr.java.syntax.nodes import parse, text
from mutemapr.java.syntax.source import spliced
from mutemapr_training.corpus.changes import changes_between
from mutemapr_training.corpus.text import bare, tokens, without_bodies


def changes(before, after):
    old, new = (f"class A {{ {members} }}".encode() for members in (before, after))
    found = changes_between(parse(old).root_node, parse(new).root_node)
    result = spliced(old, [splice for change in found for splice in change.splices])
    return found, tokens(result) == tokens(new)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("a(); b(1); c();", "a(); b(2); c();", [("b(1);", 0)]),
        ("f(1, 2);", "f(3, 4);", [("f(1, 2);", 0)]),
        ('f("a b");', 'f("ab");', [('f("a b");', 0)]),
        ("a(); c();", "a(); b(); c();", [(None, 1)]),
        ("a();", "if (x == null) { return; } a();", [(None, 1)]),
        ("a();", "if (x) { b(); c(); } a();", [(None, 2)]),
        ("a(); b(); c();", "a(); c();", [("b();", 1)]),
        ("a(); b(); c(); d();", "b(); c(); a(); d();", [("a();", 1)]),
        ("a(); b(); c();", "if (x) { a(); b(); } c();", [("a();", 0)]),
        ("if (p) { a(); }", "if (q) { if (p) { a(); } }", [("if (p) { a(); }", 0)]),
        ("if (x) { a(); b(); }", "a(); b();", [("if (x) { a(); b(); }", 0)]),
        ("if (p) { a(1); }", "if (q) { a(2); }", [("if (p) { a(1); }", 0), ("a(1);", 0)]),
        ("run(() -> { a(1); });", "run(() -> { a(2); });", [("a(1);", 0)]),
        ("int n = f(1); g(n);", "h(); int n = f(2); g(n);", [(None, 1), ("int n = f(1);", 0)]),
        (
            "switch (x) { case 1: a(); case 2: b(); }",
            "switch (x) { case 1: a(); break; case 2: b(); }",
            [(None, 1)],
        ),
    ],
)
def test_a_change_belongs_to_its_innermost_statement(before, after, expected):
    found, gives_new_code = changes(f"void m() {{ {before} }}", f"void m() {{ {after} }}")
    assert [(change.statement and text(change.statement), change.size) for change in found] == expected
    assert all(change.member.type == "method_declaration" for change in found)
    assert gives_new_code


@pytest.mark.parametrize("after", ["if (x) { a(); }", "if ( x )\n a( );", "if (x) a();;"])
def test_layout_and_optional_braces_are_no_change(after):
    assert changes("void m() { if (x) a(); }", f"void m() {{ {after} }}")[0] == []


@pytest.mark.parametrize(
    "after",
    [
        "volatile int n = 1; void m() {}",
        "int n = 1; synchronized void m() {}",
        "int n = 1; int k = 2; void m() {}",
        "int n = 1; void m(int x) {}",
        "void m() {}",
    ],
)
def test_declarations_are_not_statements(after):
    found, gives_new_code = changes("int n = 1; void m() {}", after)
    assert [change.member for change in found] == [None]
    assert gives_new_code


def test_an_initialiser_is_a_statement():
    (change,), _ = changes("int n = 1;", "int n = 2;")
    assert text(change.statement) == "int n = 1;"


def test_comments_go_and_literals_stay():
    source = (
        '\ufeffa = "/* x */ \\" //"; // one\r\n\r\n\tb = \'"\'; /* two\n * " */ c/**/d = """\n// three\n""";'
    )
    assert (
        b" ".join(bare(source.encode()).split())
        == b'a = "/* x */ \\" //"; b = \'"\'; c d = """ // three """;'
    )


def test_bodies_are_emptied_but_types_and_literals_stay():
    code = (
        b'class A { String s = "f() {"; void f() throws E { if (a) { g("}"); } } record R(int a) { R {} } }'
    )
    assert (
        without_bodies(code)
        == b'class A { String s = "f() {"; void f() throws E {} record R(int a) { R {} } }'
    )
