import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.repair.patch import Change, Patch, PlacedEdit
from mutemapr.repair.report.fixes import origin_of
from mutemapr.repair.workspace.program import SourceFile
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
    patch, text = Patch(), FILE.data
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        end = data.draw(st.integers(start, min(len(text), start + 12)))
        splice = Splice(start, end, data.draw(st.text("xy\n", max_size=6)))
        patch, text = patch.then(Change(FILE.path, (splice,)), FILE.data, FILE.lines), spliced(text, [splice])
        assert FILE.patched(patch) == text


@given(*[st.text("aé😀 \r\n", max_size=30).map(str.encode)] * 2)
def test_one_can_be_made_from_any_two_texts(before, after):
    patch = Patch.between({FILE.path: before}, {FILE.path: after})
    assert spliced(before, patch.splices.get(FILE.path, ())) == after


def test_its_spans_are_minimal():
    after = CODE.replace(">", ">=").replace("ring", "rang").encode()
    (splices,) = Patch.between({FILE.path: FILE.data}, {FILE.path: after}).splices.values()
    assert [(CODE[each.start : each.end], each.text) for each in splices] == [("", "="), ("i", "a")]


def test_it_is_identified_by_its_content_in_any_process():
    patch = replacing(FILE, "ring", "knock", replacing(FILE, "0", "1"))
    assert patch == replacing(FILE, "0", "1", replacing(FILE, "ring", "knock")) != replacing(FILE, "0", "1")
    command = [sys.executable, "-c", "import pickle, sys; print(pickle.load(sys.stdin.buffer).key)"]
    assert int(subprocess.check_output(command, input=pickle.dumps(Patch(patch.changes)))) == patch.key


def test_only_changes_that_lie_apart_are_joined():
    condition, call = replacing(FILE, "code > 0", "code > 1"), replacing(FILE, "ring", "knock")
    assert FILE.patched(condition.joined(call.changes)) == FILE.data.replace(b"0", b"1").replace(
        b"ring", b"knock"
    )
    assert condition.joined(replacing(FILE, ">", "<").changes) is None


def test_inserted_lines_stand_for_the_line_that_they_are_in():
    assert FILE.original_lines(replacing(FILE, "ring();", "a();\nb();"))[5:9] == [5, 6, 6, 7]


@pytest.mark.parametrize(
    ("templates", "origin"), [(["ITP1"], "transplant"), (["ITP1", "MO1"], "template"), ([], "template")]
)
def test_a_fix_that_only_copies_similar_code_is_a_transplant(templates, origin):
    edits = tuple(PlacedEdit(FILE.path, 1, each, "") for each in templates)
    assert origin_of(Patch((Change(FILE.path, (), edits),))) == origin
