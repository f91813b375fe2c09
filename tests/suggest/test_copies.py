import pytest

from mutemapr.suggest.copies import at_copies
from mutemapr.suggest.siblings import twins_of
from mutemapr.templates.recognition import recognise
from tests.snippets import applied, change, marked, method


def echo_of(body, old, new):
    """With the edit that replaces the first `old` after the mark, at its copies too."""
    head, mark, tail = method(body).partition("»")
    snapshot, statement = marked(head + mark + tail)
    after = head + tail.replace(old, new, 1)
    edit = recognise(snapshot, statement, [change(snapshot.data, after.encode())]).edit()
    wider = at_copies(statement, twins_of(snapshot, statement), edit)
    return wider and applied(snapshot, wider)


@pytest.mark.parametrize(
    "body",
    [
        "»on = s.charAt(i) == t.charAt(i);",
        "»big += s.charAt(i);\nbig += t.charAt(i);",
        "if (big > i) {\n    »big = i;\n}",
    ],
)
def test_an_edit_is_made_at_the_copies_of_its_expression(body):
    def with_j(code):
        return code.replace("(i)", "(j)").replace(" i)", " j)").replace(" i;", " j;")

    old = "(i)" if "(i)" in body else " i;"
    assert echo_of(body, old, with_j(old)) == method(with_j(body)).replace("»", "")


@pytest.mark.parametrize(
    "body", ["»big = a[i];\non = i > 0;", "»i = a[i];", "if (big > i) {\n    »big = a[i];\n    on = true;\n}"]
)
def test_code_further_off_and_assignments_are_left_alone(body):
    assert echo_of(body, "[i]", "[j]") is None
