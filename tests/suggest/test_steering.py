from itertools import islice

import numpy as np
import pytest

from mutemapr.rules.ingredients import Extras
from mutemapr.suggest.steering import Steered, hint_for
from mutemapr.suggest.suggester import Suggester
from mutemapr.templates.derivation import Derivation
from tests.snippets import applied, marked, method

CODE = method("»i = s.length() + a[j];")


@pytest.fixture(scope="module")
def suggester():
    return Suggester()


def likeliest(suggester, hint):
    snapshot, statement = marked(CODE)
    edits = islice(suggester.edits(snapshot, statement, hint=hint), 30)
    return [applied(snapshot, edit) for _, edit in edits]


@pytest.mark.parametrize(
    ("hint", "code"),
    [
        (hint_for(True, Extras()), "= null"),
        (hint_for(False, Extras("SecurityException")), "throw new SecurityException("),
    ],
)
def test_a_hint_brings_its_edits_forward_and_they_compile(suggester, javac, hint, code):
    plain, steered = ([text for text in likeliest(suggester, each) if code in text] for each in (None, hint))
    assert len(steered) > len(plain)
    assert {javac.error_in(text.encode()) for text in steered} == {""}


def test_a_hint_rules_nothing_out(suggester):
    snapshot, statement = marked(CODE)
    scorer = Steered(suggester.scorer(snapshot, statement), hint_for(True, Extras()))
    (step,) = scorer.log_probabilities([Derivation.start(snapshot, statement)], True)
    assert np.isfinite(step).all()
    assert np.exp(step).sum() == pytest.approx(1, abs=1e-4)
