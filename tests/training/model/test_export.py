import random

import numpy as np
import pytest
import torch
from safetensors.torch import load

from mutemapr.java.syntax.nodes import member_of
from mutemapr.model.bundle import WEIGHTS, Bundle
from mutemapr.model.graph import EDGE_KINDS
from mutemapr.model.session import Model
from mutemapr.templates.derivation import Derivation
from mutemapr_training.corpus import dataset
from mutemapr_training.export.card import Card
from mutemapr_training.network.dimensions import Dimensions
from mutemapr_training.network.loss import losses
from mutemapr_training.network.network import Network
from mutemapr_training.train.chunks import featurise
from mutemapr_training.train.examples import examples_of, faults_in_turn
from mutemapr_training.train.store import Store


@pytest.fixture(scope="module", params=["smoke", "shipped"])
def both(request, smoke):
    """One bundle in ONNX Runtime and in torch."""
    bundle = Bundle.open(smoke.model if request.param == "smoke" else None)
    vocabulary, _ = bundle.tables()
    network = Network(Dimensions(**bundle.network), vocabulary.rows).eval().requires_grad_(False)
    network.load_state_dict(load(bundle.read(WEIGHTS)))
    return Model(bundle.folder), network, vocabulary


def assert_same(onnx, reference):
    np.testing.assert_allclose(onnx, reference, atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("nodes", "derivations", "steps"), [(1, 1, 1), (2, 16, 1), (37, 3, 5), (128, 16, 24), (500, 1, 40)]
)
def test_onnx_matches_torch_at_any_size(both, nodes, derivations, steps):
    model, network, vocabulary = both
    torch.manual_seed(nodes)
    bags = torch.randint(vocabulary.rows, (nodes, 9))
    edges = torch.cat([torch.randint(nodes, (5 * nodes, 2)), torch.randint(EDGE_KINDS, (5 * nodes, 1))], 1)
    x = network.embed(bags)
    assert_same(model.runtime.embed(bags.numpy()), x)
    states, _, memory = expected = network.encoder(x[None], edges)
    for actual, reference in zip(model.runtime.encode(x.numpy(), edges.numpy()), expected, strict=True):
        assert_same(actual, reference)
    assert_same(model.runtime.action_vectors(x.numpy(), states[0].numpy()), network.actions(x, states[0]))
    inputs = torch.randn(derivations, steps, x.shape[1])
    one_by_one = network.decoder(inputs, memory.expand(derivations, -1, -1))
    assert_same(model.runtime.decode(inputs.numpy(), memory.numpy()), one_by_one)


def test_the_server_scores_a_fix_and_a_location_as_training_does(both, smoke):
    model, network, vocabulary = both
    store = Store(featurise([smoke.mined], smoke.cache, seed=0, workers=1), vocabulary, torch.device("cpu"))
    samples = [sample for sample in dataset.read(smoke.mined) if sample.split == "test"]
    served = {"is_fix": [], "is_location": []}
    for sample in samples:
        snapshot = dataset.snapshot_of(sample)
        if len(sample.faults) == 1:
            statement = snapshot.statement_at(sample.faults[0].statement)
            scores = model.fault_scores(snapshot, member_of(statement))
            served["is_location"].append(-np.log(scores[statement.start_byte]))
        fixes = [each.fix for each in examples_of(sample, random.Random(0)) if each.fix]
        for turn, fix in zip(faults_in_turn(snapshot, sample), fixes, strict=False):
            scorer = model.scorer(fix.place.snapshot, fix.place.statement, earlier=turn.before)
            served["is_fix"].append(surprise(scorer, fix))
    for kind, values in served.items():
        batch = store.batch(store.real("test", kind))
        parts = losses(batch, *network(batch))
        trained = (parts.masked + parts.location).numpy()
        assert len(values) >= 4
        assert all(np.isclose(trained, value, atol=5e-3).any() for value in values)


def surprise(scorer, fix):
    """Scores all of a derivation's prefixes in one batch."""
    prefixes = [Derivation(fix.place, fix.steps[:at], (hole,)) for at, (hole, _) in enumerate(fix.steps)]
    scores = scorer.log_probabilities(prefixes, masked=True)
    return -sum(row[hole.legal.index(action)] for row, (hole, action) in zip(scores, fix.steps, strict=True))


def test_the_card_gives_the_data_and_the_seed(smoke):
    card = Card.read(smoke.model)
    assert (card.configuration, card.seed, list(card.licences)) == ("smoke", 0, ["a", "b", "c"])
    assert "`a`, `b`, `c`" in (smoke.model / "MODEL_CARD.md").read_text()


def test_a_bundle_holds_no_path_of_the_machine_that_made_it(smoke):
    for folder in (smoke.model, Bundle.open().folder):
        assert not [path.name for path in folder.iterdir() if b"site-packages" in path.read_bytes()]
