from itertools import islice

import pytest

from mutemapr.model.prior import Prior
from mutemapr.model.search import search
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.screening import is_worth_offering
from tests.snippets import applied, derive, marked, method

LABELS = "static final int HIGH = 2;\n»static final int LOW = 1;"
SWITCH = "switch (i) {\n    case LOW: case Sample.HIGH: case 3: break;\n}"


def offered(source, count, masked=True):
    snapshot, statement = marked(source)
    edits = search(Derivation.start(snapshot, statement), Prior({}).scorer(snapshot, statement), masked)
    return [applied(snapshot, edit) for _, edit in islice(edits, count)]


@pytest.mark.parametrize("idle", ["i = i;", "j = j;"])
def test_no_variable_is_assigned_to_itself(idle):
    source = method("»i = j;")
    assert any(idle in each for each in offered(source, 300, masked=False))
    assert not any(idle in each for each in offered(source, 300))


@pytest.mark.parametrize(
    ("before", "after", "is_offered"),
    [
        ("on = i > j;", "on = i > j || i > j;", False),
        ("if (on && i > j) j++;", "if (on && i > j && on) j++;", False),
        ("if (on && i > j) j++;", "if (on && (i > j || on)) j++;", True),
        ("on = i > j;", "on = i > j || i > 0;", True),
    ],
)
def test_a_condition_gets_no_test_that_it_has(before, after, is_offered):
    derivation = derive(method(f"»{before}"), method(after))
    assert is_worth_offering(derivation.place, derivation.edit()) == is_offered


@pytest.mark.parametrize("code", ["names.removeIf(n -> n.isEmpty());", "names.sort((n, m) -> n.length());"])
def test_a_parameter_of_a_lambda_is_no_use_of_its_name(code):
    assert any("s.isEmpty()" in each or "s.length()" in each for each in offered(method(f"»{code}"), 300))
    assert not any("(s ->" in each or "(s, m)" in each for each in offered(method(f"»{code}"), 300))


def test_blanks_in_a_text_block_make_an_edit_of_their_own():
    edited = offered(method('»t = """\n    a\n    """;'), 100)
    assert method('t = """\n    a""";') in edited


def test_a_name_that_is_written_later_does_not_become_a_final_one():
    for modifier, is_offered in (("", True), ("final ", False)):
        before = method(f"{modifier}int n = 1;\n»o = i;\ni++;")
        after = method(f"{modifier}int n = 1;\no = n;\nn++;")
        assert (derive(before, after) is not None) == is_offered


@pytest.mark.parametrize(
    ("value", "is_offered"), [("(int) HIGH", False), ("(int) 3", False), ("(int) 0", True)]
)
def test_a_cast_does_not_make_a_label_distinct(value, is_offered):
    before, after = (method(SWITCH, members=each) for each in (LABELS, LABELS.replace("= 1", f"= {value}")))
    derivation = derive(before, after.replace("»", ""))
    assert is_worth_offering(derivation.place, derivation.edit()) == is_offered


def test_a_field_is_still_assigned_from_the_parameter_of_its_name():
    assert any("this.i = i;" in each for each in offered(method("»this.i = j;", members="int i;"), 300))


def test_a_constant_that_labels_a_case_stays_constant_and_unlike_the_other_labels(javac):
    texts = offered(method(SWITCH, members=LABELS), 25)
    assert any("LOW = 0;" in each for each in texts)
    assert not any("case label" in (e := javac.error_in(each.encode())) or "constant" in e for each in texts)
    assert any("LOW = 2;" in each for each in offered(method("", members=LABELS), 25))
