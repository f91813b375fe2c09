import pytest

from mutemapr.errors import UserError
from mutemapr_training.augment.command import augment
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.workers import executor
from tests.training.corpus.helpers import BOUND, CART, mined, shop


def test_one_process_several_and_a_dask_cluster_give_the_same_data(tmp_path, scheduler):
    one, other = shop(tmp_path / "one"), shop(tmp_path / "other")
    one.change("Fix the bound", CART, BOUND)
    other.change("Fix the gap", CART, ("gap > 0", "gap > 1"), ('return ""', "return link"))

    def made(name, workers=None, scheduler=None):
        real, synthetic = tmp_path / name / "real", tmp_path / name / "synthetic"
        dataset.write_library(real, {})
        mined(real, one.listed(), other.listed(), workers=workers, scheduler=scheduler)
        augment(real, synthetic, size=20, workers=workers, scheduler=scheduler)
        return list(dataset.read(real)), list(dataset.read(synthetic))

    real, synthetic = expected = made("alone", workers=1)
    assert len(real) == 4
    assert len(synthetic) > 10
    assert made("pool", workers=2) == expected
    assert made("cluster", scheduler=scheduler) == expected


def test_a_wrong_scheduler_address_is_explained():
    with pytest.raises(UserError, match="No Dask scheduler"), executor(None, "nonsense://127.0.0.1:1"):
        pass
