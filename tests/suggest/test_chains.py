import random

import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.java.syntax.source import spliced
from mutemapr.model.earlier import Earlier
from mutemapr.model.sequel import AT_STATEMENT, END
from mutemapr.rules.holes import Action
from mutemapr.rules.ingredients import Extras
from mutemapr.suggest import chains
from mutemapr.suggest.chains import Choice, likeliest_chains
from mutemapr.suggest.fix import Fix
from mutemapr.suggest.suggester import Suggester
from tests.snippets import applied, derive, jdk, ledger, marked, method


@pytest.fixture(scope="module")
def suggester():
    return Suggester()


BOX = """class Box {
    boolean fits(int width, int height, int maxWidth, int maxHeight) {
        »if (width > maxWidth) {
            return false;
        }
        if (height > maxHeight) {
            return false;
        }
        return true;
    }
}
"""


def test_a_mistake_made_twice_is_mended_at_both_places_by_one_chain(suggester):
    snapshot, statement = marked(BOX)
    fixes = {applied(snapshot, fix): fix for fix, _ in likeliest_chains(suggester, snapshot, statement, 5)}
    fix = fixes[BOX.replace("»", "").replace(" > ", " >= ")]
    assert fix.title == "Change `>` to `>=` in `width > maxWidth`, and likewise on line 6"


def test_a_chain_is_its_edits_in_turn_and_compiles(suggester, javac):
    snapshot = Snapshot(ledger(), jdk())
    longer = 0
    for statement in random.Random(0).sample(list(statements(snapshot.root)), 10):
        found = likeliest_chains(suggester, snapshot, statement, 30)
        scores = [fix.score for fix, _ in found]
        assert scores == sorted(scores, reverse=True) and sum(scores) <= 1
        assert len({applied(snapshot, fix) for fix, _ in found} - {ledger()}) == len(found)
        for fix, links in (each for each in found if len(each.links) > 1):
            data = snapshot.data
            for edit, _ in links:
                data = spliced(data, edit.splices)
            assert data == spliced(snapshot.data, fix.splices)
            assert javac.error_in(data) == "", fix.title
            longer += 1
    assert longer >= 5


@pytest.mark.parametrize(
    ("first", "then", "line"),
    [
        ("i++;\nj--;\n»i = j;\n»j = a[i];", "i++;\nj--;\nj = a[j];", 4),  # after a deletion
        ("»i++;\nj--;\ni = j;\n»j = a[i];", "on = true;\ni++;\nj--;\ni = j;\nj = a[j];", 4),  # an insertion
    ],
)
def test_a_title_names_each_further_place_by_its_line_before_the_fix(first, then, line):
    before = method("".join(first.rsplit("»", 1)))
    between = method(then.replace("j = a[j];", "»j = a[i];"))
    snapshot, _ = marked(before)
    fix = Fix.of(1, derive(before, between.replace("»", "")).edit())
    longer = fix.then(snapshot, snapshot.edited(fix.splices), derive(between, method(then)).edit(), 1)
    line += snapshot.line_of(snapshot.data.index(b"i++")) - 1
    assert longer.title == f"{fix.title}; on line {line}, use `j` instead of `i`"
    assert applied(snapshot, longer) == method(then)


@pytest.mark.parametrize(("index", "is_offered"), [("count", True), ("j", False)])
def test_a_new_variable_is_offered_only_with_an_edit_that_uses_it(suggester, monkeypatch, index, is_offered):
    body, declared = "%sint last = names.size();\n%sreturn names.get(%s);", "int count = s.length();\n"

    def choices_at(ranker, snapshot, statement, wanted, earlier=None, least=0):
        before = body % (declared, "»", "last") if earlier else body % ("»", "", "last")
        after = body % (declared, "", index if earlier else "last")
        edit = derive(
            method(before, "String"), method(after, "String"), extras=Extras(has_sequel=True)
        ).edit()
        further = Action(AT_STATEMENT, node=statement.next_named_sibling)
        sequels = [(Action(END), 1.0)] if earlier else [(Action(END), 0.5), (further, 0.5)]
        return [Choice(edit, 1.0, Earlier.of(snapshot.data, statement, edit.splices, (), earlier), sequels)]

    monkeypatch.setattr(chains, "choices_at", choices_at)
    found = likeliest_chains(suggester, *marked(method(body % ("»", "", "last"), "String")), 5)
    assert [len(each.links) for each in found] == [2] * is_offered
