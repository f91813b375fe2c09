import pytest

from tests.snippets import applied, derive, marked, method

TRY = "try {\n    i = s.length();\n} catch (%s) {\n}"


@pytest.mark.parametrize(
    ("before", "theirs", "ours"),
    [
        ("»s.trim();", "if (null != s) s.trim();", "if (s != null) {\n    s.trim();\n}"),
        ("»o = names;", "o = new ArrayList<String>(names);", "o = new ArrayList<>(names);"),
        ("»i = s.length();", TRY % "final Exception e", TRY % "Exception ignored"),
    ],
)
def test_a_fix_in_another_spelling_is_recognised(before, theirs, ours):
    edit = derive(method(before), method(theirs)).edit()
    assert applied(marked(method(before))[0], edit).endswith(method(ours).partition("class")[2])
