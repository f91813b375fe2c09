import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import member_of, statements
from mutemapr.java.syntax.source import spliced
from mutemapr.java.types.index import Index
from mutemapr.model import runtime
from mutemapr.model.search import search
from mutemapr.model.session import Model
from mutemapr.templates.derivation import Derivation

SUM = """class A {
    int sum(int[] values) {
        int total = 0;
        for (int i = 0; i <= values.length; i++) {
            total += values[i];
        }
        return total;
    }
}"""


@pytest.fixture(scope="module")
def model():
    return Model()


def at(source, code):
    snapshot = Snapshot(source, Index())
    return snapshot, snapshot.statement_at(snapshot.data.index(code.encode()))


def best(model, snapshot, statement, count=5):
    edits = islice(search(Derivation.start(snapshot, statement), model.scorer(snapshot, statement)), count)
    return [spliced(snapshot.data, edit.splices).decode() for _, edit in edits]


def test_the_shipped_model_reaches_a_loop_bound_early(model):
    assert SUM.replace("<=", "<") in best(model, *at(SUM, "for ("), count=15)


@pytest.mark.parametrize("masked", [True, False])
def test_scores_are_distributions_whatever_they_are_batched_with(model, masked):
    snapshot, statement = at(SUM, "total +=")
    start = Derivation.start(snapshot, statement)
    sites = [start.then(action) for action in start.hole.legal if action.holes]
    deeper = [d for site in sites if (d := site.then(site.hole.legal[0])).hole and d.hole.legal]
    derivations = [start, *sites, *deeper]
    together = model.scorer(snapshot, statement).log_probabilities(derivations, masked)
    for derivation, scores in zip(derivations, together, strict=True):
        (alone,) = model.scorer(snapshot, statement).log_probabilities([derivation], masked)
        assert len(scores) == len(derivation.hole.choices(masked))
        assert np.exp(scores).sum() == pytest.approx(1, abs=1e-4)
        np.testing.assert_allclose(scores, alone, atol=1e-3)


@pytest.mark.parametrize("copies", [1, 80])
def test_every_statement_gets_a_share_of_the_suspicion(model, copies):
    snapshot, statement = at(SUM.replace("return", "total = total * 2 + 1; " * copies + "return"), "return")
    scores = model.fault_scores(snapshot, member_of(statement))
    assert set(scores) == {node.start_byte for node in statements(member_of(statement))}
    assert sum(scores.values()) == pytest.approx(1, abs=1e-4)


def test_a_member_without_statements_has_no_scores(model):
    snapshot = Snapshot("class A { void f() {} }", Index())
    member = member_of(snapshot.root.descendant_for_byte_range(15, 16))
    assert model.fault_scores(snapshot, member) == {}


@pytest.mark.parametrize(
    "source",
    [
        "class A { int limit = 1 + 2; }",
        "class A {\n  Unknown f(Missing m) {\n    m.size(\n    return m.größe(1 + 2);\n  }\n}",
        "class A { int f() { return 1 + 2" + " + 3" * 150 + "; } }",
    ],
)
def test_odd_code_still_gets_edits(model, source):
    assert best(model, *at(source, "1 + 2"))


def test_loading_the_model_prints_nothing_and_needs_no_torch():
    code = "import sys; from mutemapr.model.session import Model; Model(); assert 'torch' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"", b"")


def test_a_failed_start_of_cuda_prints_nothing_and_falls_back_on_the_cpu(monkeypatch, capsys):
    onnxruntime = runtime.onnxruntime  # imported with its telemetry off
    create = onnxruntime.InferenceSession._create_inference_session

    def failing_on_cuda(session, providers, *others):
        if "CUDAExecutionProvider" in providers:
            session._fallback_providers = ["CPUExecutionProvider"]
            raise RuntimeError("CUDA failure 100")
        create(session, providers, *others)

    monkeypatch.setattr(runtime, "_providers", lambda: ["CUDAExecutionProvider", "CPUExecutionProvider"])
    monkeypatch.setattr(onnxruntime.InferenceSession, "_create_inference_session", failing_on_cuda)
    model = Model()
    assert (model.device, len(best(model, *at(SUM, "for (")))) == ("cpu", 5)
    assert capsys.readouterr().out == ""
