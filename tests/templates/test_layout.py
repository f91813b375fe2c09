"""Edits look as if the file's author had written them."""

import pytest

from tests.snippets import applied, derive, marked, method

GUARDED = "if (s != null) {\n    i = s.length();\n}"


def check(before, after):
    assert applied(marked(before)[0], derive(before, after).edit()) == after


@pytest.mark.parametrize(
    "style",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("    ", "  "),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
    ],
    ids=["tabs", "two spaces", "CRLF", "CR"],
)
def test_the_files_own_blanks_are_used(style):
    check(style(method("»i = s.length();")), style(method(GUARDED)))


def test_braces_stand_alone_where_the_files_do():
    file = "class A\n{\n  void f(String s)\n  {\n%s\n  }\n}\n"
    check(file % "    »s.trim();", file % "    if (s != null)\n    {\n      s.trim();\n    }")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if (on) »i++;", "if (on) {\n    i++;\n    j++;\n}"),
        ("while (on)\n    »i++;", "while (on) {\n    j++;\n    i++;\n}"),
        ("if (on)\n    »i++;\nelse\n    j--;", "if (on) {\n    i++;\n    j++;\n}\nelse\n    j--;"),
    ],
)
def test_a_lone_body_gets_braces(before, after):
    check(method(before), method(after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("»i = s.length(); // why", "if (s != null) {\n    i = s.length(); // why\n}"),
        ("// why\n»names.add(s);", "names.clear();\n// why\nnames.add(s);"),
        ("»on = i /* low */ < j;", "on = i /* low */ <= j;"),
        ("»if (on) {\n    // why\n    i++;\n}", "// why\ni++;"),
    ],
)
def test_comments_stay(before, after):
    check(method(before), method(after))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("»i = j * big > 0 ? i : j;", "i = (j + 1) * big > 0 ? i : j;"),
        ("»i = 2 * (j + 1);", "i = 2 * j;"),
        ("»i = -j;", "i = -(j - 1);"),
        ("»on = !on;", "on = !(i > j);"),
    ],
)
def test_parentheses_come_and_go_as_needed(before, after):
    check(method(before), method(after))


def test_a_wrapped_declaration_takes_its_uses_along():
    body = "int n = s.length();\ni += n;"
    check(method(f"»{body}\nj++;"), method("if (s != null) {\n    int n = s.length();\n    i += n;\n}\nj++;"))


@pytest.mark.parametrize(
    ("header", "fixed"),
    [
        ("", "import java.util.Locale;\n\n"),
        ("package p;\n\n", "package p;\n\nimport java.util.Locale;\n\n"),
        (
            "import java.io.File;\nimport java.util.Map;\n",
            "import java.io.File;\nimport java.util.Locale;\nimport java.util.Map;\n",
        ),
        ("import java.util.*;\n", "import java.util.*;\n"),
    ],
)  # fmt: skip
def test_a_needed_import_is_added_in_order(header, fixed):
    file = "class A {\n    String f(String s) {\n        %s\n    }\n}\n"
    check(header + file % "»return s.toLowerCase();", fixed + file % "return s.toLowerCase(Locale.ROOT);")
