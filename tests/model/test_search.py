from itertools import islice
from math import log

from mutemapr.model.prior import Prior
from mutemapr.model.search import completions, search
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
    above = {each.edit for each in completions(*begun(), least=least)}
    everything = islice(completions(*begun()), 600)
    assert above == {each.edit for each in everything if each.log_probability >= least} != set()
