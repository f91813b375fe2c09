"""Seeded properties of the edit language, over a file of ordinary code."""

from itertools import islice
from random import Random

import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import statements
from mutemapr.java.syntax.source import spliced
from mutemapr.model.prior import Prior
from mutemapr.model.search import search
from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.derivation import Derivation
from mutemapr.templates.mutation import mutate
from mutemapr.templates.tokens import shape
from tests.snippets import jdk, ledger


@pytest.fixture(scope="module")
def snapshot():
    return Snapshot(ledger(), jdk())


def test_every_mutation_is_undone_by_an_edit_that_the_mask_allows(snapshot):
    rng, planted = Random(1), set()
    for template in (each for each in TEMPLATES if each.reverse):
        for statement in rng.sample(list(statements(snapshot.root)), 12):
            if mutation := mutate(snapshot, statement, template.name, rng):
                assert all(action.veto is None for _, action in mutation.fix.steps)
                fixed = spliced(mutation.snapshot.data, mutation.fix.edit().splices)
                assert shape(fixed) == shape(snapshot.data) != shape(mutation.snapshot.data)
                planted.add(template.name)
    assert len(planted) >= 20


def test_no_legal_action_leads_into_a_dead_end(snapshot):
    rng = Random(2)
    for statement in statements(snapshot.root):
        start = Derivation.start(snapshot, statement)
        for _ in range(25):
            derivation = start
            while derivation.hole and len(derivation.steps) < 12:
                assert derivation.hole.legal, [action.name or action.label for _, action in derivation.steps]
                derivation = derivation.then(rng.choice(derivation.hole.legal))


def test_edits_are_distinct_change_something_and_compile(snapshot, javac):
    refused, total = [], 0
    for statement in Random(3).sample(list(statements(snapshot.root)), 20):
        edits = search(Derivation.start(snapshot, statement), Prior({}).scorer(snapshot, statement))
        texts = [spliced(snapshot.data, edit.splices) for _, edit in islice(edits, 15)]
        assert len({snapshot.data, *texts}) == 16
        refused += filter(None, map(javac.error_in, texts))
        total += len(texts)
    assert len(refused) <= total * 0.05, refused
