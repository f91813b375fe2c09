import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of
from mutemapr.model.outline import Outline


def clues_at(body, members=""):
    """Of the innermost entry that starts at the `»`."""
    code = f"class A {{ int f(String s, String t) {{ {body} }} {members} }}"
    offset = code.index("»")
    snapshot = Snapshot(code.replace("»", ""))
    outline = Outline(snapshot, member_of(snapshot.statement_at(offset)))
    position = max(at for at, entry in enumerate(outline.entries) if entry.node.start_byte == offset)
    return {clue.removeprefix("clue:") for clue in outline.clues.of(position)}


@pytest.mark.parametrize(
    ("body", "state"),
    [
        ("if (s == null && »s.isEmpty()) return 1;", "null"),
        ("if (s == null || »s.isEmpty()) return 1;", "present"),
        ("if (!(null == s) && t != null) »s.trim();", "present"),
        ("if (s != null) return 1; else »s.trim();", "null"),
        ("if (s == null) { t.trim(); return 1; } »s.trim();", "present"),
        ("if (s == null && t == null) return 1; »s.trim();", "tested-earlier"),
        ("if (s == null) t.trim(); »s.trim();", "tested-earlier"),
        ("return s != null ? 0 : »s.length();", "null"),
        ("do { »s.trim(); } while (s != null);", "tested-later"),
    ],
)
def test_null_tests_settle_what_they_guard(body, state):
    assert f"dereferenced-{state}" in clues_at(body)


def test_a_field_that_another_method_clears_is_nullable():
    assert "dereferenced-nullable" in clues_at("»u.trim();", "String u; void close() { u = null; }")
    assert "dereferenced-nullable" not in clues_at("»u.trim();", "String u;")


def test_a_name_is_odd_where_a_namesake_suits_the_statement_better():
    members = "int maxWidth; void setMinWidth(int w) {} void setMaxWidth(int w) {}"
    assert "better-name-2" in clues_at("»setMinWidth(maxWidth);", members)
    assert "better-name-2" not in clues_at("»setMaxWidth(maxWidth);", members)


def test_comparing_a_value_with_itself_while_another_goes_unused():
    assert {"same-as-sibling", "unused-rival"} <= clues_at("return s.compareTo(»s);")
    assert not {"same-as-sibling", "unused-rival"} & clues_at("return s.compareTo(»t);")


def test_a_statement_written_twice():
    assert {"twin-before", "twin-adjacent"} <= clues_at("if (s == t) return 1; »if (s == t) return 1;")
    assert "twin-before" not in clues_at("if (s == t) return 1; »return 0;")


def test_generated_code_gets_no_clues():
    assert clues_at(f"Object[] all = {{ {'s, ' * 100} »s }};")
    assert not clues_at(f"Object[] all = {{ {'s, ' * 400} »s }};")
    assert not clues_at(f"{'s.trim(); ' * 1100} »s.trim();")
