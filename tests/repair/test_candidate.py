from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.program import SourceFile
from mutemapr.repair.suspicion import CONSTANT, DELETES, SWALLOWS, ranking_cost, warnings_of
from mutemapr.templates.template import Edit
from tests.repair.projects import replacing

CODE = """class Door {
    void open(int code) {
        if (code > 0 && isShut()) {
            swing();
        }
        ring();
    }
}
"""
FILE = SourceFile(Path("Door.java"), CODE, None, 0)


@given(st.data())
def test_edits_of_edited_text_add_up_to_splices_of_the_original(data):
    candidate, text = Candidate(), FILE.data
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        end = data.draw(st.integers(start, min(len(text), start + 12)))
        splice = Splice(start, end, data.draw(st.text("xy\n", max_size=6)))
        candidate, text = candidate.then(FILE, Edit("MSL", "", 1, (splice,)), 1), spliced(text, [splice])
        assert candidate.data_of(FILE) == text


def test_only_changes_that_lie_apart_are_joined():
    condition, call = replacing(FILE, "code > 0", "code > 1"), replacing(FILE, "ring", "knock")
    assert condition.joined(call.changes).data_of(FILE).decode() == CODE.replace("0", "1").replace(
        "ring", "knock"
    )
    assert condition.joined(replacing(FILE, ">", "<").changes) is None


def test_inserted_lines_stand_for_the_line_that_they_are_in():
    assert replacing(FILE, "ring();", "a();\nb();").original_lines(FILE)[5:9] == [5, 6, 6, 7]


@pytest.mark.parametrize(
    ("template", "old", "new", "warning"),
    [
        ("RBS1", "ring();", "", DELETES),
        ("MCE1", "code > 0 && isShut()", "false", CONSTANT),
        ("MCE1", "code > 0", "true", CONSTANT),
        ("MV2", "code > 0", "code > code", CONSTANT),
        ("MCE1", "code > 0", "!isShut()", CONSTANT),
        ("IMS3", "ring();", "try { ring(); } catch (Exception e) {}", SWALLOWS),
    ],
)
def test_doubtful_fixes_are_named_and_ranked_down(template, old, new, warning):
    doubtful, sound = replacing(FILE, old, new, template=template), replacing(FILE, ">", ">=")
    assert (warnings_of(doubtful), warnings_of(sound)) == ((warning,), ())
    assert ranking_cost(doubtful) > ranking_cost(sound)
