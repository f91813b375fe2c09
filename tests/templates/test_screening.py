from itertools import islice

import pytest

from mutemapr.model.prior import Prior
from mutemapr.model.search import search
from mutemapr.templates.derivation import Derivation
from tests.snippets import applied, marked, method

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


def test_a_field_is_still_assigned_from_the_parameter_of_its_name():
    assert any("this.i = i;" in each for each in offered(method("»this.i = j;", members="int i;"), 300))


def test_a_constant_that_labels_a_case_stays_constant_and_unlike_the_other_labels(javac):
    texts = offered(method(SWITCH, members=LABELS), 25)
    assert any("LOW = 0;" in each for each in texts)
    assert not any("case label" in (e := javac.error_in(each.encode())) or "constant" in e for each in texts)
    assert any("LOW = 2;" in each for each in offered(method("", members=LABELS), 25))
