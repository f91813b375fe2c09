"""Tells a team whether training on its own history was worth it."""

import math

import torch
from safetensors.torch import load_file

from mutemapr.errors import UserError
from mutemapr_training.corpus.dataset import Split
from mutemapr_training.network.network import Network
from mutemapr_training.train.loop import Job, Weights, measure
from mutemapr_training.train.store import Store

FEWEST: dict[Split, int] = {
    "train": 100,
    "validation": 10,
    "test": 10,
}  # fixes that the edit language can express
_STANDARD_ERRORS = 2


def require_enough(job: Job) -> None:
    store = _store(job)
    found = {split: len(store.real(split, "is_fix")) for split in FEWEST}
    if any(found[split] < FEWEST[split] for split in FEWEST):
        counts = ", ".join(f"{found[split]} of {FEWEST[split]} for {split}" for split in FEWEST)
        raise UserError(
            f"The data is too scarce to improve the model measurably. Usable fixes: {counts}. "
            "Keep the model that you have, or mine with a wider commit-message pattern."
        )


def verdict(job: Job, start: Weights) -> str:
    """Compares, fix by fix, the probability that each model gives the human fixes of the test split."""
    store = _store(job)
    fixes = store.real("test", "is_fix")
    network = Network(job.run.configuration.dimensions, job.run.features.rows)
    surprises = []
    for weights in (start, load_file(job.run.best)):
        network.load_state_dict(weights)
        surprises.append(measure(network, store, fixes).masked)
    gains = surprises[0] - surprises[1]
    gain, margin = gains.mean().item(), _STANDARD_ERRORS * gains.std().item() / math.sqrt(len(fixes))
    evidence = (
        f"On {len(fixes)} held-out fixes it finds the human fix {math.exp(gain):.2f} times as likely "
        f"(95% interval {math.exp(gain - margin):.2f} to {math.exp(gain + margin):.2f})."
    )
    if gain > margin:
        return f"Your model beats the one that it started from. {evidence}"
    if gain < -margin:
        return f"Your model is worse than the one that it started from, so keep that one. {evidence}"
    return f"Your model does not clearly beat the one that it started from. {evidence}"


def _store(job: Job) -> Store:
    return Store(job.chunks, job.run.features, torch.device("cpu"))
