import random
from itertools import islice

import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.rules.ingredients import Extras
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.links import linked_fix
from mutemapr.suggest.siblings import twins_of
from mutemapr.suggest.suggester import Suggester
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
    assert fix.title == "Change `<` to `<=` in `i < a.length`, and 1 related place"


def test_a_place_linked_by_data_flow_is_repaired_after_its_definition(suggester, javac):
    snapshot, statement = marked(method("int last = names.size();\n»return names.get(last);", "String"))
    _, fix = linked_fix(suggester, snapshot, statement, threshold=0)
    assert len(fix.edits) == 2
    assert fix.edits[1].splices[-1].start < statement.start_byte
    assert javac.error_in(applied(snapshot, fix).encode()) == ""
    assert linked_fix(suggester, snapshot, statement, threshold=1) is None


@pytest.mark.parametrize(("index", "is_offered"), [("count", True), ("j", False)])
def test_a_new_variable_is_offered_only_with_an_edit_that_uses_it(suggester, monkeypatch, index, is_offered):
    body = "%sint last = names.size();\n%sreturn names.get(%s);"

    def edits(snapshot, _, later_faults, least):
        declared = "int count = s.length();\n"
        before = body % ("»", "", "last") if later_faults else body % (declared, "»", "last")
        after = body % (declared, "", "last" if later_faults else index)
        yield (
            0,
            derive(method(before, "String"), method(after, "String"), extras=Extras(has_sequel=True)).edit(),
        )

    monkeypatch.setattr(suggester, "edits", edits)
    found = linked_fix(suggester, *marked(method(body % ("", "»", "last"), "String")), threshold=0)
    assert (found is not None) == is_offered


def test_a_place_without_shared_data_is_not_linked(suggester):
    snapshot, statement = marked(method("i = j;\n»names.add(s);"))
    assert linked_fix(suggester, snapshot, statement, threshold=0) is None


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
