from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

from mutemapr.java.syntax.source import Splice
from mutemapr.repair.place import Place
from mutemapr.repair.program import SourceFile
from mutemapr.repair.rounds import Round
from mutemapr.templates.template import Edit
from tests.repair.projects import replacing

FILE = SourceFile(Path("A.java"), "class A { int n = 0; }", None, 0)


def test_a_statement_whose_edits_all_clash_with_the_partial_fix_cannot_hold_up_the_search():
    zero = FILE.text.index("0")

    def edits(place):
        for number in count(2):
            assert number < 100, "The round does not give control back."
            yield -number, Edit("MLE1", "", 1, (Splice(zero, zero + 1, str(number)),))

    proposals = SimpleNamespace(edits=edits, twins=lambda snapshot, statement: [])
    second = Round(replacing(FILE, "0", "1"), 2, None, [Place(FILE, None, None, 1.0)], proposals, 0)
    assert list(islice(second, 10)) == [None] * 10
