import random
from itertools import islice

import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.siblings import twins_of
from mutemapr.suggest.suggester import Suggester
from mutemapr.templates.derivation import Derivation
from tests.snippets import applied, derive, jdk, ledger, marked, method


@pytest.fixture(scope="module")
def suggester():
    return Suggester()


def titles(suggester, text):
    snapshot, statement = marked(text)
    return [fix.title for fix in suggester.quick_fixes(snapshot, [statement], top=10)]


def test_fixes_are_ranked_distinct_and_compile(suggester, javac):
    snapshot, statement = marked(method("»if (i < a.length) {\n    j = a[i];\n}"))
    fixes = suggester.quick_fixes(snapshot, [statement])
    texts = {applied(snapshot, fix) for fix in fixes}
    assert len(texts) == 5
    assert [fix.score for fix in fixes] == sorted((fix.score for fix in fixes), reverse=True)
    assert [javac.error_in(text.encode()) for text in texts] == [""] * 5


def test_a_whole_file_gets_fixes_from_several_statements(suggester):
    snapshot = Snapshot(ledger(), jdk())
    fixes = suggester.quick_fixes(snapshot, list(statements(snapshot.root)), top=8)
    assert len({fix.edits[0].line for fix in fixes}) > 1
    assert len({applied(snapshot, fix) for fix in fixes}) == 8


HALF_TYPED = "    void other(String x) {\n        if (x.\n    }\n\n    void offer("
SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace("    ", "\t"),
    "BOM": lambda text: "\ufeff" + text,
    "form feeds": lambda text: text.replace("\n\n", "\n\f\n"),
    "trailing blanks": lambda text: text.replace("\n", " \n"),
    "emoji": lambda text: text.replace("int sum = 0;", "int sum = 0; // ✅ 🎉"),
    "half-typed method": lambda text: text.replace("    void offer(", HALF_TYPED),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("code", ["for (int i", "return (double)", "names.add("])
def test_how_a_file_was_saved_changes_nothing(suggester, save, code):
    text = ledger().replace(code, f"»{code}")
    assert titles(suggester, save(text)) == titles(suggester, text)


@pytest.mark.parametrize("line_end", ["\n", "  \r\n", " // why\n"])
def test_a_title_quotes_only_the_header_of_a_block(line_end):
    edit = derive(
        method("j++;\n»if (on) {\n    i++;\n}").replace("(on) {\n", "(on) {" + line_end), method("j++;")
    ).edit()
    assert edit.title == "Delete `if (on)`"


def test_a_title_says_which_use_of_a_name_changes():
    before = method("»j = a[i] + s.charAt(i);")
    edits = (
        derive(before, method(after)).edit()
        for after in ("j = a[j] + s.charAt(i);", "j = a[i] + s.charAt(j);")
    )
    assert [edit.title.partition(" in ")[2] for edit in edits] == ["`a[i]`", "`s.charAt(i)`"]


def test_names_beyond_ascii_are_edited_like_any_other(javac):
    before = method("int größe = 1, 長さ = 2;\n»j = a[größe];")
    after = method("int größe = 1, 長さ = 2;\nj = a[長さ];")
    edit = derive(before, after).edit()
    assert edit.title == "Use `長さ` instead of `größe`"
    assert applied(marked(before)[0], edit) == after


def test_a_concatenation_of_2000_terms_is_ordinary_code(suggester):
    assert len(titles(suggester, method("»s = " + " + ".join(['"x"', "i"] * 1000) + ";"))) == 10


def test_an_edit_is_repeated_at_siblings_with_their_own_names():
    line = "on &= %s < a.length;\n"
    before = method("»" + line % "i" + line % "j" + "on &= big > a.length;")
    snapshot, statement = marked(before)
    after = before.replace("»", "").replace("i < a", "i <= a")
    edit = derive(before, after).edit()
    (sibling,) = filter(None, (twin.repeat(edit) for twin in twins_of(snapshot, statement)))
    fix = Fix.of(1, edit).joined(sibling, 1)
    assert applied(snapshot, fix) == after.replace("j < a", "j <= a")
    assert fix.title == f"Change `<` to `<=` in `i < a.length`, and likewise on line {edit.line + 1}"


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_line_ends_change_no_edit(suggester, end):
    def edited(line_end):
        text = ledger().replace(";\n", "; // so\n").replace("\n", line_end)
        snapshot = Snapshot(text, jdk())
        chosen = random.Random(0).sample(list(statements(snapshot.root)), 12)
        edits = (edit for each in chosen for _, edit in islice(suggester.edits(snapshot, each), 60))
        return [(edit.title, edit.line, applied(snapshot, edit)) for edit in edits]

    assert edited(end) == [(title, line, text.replace("\n", end)) for title, line, text in edited("\n")]


def test_line_ends_change_no_edit_around_a_text_block(suggester):
    def titles(line_end):
        code = method('»t = """\n    Dear %s,\n    %d names\n    """.formatted(s, names.size());')
        return [edit.title for _, edit in islice(suggester.edits(*marked(code.replace("\n", line_end))), 60)]

    assert titles("\r") == titles("\n")


def test_a_huge_class_offers_a_bounded_choice_that_has_the_likely_names(suggester):
    others = "".join(f"    int other{number}() {{ return {number}; }}\n" for number in range(1000))
    members = f"{others}    int maxHeight() {{ return 1; }}\n    int maxWidth() {{ return 2; }}\n"
    faulty = "    int limit() {\n        »int height = maxWidth();\n        return height;\n    }\n"
    text = f"class A {{\n{faulty}{members}}}"
    start = Derivation.start(*marked(text))
    names = [each.name for each in start.with_template("MMIE1").along((0,)).hole.legal]
    assert len(names) <= 150
    assert {"maxHeight", "other0"} <= set(names)
    assert "Call `maxHeight` instead of `maxWidth`" in titles(suggester, text)
