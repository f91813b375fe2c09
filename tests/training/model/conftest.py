from types import SimpleNamespace

import pytest

from mutemapr_training.augment.command import augment
from mutemapr_training.export.command import export
from mutemapr_training.train.command import train
from mutemapr_training.train.configurations import Name
from tests.training.model.helpers import write_data


@pytest.fixture(scope="session", autouse=True)
def _one_thread():
    """Torch's threads wait for each other, which is very slow on a busy machine."""
    import torch

    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """The smoke configuration, from mined samples to a bundle."""
    root = tmp_path_factory.mktemp("smoke")
    counts = {(name, "train"): 8 for name in "abc"} | {("d", "validation"): 4, ("e", "test"): 8}
    mined, augmented = write_data(root / "mined", counts), root / "augmented"
    augment(mined, augmented, size=24, workers=1)

    def trained(out, **options):
        train([mined, augmented], out, Name.SMOKE, cache=root / "cache", workers=1, **options)
        return out

    run = trained(root / "run")
    export(run, root / "model")
    return SimpleNamespace(
        mined=mined, augmented=augmented, cache=root / "cache", run=run, model=root / "model", trained=trained
    )
