from itertools import islice
from math import log

from mutemapr.model.prior import Prior
from mutemapr.model.search import search
from mutemapr.rules.holes import Action, Hole
from mutemapr.templates.derivation import Derivation
from tests.snippets import marked, method


def begun():
    snapshot, statement = marked(method("»j = a[i] + 1;"))
    return Derivation.start(snapshot, statement), Prior({}).scorer(snapshot, statement)


def test_it_ends_where_nothing_can_be_completed():
    start, scorer = begun()
    endless = Hole("tail", lambda: [Action(label, rest=endless) for label in "abc"])
    assert list(search(Derivation(start.place, (), (endless,)), scorer)) == []


def test_a_least_probability_keeps_just_the_edits_above_it():
    least = log(0.003)
    above = {edit for _, edit in search(*begun(), least=least)}
    assert above == {edit for score, edit in islice(search(*begun()), 300) if score >= least} != set()
