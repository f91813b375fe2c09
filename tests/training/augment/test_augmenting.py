import random
import subprocess
from collections import Counter

import pytest

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import spliced
from mutemapr.jvm.jdk import find_jdk
from mutemapr_training.augment.augmenting import augment_all
from mutemapr_training.augment.frequencies import FLOOR, template_weights
from mutemapr_training.augment.mutants import Mutator
from mutemapr_training.augment.versions import Poller
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.library import store_jdk
from mutemapr_training.corpus.text import tokens
from mutemapr_training.corpus.workers import executor
from tests.training.corpus.helpers import BOUND, CART, SHOP, fixed, fixes, mined, shop


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("augment")
    trained, held_out = shop(folder / "trained"), shop(folder / "held-out")
    trained.change("Fix the bound", CART, BOUND)
    held_out.change("Fix the gap", CART, ("gap > 0", "gap > 1"))
    store_jdk(folder / "real")
    mined(folder / "real", trained.listed("train"), held_out.listed("test"))
    return folder / "real"


@pytest.fixture(scope="module")
def synthetic(real):
    counts = augmented(real, real.parent / "synthetic", size=80)
    assert counts.keys() == {"untouched", "1-fault", "2-fault", "3-fault"}  # and nothing was skipped
    return list(dataset.read(real.parent / "synthetic"))


def augmented(data, out, size, seed=0, versions=1.0):
    with executor(1, None) as pool:
        return augment_all(data, out, size, versions, seed, pool)


def code(text):
    return [token for token in tokens(text.encode()) if token not in (b"{", b"}")]


def test_every_synthetic_sample_is_mended_by_its_faults(real, synthetic):
    (correct,) = (code(fixed(each)) for each in fixes(real) if each.split == "train")
    kinds = Counter(len(sample.faults) for sample in synthetic)
    assert (kinds[0], kinds[2], kinds[3]) == (1, 1, 1)
    assert 15 <= kinds[1] <= 80  # most draws ask for an operator, of which the one file has few
    assert len({sample.text for sample in synthetic}) == len(synthetic)
    for sample in synthetic:
        assert (sample.repository, sample.split) == ("trained", "train")
        assert code(fixed(sample)) == correct


def test_only_the_given_share_of_real_faults_gets_versions(real, tmp_path):
    assert augmented(real, tmp_path, size=5, versions=0).keys() == {"untouched", "1-fault"}


def test_nine_in_ten_mutants_compile(synthetic, tmp_path):
    sources = {path.rpartition("/")[2]: source for path, source in SHOP.items() if path != CART}
    for number, sample in enumerate(synthetic):
        sources[f"Cart{number}.java"] = sample.text.replace("Cart", f"Cart{number}")
    for name, source in sources.items():
        (tmp_path / name).write_text(source, encoding="utf-8")
    javac = [find_jdk().home / "bin" / "javac", "-encoding", "utf-8", "-XDshould-stop.ifError=FLOW", *sources]
    output = subprocess.run(javac, cwd=tmp_path, capture_output=True, text=True).stderr
    refused = {line.partition(":")[0] for line in output.splitlines() if ": error:" in line}
    assert len(refused) <= len(synthetic) / 10, output
    assert refused or (tmp_path / "Cart0.class").exists(), output


def test_polling_moves_on_and_never_mutates_a_statement_twice(real):
    (fix,) = dataset.read(real, "trained.fixes")
    poller = Poller(random.Random(0))
    texts = set()
    for _ in range(8):
        two, three = poller.versions(fix)
        assert (len(two.faults), len({fault.statement for fault in three.faults})) == (2, 3)
        snapshot = dataset.snapshot_of(three)
        for fault in three.faults:
            assert snapshot.statement_at(fault.statement).start_byte == fault.statement
            assert code(spliced(snapshot.data, fault.splices).decode()) != code(three.text)
        assert code(fixed(three)) == code(fixed(fix))
        texts.add(two.text)
    assert len(texts) >= 6


def test_templates_follow_their_weights(real):
    (clean,) = dataset.read(real, "trained.clean")
    snapshot, mutator = dataset.snapshot_of(clean), Mutator({"MV1": 0.8, "MO1": 0.2}, random.Random(0))
    made = Counter(mutation.template for _ in range(25) for mutation in mutator.mutations(snapshot, 4))
    assert made.total() == 100
    assert 70 <= made["MV1"] <= 90


def test_rare_templates_get_a_floor_and_the_irreversible_one_nothing():
    weights = template_weights({"MV1": 3, "MO1": 1, "MSL": 50})
    assert (weights["MV1"], weights["MO1"], weights["ICC1"]) == (0.75, 0.25, FLOOR)
    assert "MSL" not in weights


def test_a_run_resumes_to_the_same_data(real, tmp_path):
    augmented(real, tmp_path, size=5)
    whole = list(dataset.read(tmp_path))
    (tmp_path / "trained.fixes.000.samples.parquet").unlink()
    assert augmented(real, tmp_path, size=5) == {"2-fault": 1, "3-fault": 1}
    assert list(dataset.read(tmp_path)) == whole
    with pytest.raises(UserError, match="other options"):
        augmented(real, tmp_path, size=5, seed=1)
    with pytest.raises(UserError, match="another folder"):
        augmented(real, real, size=5)
