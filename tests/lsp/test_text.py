import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from mutemapr.java.syntax.source import spliced
from mutemapr.lsp.children.analysis import difference
from mutemapr.lsp.text import Text

texts = st.text("aé€😀😁è \t\n\r\f\u2028", max_size=12)
WIDTHS = {
    "utf-8": lambda character: len(character.encode()),
    "utf-16": lambda character: 1 + (ord(character) > 0xFFFF),
    "utf-32": lambda character: 1,
}


@settings(derandomize=True, deadline=None)
@given(before=texts, after=texts, encoding=st.sampled_from(list(WIDTHS)))
def test_positions_count_as_lsp_does(before, after, encoding):
    if before.endswith("\r"):
        after = after.lstrip("\n")
    *above, line = re.split(r"\r\n|\r|\n", before)
    position = types.Position(len(above), sum(map(WIDTHS[encoding], line)))
    text = Text((before + after).encode(), encoding)
    assert text.offset(position) == len(before.encode())
    assert text.position(len(before.encode())) == position


@pytest.mark.parametrize(("line", "character", "offset"), [(0, 99, 2), (1, 99, 6), (7, 0, 6)])
def test_a_position_past_the_end_stands_for_the_end(line, character, offset):
    assert Text(b"ab\r\ncd", "utf-16").offset(types.Position(line, character)) == offset


def test_the_byte_order_mark_of_a_file_takes_no_column():
    assert Text("\ufeffab".encode(), "utf-16", from_disk=True).position(4) == types.Position(0, 1)


def test_a_file_reads_as_its_buffer_whatever_the_editor_did_on_loading():
    file = Text("\ufeffa\r\nb\nc".encode(), "utf-16", from_disk=True)
    assert file.reads_as(Text(b"a\nb\nc\n", "utf-16"))
    assert not file.reads_as(Text(b"a\nb \nc\n", "utf-16"))


@settings(derandomize=True, deadline=None)
@given(head=texts, old=texts, new=texts, tail=texts)
def test_a_difference_is_small_and_gives_the_new_text(head, old, new, tail):
    before, after = ((head + middle + tail).encode() for middle in (old, new))
    splice = difference(before, after)
    assert spliced(before, [splice]) == after
    assert len(splice.text) <= len(new)
