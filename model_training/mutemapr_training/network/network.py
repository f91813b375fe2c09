"""The network. B: graphs, N: nodes, E: edges, T: steps, A: actions, O: options, F: features, W: width.

Every choice is an action, so one rule scores them all: the dot product of the action's vector with the
decoder's state. An option is an action as it is offered at one step.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mutemapr.model.features import PADDING
from mutemapr.model.graph import EDGE_KINDS
from mutemapr_training.network.dimensions import Dimensions
from mutemapr_training.network.layers import (
    DecoderLayer,
    DenseEncoderLayer,
    EncoderLayer,
    feed_forward,
    hiding_padding,
)

MAX_STEPS = 32  # later steps share the last position


@dataclass
class Batch:
    nodes: Tensor  # (B, N, F)
    present: Tensor  # (B, N): not padding
    suspect: Tensor  # (B, N): a statement that the location head scores
    faulty: Tensor  # (B, N)
    edges: Tensor  # (E, 3): source and target among the B * N nodes, kind
    holes: Tensor  # (B, T, F)
    taken: Tensor  # (B, T): not padding
    chosen: Tensor  # (B, T): the right option
    actions: Tensor  # (A, F)
    pointers: Tensor  # (A,): among the B * N nodes, or B * N for none
    option_action: Tensor  # (O,)
    option_step: Tensor  # (O,): among the B * T steps
    relations: Tensor  # (O, F)
    legal: Tensor  # (O,)


class Encoder(nn.Module):
    def __init__(self, size: Dimensions, dropout: float) -> None:
        super().__init__()
        self.heads = size.heads
        self.edge_kinds = nn.Identity() if size.dense else nn.Embedding(EDGE_KINDS, size.edge_width)
        layer = DenseEncoderLayer if size.dense else EncoderLayer
        self.layers = nn.ModuleList(layer(size, dropout) for _ in range(size.encoder_layers))
        self.norm = nn.LayerNorm(size.width)
        self.location = nn.Sequential(nn.Linear(size.width, size.width), nn.ReLU(), nn.Linear(size.width, 1))
        self.memory = nn.Linear(size.width, 2 * size.width * size.decoder_layers)

    def forward(
        self, nodes: Tensor, edges: Tensor, present: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """-> states (B, N, W), location logits (B, N), every decoder layer's keys and values"""
        ends, kinds = edges[:, :2].T.contiguous(), self.edge_kinds(edges[:, 2])
        padding = hiding_padding(present, self.heads, nodes)
        for layer in self.layers:
            nodes = layer(nodes, ends, kinds, padding)
        states = self.norm(nodes)
        return states, self.location(states)[..., 0], self.memory(states)


class ActionEncoder(nn.Module):
    def __init__(self, size: Dimensions) -> None:
        super().__init__()
        self.pointed = nn.Linear(size.width, size.width, bias=False)
        self.feed_forward = feed_forward(size.width)

    def forward(self, actions: Tensor, pointed: Tensor) -> Tensor:
        """The summed features and the state of the node pointed at, both (A, W) -> (A, W)"""
        x = actions.add(self.pointed(pointed))
        return x.add(self.feed_forward(x))


class Decoder(nn.Module):
    def __init__(self, size: Dimensions, dropout: float) -> None:
        super().__init__()
        self.heads = size.heads
        self.positions = nn.Embedding(MAX_STEPS, size.width)
        nn.init.normal_(self.positions.weight, std=0.2)
        self.layers = nn.ModuleList(DecoderLayer(size, dropout) for _ in range(size.decoder_layers))
        self.norm = nn.LayerNorm(size.width)
        self.out = nn.Linear(size.width, size.width)

    def forward(self, steps: Tensor, memory: Tensor, present: Tensor | None = None) -> Tensor:
        """Each step is its hole plus the action before it. (B, T, W) -> (B, T, W)"""
        positions = torch.arange(steps.shape[1], device=steps.device).clamp(max=MAX_STEPS - 1)
        x = (steps + self.positions(positions)).to(memory.dtype)
        padding = hiding_padding(present, self.heads, x)
        for layer, keys_values in zip(self.layers, memory.chunk(len(self.layers), -1), strict=True):
            x = layer(x, keys_values, padding)
        states: Tensor = self.out(self.norm(x)) * 0.25  # starts every choice close to uniform
        return states


class Network(nn.Module):
    def __init__(self, size: Dimensions, features: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(features, size.width, mode="sum", padding_idx=PADDING)
        nn.init.normal_(self.table.weight[PADDING + 1 :], std=0.15)
        self.encoder = Encoder(size, dropout)
        self.actions = ActionEncoder(size)
        self.decoder = Decoder(size, dropout)

    def embed(self, bags: Tensor) -> Tensor:
        """(..., F) -> (..., W)"""
        used = bags != PADDING  # left out here, so that the backward pass has half as many ids to sort
        counts = used.sum(-1).flatten()
        sums: Tensor = self.table(bags[used], counts.cumsum(0) - counts)
        return sums.view(*bags.shape[:-1], self.table.embedding_dim)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """-> the logits of the options (O,) and of the locations (B, N)"""
        device = batch.nodes.device.type
        precision = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else torch.float32
        nodes, actions = (self.embed(bags).to(precision) for bags in (batch.nodes, batch.actions))
        states, locations, memory = self.encoder(nodes, batch.edges, batch.present)
        pointed = nn.functional.pad(states.flatten(0, 1), (0, 0, 0, 1)).index_select(0, batch.pointers)
        vectors = self.actions(actions, pointed).float()
        options = vectors.index_select(0, batch.option_action) + self.embed(batch.relations)  # (O, W)

        padded = nn.functional.pad(options, (0, 0, 0, 1))  # a batch of locations alone has no options
        chosen = padded.index_select(0, batch.chosen.flatten()).unflatten(0, batch.chosen.shape)
        previous = nn.functional.pad(chosen, (0, 0, 1, 0))[:, :-1]
        steps = self.decoder(self.embed(batch.holes) + previous, memory, batch.present).float()
        return (options * steps.flatten(0, 1).index_select(0, batch.option_step)).sum(-1), locations.float()
