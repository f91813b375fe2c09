import json
import random
import shutil
import socket
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from mutemapr.errors import UserError
from mutemapr.model.bundle import Bundle
from mutemapr.model.graph import LATER_FAULT
from mutemapr.model.sequel import END, SEQUEL
from mutemapr_training.augment.command import augment
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.dataset import Fault
from mutemapr_training.evaluate.command import accuracy
from mutemapr_training.export.command import export
from mutemapr_training.train import loop
from mutemapr_training.train.chunks import featurise
from mutemapr_training.train.command import train
from mutemapr_training.train.configurations import (
    CONFIGURATIONS,
    Ablation,
    Configuration,
    Name,
    Phase,
    Pool,
    without,
)
from mutemapr_training.train.curves import read_curves
from mutemapr_training.train.examples import examples_of
from mutemapr_training.train.run import Run
from mutemapr_training.train.schedule import batches
from mutemapr_training.train.store import Store
from mutemapr_training.train.vocabulary import choose_vocabulary
from tests.training.model.helpers import BOUND, RESULT, SECRET, STRING, sample, write_data


@pytest.fixture(scope="module")
def chunks(smoke):
    return featurise([smoke.mined, smoke.augmented], smoke.cache, seed=0, workers=1)


def test_training_lowers_the_loss_and_draws_its_curves(smoke):
    first, *_, last = read_curves(smoke.run / "curves.csv")
    assert last["training"] < first["training"] and last["edit"] < first["edit"]
    assert (smoke.run / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_killed_run_resumes_to_the_same_weights(smoke, tmp_path, monkeypatch):
    save, saved = loop._save, []

    def save_and_die_once(fabric, run, state):
        save(fabric, run, state)
        saved.append(state["step"])
        if len(saved) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_save", save_and_die_once)
    with pytest.raises(KeyboardInterrupt):
        smoke.trained(tmp_path)
    with pytest.raises(UserError, match="not finished"):
        export(tmp_path, tmp_path / "model")
    smoke.trained(tmp_path)
    assert saved == [row["step"] for row in read_curves(smoke.run / "curves.csv")]
    torch.testing.assert_close(*(load_file(run / "best.safetensors") for run in (tmp_path, smoke.run)))


def test_two_processes_train_under_ddp(smoke, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", next(n for _, n in socket.if_nameindex() if n.startswith("lo")))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    first, *_, last = read_curves(smoke.trained(tmp_path, processes=2) / "curves.csv")
    assert last["edit"] < first["edit"]
    assert load_file(tmp_path / "best.safetensors").keys() == load_file(smoke.run / "best.safetensors").keys()


def test_a_folder_with_another_run_is_left_alone(smoke):
    before = (smoke.run / "run.json").read_bytes()
    with pytest.raises(UserError, match="different configuration"):
        smoke.trained(smoke.run, scale=2)
    assert (smoke.run / "run.json").read_bytes() == before


def test_a_damaged_checkpoint_is_named(smoke, tmp_path):
    run = shutil.copytree(smoke.run, tmp_path / "run")
    (run / "checkpoint.pt").write_bytes((run / "checkpoint.pt").read_bytes()[:999])
    with pytest.raises(UserError, match=r"checkpoint\.pt is damaged"):
        smoke.trained(run)


def test_a_newer_run_is_refused(smoke, tmp_path):
    record = json.loads((smoke.run / "run.json").read_bytes())
    (tmp_path / "run.json").write_text(json.dumps({**record, "version": 99}))
    with pytest.raises(UserError, match="newer"):
        Run.open(tmp_path)


def test_missing_synthetic_data_is_named(smoke, tmp_path):
    with pytest.raises(UserError, match="`augment`"):
        train([smoke.mined], tmp_path, Name.SMOKE, cache=smoke.cache, workers=1)


def test_phases_go_from_three_faults_to_one_and_never_leave_the_training_split(smoke, chunks):
    store = Store(chunks, Run.open(smoke.run).features, torch.device("cpu"))
    paper = CONFIGURATIONS[Name.PAPER].scaled(0.001)
    drawn = batches(store, paper, seed=0)
    assert [set(row) for row in store.columns["faults"][drawn]] == [{3}] * 30 + [{2}] * 65 + [{1}] * 100
    assert not store.columns["split"][drawn].any()
    shuffled = batches(store, without(paper, Ablation.ORDERED_TRAINING), seed=0)
    assert set(store.columns["faults"][shuffled[:30]].flat) == {1, 2, 3}


def test_batches_hold_graphs_of_one_size_and_still_cover_the_pool(smoke, chunks):
    store = Store(chunks, Run.open(smoke.run).features, torch.device("cpu"))
    pool = store.pool(Pool.REAL)
    store.columns["nodes"][pool] = pool % 2
    drawn = batches(
        store, Configuration((Phase(len(pool), {Pool.REAL: 1}),), batch_size=4, location_share=1), seed=0
    )
    assert sorted(drawn.flat) == sorted([*pool] * 4)
    mixed = [row for row in store.columns["nodes"][drawn] if row.min() != row.max()]
    assert len(mixed) <= len(drawn) / 8 + 1


@pytest.mark.parametrize("ablation", Ablation)
def test_an_ablation_changes_the_method_and_keeps_the_steps(ablation):
    whole = CONFIGURATIONS[Name.PAPER]
    assert without(whole, ablation) != whole
    assert without(whole, ablation).steps == whole.steps
    assert Pool.MUTANTS not in without(whole, Ablation.AUGMENTATION).phases[0].shares


def test_an_ablation_that_would_change_nothing_is_refused():
    with pytest.raises(UserError, match="has no fault-labels to leave out"):
        without(CONFIGURATIONS[Name.DEFAULT], Ablation.FAULT_LABELS)


def test_the_vocabulary_holds_shared_names_only(chunks):
    assert "word:limit" in choose_vocabulary(chunks, 1000)
    two = [chunk for chunk in chunks if set(chunk.uses) <= {"a", "b"}]
    assert "word:limit" not in choose_vocabulary(two, 1000)


@pytest.mark.parametrize("share", [0, 1])
def test_later_faults_are_marked_in_the_share_of_examples_asked_for(smoke, chunks, share):
    vocabulary = Run.open(smoke.run).features
    store = Store(chunks, vocabulary, torch.device("cpu"))
    examples = [each for each in store.real("train", "is_fix") if store.columns["faults"][each] == 2]
    marked = (store.batch(examples, share).nodes == vocabulary[LATER_FAULT]).flatten(1).any(1)
    assert set(marked.tolist()) == {bool(share)}


def test_a_real_fix_teaches_where_it_goes_on_and_a_planted_one_does_not():
    real = sample(BOUND, RESULT)
    first, second = (each for each in examples_of(real, random.Random(0)) if each.fix)
    assert first.fix.steps[-1][1].node.text == b"return count;"
    assert second.fix.steps[-1][1].label == END
    assert "after:template:MO1" in second.holes[0]
    (planted,) = (
        each for each in examples_of(replace(real, origin="synthetic"), random.Random(0)) if each.fix
    )
    assert SEQUEL not in [hole.label for hole, _ in planted.fix.steps]


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-40])])
@pytest.mark.parametrize("name", ["library", "a.train.fixes.000.samples", "a.train.fixes.000.stubs"])
def test_a_missing_or_damaged_file_of_a_data_set_is_named(smoke, tmp_path, name, harm):
    data = shutil.copytree(smoke.augmented, tmp_path / "data")
    harm(data / f"{name}.parquet")
    for command in (
        lambda: train([smoke.mined, data], tmp_path / "run", Name.SMOKE, cache=smoke.cache, workers=1),
        lambda: augment(data, tmp_path / "more", workers=1),
        lambda: accuracy(data, smoke.model, workers=1),
    ):
        with pytest.raises(UserError, match=rf"{name}\.parquet is (missing|damaged)"):
            command()


def test_a_shard_that_is_gone_whole_is_named(smoke, tmp_path):
    data = shutil.copytree(smoke.augmented, tmp_path / "data")
    for path in dataset.files_of(data, "b.clean.000"):
        path.unlink()
    with pytest.raises(UserError, match=r"b\.clean\.000\.samples\.parquet is missing"):
        dataset.check(data)


def test_a_sample_that_fails_is_counted_and_skipped(tmp_path):
    broken = replace(sample(BOUND), faults=(Fault(-1, ()),))
    dataset.write(tmp_path, "x.fixes", [broken, sample(BOUND)])
    dataset.write_library(tmp_path, {})
    (chunk,) = featurise([tmp_path], tmp_path / "cache", seed=0, workers=1)
    assert sum(chunk.failures.values()) == 1
    assert chunk.prior


def test_no_string_reaches_a_bundle(smoke):
    assert not [path.name for path in smoke.model.iterdir() if SECRET.encode() in path.read_bytes()]


def test_a_team_is_told_that_its_data_is_too_scarce(smoke, tmp_path):
    with pytest.raises(UserError, match="too scarce"):
        train([smoke.mined], tmp_path, Name.TEAM, smoke.model, cache=smoke.cache, workers=1)


def test_a_team_continues_from_a_bundle_and_is_told_that_it_gained(smoke, tmp_path, capsys):
    habit = ("sum -= count;", "sum -= count;", "sum -= limit;")
    counts = {("team", "train"): 100, ("team", "validation"): 10, ("team", "test"): 10}
    data = write_data(tmp_path / "data", counts, bugs=[(habit,), (habit, STRING)])
    train([data], tmp_path / "run", Name.TEAM, smoke.model, scale=0.05, workers=1)
    assert "Your model beats" in capsys.readouterr().out
    run = Run.open(tmp_path / "run")
    assert (run.features, run.prior) == Bundle.open(smoke.model).tables()
