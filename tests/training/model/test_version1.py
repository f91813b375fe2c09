"""`version1` holds what release 0432520 stored: toy data sets, a killed run and a bundle."""

import shutil
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.suggest.suggester import Suggester
from mutemapr_training.corpus import dataset
from mutemapr_training.export.card import Card
from mutemapr_training.export.command import export
from mutemapr_training.train.command import train
from mutemapr_training.train.configurations import Name
from mutemapr_training.train.curves import read_curves
from tests.training.model.helpers import BOUND, sample, write_data

STORED = Path(__file__).with_name("version1")
DATA = [STORED / "mined", STORED / "augmented"]


def first_fix(model):
    faulty = sample(BOUND)
    snapshot = dataset.snapshot_of(faulty)
    return Suggester(model).quick_fixes(snapshot, [snapshot.statement_at(faulty.faults[0].statement)])[0]


def test_its_bundle_offers_the_fix_that_it_learnt():
    assert first_fix(STORED / "model").title == "Change `<=` to `<` in `i <= orders.length`"


def test_its_run_goes_on_from_its_checkpoint_and_is_exported(tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    begun = read_curves(run / "curves.csv")
    with pytest.raises(UserError, match="different seed"):
        train(DATA, run, Name.SMOKE, seed=1, workers=1)
    train(DATA, run, Name.SMOKE, workers=1)
    assert read_curves(run / "curves.csv")[:-1] == begun
    export(run, tmp_path / "model")
    assert Card.read(tmp_path / "model").parameters == Card.read(STORED / "model").parameters
    assert first_fix(tmp_path / "model").splices == first_fix(STORED / "model").splices


def test_a_team_trains_on_from_its_bundle(tmp_path, capsys):
    counts = {("team", "train"): 100, ("team", "validation"): 10, ("team", "test"): 10}
    data = write_data(
        tmp_path / "data", counts, bugs=[(("sum -= count;", "sum -= count;", "sum -= limit;"),)]
    )
    train([data], tmp_path / "run", Name.TEAM, STORED / "model", scale=0.05, workers=1)
    assert "Your model beats" in capsys.readouterr().out
