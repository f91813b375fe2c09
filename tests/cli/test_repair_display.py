"""How a fix is laid out, without a search."""

from pathlib import Path

import pytest

from mutemapr.cli.repair_display import Display
from mutemapr.java.syntax.source import Splice
from mutemapr.repair.report.result import FileChange, Repair

TITLE = "Use `extraWeight` instead of `weight` in a call that has a rather long name"


def fix_of(text, *lines):
    """Puts those lines in capitals."""
    splices = tuple(Splice(at := text.index(each), at + len(each), each.upper()) for each in lines)
    change = FileChange(Path("A.java"), "src/A.java", text, splices, "utf-8")
    return Repair(TITLE, 1, True, 2, 0, (), (), {}, (), (change,), 2, "jvm", grade="likely")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_hunk_stands_under_its_place_and_a_log_keeps_the_title_whole(capsys, monkeypatch, line_end):
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    text = "".join(f"\t{each}{line_end}" for each in "abcdefghij")
    Display(shows_fixes=True).first_fix(fix_of(text, "a", "i"))
    assert capsys.readouterr().out == (
        f"First fix: {TITLE} (likely; passes 2 tests)\n"
        "src/A.java:1\n-\ta\n+\tA\n \tb\n \tc\n"
        "src/A.java:9\n \tg\n \th\n-\ti\n+\tI\n \tj\n\n"
    )


def test_a_terminal_gets_prose_broken_between_words_and_code_as_it_is(capsys, monkeypatch):
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "dumb", "COLUMNS": "40", "LINES": "24"}.items():
        monkeypatch.setenv(name, value)
    code = "call(a, b); " * 5
    with Display(shows_fixes=True) as display:
        display.first_fix(fix_of(f"{code}\nx\n", "x"))
    assert capsys.readouterr().out.splitlines()[:5] == [
        "First fix: Use `extraWeight` instead of",
        "  `weight` in a call that has a rather",
        "  long name (likely; passes 2 tests)",
        "src/A.java:2",
        f" {code}",
    ]
