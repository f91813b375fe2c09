"""The training loop."""

import copy
import math
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from lightning.fabric import Fabric
from rich.console import Console
from rich.progress import track
from safetensors.torch import save_file
from torch import Tensor, nn

from mutemapr.errors import UserError
from mutemapr.model.features import PADDING, Ids
from mutemapr.model.vocabulary import Vocabulary, unknown
from mutemapr_training.network.loss import Losses, losses
from mutemapr_training.network.network import Network
from mutemapr_training.train import schedule
from mutemapr_training.train.chunks import Chunk
from mutemapr_training.train.configurations import Configuration
from mutemapr_training.train.curves import write_curves
from mutemapr_training.train.muon import Muon
from mutemapr_training.train.run import Run
from mutemapr_training.train.store import Store
from mutemapr_training.train.vocabulary import NAMES

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Job:
    run: Run
    chunks: Sequence[Chunk]
    start: Weights | None = None


def fit(job: Job, fabric: Fabric) -> None:
    run, configuration = job.run, job.run.configuration
    store = Store(job.chunks, run.features, fabric.device)
    batches = schedule.batches(store, configuration, run.seed)[:, fabric.global_rank :: fabric.world_size]
    fixes, places = store.real("validation", "is_fix"), store.real("validation", "is_location")
    if not len(fixes):
        raise UserError("The validation split has no real fix that the edit language can express. Mine more.")

    torch.manual_seed(run.seed)
    network = Network(configuration.dimensions, run.features.rows, configuration.dropout)
    if job.start:
        network.load_state_dict(job.start)
    named = _optimisers(network.to(fabric.device), configuration)
    model, *optimisers = fabric.setup(network, *named.values())
    disguises = _disguises(run.features).to(fabric.device)
    state: dict[str, Any] = {"network": model, "step": 0, "curves": [], "best": None}
    state.update(zip(named, optimisers, strict=True))
    if run.checkpoint.exists():
        _resume(fabric, run, state)

    every = math.ceil(configuration.steps / configuration.validations)
    recent = []
    steps = range(state["step"], configuration.steps)
    for step in track(steps, "Training", console=Console(stderr=True), disable=not fabric.is_global_zero):
        _seed(fabric.device, hash((run.seed, step, fabric.global_rank)))
        batch = store.batch(batches[step], configuration.fault_labels)
        batch.nodes, batch.actions = (
            torch.where(
                torch.rand(ids.shape, device=ids.device) < configuration.name_dropout, disguises[ids], ids
            )
            for ids in (batch.nodes, batch.actions)
        )
        parts = losses(batch, *model(batch))
        loss = (parts.cross_entropy + configuration.semantic_weight * parts.semantic + parts.location).mean()
        fabric.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = schedule.learning_rate(configuration, step)
            optimiser.step()
            optimiser.zero_grad()
        recent.append(loss.detach())

        if (step + 1) % every == 0 or step + 1 == configuration.steps:
            with fabric.autocast():
                edit = measure(network, store, fixes).masked.mean().item()
                location = measure(network, store, places).location.mean().item() if len(places) else 0.0
            if all(edit + location < row["edit"] + row["location"] for row in state["curves"]):
                state["best"] = copy.deepcopy(network.state_dict())
            training = torch.stack(recent).mean().item()
            state["curves"].append(
                {"step": step + 1, "training": training, "edit": edit, "location": location}
            )
            state["step"], recent = step + 1, []
            _save(fabric, run, state)
    if fabric.is_global_zero:
        save_file(state["best"], run.best)


@torch.no_grad()
def measure(network: Network, store: Store, examples: Ids) -> Losses:
    network.eval()
    batches = (store.batch(part) for part in np.array_split(examples, math.ceil(len(examples) / 64)))
    parts = [losses(batch, *network(batch)) for batch in batches]
    network.train()
    return Losses(*map(torch.cat, zip(*parts, strict=True)))


def _optimisers(network: Network, configuration: Configuration) -> dict[str, torch.optim.Optimizer]:
    """By their names in a checkpoint."""
    layers = (each for each in network.modules() if isinstance(each, nn.Linear) and each.out_features > 1)
    matrices = dict.fromkeys(each.weight for each in layers if configuration.muon)
    others, decay = [p for p in network.parameters() if p not in matrices], configuration.weight_decay
    groups = [
        {"params": [p for p in others if p.dim() > 1], "weight_decay": decay},
        {"params": [p for p in others if p.dim() == 1], "weight_decay": 0},
    ]
    found: dict[str, torch.optim.Optimizer] = {
        "optimiser": torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    }
    if matrices:
        found["muon"] = Muon(list(matrices), decay)
    return found


def _disguises(vocabulary: Vocabulary) -> Tensor:
    """For each id, the one that it would have if the name were unknown, as most are in a new project."""
    ids = [vocabulary[unknown(feature) if feature.startswith(NAMES) else feature] for feature in vocabulary]
    return torch.tensor([PADDING, *ids])


def _seed(device: torch.device, seed: int) -> None:
    """As torch.manual_seed, without its walk through every back end."""
    generator = (
        torch.cuda.default_generators[device.index] if device.type == "cuda" else torch.default_generator
    )
    generator.manual_seed(seed)


def _save(fabric: Fabric, run: Run, state: dict[str, Any]) -> None:
    partial = run.checkpoint.with_suffix(".partial")
    fabric.save(partial, state)
    if fabric.is_global_zero:
        partial.replace(run.checkpoint)
        write_curves(run.curves, state["curves"])


def _resume(fabric: Fabric, run: Run, state: dict[str, Any]) -> None:
    try:
        fabric.load(run.checkpoint, state, weights_only=True)
    except (OSError, RuntimeError, EOFError, KeyError, pickle.UnpicklingError) as error:
        raise UserError(f"{run.checkpoint} is damaged. Delete it to train from the start.") from error
