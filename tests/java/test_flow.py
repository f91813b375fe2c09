import pytest

from mutemapr.java.syntax.nodes import member_of, text


@pytest.mark.parametrize(
    ("statement", "completes"),
    [
        ("if (c) return;", True),
        ("if (c) return; else throw null;", False),
        ("while (true) { }", False),
        ("for (;;) { if (c) break; }", True),
        ("for (;;) { switch (n) { default: break; } }", False),
        ("a: for (;;) { for (;;) break a; }", True),
        ("do { return; } while (c);", False),
        ("a: do { for (;;) continue a; } while (c);", True),
        ("switch (n) { case 1: return; }", True),
        ("switch (n) { case 1: default: return; }", False),
        ("try { return; } catch (Error e) { }", True),
        ("try { } finally { return; }", False),
    ],
)
def test_completion(marked, statement, completes):
    snapshot, node = marked(f"«{statement}»")
    assert snapshot.flow.completes_normally(node) is completes


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("void g() { «return;» }", True),
        ("int g() { «return 1;» }", False),
        ("int g(boolean c) { if (c) «return 1;» return 2; }", True),
        ("Supplier<Long> l = () -> { «return 1L;» };", False),
        ("int i = switch (1) { default -> { «yield 1;» } };", False),
        ("int g() { int x; «x = 1;» return x; }", False),
        ("int g() { int x; «x = 1;» x = 2; return x; }", True),
        ("int g(boolean c) { int x; if (c) x = 1; else «return 0;» return x; }", False),
        ("int g() { «int x = 1;» return x; }", True),
        ("int g() { int x; «int y = x = 1;» return x + y; }", False),
        ("final int x; A() { «this.x = 1;» }", False),
        ("A(int i) { «this();» }", False),
        ("void g(Object o) { if (!(o instanceof Long l)) «return;» l.intValue(); }", False),
    ],
)
def test_what_may_be_skipped(marked, members, expected):
    snapshot, node = marked(members=members)
    assert snapshot.flow.may_be_skipped(node) is expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("while (true) { «if (c) break;» } n++;", True),
        ("while (true) { «if (c) break;» }", False),
        ("while (true) { «if (c) break;» if (n > 0) break; } n++;", False),
        ("while (c) { «break;» } n++;", False),
        ("switch (n) { case 1: «break;» default: return; } n++;", True),
    ],
)
def test_a_jump_that_keeps_code_reachable(marked, body, expected):
    snapshot, node = marked(body)
    assert snapshot.flow.is_needed_jump(node) is expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("try { «System.in.read();» } catch (IOException e) { }", True),
        ("try { «System.in.read();» System.in.read(); } catch (IOException e) { }", False),
        ("try { «System.in.read();» Missing.call(); } catch (IOException e) { }", False),
        ("try { «System.in.read();» } catch (Exception e) { }", False),
        ("try (Reader r = null) { «r.read();» } catch (IOException e) { }", False),
        ("try { «n++;» System.in.read(); } catch (IOException e) { }", False),
    ],
)
def test_a_call_that_a_catch_clause_needs(marked, body, expected):
    snapshot, node = marked(body)
    assert snapshot.flow.is_needed_thrower(node) is expected


@pytest.mark.parametrize(
    ("statement", "thrown"),
    [
        ("Thread.sleep(System.in.read());", {"IOException", "InterruptedException"}),
        ("throw new IllegalStateException();", set()),
        ("Closeable r = () -> System.in.read();", set()),
        ("try { Thread.sleep(System.in.read()); } catch (IOException e) { }", {"InterruptedException"}),
        ("try { System.in.read(); } catch (Exception e) { throw e; }", {"IOException"}),
        ("Optional.of(s).orElseThrow(IOException::new);", {"IOException"}),
        ("Optional.of(s).orElseThrow(() -> new Error());", set()),
    ],
)
def test_thrown_exceptions(marked, statement, thrown):
    snapshot, node = marked(f"«{statement}»")
    assert set(map(str, snapshot.thrown_by(node))) == thrown


def test_edges_follow_branches_and_loops(marked):
    snapshot, node = marked(members="int g() {\n«int x = 0;»\nwhile (x < 9)\nx++;\nreturn x; }")
    edges = snapshot.flow.edges(member_of(node))
    first = snapshot.line_of(node.start_byte)

    def lines(pairs):
        return {tuple(snapshot.line_of(each.start_byte) - first for each in pair) for pair in pairs}

    assert lines(edges.control) == {(0, 1), (1, 2), (2, 1), (1, 3)}
    assert lines(edges.data) == {(write, read) for write in (0, 2) for read in (1, 2, 3)}
    assert {text(each) for pair in edges.data for each in pair} == {"x"}
