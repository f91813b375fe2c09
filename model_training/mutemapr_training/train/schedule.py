"""Which examples each step sees, and at what learning rate. Both follow from the step's number alone,
so a resumed run is the run that was killed."""

import numpy as np

from mutemapr.errors import UserError
from mutemapr.model.features import Ids
from mutemapr_training.train.configurations import Configuration, Phase
from mutemapr_training.train.store import Store

_WARM_UP = 0.04
_SORTED_TOGETHER = 8  # batches


def batches(store: Store, configuration: Configuration, seed: int) -> Ids:
    """(steps, batch size) example numbers."""
    rng = np.random.default_rng(seed)
    size = configuration.batch_size
    phases = [_draw(store, phase, configuration, rng) for phase in configuration.phases]
    return np.concatenate([_batched(store, drawn, size, rng) for drawn in phases])


def learning_rate(configuration: Configuration, step: int) -> float:
    done = (step + 0.5) / configuration.steps
    factor = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)) if configuration.anneal else 1
    return configuration.learning_rate * factor


def _batched(store: Store, drawn: Ids, size: int, rng: np.random.Generator) -> Ids:
    """Graphs of one size go together, since a batch costs as much as if all were its largest."""
    groups = np.split(drawn, range(_SORTED_TOGETHER * size, len(drawn), _SORTED_TOGETHER * size))
    ordered = (group[np.argsort(store.columns["nodes"][group], kind="stable")] for group in groups)
    return np.concatenate([rng.permutation(group.reshape(-1, size)) for group in ordered])


def _draw(store: Store, phase: Phase, configuration: Configuration, rng: np.random.Generator) -> Ids:
    """Goes through each pool in shuffled epochs."""
    size = phase.steps * configuration.batch_size
    chances = np.where(store.columns["is_location"], configuration.location_share, 1)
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
        epochs = members[:0]
        while len(epochs) < wanted:
            epochs = np.append(epochs, rng.permutation(members[rng.random(len(members)) < chances[members]]))
        drawn[sources == source] = epochs[:wanted]
    return drawn
