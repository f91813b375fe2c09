"""Which examples each step sees, and at what learning rate. Both follow from the step's number alone,
so a resumed run is the run that was killed."""

import numpy as np

from mutemapr.errors import UserError
from mutemapr.model.features import Ids
from mutemapr_training.train.configurations import Configuration, Phase
from mutemapr_training.train.store import Store

_WARM_UP = 0.04


def batches(store: Store, configuration: Configuration, seed: int) -> Ids:
    """(steps, batch size) example numbers."""
    rng = np.random.default_rng(seed)
    drawn = [
        _draw(store, phase, phase.steps * configuration.batch_size, rng) for phase in configuration.phases
    ]
    return np.concatenate(drawn).reshape(configuration.steps, configuration.batch_size)


def learning_rate(configuration: Configuration, step: int) -> float:
    done = (step + 0.5) / configuration.steps
    factor = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)) if configuration.anneal else 1
    return configuration.learning_rate * factor


def _draw(store: Store, phase: Phase, size: int, rng: np.random.Generator) -> Ids:
    """Goes through each pool in shuffled epochs."""
    pools = {pool: store.pool(pool) for pool in phase.shares}
    if empty := [pool for pool, members in pools.items() if not len(members)]:
        raise UserError(
            f"The training split has no examples for the pool '{empty[0]}'. "
            "Give the data sets of both `mine` and `augment`, or mine more."
        )
    shares = np.array(list(phase.shares.values()), float)
    sources = rng.choice(len(pools), size, p=shares / shares.sum())
    drawn = np.zeros(size, np.int64)
    for source, members in enumerate(pools.values()):
        wanted = int((sources == source).sum())
        epochs = [rng.permutation(members) for _ in range(wanted // len(members) + 1)]
        drawn[sources == source] = np.concatenate(epochs)[:wanted]
    return drawn
